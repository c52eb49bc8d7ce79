"""The spider middleware that runs the crawl."""

from collections.abc import AsyncIterator
from typing import Any, Self, cast

from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response

from dupcrawl.driver.user_requests import as_yielded_from
from dupcrawl.spiders.site import SiteSpider


class CrawlMiddleware:
    """The outermost spider middleware. The crawl runs here, where no `start` of a user's can leave it out."""

    def __init__(self, crawler: Crawler) -> None:
        self._auditor = cast(SiteSpider, crawler.spider).auditor

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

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
