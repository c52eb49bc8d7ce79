"""HTTP as a browser reads it, from a server that sends raw bytes."""

import pytest

from tests.support.audits import FAST, crawl
from tests.support.raw_http import KOI8, LAST_WORDS, ODD_SITE, READABLE, RUSSIAN, UNREADABLE, serving_raw


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    with serving_raw(ODD_SITE) as origin:
        out = tmp_path_factory.mktemp("odd") / "out"
        return crawl(out, [*FAST, "-s", "RETRY_TIMES=1"], origin, start=origin, content="main", probe=0).rows


@pytest.mark.parametrize("path", READABLE)
def test_what_a_browser_shows_is_a_page(rows, path):
    assert rows[path]["outcome"] == "page"
    assert rows[path]["extracted_content_text"].endswith(LAST_WORDS)
    assert (RUSSIAN in rows[path]["extracted_content_text"]) == (KOI8 in READABLE[path])


@pytest.mark.parametrize("path", UNREADABLE)
def test_what_is_cut_short_or_no_http_fails_with_a_reason(rows, path):
    assert rows[path]["outcome"] == "failed"
    assert rows[path]["error"].startswith(("the body was cut short", "the answer is not HTTP"))
