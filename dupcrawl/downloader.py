"""Scrapy's downloader, which here remembers whose place a replaced request takes, and can ask a staging server."""

from typing import Any, cast

from scrapy import Request, Spider
from scrapy.core.downloader import Downloader
from scrapy.core.downloader.handlers import DownloadHandlers
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred

from dupcrawl.crawling.builds.staging import Staging
from dupcrawl.driver.requests import QUEUED


class AuditDownloader(Downloader):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        staging = cast(Any, crawler.spider).auditor.job.build.staging
        if staging:
            self.handlers = _StagingHandlers(crawler, staging)

    def fetch(self, request: Request, spider: Spider | None = None) -> Deferred[Response | Request]:
        return super().fetch(request).addCallback(_stand_in_for, request)


class _StagingHandlers(DownloadHandlers):
    """Swaps the address at the last moment: middlewares see only live URLs, and no handler of a user's sees any."""

    def __init__(self, crawler: Crawler, staging: Staging) -> None:
        super().__init__(crawler)
        self._staging = staging

    async def download_request_async(self, request: Request) -> Response:
        url = self._staging.staging_url(request.url)
        if not url:
            return await super().download_request_async(request)
        staged = request.replace(url=url)
        response = await super().download_request_async(staged)
        request.meta.update(staged.meta)  # AutoThrottle reads the latency there
        locations = response.headers.getlist("Location")
        if locations:
            response.headers["Location"] = [self._staging.live_location(target, request.url) for target in locations]
        return response.replace(url=request.url, request=None)


def _stand_in_for(result: Response | Request, original: Request) -> Response | Request:
    """Let a request that a middleware made from scratch answer for the crawl's URL, as one from `replace` does."""
    if not isinstance(result, Request) or QUEUED not in original.meta:
        return result
    if result.callback in (None, original.callback):
        result.meta.update(original.meta | result.meta)
        result.callback, result.errback = original.callback, original.errback
    return result
