"""The only redirects that Scrapy follows. Any other is a row, and its target joins the frontier."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.http import Response
from scrapy.spidermiddlewares.referer import RefererMiddleware

from dupcrawl import limits
from dupcrawl.crawling.responses import REDIRECT_STATUSES, respelling
from dupcrawl.driver.requests import QUEUED, RESPELLINGS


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

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler.settings)
        middleware.crawler = crawler
        return middleware

    def handle_referer(self, request: Request, response: Response) -> None:
        request.headers.pop("Referer", None)
        if referer := self.crawler.get_spider_middleware(RefererMiddleware):
            referer.get_processed_request(request, response)
