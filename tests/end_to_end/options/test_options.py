import pytest

from tests.support.audits import crawl, dupcrawl


@pytest.mark.parametrize(
    ("arguments", "flags", "words"),
    [
        ({"treshold": "0.8"}, [], "did you mean threshold?"),
        ({}, ["-O", "README.md/rows.jsonl"], "Cannot write the feed"),
    ],
)
def test_bad_arguments_end_before_the_crawl(out, arguments, flags, words):
    audit = crawl(out, flags, start="http://127.0.0.1:9/", expect=2, **arguments)
    assert audit.printed.strip() == audit.last_line
    assert words in audit.last_line


def test_an_unknown_flag_does_not_echo_its_value():
    done = dupcrawl("crawl", "127.0.0.1:9", "--autth", "me:hush")
    assert (done.returncode, done.stderr) == (2, "Unrecognized arguments --autth; see dupcrawl --help.\n")
