"""When a request may go."""

import asyncio
from typing import Any, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from dupcrawl import limits
from dupcrawl.crawling.rate_limit import Gate, retry_after
from dupcrawl.driver.requests import QUEUED, Refused, Stopping
from dupcrawl.model import Kind
from dupcrawl.spiders.site import SiteSpider

_TOO_MANY_REQUESTS, _UNAVAILABLE = 429, 503
_RETRIES_AFTER_TIMEOUT = 2


class RateLimitMiddleware:
    """Waiting happens here and not in the downloader's queue, so that a stop need not sit it out."""

    def __init__(self, crawler: Crawler) -> None:
        self._settings = crawler.settings
        self._auditor = cast(SiteSpider, crawler.spider).auditor
        self._gates: dict[str, Gate] = {}
        self._entered: dict[Request, Gate] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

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
