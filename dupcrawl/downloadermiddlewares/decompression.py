"""Scrapy's middleware for `Content-Encoding`, made to refuse a body whose compressed stream was cut short."""

import io
import sys
import traceback
import zlib

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import IgnoreRequest, ResponseDataLossError
from scrapy.http import Response
from scrapy.utils._compression import _check_max_size, brotli, zstd  # type: ignore[attr-defined]

from dupcrawl import limits
from dupcrawl.content.parsing.gzip_streams import gunzip

_FIRST_REDIRECT_STATUS = 300
_ZLIB_HEADER_BYTES = 2
_ZLIB_DEFLATE_METHOD, _ZLIB_CHECK_DIVISOR = 8, 31  # RFC 1950


class DecompressionMiddleware(HttpCompressionMiddleware):
    def open_spider(self, spider: Spider) -> None:
        super().open_spider(spider)
        self._spider = spider

    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        try:
            return super().process_response(request, response)
        except IgnoreRequest as too_large:
            _release_unpacked_data(too_large)
            raise
        except ResponseDataLossError as error:
            _release_unpacked_data(error)
            if response.status >= _FIRST_REDIRECT_STATUS:
                return response.replace(body=b"")  # a redirect or an error stands without its body
            # Scrapy's RetryMiddleware hears of no error that is raised here.
            may_retry = self._spider.settings.getbool("RETRY_ENABLED") and not request.meta.get("dont_retry")
            if may_retry and (retry := get_retry_request(request, spider=self._spider, reason=error)):
                return retry
            raise

    def _handle_encoding(self, body: bytes, content_encoding: list[bytes], max_size: int) -> tuple[bytes, list[bytes]]:
        if len(self._split_encodings(content_encoding)[0]) > limits.CONTENT_ENCODINGS:
            raise ValueError(f"the body is compressed over {limits.CONTENT_ENCODINGS} times")
        return super()._handle_encoding(body, content_encoding, max_size)

    @staticmethod
    def _decode(body: bytes, encoding: bytes, max_size: int) -> bytes:
        if not body:
            return body
        try:
            data, is_whole = _DECODERS[encoding](body, max_size or sys.maxsize - 1)
        except (EOFError, zlib.error, brotli.error, zstd.ZstdError) as error:
            raise ResponseDataLossError from error
        _check_max_size(len(data), max_size)
        if not is_whole:
            raise ResponseDataLossError
        return data

    def _warn_unknown_encoding(self, response: Response, encodings: list[bytes]) -> None:
        """Servers write "none" or "UTF-8" there, and browsers take the body as it is."""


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
