import argparse

import pytest

from dupcrawl.cli import crawl as crawl_command
from dupcrawl.cli.flags import given_flags
from dupcrawl.errors import ArgumentError
from dupcrawl.options.table import Options, given_options
from dupcrawl.run.preflight import check_analysis


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("threshold", "70%", 0.7),
        ("threshold", " 0,7", 0.7),
        ("max_pages", "10,000", 10_000),
        ("resume", "Yes", True),
        (
            "start",
            " Shop.example  localhost:8000/a\thttp://b.example ",
            ("https://shop.example/", "https://localhost:8000/a", "http://b.example/"),
        ),
        ("headers", "X-A: 1 || X-B: a:b", (("X-A", "1"), ("X-B", "a:b"))),
        ("ignore_params", "utm_*, ref", ("utm_*", "ref")),
    ],
)
def test_values_as_people_type_them(name, typed, value):
    assert getattr(Options().updated({name: typed}), name) == value


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *(("threshold", typed) for typed in ("high", "70", "0", "nan")),
        *(("start", typed) for typed in ("ftp://a.example/", "file:///etc/passwd", "/about", "http://")),
        ("shingle_size", "0"),
        ("max_pages", "1.5"),
        ("fail_on", "always"),
        ("deny", "("),
        ("content", "div[["),
        ("normalizer", "no.such_function"),
        ("db", "mysql://h/d"),
    ],
)
def test_a_bad_value_names_its_argument(name, typed):
    with pytest.raises(ArgumentError, match=name):
        check_analysis(Options().updated({name: typed}))


def test_an_argument_wins_over_a_setting_and_that_over_the_environment(monkeypatch):
    for name in ("THRESHOLD", "DEPTH", "RATE"):
        monkeypatch.setenv(f"DUPCRAWL_{name}", "1")
    options = Options().updated(given_options({"threshold": "0.8"}, {"DUPCRAWL_THRESHOLD": 0.9, "DUPCRAWL_DEPTH": 3}))
    assert (options.threshold, options.depth, options.rate) == (0.8, 3, 1)


def test_secrets_are_never_shown():
    given = {"db": "postgresql://u:hush@h/d?password=hush&sslmode=require", "start": "https://me:hush%21@a.example/"}
    options = Options().updated(
        given | dict.fromkeys(("cookies", "headers"), "hush: hush") | {"proxy": "u:hush@p:3128"}
    )
    assert (options.auth, options.start) == ("me:hush!", ("https://a.example/",))
    assert "hush" not in f"{options!r} {options.shown()}"
    assert options.shown()["db"] == "postgresql://u@h/d?sslmode=require"


def test_a_switch_does_not_swallow_the_address_after_it():
    parser = argparse.ArgumentParser()
    crawl_command.add_arguments(parser)
    options = Options().updated(given_flags(parser.parse_args(["--probe", "off", "--insecure", "shop.example"])))
    assert (options.start, options.insecure, options.probe) == (("https://shop.example/",), True, False)
