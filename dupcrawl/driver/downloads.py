"""The crawl's downloads, made by Scrapy's engine: sends its requests, and turns what comes back into items."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from functools import cached_property, partial
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import arg_to_iter

from dupcrawl import limits
from dupcrawl.crawling.loop import Crawl
from dupcrawl.crawling.parallel_reading import Download, ParallelReader
from dupcrawl.crawling.responses import REDIRECT_STATUSES, Answer, is_media, may_be_html, redirect_target
from dupcrawl.crawling.robots import Fetched
from dupcrawl.driver.client import client_of, may_read_elsewhere
from dupcrawl.driver.requests import (
    QUEUED,
    READY_ANSWER,
    REUSE,
    Stopping,
    answer_to,
    failure_of,
    is_ignored,
    reason_for,
    request_for,
)
from dupcrawl.driver.user_requests import UserRequests, as_yielded_from, depth_of
from dupcrawl.items import page_item
from dupcrawl.model import Client, Kind, Outcome, QueuedUrl, Reuse
from dupcrawl.options.table import Options
from dupcrawl.urls import resolve

_MEDIA_WORTH_A_NEW_CONNECTION = 64 * 1024


class Downloads:
    def __init__(self, spider: Spider, crawl: Crawl, options: Options, reader: ParallelReader) -> None:
        self._spider, self._crawler, self._crawl, self._proxy = spider, spider.crawler, crawl, options.proxy
        self._options, self._reader = options, reader
        self._user_requests = UserRequests(spider, crawl, options)
        self._crawler.signals.connect(self._user_requests.screen, signals.request_scheduled)
        self._crawler.signals.connect(self._skip_media, signals.headers_received)
        self._crawler.signals.connect(self._settle_if_idle, signals.scheduler_empty)

    @cached_property  # add-ons change the settings after the spider is made
    def client(self) -> Client:
        return client_of(self._spider, self._options)

    @cached_property
    def _page_callback(self) -> Callable[[Response], Any]:
        return self._parse_anywhere if may_read_elsewhere(self._spider) else self._spider.parse

    def is_stopping(self) -> bool:
        return self._crawl.is_stopped or not self._crawler.engine.running

    def is_idle(self) -> bool:
        """Scrapy's own test, less the condition that `start` has ended.

        The `spider_idle` signal waits for that, and `start` stays open: only there can an item have no response.
        """
        engine = self._crawler.engine
        if engine.downloader.active or (engine.scheduler and engine.scheduler.has_pending_requests()):
            return False
        return not engine.scraper.slot or engine.scraper.slot.is_idle()

    def _settle_if_idle(self) -> None:
        """Any component may swallow a request or an item. What is still out when the engine is idle never comes."""
        if self.is_idle() and not self.is_stopping():
            self._crawl.settle_lost()

    def send(self, queued: QueuedUrl) -> None:
        """Schedule the request for a leased URL. If the user yielded one for it, all that they set on it is kept."""
        request = request_for(queued, self._proxy)
        yielded = self._user_requests.pop_page_request(queued)
        if yielded:
            request = yielded.replace(url=queued.url, meta=request.meta | yielded.meta, dont_filter=True)
        if request.errback:
            # As in any Scrapy project, the user's errback hears of error statuses too.
            request.meta.update(handle_httpstatus_all=False, handle_httpstatus_list=REDIRECT_STATUSES)
        request.callback = self._page_callback if queued.kind == Kind.PAGE else self.parse
        request.errback = partial(self._failed, queued, request.errback)
        self._crawler.engine.crawl(request)

    async def ask(self, queued: QueuedUrl, headers: dict[str, bytes] | None = None) -> Answer:
        request = request_for(queued, self._proxy)
        request.headers.update(headers or {})
        try:
            return answer_to(queued, await self._crawler.engine.download_async(request))
        except Stopping:
            raise
        except Exception as error:
            return failure_of(queued, request, error)

    async def fetch(self, url: str, kind: Kind) -> Fetched:
        request = request_for(QueuedUrl(url, kind, depth=1), self._proxy)
        try:
            response = await self._crawler.engine.download_async(request)
        except Stopping:
            raise asyncio.CancelledError from None
        except Exception as error:
            return Fetched(None, error=reason_for(error))
        if response.status in REDIRECT_STATUSES:
            return Fetched(response.status, response.body, redirect_target(url, response.headers.getlist))
        return Fetched(response.status, response.body)

    async def _parse_anywhere(self, response: Response) -> list[dict[str, Any]]:
        """Like `parse`, but has another process do the reading once that pays."""
        if QUEUED in response.meta and not response.meta.get(READY_ANSWER):
            self._reader.note_page(self._crawl.frontier.urls_left)
            if self._reader.is_on:
                headers = {name.decode("latin-1").lower(): values for name, values in response.headers.items()}
                download = Download(response.meta[QUEUED], response.status, headers, response.body)
                response.meta[READY_ANSWER] = await self._reader.read(download)
        return list(self.parse(response))

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        queued = response.meta.get(QUEUED)
        if not queued:  # the user's own callback passed its response on
            queued = QueuedUrl(resolve(response.url) or response.url, depth=depth_of(response.meta))
        answer = response.meta.pop(READY_ANSWER, None) or answer_to(queued, response)
        answer.client, answer.reuse = self.client, response.meta.get(REUSE, Reuse.NONE)
        return self._downloaded(answer)

    async def _failed(self, queued: QueuedUrl, user_errback: Any, failure: Any) -> AsyncIterator[Any]:
        error, request = failure.value, failure.request
        if isinstance(error, Stopping):
            return
        if isinstance(error, HttpError):
            items = self._downloaded(answer_to(queued, error.response))
        elif is_ignored(error):
            self._crawl.settle_ignored(queued)
            items = iter(())
        else:
            items = self._downloaded(failure_of(queued, request, error))
        for item in items:
            yield item
        if user_errback:
            outputs = await ensure_awaitable(user_errback(failure))
            async for output in as_async_generator(outputs if hasattr(outputs, "__aiter__") else arg_to_iter(outputs)):
                yield as_yielded_from(request, output)

    def _downloaded(self, answer: Answer) -> Iterator[dict[str, Any]]:
        self._crawl.notice(answer)
        yield from self.items_for(answer)

    def items_for(self, answer: Answer) -> Iterator[dict[str, Any]]:
        """The answer's item. Sitemaps and feeds have none, and go straight to the store."""
        visit = answer.visit
        if visit.kind in (Kind.SITEMAP, Kind.FEED):
            self._crawl.settle(answer)
            return
        if visit.kind == Kind.PAGE:
            self._count(visit.outcome)
        yield page_item(answer)

    def _count(self, outcome: Outcome) -> None:
        stats = self._crawler.stats
        stats.inc_value("dupcrawl/urls")
        if outcome == Outcome.PAGE:
            stats.inc_value("dupcrawl/pages")
        elif outcome in (Outcome.HTTP_ERROR, Outcome.FAILED):
            stats.inc_value("dupcrawl/errors")

    def _skip_media(self, headers: Headers, body_length: object, request: Request) -> None:
        queued = request.meta.get(QUEUED)
        if not queued or queued.kind in (Kind.SITEMAP, Kind.FEED):
            return
        content_type = headers.get("Content-Type") or b""
        is_small = isinstance(body_length, int) and body_length < _MEDIA_WORTH_A_NEW_CONNECTION
        # A large download is no page that was missed. A start URL may be a sitemap, which can be larger.
        is_huge = isinstance(body_length, int) and body_length > limits.BODY_BYTES and queued.depth > 0
        if (is_huge and not may_be_html(content_type)) or (not is_small and is_media(content_type)):
            raise StopDownload(fail=False)
