"""Downloader middlewares: whom a request may go to, with what, and when."""

from typing import Any, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached

from dupcrawl import limits
from dupcrawl.crawling.access import Access
from dupcrawl.crawling.rate_limit import Gate, retry_after
from dupcrawl.spiders.requests import Refused, Stopping
from dupcrawl.spiders.site import SiteSpider


class AccessMiddleware:
    def __init__(self, trust: Access) -> None:
        self._trust = trust

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        job = cast(SiteSpider, crawler.spider).job
        return cls(Access(job.seeds, job.options, _resolve))

    async def process_request(self, request: Request) -> None:
        if not await self._trust.may_reach(request.url):
            raise Refused("it is at a private address, and the crawl started on a public one")
        for name, value in self._trust.credentials_for(request.url).items():
            request.headers[name] = value


async def _resolve(host: str) -> str | None:
    """Through the reactor's cache, so that the connection goes to the very address that was checked."""
    from twisted.internet import reactor

    try:
        return str(await maybe_deferred_to_future(cast(Any, reactor).resolve(host)))
    except (OSError, UnicodeError):
        return None


class RateLimitMiddleware:
    """Waiting happens here and not in the downloader's queue, so that a stop need not sit it out."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = cast(SiteSpider, crawler.spider)
        self._gates: dict[str, Gate] = {}
        self._entered: dict[Request, Gate] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        host, spider = urlparse_cached(request).hostname or "", self._spider
        if host not in self._gates:
            settings = self._crawler.settings
            own = settings.getdict("DOWNLOAD_SLOTS").get(host, {})
            self._gates[host] = Gate(own.get("concurrency") or settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        gate = self._gates[host]
        await gate.enter(lambda: spider.crawl.interval(host), request.meta.get("retry_times", 0), spider.is_stopping)
        self._entered[request] = gate
        if spider.is_stopping():
            raise Stopping

    def process_response(self, request: Request, response: Response) -> Response:
        request.meta["status"] = response.status
        if gate := self._leave(request):
            pause = retry_after(response.headers.get("Retry-After")) if response.status >= 429 else None
            if pause and pause > limits.LONGEST_PAUSE_SECONDS:
                request.meta["dont_retry"], pause = True, None
            if pause or response.status in (429, 503):
                gate.slow_down(pause)
            else:
                gate.speed_up()
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._leave(request)
        if isinstance(exception, DownloadTimeoutError):
            request.meta["max_retry_times"] = min(2, self._crawler.settings.getint("RETRY_TIMES"))

    def _leave(self, request: Request) -> Gate | None:
        if gate := self._entered.pop(request, None):
            gate.leave()
        return gate
