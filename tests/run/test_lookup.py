import pytest

from dupcrawl.finished_audits.lookup import find_url
from tests.support.synthetic import ORIGIN


@pytest.mark.parametrize(
    "typed", ["HTTPS://Example.org:443/x/../café#top", "example.org/caf%c3%a9", "/café", "café", " //example.org/café"]
)
def test_any_spelling_finds_the_url(typed):
    wanted = f"{ORIGIN}/caf%C3%A9"
    assert find_url(typed, ["https://a.example/caf%C3%A9", wanted], [f"{ORIGIN}/"]) == wanted
