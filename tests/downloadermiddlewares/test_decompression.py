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
from tests.support.hostile_input import URL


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
