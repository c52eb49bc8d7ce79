"""Scrapy's downloader, which here remembers whose place a replaced request takes."""

from scrapy import Request
from scrapy.core.downloader import Downloader
from scrapy.http import Response
from twisted.internet.defer import Deferred

from dupcrawl.driver.requests import QUEUED


class AuditDownloader(Downloader):
    def fetch(self, request: Request) -> Deferred[Response | Request]:  # type: ignore[override]
        return super().fetch(request).addCallback(_stand_in_for, request)


def _stand_in_for(result: Response | Request, original: Request) -> Response | Request:
    """Let a request that a middleware made from scratch answer for the crawl's URL, as one from `replace` does."""
    if not isinstance(result, Request) or QUEUED not in original.meta:
        return result
    if result.callback in (None, original.callback):
        result.meta.update(original.meta | result.meta)
        result.callback, result.errback = original.callback, original.errback
    return result
