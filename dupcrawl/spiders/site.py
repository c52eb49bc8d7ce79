"""The `site` spider: emits one item for each URL that the crawl loop deals with."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from twisted.python.failure import Failure

from dupcrawl.closing.outputs import read_lines
from dupcrawl.content.stages import Stages
from dupcrawl.crawling.loop import Crawl
from dupcrawl.crawling.responses import Answer, is_media, redirect_target
from dupcrawl.crawling.robots import Fetched
from dupcrawl.errors import AuditError, as_audit_error, describe
from dupcrawl.items import page_item
from dupcrawl.model import Kind, Note, Outcome, QueuedUrl, Topic
from dupcrawl.options.table import given_options
from dupcrawl.report.file_names import PAGES
from dupcrawl.run.job import Job
from dupcrawl.signals import closing_step, rows_finished
from dupcrawl.spiders.components import install_components
from dupcrawl.spiders.requests import Stopping, answer_to, failure_of, reason_for, request_for

logger = logging.getLogger(__name__)

_MEDIA_WORTH_A_NEW_CONNECTION = 64 * 1024
_ARGUMENT_PRIORITY = 50  # above the command line's settings


class SiteSpider(Spider):
    name = "site"
    job: Job
    stages: Stages
    crawl: Crawl

    def __init__(self) -> None:
        super().__init__()
        self.error: AuditError | None = None
        self.has_ended = False
        self._started = time.monotonic()
        self._gave_up = False
        self._finished = asyncio.Event()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        """Arguments never become attributes: `start` would overwrite the method of that name."""
        spider = super().from_crawler(crawler)
        settings = crawler.settings
        install_components(settings)
        job_id = arguments.pop("_job", None)
        depth = {"depth": settings["DEPTH_LIMIT"]} if settings.getint("DEPTH_LIMIT") else {}
        spider.job = job = Job()
        job.open(depth | given_options(arguments, settings), job_id)
        options = job.options
        if options.user_agent:
            settings.set("USER_AGENT", options.user_agent, _ARGUMENT_PRIORITY)
        if options.insecure:
            settings.set("DOWNLOAD_VERIFY_CERTIFICATES", False, _ARGUMENT_PRIORITY)
        spider.stages = Stages.of(options)
        spider.crawl = Crawl(
            job,
            spider,
            agent=settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"],
            obey_robots=options.robots and settings.getbool("ROBOTSTXT_OBEY"),
            concurrency=settings.getint("CONCURRENT_REQUESTS") or 64,
            delay=settings.getfloat("DOWNLOAD_DELAY"),
        )
        crawler.signals.connect(spider._skip_media, signals.headers_received)
        crawler.signals.connect(spider._record_dropped, signals.item_dropped)
        crawler.signals.connect(spider._pipeline_failed, signals.item_error)
        crawler.signals.connect(spider._callback_failed, signals.spider_error)
        crawler.signals.connect(spider._await_finish, signals.engine_stopped)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        try:
            async for answer in self.crawl.run():
                if item := self._item(answer):
                    yield item
        except Stopping:
            pass
        except Exception as error:
            self._abort(error)
        self._gave_up = True

    def is_stopping(self) -> bool:
        return self._gave_up or not self.crawler.engine.running

    def send(self, queued: QueuedUrl) -> None:
        self.crawler.engine.crawl(
            request_for(queued, self.job.options.proxy, callback=self.parse, errback=self._failed)
        )

    async def ask(self, queued: QueuedUrl) -> Answer:
        request = request_for(queued, self.job.options.proxy)
        try:
            return answer_to(queued, await self.crawler.engine.download_async(request))
        except Stopping:
            raise
        except Exception as error:
            return failure_of(queued, request, error)

    async def fetch(self, url: str, kind: Kind) -> Fetched:
        try:
            response = await self.crawler.engine.download_async(
                request_for(QueuedUrl(url, kind, 1), self.job.options.proxy)
            )
        except Stopping:
            raise asyncio.CancelledError from None
        except Exception as error:
            return Fetched(None, error=reason_for(error))
        location = redirect_target(url, response.headers.getlist) if 300 <= response.status < 400 else None
        return Fetched(response.status, response.body, location)

    def parse(self, response: Response, **kwargs: Any) -> Any:
        return self._downloaded(answer_to(response.meta["queued"], response))

    def _failed(self, failure: Any) -> Any:
        if isinstance(failure.value, Stopping):
            return []
        return self._downloaded(failure_of(failure.request.meta["queued"], failure.request, failure.value))

    def _downloaded(self, answer: Answer) -> Iterator[dict[str, Any]]:
        self.crawl.notice(answer)
        if item := self._item(answer):
            yield item

    def _item(self, answer: Answer) -> dict[str, Any] | None:
        """Sitemaps and feeds are no items, and go straight to the store."""
        visit, stats = answer.visit, self.crawler.stats
        if visit.kind in (Kind.SITEMAP, Kind.FEED):
            self.crawl.discovery.record(answer)
            return None
        if visit.kind == Kind.PAGE:
            stats.inc_value("dupcrawl/urls")
            if visit.outcome in (Outcome.PAGE, Outcome.HTTP_ERROR, Outcome.FAILED):
                stats.inc_value("dupcrawl/pages" if visit.outcome == Outcome.PAGE else "dupcrawl/errors")
        return page_item(answer)

    def _skip_media(self, headers: Headers, body_length: object, request: Request) -> None:
        is_small = isinstance(body_length, int) and body_length < _MEDIA_WORTH_A_NEW_CONNECTION
        if not is_small and request.meta["queued"].kind >= Kind.PAGE and is_media(headers.get("Content-Type") or b""):
            raise StopDownload(fail=False)

    def _record_dropped(self, item: Any) -> None:
        self.crawl.frontier.warn("A pipeline dropped pages, which have no row", item["page_url"])
        self.crawl.discovery.record(item["answer"], keep=False)

    def _pipeline_failed(self, item: Any, failure: Failure) -> None:
        self._abort(
            AuditError(f"A pipeline failed on {item['page_url']} with {describe(failure.value or Exception())}.")
        )

    def _callback_failed(self, failure: Failure) -> None:
        self._abort(failure.value or Exception())

    def _abort(self, error: BaseException) -> None:
        logger.debug("The crawl is aborted", exc_info=error)
        if not self.error:
            self.error = as_audit_error(error)
            self.crawl.stop()
        self._gave_up = True

    async def finish(self) -> None:
        """Store what is left, close the audit, and hand its rows to the feeds."""
        loop, frontier = asyncio.get_running_loop(), self.crawl.frontier

        def announce(step: str | None) -> None:
            self.crawler.signals.send_catch_log(closing_step, step=step)

        try:
            frontier.batch.notes.append(Note(Topic.SECONDS, str(time.time()), time.monotonic() - self._started))
            await frontier.flush()
            frontier.seen.clear()
            if not self.error:
                await frontier.in_thread(lambda: self.job.close(lambda step: loop.call_soon_threadsafe(announce, step)))
        except Exception as error:
            self._abort(error)
        if self.error:
            await asyncio.to_thread(self.job.fail, self.error)
        elif self.job.wrote_outputs:
            rows = read_lines(self.job.folder.path / PAGES)
            for _, result in self.crawler.signals.send_catch_log(
                rows_finished, rows=rows, spider=self, dont_log=Exception
            ):
                if isinstance(result, Failure) and result.value:
                    self.error = AuditError(f"The audit is written, but a feed is not: {describe(result.value)}.")
        announce(None)
        self.has_ended = True

    def closed(self, reason: str) -> None:
        self._finished.set()

    async def _await_finish(self) -> None:
        """Without this, a Ctrl-C during the closing stage would end the process at once."""
        await self._finished.wait()
