"""Download handlers: one that forgives what browsers forgive and trusts certifi, and one that asks a staging server.

Twisted offers no hook for its parser, so its private classes are extended, as Scrapy itself does.
"""

# mypy: disable-error-code="no-untyped-call"

import re
from typing import Any, Self, cast

from OpenSSL import SSL
from scrapy import Request
from scrapy.core.downloader.handlers.http11 import (
    HTTP11DownloadHandler,
    _LenientHTTP11ClientFactory,
    _LenientHTTP11ClientProtocol,
    _LenientHTTPClientParser,
)
from scrapy.crawler import Crawler
from scrapy.exceptions import NotSupported
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.web._newclient import HEADER, STATUS, ParseError
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer  # type: ignore[import-untyped]

from dupcrawl import limits
from dupcrawl.addon import FALLBACK_HANDLERS
from dupcrawl.crawling.builds.staging import Staging
from dupcrawl.run.trust_roots import TrustRoots, default_trust_roots
from dupcrawl.spiders.site import SiteSpider

_STATUS_LINE = re.compile(rb".{0,4}?HTTP(?:/(\d)\.(\d))?\S*(?:\s+(\d{1,9}))?\s*(.*)", re.IGNORECASE | re.DOTALL)
_HEADER_NAME = re.compile(rb"[\w!#$%&'*+.^`|~-]+")


class StagingHandler:
    """Swaps the address at the last moment: middlewares see only live URLs, and no handler of a user's sees any."""

    lazy = False  # as a handler behind it may need to be

    def __init__(self, staging: Staging, handlers: dict[str, Any]) -> None:
        self._staging, self._handlers = staging, handlers

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        paths = crawler.settings.getdict(FALLBACK_HANDLERS)
        handlers = {scheme: build_from_crawler(load_object(path), crawler) for scheme, path in paths.items() if path}
        return cls(cast(Staging, cast(SiteSpider, crawler.spider).auditor.job.build.staging), handlers)

    async def download_request(self, request: Request) -> Response:
        url = self._staging.staging_url(request.url)
        if not url:
            return await self._download(request)
        staged = request.replace(url=url)
        response = await self._download(staged)
        request.meta.update(staged.meta)  # AutoThrottle reads the latency there
        locations = response.headers.getlist("Location")
        if locations:
            response.headers["Location"] = [self._staging.live_location(target, request.url) for target in locations]
        return response.replace(url=request.url, request=None)

    async def _download(self, request: Request) -> Response:
        scheme = urlparse_cached(request).scheme
        if scheme not in self._handlers:
            raise NotSupported(f"DOWNLOAD_HANDLERS turns {scheme} off")
        return cast(Response, await self._handlers[scheme].download_request(request))

    async def close(self) -> None:
        for handler in self._handlers.values():
            await handler.close()


class BrowserLikeHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool._factory = _Factory
        roots = default_trust_roots()
        has_own_policy = crawler.settings.getpriority("DOWNLOADER_CLIENTCONTEXTFACTORY")
        if roots and not has_own_policy and crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            self._contextFactory = cast(IPolicyForHTTPS, _TrustingPolicy(self._contextFactory, roots))


@implementer(IPolicyForHTTPS)
class _TrustingPolicy:
    """Trusts the roots on this crawl's connections alone. `SSL_CERT_FILE` would do so for a whole host program."""

    def __init__(self, scrapys_policy: Any, roots: TrustRoots) -> None:
        self._policy, self._roots = scrapys_policy, roots

    def creatorForNetloc(self, hostname: bytes, port: int) -> "_TrustingCreator":
        return _TrustingCreator(self._policy.creatorForNetloc(hostname, port), self._roots)


@implementer(IOpenSSLClientConnectionCreator)
class _TrustingCreator:
    def __init__(self, scrapys_creator: Any, roots: TrustRoots) -> None:
        self._creator, self._roots = scrapys_creator, roots

    def clientConnectionForTLS(self, protocol: Any) -> SSL.Connection:
        connection: SSL.Connection = self._creator.clientConnectionForTLS(protocol)
        if store := connection.get_context().get_cert_store():
            store.load_locations(self._roots.file, self._roots.folder)
        return connection


class _Factory(_LenientHTTP11ClientFactory):
    def buildProtocol(self, addr: Any) -> "_Protocol":
        return _Protocol(self._quiescentCallback)


class _Protocol(_LenientHTTP11ClientProtocol):
    def request(self, request: Any) -> Any:
        response = super().request(request)
        self._parser.__class__ = _Parser
        return response


class _Parser(_LenientHTTPClientParser):
    MAX_LENGTH = limits.HEADER_BYTES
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
