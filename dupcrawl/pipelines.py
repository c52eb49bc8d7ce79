"""Item pipelines, each a few lines around a stage function that a setting names, and the manager that runs them."""

import asyncio
import logging
import traceback
from collections.abc import Callable
from typing import Any, ClassVar, Self, cast

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, DropItem, NotConfigured
from scrapy.pipelines import ItemPipelineManager

from dupcrawl.content.stages import FINGERPRINT, SKETCH_FIELDS, TEXT, PageItem, Stages
from dupcrawl.crawling.nightly.stored_pages import content_to_store
from dupcrawl.driver.auditor import Auditor
from dupcrawl.errors import ArgumentError, AuditError, describe
from dupcrawl.items import AS_LEFT, OWN_FIELDS, answer_in
from dupcrawl.model import Outcome
from dupcrawl.report.formats import PAGE_FIELDS
from dupcrawl.spiders.site import SiteSpider

logger = logging.getLogger(__name__)

_EDIT_WARNING = (
    "A pipeline changes the text of pages, and the change is lost when a page is read again, after template "
    "learning or by analyze. Make it in a function, and name that as the normalizer, extractor or fingerprinter."
)


class _Pipeline:
    def __init__(self, spider: SiteSpider) -> None:
        self.spider = spider

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not isinstance(crawler.spider, SiteSpider):
            raise NotConfigured
        return cls(crawler.spider)

    def _warn_if_edited(self, item: PageItem) -> None:
        if AS_LEFT in item and item[AS_LEFT] != _text_and_fingerprint(item):
            self.spider.auditor.crawl.frontier.warn_once(_EDIT_WARNING)


class _Stage(_Pipeline):
    stage: ClassVar[Callable[[Stages, PageItem], None]]

    def process_item(self, item: Any) -> Any:
        answer = answer_in(item)
        if answer and item["outcome"] == Outcome.PAGE and not answer.content:
            self._warn_if_edited(item)
            type(self).stage(self.spider.auditor.stages, item)
            if AS_LEFT in item:
                item[AS_LEFT] = _text_and_fingerprint(item)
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
    """Stores the item with the fields that other pipelines added."""

    def process_item(self, item: Any) -> Any:
        auditor, answer = self.spider.auditor, answer_in(item)
        if not answer:
            return item
        added = item.keys() - OWN_FIELDS
        for name in sorted(added & PAGE_FIELDS):
            added.remove(name)
            auditor.crawl.frontier.warn_once(
                f"A pipeline's field {name} was left out, since the rows have one of that name; give it another."
            )
        if added:
            answer.visit.extra = ItemAdapter({name: item[name] for name in added}).asdict()
        if item["outcome"] == Outcome.PAGE and not answer.content:
            _require_stage_fields(item)
            self._warn_if_edited(item)
            answer.visit.reading, text = auditor.stages.records(item)
            raw_text = item["extraction"].text if "extraction" in item else ""
            answer.content = content_to_store(answer, text, raw_text, auditor.downloads.client.is_plain)
        item.pop(AS_LEFT, None)
        auditor.crawl.settle(answer)
        return item


def _require_stage_fields(item: PageItem) -> None:
    for name in (TEXT, FINGERPRINT, *SKETCH_FIELDS):
        if name not in item:
            raise ArgumentError(f"No pipeline before StorePipeline set {name}; ITEM_PIPELINES turns a stage off.")


class PipelineManager(ItemPipelineManager):
    """Scrapy's own, which here tells the audit what became of each item, and closes the audit after the pipelines."""

    _auditor: Auditor
    _has_users_pipelines: bool

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        auditor = cast(SiteSpider, crawler.spider).auditor
        try:
            manager = super().from_crawler(crawler)
            if not any(isinstance(pipeline, StorePipeline) for pipeline in manager.middlewares):
                raise ArgumentError("ITEM_PIPELINES turns off dupcrawl.pipelines.StorePipeline, which an audit needs.")
        except Exception as error:
            raise auditor.fail_to_start(error) from error
        manager._auditor = auditor
        manager._has_users_pipelines = any(pipeline.__module__ != __name__ for pipeline in manager.middlewares)
        return manager

    async def open_spider_async(self) -> None:
        try:
            await super().open_spider_async()
        except CloseSpider:
            raise
        except Exception as error:
            self._auditor.abort(AuditError(f"The pipeline {_blame(error, 'open_spider', 'in open_spider')}."))

    async def close_spider_async(self) -> None:
        try:
            await super().close_spider_async()
        except Exception as error:
            self._auditor.note_side_failure(f"the pipeline {_blame(error, 'close_spider', 'in close_spider')}")
        await self._auditor.finish()

    async def process_item_async(self, item: Any) -> Any:
        if task := asyncio.current_task():
            task.add_done_callback(lambda _: self._let_scraper_close())
        answer = answer_in(item)
        if answer and self._has_users_pipelines:
            item[AS_LEFT] = _text_and_fingerprint(item)
        try:
            item = await super().process_item_async(item)
            if answer and not answer.is_settled:
                raise AuditError("A pipeline must return the item, with its answer field, or raise DropItem.")
        except DropItem:
            if answer:
                self._auditor.crawl.settle_dropped(answer)
            raise
        except AuditError as error:
            self._auditor.abort(error)
            raise
        except Exception as error:
            subject = answer.visit.url if answer else "an item of the spider's own"
            self._auditor.abort(AuditError(f"The pipeline {_blame(error, 'process_item', f'on {subject}')}."))
            raise
        return item

    def _let_scraper_close(self) -> None:
        """A stopping scraper waits for its last item, but hears only of those that came from a response."""
        crawler = cast(Crawler, self.crawler)
        slot = crawler.engine.scraper.slot
        if slot and slot.closing and not slot.closing.called and slot.is_idle():
            slot.closing.callback(cast(SiteSpider, crawler.spider))


def _blame(error: Exception, method: str, place: str) -> str:
    """Which pipeline failed, and how. Only the traceback says which."""
    logger.debug("A pipeline failed", exc_info=error)
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__) if frame.f_code.co_name == method)
    names = (type(frame.f_locals["self"]).__name__ for frame in frames if "self" in frame.f_locals)
    return f"{next(names, 'chain')} failed {place} with {describe(error)}"


def _text_and_fingerprint(item: PageItem) -> tuple[str | None, str | None]:
    """Until the text is extracted, the markup stands for it."""
    if TEXT not in item and item.get("tree"):
        return item["tree"].html, None
    return item.get(TEXT), item.get(FINGERPRINT)
