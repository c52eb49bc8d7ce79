"""Scrapy's HTTP download handler, with a parser that forgives what browsers forgive, and with certifi's authorities.

Twisted offers no hook for this, so its private classes are extended, as Scrapy itself does.
"""

# mypy: disable-error-code="no-untyped-call"

import re
from collections.abc import Callable
from typing import Any, cast

from OpenSSL import SSL
from scrapy.core.downloader.contextfactory import _get_creator_context, _ScrapyClientContextFactory
from scrapy.core.downloader.handlers.http11 import (
    HTTP11DownloadHandler,
    _LenientHTTP11ClientFactory,
    _LenientHTTP11ClientProtocol,
    _LenientHTTPClientParser,
)
from scrapy.crawler import Crawler
from scrapy.utils.ssl import _get_keylog_filename, _set_keylog_callback
from twisted.internet._sslverify import IOpenSSLTrustRoot
from twisted.internet.ssl import optionsForClientTLS
from twisted.web._newclient import HEADER, STATUS, ParseError
from twisted.web.http import _DataLoss
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer  # type: ignore[import-untyped]

from dupcrawl import limits
from dupcrawl.run.trust_roots import TrustRoots, default_trust_roots

_STATUS_LINE = re.compile(rb".{0,4}?HTTP(?:/(\d)\.(\d))?\S*(?:\s+(\d{1,9}))?\s*(.*)", re.IGNORECASE | re.DOTALL)
_HEADER_NAME = re.compile(rb"[\w!#$%&'*+.^`|~-]+")
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]+)[ \t]*(?:;.*)?\r?")


class BrowserLikeHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool._factory = _Factory
        roots = default_trust_roots()
        is_scrapys_own = type(self._contextFactory) is _ScrapyClientContextFactory
        if roots and is_scrapys_own and crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            self._contextFactory = cast(IPolicyForHTTPS, _TrustingPolicy(self._contextFactory, roots))


@implementer(IPolicyForHTTPS, IOpenSSLTrustRoot)
class _TrustingPolicy:
    """Trusts the roots on this crawl's connections alone. `SSL_CERT_FILE` would do so for a whole host program."""

    def __init__(self, scrapys_policy: Any, roots: TrustRoots) -> None:
        self._tls_settings = scrapys_policy._get_cert_options_kwargs()
        self._roots = roots

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        roots = cast(IOpenSSLTrustRoot, self)
        creator = optionsForClientTLS(hostname.decode("ascii"), roots, extraCertificateOptions=dict(self._tls_settings))
        if _get_keylog_filename():
            _set_keylog_callback(_get_creator_context(creator))
        return creator

    def _addCACertsToContext(self, context: SSL.Context) -> None:
        context.load_verify_locations(self._roots.file, self._roots.folder)


class _Factory(_LenientHTTP11ClientFactory):
    def buildProtocol(self, addr: Any) -> "_Protocol":
        return _Protocol(self._quiescentCallback)


class _Protocol(_LenientHTTP11ClientProtocol):
    def request(self, request: Any) -> Any:
        response = super().request(request)
        self._parser.__class__ = _Parser
        return response


class _Chunks:
    """Decodes a chunked body whose lines may end in a bare line feed, and whose sizes may be padded."""

    def __init__(self, on_data: Callable[[bytes], None], on_end: Callable[[bytes], None]) -> None:
        self._on_data, self._on_end = on_data, on_end
        self._buffer = bytearray()
        self._left_in_chunk = 0
        self._is_in_trailer = False
        self._has_ended = False

    def dataReceived(self, data: bytes) -> None:
        buffer = self._buffer
        buffer += data
        while buffer and not self._has_ended:
            if self._left_in_chunk:
                part = bytes(buffer[: self._left_in_chunk])
                del buffer[: len(part)]
                self._left_in_chunk -= len(part)
                self._on_data(part)
                continue
            line_end = buffer.find(b"\n")
            if line_end < 0:
                break
            line = bytes(buffer[:line_end])
            del buffer[: line_end + 1]
            self._read_line(line)
        if len(buffer) > limits.HEADER_BYTES:
            raise ParseError("a chunk's size line is too long", b"")

    def _read_line(self, line: bytes) -> None:
        is_empty = line in (b"", b"\r")
        if self._is_in_trailer:
            if is_empty:
                self._has_ended = True
                self._on_end(bytes(self._buffer))
        elif not is_empty:
            size = _CHUNK_SIZE.fullmatch(line)
            if not size:
                raise ParseError("a chunk has no size", line)
            self._left_in_chunk = int(size[1], 16)
            self._is_in_trailer = not self._left_in_chunk

    def noMoreData(self) -> None:
        if not self._is_in_trailer:
            raise _DataLoss("The last chunk is missing.")


class _Parser(_LenientHTTPClientParser):
    MAX_LENGTH = limits.HEADER_BYTES
    _transferDecoders: Any = {b"chunked": _Chunks}  # noqa: RUF012
    _header_bytes = 0

    def lineReceived(self, line: bytes) -> None:
        self._header_bytes += len(line) + 1
        if self._header_bytes > limits.HEADER_BYTES:
            self.lineLengthExceeded(line)
        is_blank_before_status = self.state == STATUS and not line.strip()
        continues_nothing = self.state == HEADER and self._partialHeader is None and line.startswith((b" ", b"\t"))
        if not is_blank_before_status and not continues_nothing:
            super().lineReceived(line)

    def lineLengthExceeded(self, line: bytes) -> None:
        raise ParseError("the headers are over the size limit", b"")

    def statusReceived(self, status: bytes) -> None:
        found = _STATUS_LINE.match(status)
        if not found:
            raise ParseError("the answer is not HTTP", b"")
        major, minor, code, phrase = found.groups()
        super().statusReceived(b"HTTP/%b.%b %b %b" % (major or b"1", minor or b"0", code or b"200", phrase))

    def headerReceived(self, name: bytes, value: bytes) -> None:
        name = name.strip().lower()
        if not _HEADER_NAME.fullmatch(name):
            return
        if name == b"content-length" and not value.partition(b",")[0].strip().isdigit():
            return
        if name == b"transfer-encoding":
            if b"chunked" not in value.lower():
                return
            value = b"chunked"
        if name == b"connection":
            value = value.lower()
        super().headerReceived(name, value)
