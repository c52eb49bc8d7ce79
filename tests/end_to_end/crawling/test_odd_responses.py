"""HTTP as a browser reads it, from a server that sends raw bytes."""

import gzip
import zlib

import brotli
import pytest
import zstandard
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from dupcrawl.downloadermiddlewares.decompression import _DECODERS, DecompressionMiddleware
from dupcrawl.driver.requests import TooLarge
from dupcrawl.spiders.site import SiteSpider
from tests.support.audits import FAST, crawl
from tests.support.hostile_input import URL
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


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [(b"gzip", gzip.compress), (b"deflate", zlib.compress), (b"br", brotli.compress), (b"zstd", zstandard.compress)],
)
def test_unpacking_stops_at_the_size_limit(encoding, pack):
    body = b"a" * 2_000_000
    middleware = DecompressionMiddleware(Crawler(SiteSpider))

    def unpack(limit):
        response = Response(URL, headers={"Content-Encoding": encoding}, body=pack(body))
        return middleware.process_response(Request(URL, meta={"download_maxsize": limit}), response)

    assert unpack(len(body)).body == body
    with pytest.raises(TooLarge):
        unpack(len(body) - 1)
    assert len(_DECODERS[encoding](pack(body), 100_000)[0]) < len(body) / 4
