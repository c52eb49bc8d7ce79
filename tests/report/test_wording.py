"""The audit's terms in a client's words."""

import pytest

from dupcrawl.report.wording import Stage, split_at_addresses, split_at_joints


@pytest.mark.parametrize(
    ("sentence", "addresses"),
    [
        ("Pages on www.shop.test repeat pages on 127.0.0.1:8000.", ["www.shop.test", "127.0.0.1:8000"]),
        ("Redirect to https://shop.test/a, not to /b/*/ (?page=1).", ["https://shop.test/a", "/b/*/", "?page=1"]),
        ("A name ends in -copy. An SEO plug-in helps, e.g. Yoast and/or Rank Math.", ["-copy"]),
    ],
)
def test_hosts_paths_and_parameters_are_told_from_words(sentence, addresses):
    parts = split_at_addresses(sentence)
    assert (parts[1::2], "".join(parts)) == (addresses, sentence)


def test_an_address_breaks_after_a_folder_and_between_parameters():
    assert split_at_joints("https://shop.test/a/?b=1&c") == ["https://shop.test/", "a/", "?b=", "1", "&c"]


def test_a_forecast_with_near_duplicates_left_is_not_called_passed():
    assert Stage("After all tasks", exact=0, near=432, verdict="pass").label == "Nothing critical"
