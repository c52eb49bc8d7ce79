"""HTTP as a browser reads it, from a server that sends raw bytes."""

import gzip
import zlib

import brotli
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from scrapy.utils._compression import _DecompressionMaxSizeExceeded

from dupcrawl.downloadermiddlewares.decompression import DecompressionMiddleware
from dupcrawl.handlers import _Chunks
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


@given(st.lists(st.binary(min_size=1)), st.sampled_from([b"\n", b"\r\n"]), st.integers(1, 9))
def test_chunks_are_joined_however_the_packets_fall(chunks, end, packet):
    wire = b"".join(b"%x" % len(chunk) + end + chunk + end for chunk in [*chunks, b""])
    parts, ends = [], []
    decoder = _Chunks(parts.append, ends.append)
    for at in range(0, len(wire), packet):
        decoder.dataReceived(wire[at : at + packet])
    assert (b"".join(parts), ends) == (b"".join(chunks), [b""])


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [(b"gzip", gzip.compress), (b"deflate", zlib.compress), (b"br", brotli.compress), (b"zstd", zstandard.compress)],
)
def test_unpacking_stops_at_the_size_limit(encoding, pack):
    body = b"a" * 2_000_000
    assert DecompressionMiddleware._decode(pack(body), encoding, len(body)) == body
    with pytest.raises(_DecompressionMaxSizeExceeded) as refused:
        DecompressionMiddleware._decode(pack(body), encoding, 100_000)
    assert refused.value.decompressed_size < len(body) / 4
