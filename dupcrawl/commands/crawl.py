"""`scrapy crawl`, with the audit's exit status and a last word in plain language."""

import argparse
import asyncio
import gc
import logging
import os
import sys
from collections.abc import Iterable
from typing import TextIO, cast

from scrapy.commands.crawl import Command as ScrapyCrawl
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, Settings

from dupcrawl.errors import AuditError, as_audit_error
from dupcrawl.extensions.log_formatter import quiet_certificate_errors
from dupcrawl.report.summary import exit_status
from dupcrawl.report.text.terminal import printable, say, summary_lines
from dupcrawl.signals import closing_step
from dupcrawl.spiders.site import SiteSpider

logger = logging.getLogger("dupcrawl")


class Command(ScrapyCrawl):
    settings: Settings

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        # A log file, as on Scrapyd, is all that shows of a job.
        if self.settings["LOG_FILE"] and self.settings.getpriority("LOG_LEVEL") == SETTINGS_PRIORITIES["project"]:
            self.settings.set("LOG_LEVEL", "INFO", "project")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = cast(AsyncCrawlerProcess, self.crawler_process)
        if len(args) != 1 or args[0] not in process.spider_loader.list():
            raise UsageError("name one spider: scrapy crawl site -a start=URL", print_help=False)
        if not issubclass(process.spider_loader.load(args[0]), SiteSpider):
            super().run(args, opts)
            return
        quiet_certificate_errors()
        crawler = self._create_crawler(args[0])
        running = process.crawl(crawler, **opts.spargs)
        # Pages make many short-lived objects and hardly any cycles; the default pace would rescan them all the time.
        gc.freeze()
        gc.set_threshold(20_000, 20, 50)
        process.start()
        gc.freeze()
        # After a forced stop the live line still holds the terminal.
        crawler.signals.send_catch_log(closing_step, step=None)
        try:
            self.exitcode, last_word = self._conclude(crawler, running)
        except AuditError as error:
            self.exitcode, last_word = error.exit_status, str(error)
        if last_word:
            self._say([last_word], sys.stderr, logging.ERROR if self.exitcode else logging.INFO)
        if not running.done():
            # The closing stage may still run in its thread, and a second Ctrl-C does not want to wait for it.
            os._exit(self.exitcode)

    def _conclude(self, crawler: Crawler, running: "asyncio.Task[None]") -> tuple[int, str | None]:
        spider = cast(SiteSpider | None, crawler.spider)
        if running.done() and not running.cancelled() and (error := running.exception()):
            logger.debug("The crawl did not start", exc_info=error)
            if spider and not spider.has_ended:
                spider.job.fail(as_audit_error(error))
            raise as_audit_error(error)
        if not spider or not spider.has_ended:
            raise AuditError("Stopped before the audit was written; resume=1 with the same out goes on with it.")
        if spider.error:
            raise spider.error
        if any(name.startswith("feedexport/failed_count") for name in crawler.stats.get_stats()):
            raise AuditError("The audit is written, but a feed could not be stored.")
        job = spider.job
        if not job.summary:
            return (4 if job.options.fail_on != "never" else 0), f"Left the audit {job.name!r} to its other jobs."
        status, reason = exit_status(job.summary, job.options.fail_on)
        if not job.wrote_outputs:
            return (
                status,
                reason or f"Another job closed the audit {job.name!r}; its verdict is {job.summary['verdict']}.",
            )
        rows_go_to_stdout = any(str(uri).startswith("stdout:") for uri in self.settings.getdict("FEEDS"))
        self._say(summary_lines(job.summary, job.folder.path), sys.stderr if rows_go_to_stdout else sys.stdout)
        return status, reason

    def _say(self, lines: Iterable[str], stream: TextIO, level: int = logging.INFO) -> None:
        for line in lines:
            say([line], stream)
            if self.settings["LOG_FILE"]:
                logger.log(level, "%s", printable(line))
