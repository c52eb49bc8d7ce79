"""Where a request may go, and with which login."""

import asyncio
from typing import Any, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.defer import maybe_deferred_to_future

from dupcrawl.crawling.access import Access
from dupcrawl.driver.requests import Refused, Stopping
from dupcrawl.driver.user_requests import IS_SIDE_REQUEST
from dupcrawl.spiders.site import SiteSpider
from dupcrawl.urls import resolve


class AccessMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._auditor = cast(SiteSpider, crawler.spider).auditor
        self._access = Access(self._auditor.job.seeds, self._auditor.job.logins, _resolve)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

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
