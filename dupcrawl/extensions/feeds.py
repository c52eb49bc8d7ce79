"""Scrapy's feeds get the finished rows, which exist only when the audit is closed."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlparse

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.exporters import CsvItemExporter
from scrapy.extensions.feedexport import FeedExporter
from w3lib.url import file_uri_to_path

from dupcrawl.errors import ArgumentError
from dupcrawl.model import Json
from dupcrawl.report.exports.cells import cell
from dupcrawl.signals import rows_finished


class FinishedRowsExporter(FeedExporter):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        try:
            exporter = cls(crawler)
        except NotConfigured:
            if crawler.settings["FEEDS"]:
                raise ArgumentError("A feed has an unknown format or storage.") from None
            raise
        for uri in exporter.feeds:
            _check_writable(uri)
        crawler.signals.connect(exporter.open_spider, signals.spider_opened)
        crawler.signals.connect(exporter.close_spider, signals.spider_closed)
        crawler.signals.connect(exporter.export_rows, rows_finished)
        return exporter

    def export_rows(self, rows: Iterable[Json], spider: Spider) -> None:
        for row in rows:
            self.item_scraped(row, spider)


def _check_writable(uri: str) -> None:
    """Feeds are opened last, which is too late to learn that one cannot be."""
    scheme = urlparse(uri).scheme
    if scheme != "file" and len(scheme) > 1:
        return
    path = Path(file_uri_to_path(uri) if scheme == "file" else uri).absolute()
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
        raise ArgumentError(f"Cannot write the feed {path}.")


class SpreadsheetExporter(CsvItemExporter):
    """Lists become words, findings their codes with the handled ones in brackets, and no cell a formula."""

    def serialize_field(self, field: Any, name: str, value: Any) -> str:
        if name == "findings":
            value = [found["code"] if found["actionable"] else f"({found['code']})" for found in value]
        return cell(value)
