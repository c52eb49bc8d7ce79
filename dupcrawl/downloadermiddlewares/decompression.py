"""Unpacks `Content-Encoding`. Unlike Scrapy's middleware, it refuses a body whose compressed stream was cut short."""

import io
import sys
import traceback
import zlib
from http import HTTPStatus
from typing import Self

import brotli  # type: ignore[import-untyped]
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import NotConfigured, ResponseDataLossError
from scrapy.http import Response, TextResponse
from scrapy.responsetypes import responsetypes

from dupcrawl import limits
from dupcrawl.content.parsing.gzip_streams import gunzip
from dupcrawl.driver.requests import TooLarge

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZLIB_HEADER_BYTES = 2
_ZLIB_DEFLATE_METHOD, _ZLIB_CHECK_DIVISOR = 8, 31  # RFC 1950


class DecompressionMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("COMPRESSION_ENABLED"):
            raise NotConfigured
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        crawler.signals.connect(self.open_spider, signals.spider_opened)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open_spider(self, spider: Spider) -> None:
        self._spider = spider

    def process_request(self, request: Request) -> None:
        request.headers.setdefault("Accept-Encoding", "gzip, deflate, br, zstd")

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if request.method == "HEAD" or "Content-Encoding" not in response.headers:
            return response
        try:
            return _unpacked(response, request.meta.get("download_maxsize", self._max_size) or sys.maxsize - 1)
        except TooLarge as error:
            _release_unpacked_data(error)
            raise
        except ResponseDataLossError as error:
            _release_unpacked_data(error)
            if response.status >= HTTPStatus.MULTIPLE_CHOICES:
                return response.replace(body=b"")  # a redirect or an error stands without its body
            # Scrapy's RetryMiddleware hears of no error that is raised here.
            may_retry = self._spider.settings.getbool("RETRY_ENABLED") and not request.meta.get("dont_retry")
            if may_retry and (retry := get_retry_request(request, spider=self._spider, reason=error)):
                return retry
            raise


def _unpacked(response: Response, limit: int) -> Response:
    """An unknown encoding is left as it is: servers write "none" or "UTF-8" there, and browsers show the page."""
    encodings = [name.strip() for name in b",".join(response.headers.getlist("Content-Encoding")).lower().split(b",")]
    if sum(name in _DECODERS for name in encodings) > limits.CONTENT_ENCODINGS:
        raise ValueError(f"the body is compressed over {limits.CONTENT_ENCODINGS} times")
    body = response.body
    while encodings and encodings[-1] in _DECODERS:
        body = _decode(body, encodings.pop(), limit)
    del response.headers["Content-Encoding"]
    if encodings:
        response.headers["Content-Encoding"] = encodings
    response_class = responsetypes.from_args(response.headers, response.url, body=body)
    if issubclass(response_class, TextResponse):  # the character set was guessed from the packed bytes
        return response.replace(cls=response_class, body=body, encoding=None)
    return response.replace(cls=response_class, body=body)


def _decode(body: bytes, encoding: bytes, limit: int) -> bytes:
    if not body:
        return body
    try:
        data, is_whole = _DECODERS[encoding](body, limit)
    except (EOFError, zlib.error, brotli.error, zstd.ZstdError) as error:
        raise ResponseDataLossError from error
    if len(data) > limit:
        raise TooLarge(f"the body unpacks to over {limit:,} bytes")
    if not is_whole:
        raise ResponseDataLossError
    return data


def _release_unpacked_data(error: BaseException | None) -> None:
    """An error lives until the garbage collector finds it, and with it all that its tracebacks' frames held."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


# Each returns the data, up to just past the limit, and whether the stream reached its end.


def _gunzip(body: bytes, limit: int) -> tuple[bytes, bool]:
    unpacked = gunzip(body, limit)
    return unpacked.data, unpacked.is_whole


def _inflate(body: bytes, limit: int) -> tuple[bytes, bool]:
    """Servers send deflate both with and without zlib's wrapper."""
    header = body[:_ZLIB_HEADER_BYTES]
    if header[0] & 0x0F == _ZLIB_DEFLATE_METHOD and int.from_bytes(header) % _ZLIB_CHECK_DIVISOR == 0:
        body = body[_ZLIB_HEADER_BYTES:]
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    return inflater.decompress(body, limit + 1), inflater.eof


def _unbrotli(body: bytes, limit: int) -> tuple[bytes, bool]:
    decompressor = brotli.Decompressor()
    return decompressor.process(body, output_buffer_limit=limit + 1), decompressor.is_finished()


def _unzstd(body: bytes, limit: int) -> tuple[bytes, bool]:
    data = bytearray()
    with zstd.ZstdFile(io.BytesIO(body)) as file:
        while len(data) <= limit and (chunk := file.read1()):
            data += chunk
    return bytes(data), True  # or EOFError was raised


_DECODERS = {b"gzip": _gunzip, b"x-gzip": _gunzip, b"deflate": _inflate, b"br": _unbrotli, b"zstd": _unzstd}
