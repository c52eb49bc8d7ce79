"""Scrapy's feeds get the finished rows, which exist only when the audit is closed."""

import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self, cast
from urllib.parse import urlparse

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.exporters import CsvItemExporter
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, StdoutFeedStorage
from scrapy.settings import SETTINGS_PRIORITIES
from w3lib.url import file_uri_to_path

from dupcrawl.errors import ArgumentError, describe
from dupcrawl.model import Json
from dupcrawl.report.exports.cells import cell
from dupcrawl.report.text.terminal import StandardOutput
from dupcrawl.run.output_folder import OutputFolder
from dupcrawl.signals import rows_finished
from dupcrawl.spiders.site import SiteSpider

logger = logging.getLogger(__name__)


class FinishedRowsExporter(FeedExporter):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        try:
            exporter = cls(crawler)
        except NotConfigured:
            if crawler.settings["FEEDS"]:
                raise ArgumentError("A feed has an unknown format or storage.") from None
            raise
        # Elsewhere, programs read a CSV feed as plain UTF-8, and would take the mark for part of the first heading.
        wants_bom = crawler.settings.getbool("CSV_FEED_BOM", os.name == "nt")
        for uri in exporter.feeds:
            if path := _local_path(uri):
                _check_writable(path, cast(SiteSpider, crawler.spider).auditor.job.folder)
                if wants_bom:
                    exporter._mark_csv_as_utf8(uri)
        if exporter.storages.get("stdout") is StdoutFeedStorage:
            exporter.storages["stdout"] = _StandardOutputStorage
        crawler.signals.connect(exporter.open_spider, signals.spider_opened)
        crawler.signals.connect(exporter.close_spider, signals.spider_closed)
        crawler.signals.connect(exporter.export_rows, rows_finished)
        return exporter

    def _mark_csv_as_utf8(self, uri: str) -> None:
        """Without a byte order mark Excel reads the local code page. An encoding that the user chose stands."""
        is_chosen = (self.settings.getpriority("FEED_EXPORT_ENCODING") or 0) > SETTINGS_PRIORITIES["project"]
        is_chosen = is_chosen or "encoding" in self.settings.getdict("FEEDS").get(uri, {})
        feed = self.feeds[uri]
        if feed["format"] == "csv" and feed["encoding"] == "utf-8" and not is_chosen:
            feed["encoding"] = "utf-8-sig"

    def export_rows(self, rows: Iterable[Json], spider: Spider) -> None:
        for row in rows:
            self.item_scraped(row, spider)

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        """Turns a failure into a part of the last sentence. Scrapy would log a traceback, or lose the error."""

        def note(error: BaseException | None) -> None:
            logger.debug("A feed failed", exc_info=error)
            cause = describe(error) if error else "it could not be stored"
            cast(SiteSpider, spider).auditor.note_side_failure(f"a feed is not: {cause}")

        def keep_unless_failure(record: logging.LogRecord) -> bool:
            if record.exc_info:
                note(record.exc_info[1])
            return not record.exc_info

        scrapys_logger = logging.getLogger(FeedExporter.__module__)
        scrapys_logger.addFilter(keep_unless_failure)
        try:
            await super()._close_slot(slot, spider)
        except Exception as error:
            note(error)
            if slot.file:
                with suppress(OSError):
                    slot.file.close()
        finally:
            scrapys_logger.removeFilter(keep_unless_failure)


def _local_path(uri: str) -> Path | None:
    scheme = urlparse(uri).scheme
    if scheme != "file" and len(scheme) > 1:  # one letter is a Windows drive
        return None
    return Path(file_uri_to_path(uri) if scheme == "file" else uri).absolute()


def _check_writable(path: Path, folder: OutputFolder) -> None:
    """Feeds are opened last, which is too late to learn that one cannot be."""
    if folder.reserves(path):
        raise ArgumentError(f"The audit writes {path} itself; leave that feed out, or give it another name.")
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
        raise ArgumentError(f"Cannot write the feed {path}.")


class _StandardOutputStorage(StdoutFeedStorage):
    def open(self, spider: Spider) -> IO[bytes]:
        return cast(IO[bytes], StandardOutput())


class SpreadsheetExporter(CsvItemExporter):
    """Lists become words, findings their codes with the handled ones in brackets, and no cell a formula."""

    def serialize_field(self, field: Any, name: str, value: Any) -> str:
        if name == "findings":
            value = [found["code"] if found["actionable"] else f"({found['code']})" for found in value]
        return cell(value)
