"""Runs one audit inside Scrapy: opens the job, drives the crawl, closes the audit and tells how it ended."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Spider, signals
from scrapy.http import Response
from twisted.python.failure import Failure

from dupcrawl.closing.outputs import read_lines
from dupcrawl.content.stages import Stages
from dupcrawl.crawling.loop import Crawl, CrawlSettings
from dupcrawl.crawling.parallel_reading import ParallelReader
from dupcrawl.crawling.recrawl import Recrawl
from dupcrawl.driver.downloads import Downloads
from dupcrawl.driver.requests import Stopping
from dupcrawl.errors import ArgumentError, AuditError, as_audit_error, describe
from dupcrawl.model import Note, Topic
from dupcrawl.options.table import given_options
from dupcrawl.report.file_names import PAGES
from dupcrawl.report.summary import EXIT_FAILED
from dupcrawl.run.job import Job, Result, result_of
from dupcrawl.run.recheck import Recheck
from dupcrawl.signals import closing_step, rows_finished

logger = logging.getLogger(__name__)
# How a script hears of a failure. The crawl command says it in its own way, and mutes this.
result_logger = logging.getLogger("dupcrawl.result")

# A setting that only the crawl command sets. In a user's script, each new process would run that script again.
IS_COMMAND = "RUN_BY_DUPCRAWL_COMMAND"
_ARGUMENT_PRIORITY = 50  # above the command line's settings
_CONCURRENCY_IF_UNLIMITED = 64


def as_startup_error(error: BaseException) -> AuditError:
    """Scrapy's own error for a bad setting or argument, or for a component that it cannot import, in one sentence."""
    if isinstance(error, ValueError | TypeError | ImportError | NameError):
        return ArgumentError(f"Scrapy cannot start with these settings and arguments ({describe(error)}).")
    return as_audit_error(error)


class Auditor:
    stages: Stages
    downloads: Downloads
    crawl: Crawl

    def __init__(self, spider: Spider, recheck: Recheck | None = None) -> None:
        self.job = recheck or Job(may_start_processes=spider.crawler.settings.getbool(IS_COMMAND))
        self.has_ended = False
        self._spider, self._crawler = spider, spider.crawler
        self._error: AuditError | None = None
        self._side_failure: str | None = None
        self._started = time.monotonic()
        self._finishing: asyncio.Task[None] | None = None
        self._spider_closed = asyncio.Event()

    def open(self, arguments: dict[str, Any], job_id: str | None) -> None:
        """Open the job and set up the crawl, or raise an `AuditError`."""
        try:
            self._open_job(self._given_options(arguments), job_id)
            self._set_up_crawl()
        except Exception as error:
            raise self.fail_to_start(error) from error

    def _open_job(self, given: dict[str, Any], job_id: str | None) -> None:
        try:
            self.job.open(given, job_id)
        except AuditError:
            raise
        except Exception as error:  # none of which is Scrapy's
            raise as_audit_error(error) from error

    def _set_up_crawl(self) -> None:
        options, settings = self.job.options, self._crawler.settings
        for name in ("CONCURRENT_REQUESTS_PER_DOMAIN", "CONCURRENT_ITEMS"):
            if settings.getint(name) < 1:  # Scrapy would wait forever
                raise ArgumentError(f"The setting {name} must be 1 or more.")
        if options.user_agent:
            settings.set("USER_AGENT", options.user_agent, _ARGUMENT_PRIORITY)
        if options.insecure:
            settings.set("DOWNLOAD_VERIFY_CERTIFICATES", False, _ARGUMENT_PRIORITY)
        crawl_settings = CrawlSettings(
            user_agent=settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"],
            obey_robots=options.robots and settings.getbool("ROBOTSTXT_OBEY"),
            concurrency=settings.getint("CONCURRENT_REQUESTS") or _CONCURRENCY_IF_UNLIMITED,
            download_delay=settings.getfloat("DOWNLOAD_DELAY"),
        )
        self.stages = Stages.of(options)
        self.crawl = self._crawl_for(self.job, crawl_settings)
        self.downloads = Downloads(self._spider, self.crawl, options, ParallelReader(self.job.processes, self.stages))
        self._crawler.signals.connect(self._callback_failed, signals.spider_error)
        self._crawler.signals.connect(self._on_spider_closed, signals.spider_closed)
        self._crawler.signals.connect(self._engine_stopped, signals.engine_stopped)

    @staticmethod
    def _crawl_for(job: Job, settings: CrawlSettings) -> Crawl:
        if isinstance(job, Recheck):
            return Recrawl(job.frontier, job.options, settings, job.seeds[0], job.wanted.with_alternates)
        return Crawl(job.frontier, job.options, settings, job.seeds[0], job.build.built_site)

    def _given_options(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Scrapy's own `DEPTH_LIMIT` and `start_urls` count where no option says otherwise."""
        settings = self._crawler.settings
        given = given_options(arguments, settings)
        if settings.getint("DEPTH_LIMIT"):
            given.setdefault("depth", settings["DEPTH_LIMIT"])
        start_urls = getattr(self._spider, "start_urls", None)
        if start_urls and not given.get("urls"):
            given.setdefault("start", start_urls)
        return given

    async def run(self) -> AsyncIterator[Any]:
        """Crawl, and yield the items that no callback makes: those of probes, and of URLs that robots.txt forbids."""
        try:
            await self.crawl.frontier.in_thread(self.job.begin)
            async for answer in self.crawl.run(self.downloads, self.job.finished_elsewhere):
                for item in self.downloads.items_for(answer):
                    yield item
        except Stopping:
            pass
        except Exception as error:
            self.abort(error)
        self.crawl.stop()

    def abort(self, error: BaseException) -> None:
        """Stop crawling, and fail the audit. The first error is the one reported."""
        logger.debug("The crawl is aborted", exc_info=error)
        self._error = self._error or as_audit_error(error)
        self.crawl.stop()

    def fail_to_start(self, error: BaseException) -> AuditError:
        """End a run whose crawl never began."""
        logger.debug("The crawl did not start", exc_info=error)
        self._error = self._error or as_startup_error(error)
        if not self.has_ended:
            self.job.fail(self._error)
            self.has_ended = True
            self._conclude()
        return self._error

    def note_side_failure(self, clause: str) -> None:
        """A failure that leaves the audit whole, worded to follow "The audit is written, but"."""
        self._side_failure = self._side_failure or clause

    def _callback_failed(self, failure: Failure, response: Response | Failure | None) -> None:
        request = getattr(response, "request", None)
        error = failure.value or Exception()
        self.blame_spider(f"on {request.url}" if request else "at the start", error)

    def blame_spider(self, place: str, error: BaseException) -> None:
        """Abort for an error in a callback, in `start` or in a spider middleware."""
        logger.debug("The spider failed", exc_info=error)
        self.abort(AuditError(f"The spider or a spider middleware failed {place} with {describe(error)}."))

    async def finish(self) -> None:
        """Store what is left, close the audit, and hand its rows to the feeds. A second call waits for the first."""
        self._finishing = self._finishing or asyncio.create_task(self._finish())
        await self._finishing

    async def _finish(self) -> None:
        self.crawl.stop()
        try:
            await self._close_audit()
        except Exception as error:
            self.abort(error)
        if self._error:
            await asyncio.to_thread(self.job.fail, self._error)
        elif self.job.wrote_outputs:
            self._export_feeds()
        self._announce(None)
        self.has_ended = True

    async def _close_audit(self) -> None:
        loop, frontier = asyncio.get_running_loop(), self.crawl.frontier
        frontier.batch.notes.append(Note(Topic.SECONDS, str(time.time()), time.monotonic() - self._started))
        await frontier.flush()
        self.crawl.free_memory()
        if not self._error:
            await frontier.in_thread(
                lambda: self.job.close(lambda step: loop.call_soon_threadsafe(self._announce, step))
            )

    def _announce(self, step: str | None) -> None:
        self._crawler.signals.send_catch_log(closing_step, step=step)

    def _export_feeds(self) -> None:
        rows = read_lines(self.job.folder.path / PAGES)
        send = self._crawler.signals.send_catch_log
        for _, returned in send(rows_finished, rows=rows, spider=self._spider, dont_log=Exception):
            if isinstance(returned, Failure) and returned.value:
                self.note_side_failure(f"a feed is not: {describe(returned.value)}")

    def _on_spider_closed(self) -> None:
        self._spider_closed.set()

    async def _engine_stopped(self) -> None:
        # Without this wait, a Ctrl-C during the closing stage would end the process at once.
        await self._spider_closed.wait()
        if any(name.startswith("feedexport/failed_count") for name in self._crawler.stats.get_stats()):
            self.note_side_failure("a feed could not be stored")
        self._conclude()

    def _conclude(self) -> None:
        self.job.release_folder()
        result = self.result()
        if result.exit_status:
            result_logger.error("%s", result.message)

    def result(self) -> Result:
        if not self.has_ended:
            return Result(
                EXIT_FAILED, "Stopped before the audit was written; resume=1 with the same out goes on with it."
            )
        if self._error:
            return Result(self._error.exit_status, str(self._error), self.job.summary)
        if self._side_failure:
            return Result(EXIT_FAILED, f"The audit is written, but {self._side_failure}.", self.job.summary)
        return result_of(self.job)
