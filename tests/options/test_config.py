import argparse

import pytest

from dupcrawl.cli import schedule
from dupcrawl.errors import ArgumentError
from dupcrawl.options.config import with_config
from dupcrawl.options.table import Options, given_options
from dupcrawl.run.job import Job

TEXT = """# Our project
start = ["a.test", "https://b.test/"]
max-pages = 500
threshold = 0.8
probe = false
deny = '\\bprint'
fail_on = ["critical", "soft_404"]
ignore = [".promo", ".café"]
headers = { X-Team = "seo" }
"""


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("opening", ["", "[dupcrawl]\n", '[project]\nname = "shop"\n[tool.dupcrawl]\n'])
def test_options_in_their_toml_types(config, opening, codec):
    path = config((opening + TEXT).replace("\n", "\r\n"), codec)
    assert Options().updated(with_config({"config": path})) == Options(
        config=path,
        start=("https://a.test/", "https://b.test/"),
        max_pages=500,
        threshold=0.8,
        probe=False,
        deny=r"\bprint",
        fail_on="critical,soft_404",
        ignore=".promo, .café",
        headers=(("X-Team", "seo"),),
    )


def test_every_other_source_wins(config, monkeypatch):
    monkeypatch.setenv("DUPCRAWL_CONFIG", config(TEXT))
    monkeypatch.setenv("DUPCRAWL_THRESHOLD", "0.9")
    options = Options().updated(with_config(given_options({"deny": "", "urls": "x.csv"}, {"DUPCRAWL_MAX_PAGES": 7})))
    assert (options.threshold, options.max_pages, options.deny, options.start) == (0.9, 7, None, ())
    assert options.probe is False


def test_paths_are_relative_to_the_file(config, tmp_path):
    path = config('urls = "seo/list.csv"\nout = "/audits"\ntraffic = "t.zip"\naccept = "known.csv"')
    given = with_config({"config": path})
    assert [given[name] for name in ("urls", "traffic", "accept")] == [
        str(tmp_path / "project" / name) for name in ("seo/list.csv", "t.zip", "known.csv")
    ]
    assert given["out"] == "/audits"
    assert "urls" not in with_config({"config": path, "start": "a.test"})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("treshold = 0.8", "dupcrawl.toml: .*did you mean threshold"),
        ("threshold = 70", "dupcrawl.toml: threshold must be a share"),
        ("deny = ['a', 'b']", "deny must be one number, or one text"),
        ("content = true", "content must be"),
        ("urls = 5", "urls must be a path"),
        ('deny = "\\bprint"', "single quotation marks"),
        ('traffic = "C:\\Users\\me.csv"', "line 2.*single quotation marks"),
        ("allow = /blog/", "not valid TOML.*line 2"),
        ("depth =\xa03", "no-break spaces"),
        ("max_pages = 1\nmax-pages = 2", "set twice"),
        ("config = 'other.toml'", "cannot name another"),
        ("fail_on = 'critical, soft_44'", "did you mean soft_404"),
        ("url_column = 2", "column of urls"),
        ("auth = 'hush'", "auth must be user:password.$"),
    ],
)
def test_a_bad_key_or_value_gets_one_sentence_and_changes_nothing(config, out, line, cause):
    job = Job()
    with pytest.raises(ArgumentError, match=cause) as refusal:
        job.open({"config": config(f"start = 'a.test'\n{line}"), "out": out}, None)
    job.fail(refusal.value)
    assert "\n" not in str(refusal.value)
    assert not out.exists()


def test_schedule_sends_the_options_and_not_the_file(config):
    parser = argparse.ArgumentParser()
    schedule.add_arguments(parser)
    path = config("start = 'a.test'\nprobe = false\ndepth = 2\nrate = 1")
    parsed = parser.parse_args(["--servers", "x", "--config", path, "--depth", "3", "-s", "DUPCRAWL_RATE=5"])
    assert schedule._arguments(parsed) == {"start": "a.test", "probe": "0", "depth": "3"}
