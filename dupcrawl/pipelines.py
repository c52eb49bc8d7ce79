"""Item pipelines: each a few lines around a stage function that a setting names."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from dupcrawl.content.stages import PageItem, Stages
from dupcrawl.items import OWN_FIELDS
from dupcrawl.model import Outcome
from dupcrawl.spiders.site import SiteSpider


class _Pipeline:
    def __init__(self, spider: SiteSpider) -> None:
        self.spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not isinstance(crawler.spider, SiteSpider):
            raise NotConfigured
        return cls(crawler.spider)


class _Stage(_Pipeline):
    stage: ClassVar[Callable[[Stages, PageItem], None]]

    def process_item(self, item: Any) -> Any:
        if item["outcome"] == Outcome.PAGE:
            type(self).stage(self.spider.stages, item)
        return item


class BoilerplatePipeline(_Stage):
    """Sets `extracted_content_text` from `tree`, by `DUPCRAWL_EXTRACTOR`."""

    stage = Stages.remove_boilerplate


class NormalizePipeline(_Stage):
    """Rewrites `extracted_content_text`, by `DUPCRAWL_NORMALIZER`."""

    stage = Stages.normalize


class FingerprintPipeline(_Stage):
    """Sets `exact_content_fingerprint`, by `DUPCRAWL_FINGERPRINTER`."""

    stage = Stages.fingerprint


class MinHashPipeline(_Stage):
    """Sets `shingles`, `word_count` and `minhash`, by `DUPCRAWL_SIGNER`."""

    stage = Stages.sign


class StorePipeline(_Pipeline):
    """Stores the item with the fields that other pipelines added, and closes the audit when the crawl ends."""

    def process_item(self, item: Any) -> Any:
        answer, text, raw_text = item["answer"], None, ""
        if added := item.keys() - OWN_FIELDS:
            answer.visit.extra = ItemAdapter({name: item[name] for name in added}).asdict()
        if item["outcome"] == Outcome.PAGE:
            answer.visit.reading, text = self.spider.stages.records(item)
            raw_text = item["extraction"].text if "extraction" in item else ""
        self.spider.crawl.discovery.record(answer, text, raw_text)
        return item

    async def close_spider(self) -> None:
        await self.spider.finish()
