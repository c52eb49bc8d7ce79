"""Progress: one live line in a terminal, plain periodic lines anywhere else."""

import logging
import sys
import time
from typing import Any, Self, cast

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from dupcrawl.report.text.terminal import printable, say
from dupcrawl.signals import closing_step
from dupcrawl.spiders.site import SiteSpider

logger = logging.getLogger(__name__)

_LIVE_SECONDS, _PLAIN_SECONDS = 0.25, 10.0


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._timer = create_looping_call(self._show_crawl)
        self._started = time.monotonic()
        self._status: Any = None
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._show_step, closing_step)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _start(self) -> None:
        settings = self._crawler.settings
        log_would_interleave = not settings["LOG_FILE"] and settings["LOG_LEVEL"] in ("DEBUG", "INFO")
        if sys.stderr.isatty() and not log_would_interleave:
            from rich.console import Console

            self._status = Console(stderr=True).status("Starting")
            self._status.start()
        self._timer.start(_LIVE_SECONDS if self._status else _PLAIN_SECONDS, now=False)

    def _show_crawl(self) -> None:
        stats = self._crawler.stats
        pages, urls, errors = (stats.get_value(f"dupcrawl/{name}", 0) for name in ("pages", "urls", "errors"))
        waiting = cast(SiteSpider, self._crawler.spider).auditor.crawl.frontier.waiting
        rate = urls / (time.monotonic() - self._started)
        self._say(f"Crawling: {pages:,} pages, {waiting:,} in the queue, {rate:,.1f} URLs a second, {errors:,} errors")

    def _show_step(self, step: str | None) -> None:
        if self._timer.running:
            self._timer.stop()
        if step:
            self._say(step)
        elif self._status:
            self._status.stop()

    def _say(self, line: str) -> None:
        settings = self._crawler.settings
        if self._status:
            self._status.update(printable(line))
        elif settings["LOG_FILE"]:
            logger.info("%s", line)
        elif settings.getbool("LOG_ENABLED"):
            say([line], sys.stderr)
