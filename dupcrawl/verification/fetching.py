"""Runs a recheck inside Scrapy, with all the components of a crawl."""

import os
import signal
from collections.abc import Mapping

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings

from dupcrawl.driver.auditor import as_startup_error, result_logger
from dupcrawl.errors import AuditError
from dupcrawl.extensions.log_formatter import quiet_certificate_errors
from dupcrawl.processes import STOP_SIGNALS, collect_garbage_seldom
from dupcrawl.run.recheck import Recheck
from dupcrawl.spiders.site import SiteSpider


def fetch(job: Recheck, more_settings: Mapping[str, str]) -> None:
    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "dupcrawl.settings")
    handlers = {stop: signal.getsignal(stop) for stop in STOP_SIGNALS}
    result_logger.addFilter(lambda record: False)  # a failure is raised instead
    try:
        settings = get_project_settings()
        settings.setdict({**more_settings, "FEEDS": {}}, "cmdline")
        process = AsyncCrawlerProcess(settings)
        quiet_certificate_errors()
        crawler = process.create_crawler(SiteSpider)
        running = process.crawl(crawler, _recheck=job)
        collect_garbage_seldom()
        process.start()
        if running.done():
            running.result()
    except Exception as error:
        raise job.failure or as_startup_error(error) from error
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
    if job.failure:
        raise job.failure
    if not running.done() or crawler.stats.get_value("finish_reason") == "shutdown":
        raise AuditError("Stopped before every URL was fetched.")
