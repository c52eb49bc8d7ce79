"""The spider middleware that runs the crawl, and downloader middlewares: where a request may go, with what, when."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.exceptions import CloseSpider, DownloadTimeoutError
from scrapy.http import Response
from scrapy.spidermiddlewares.referer import RefererMiddleware
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached

from dupcrawl import limits
from dupcrawl.crawling.access import Access
from dupcrawl.crawling.rate_limit import Gate, retry_after
from dupcrawl.crawling.responses import REDIRECT_STATUSES, respelling
from dupcrawl.model import Kind
from dupcrawl.spiders.requests import QUEUED, RESPELLINGS, Refused, Stopping
from dupcrawl.spiders.site import SiteSpider
from dupcrawl.spiders.user_requests import IS_SIDE_REQUEST, as_yielded_from
from dupcrawl.urls import resolve

_TOO_MANY_REQUESTS, _UNAVAILABLE = 429, 503
_RETRIES_AFTER_TIMEOUT = 2


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self._settings = crawler.settings
        self._auditor = cast(SiteSpider, crawler.spider).auditor

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class CrawlMiddleware(_Middleware):
    """The outermost spider middleware. The crawl runs here, where no `start` of a user's can leave it out."""

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        auditor = self._auditor
        room = auditor.job.options.max_pages
        try:
            async for output in start:
                if not room:
                    auditor.crawl.frontier.warn_once("The spider's start yields over max_pages; the rest was not read.")
                    break
                room -= 1
                yield as_yielded_from(None, output)
        except CloseSpider:
            raise
        except Exception as error:
            auditor.blame_spider("at the start", error)
        async for item in auditor.run():
            yield item

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in result:
            yield as_yielded_from(response.request, output)


class AccessMiddleware(_Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._access = Access(self._auditor.job.seeds, self._auditor.job.logins, _resolve)

    async def process_request(self, request: Request) -> None:
        if not await self._access.may_reach(request.url):
            raise Refused("it is at a private address, and the crawl started on a public one")
        if IS_SIDE_REQUEST in request.meta:  # the crawl's own requests have been held against robots.txt already
            await self._obey_robots(resolve(request.url) or request.url)
        # A request that was redirected or replaced still has the headers that were meant for its first URL.
        for name, value in self._access.credentials:
            if request.headers.get(name) == value.encode():
                del request.headers[name]
        for name, value in self._access.credentials_for(request.url).items():
            request.headers[name] = value

    async def _obey_robots(self, url: str) -> None:
        crawl, downloads = self._auditor.crawl, self._auditor.downloads
        try:
            reason = await crawl.robots_refusal(url, downloads)
        except asyncio.CancelledError:  # robots.txt was not fetched, since the crawl is ending
            raise Stopping from None
        if reason:
            crawl.frontier.warn("Requests of the spider's own were not sent because of robots.txt", url)
            raise Refused(reason)


async def _resolve(host: str) -> str | None:
    """Through the reactor's cache, so that the connection goes to the very address that was checked."""
    from twisted.internet import reactor

    try:
        return str(await maybe_deferred_to_future(cast(Any, reactor).resolve(host)))
    except (OSError, UnicodeError):
        return None


class RespellingMiddleware:
    """Follows a redirect to another spelling of the same URL, such as `%c3%a9` for `%C3%A9`, within its one row."""

    def process_response(self, request: Request, response: Response) -> Request | Response:
        queued = request.meta.get(QUEUED)
        if not queued or response.status not in REDIRECT_STATUSES:
            return response
        url = respelling(queued.url, response.headers.getlist)
        respellings = request.meta.get(RESPELLINGS, 0)
        if not url or url == request.url or respellings >= limits.RESPELLINGS:
            return response
        return request.replace(url=url, meta=request.meta | {RESPELLINGS: respellings + 1})


class SideRedirectMiddleware(RedirectMiddleware):
    """Scrapy's own, for the user's side requests, less its warning on every run that no `Referer` is sent."""

    def _engine_started(self) -> None:
        if self.crawler.get_spider_middleware(RefererMiddleware):
            super()._engine_started()


class RateLimitMiddleware(_Middleware):
    """Waiting happens here and not in the downloader's queue, so that a stop need not sit it out."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._gates: dict[str, Gate] = {}
        self._entered: dict[Request, Gate] = {}

    async def process_request(self, request: Request) -> None:
        host = urlparse_cached(request).hostname or ""
        gate, crawl, is_stopping = self._gate_of(host), self._auditor.crawl, self._auditor.downloads.is_stopping
        if crawl.outage_check and request.meta.get(QUEUED) is crawl.outage_check:
            await gate.sit_out_pause(is_stopping)
        else:
            await gate.enter(lambda: crawl.interval(host), request.meta.get("retry_times", 0), is_stopping)
            self._entered[request] = gate
        # A later middleware may replace the request, and then neither method below is called.
        download = cast("asyncio.Task[Any]", asyncio.current_task())
        download.add_done_callback(lambda _: self._leave(request))
        if is_stopping():
            raise Stopping
        if gate.is_shut:
            raise Refused("its host asked for a long pause (Retry-After)")

    def process_response(self, request: Request, response: Response) -> Response:
        request.meta["status"] = response.status
        gate = self._leave(request)
        if not gate:
            return response
        pause = None
        if response.status >= _TOO_MANY_REQUESTS:
            pause = retry_after(response.headers.get("Retry-After"))
        if pause and pause > limits.LONGEST_PAUSE_SECONDS:
            request.meta["dont_retry"] = True
            self._leave_host_alone(gate, request, pause)
            pause = None
        if pause or response.status in (_TOO_MANY_REQUESTS, _UNAVAILABLE):
            gate.slow_down(pause)
            self._auditor.crawl.notice_refusal()
        else:
            gate.speed_up()
        return response

    def _leave_host_alone(self, gate: Gate, request: Request, pause: float) -> None:
        """Send the host nothing more. If that leaves pages unread, the crawl stops."""
        gate.is_shut = True
        crawl, queued = self._auditor.crawl, request.meta.get(QUEUED)
        is_probe = queued is not None and queued.kind == Kind.PROBE
        if request.url in crawl.frontier.scope and not is_probe:
            crawl.stop_for_retry_after(request.url, pause)

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._leave(request)
        if isinstance(exception, DownloadTimeoutError):
            request.meta["max_retry_times"] = min(_RETRIES_AFTER_TIMEOUT, self._settings.getint("RETRY_TIMES"))

    def _gate_of(self, host: str) -> Gate:
        if host not in self._gates:
            slot = self._settings.getdict("DOWNLOAD_SLOTS").get(host, {})
            self._gates[host] = Gate(slot.get("concurrency") or self._settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        return self._gates[host]

    def _leave(self, request: Request) -> Gate | None:
        gate = self._entered.pop(request, None)
        if gate:
            gate.leave()
        return gate
