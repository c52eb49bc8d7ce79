"""`scrapy crawl`, with the audit's exit status and a last word in plain language."""

import argparse
import asyncio
import gc
import logging
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TextIO, cast

from scrapy.commands.crawl import Command as ScrapyCrawl
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, Settings
from scrapy.signals import engine_started
from scrapy.utils.log import configure_logging

from dupcrawl.driver.auditor import IS_COMMAND, as_startup_error, result_logger
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.extensions.log_formatter import quiet_certificate_errors
from dupcrawl.processes import STOP_SIGNALS, collect_garbage_seldom
from dupcrawl.report.summary import EXIT_FAILED
from dupcrawl.report.text.terminal import make_log_printable, printable, say, summary_lines
from dupcrawl.run.job import Job, Result
from dupcrawl.signals import closing_step
from dupcrawl.spiders.site import SiteSpider

logger = logging.getLogger("dupcrawl")

_ECHO_SECONDS = 0.1


class Command(ScrapyCrawl):
    settings: Settings

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        make_log_printable()
        with _exiting_in_one_sentence():
            self._apply_flags(args, opts)
            configure_logging(self.settings)  # Scrapy does so again, where a bad level or file ends in a traceback

    def _apply_flags(self, args: list[str], opts: argparse.Namespace) -> None:
        try:
            super().process_options(args, opts)
        except UsageError as error:
            raise ArgumentError(f"{str(error).rstrip('.')}.") from None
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
        result_logger.addFilter(lambda record: False)  # said below, without a log line's prefix
        self.settings.set(IS_COMMAND, True, "command")
        crawler = process.create_crawler(args[0])
        crawler.signals.connect(_ignore_echoed_signals, engine_started)
        running = process.crawl(crawler, **opts.spargs)
        collect_garbage_seldom()
        with _exiting_in_one_sentence():
            process.start()
        gc.freeze()
        # After a forced stop the live line still holds the terminal.
        crawler.signals.send_catch_log(closing_step, step=None)
        result = _result_of(crawler, running)
        self.exitcode = result.exit_status
        self._report(result, cast(SiteSpider | None, crawler.spider))
        if not running.done():
            # The closing stage may still run in its thread, and a second Ctrl-C does not want to wait for it.
            os._exit(self.exitcode)

    def _report(self, result: Result, spider: SiteSpider | None) -> None:
        if spider and result.summary and result.exit_status != EXIT_FAILED:
            try:
                self._show_summary(spider.auditor.job)
            except AuditError as error:
                self.exitcode = self.exitcode or error.exit_status
                self._say([str(error)], sys.stderr, logging.ERROR)
        if result.message:
            self._say([result.message], sys.stderr, logging.ERROR if result.exit_status else logging.INFO)

    def _show_summary(self, job: Job) -> None:
        if job.summary and job.wrote_outputs:
            rows_go_to_stdout = any(str(uri).startswith("stdout:") for uri in self.settings.getdict("FEEDS"))
            self._say(summary_lines(job.summary, job.folder.path), sys.stderr if rows_go_to_stdout else sys.stdout)

    def _say(self, lines: Iterable[str], stream: TextIO, level: int = logging.INFO) -> None:
        for line in lines:
            say([line], stream)
            if self.settings["LOG_FILE"]:
                logger.log(level, "%s", printable(line))


@contextmanager
def _exiting_in_one_sentence() -> Iterator[None]:
    """For the settings that Scrapy reads outside any crawl."""
    try:
        yield
    except Exception as error:
        failure = as_startup_error(error)
        say([str(failure)], sys.stderr)
        sys.exit(failure.exit_status)


def _ignore_echoed_signals() -> None:
    """`timeout` signals its command and then the whole group, which Scrapy would take for the order to quit at once."""
    for stop in STOP_SIGNALS:
        if callable(shut_down := signal.getsignal(stop)):
            signal.signal(stop, partial(_after_the_echo, shut_down))


def _after_the_echo(shut_down: Callable[..., object], stop: int, frame: object) -> None:
    signal.signal(stop, lambda *_: None)
    time.sleep(_ECHO_SECONDS)
    shut_down(stop, frame)


def _result_of(crawler: Crawler, running: "asyncio.Task[None]") -> Result:
    spider = cast(SiteSpider | None, crawler.spider)
    error = running.exception() if running.done() and not running.cancelled() else None
    if not spider:
        logger.debug("The spider could not be made", exc_info=error)
        failure = as_startup_error(error or AuditError("Stopped before the crawl began."))
        return Result(failure.exit_status, str(failure))
    if error:
        spider.auditor.fail_to_start(error)
    return spider.auditor.result()
