"""Item pipelines, each a few lines around a stage function that a setting names, and the manager that runs them."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, ClassVar, Self, cast

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, DropItem, NotConfigured
from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import Settings
from scrapy.utils.conf import build_component_list
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import load_object

from dupcrawl.content.stages import FINGERPRINT, SKETCH_FIELDS, TEXT, PageItem, Stages
from dupcrawl.crawling.nightly.stored_pages import content_to_store
from dupcrawl.driver.auditor import Auditor
from dupcrawl.errors import ArgumentError, AuditError, describe
from dupcrawl.items import OWN_FIELDS, answer_in
from dupcrawl.model import Outcome
from dupcrawl.settings import ITEM_PIPELINES
from dupcrawl.spiders.site import SiteSpider

logger = logging.getLogger(__name__)

_EDIT_WARNING = (
    "The pipeline {name} changes the text of pages, and the change is lost when a page is read again, after template "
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


class _Stage(_Pipeline):
    stage: ClassVar[Callable[[Stages, PageItem], None]]

    def process_item(self, item: Any) -> Any:
        answer = answer_in(item)
        if answer and item["outcome"] == Outcome.PAGE and not answer.content:
            type(self).stage(self.spider.auditor.stages, item)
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
        auditor, answer = self.spider.auditor, answer_in(item)
        if not answer:
            return item
        added = item.keys() - OWN_FIELDS
        if added:
            answer.visit.extra = ItemAdapter({name: item[name] for name in added}).asdict()
        if item["outcome"] == Outcome.PAGE and not answer.content:
            _require_stage_fields(item)
            answer.visit.reading, text = auditor.stages.records(item)
            raw_text = item["extraction"].text if "extraction" in item else ""
            answer.content = content_to_store(answer, text, raw_text, auditor.downloads.client.is_plain)
        auditor.crawl.settle(answer)
        return item

    async def close_spider(self) -> None:
        await self.spider.auditor.finish()


def _require_stage_fields(item: PageItem) -> None:
    for name in (TEXT, FINGERPRINT, *SKETCH_FIELDS):
        if name not in item:
            raise ArgumentError(f"No pipeline before StorePipeline set {name}; ITEM_PIPELINES leaves a stage out.")


class PipelineManager(ItemPipelineManager):
    """Adds the built-in pipelines to the user's, and says which pipeline failed, and at what."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        auditor = cast(SiteSpider, crawler.spider).auditor
        try:
            return super().from_crawler(crawler)
        except AuditError as error:
            raise auditor.fail_to_start(error) from None
        except Exception as error:
            logger.debug("A pipeline could not be set up", exc_info=error)
            raise auditor.fail_to_start(AuditError(f"A pipeline could not be set up: {describe(error)}.")) from error

    @classmethod
    def _get_mwlist_from_settings(cls, settings: Settings) -> list[Any]:
        """A setting that names a built-in pipeline is the whole chain. Any other is added to the built-in one."""
        named = dict(settings.get_component_priority_dict_with_base("ITEM_PIPELINES"))
        classes = [load_object(path) for path in settings.getdict("ITEM_PIPELINES")]
        if not any(_is_built_in(pipeline) or _is_store(pipeline) for pipeline in classes):
            return build_component_list(ITEM_PIPELINES | named)
        chain = build_component_list(named)
        if not any(_is_store(load_object(path)) for path in chain):
            raise ArgumentError(
                "ITEM_PIPELINES names a built-in pipeline and so is the whole chain, but it lacks "
                "dupcrawl.pipelines.StorePipeline; add that, or name only your own pipelines."
            )
        return chain

    @property
    def _auditor(self) -> Auditor:
        return cast(SiteSpider, self._spider).auditor

    async def open_spider_async(self) -> None:
        for failure in await self._call_all("open_spider", self.middlewares):
            self._auditor.abort(AuditError(f"The pipeline {failure}."))

    async def close_spider_async(self) -> None:
        for failure in await self._call_all("close_spider", self.middlewares[::-1]):
            self._auditor.note_side_failure(f"the pipeline {failure}")
        await self._auditor.finish()

    async def _call_all(self, method: str, pipelines: tuple[Any, ...]) -> list[str]:
        """Call a method of every pipeline at once, and describe the failures."""
        failures = []

        async def call(pipeline: Any) -> None:
            try:
                await self._call(getattr(pipeline, method))
            except CloseSpider:
                raise
            except Exception as error:
                logger.debug("A pipeline failed", exc_info=error)
                failures.append(f"{type(pipeline).__name__} failed in {method} with {describe(error)}")

        await asyncio.gather(*(call(pipeline) for pipeline in pipelines if hasattr(pipeline, method)))
        return failures

    async def process_item_async(self, item: Any) -> Any:
        if task := asyncio.current_task():
            task.add_done_callback(lambda _: self._let_scraper_close())
        answer = answer_in(item)
        for pipeline in self.middlewares:
            try:
                item = await self._process(pipeline, item)
            except DropItem:
                if answer:
                    self._auditor.crawl.settle_dropped(answer)
                raise
            except AuditError as error:
                self._auditor.abort(error)
                raise
            except Exception as error:
                name = type(pipeline).__name__
                subject = answer.visit.url if answer else "an item of the spider's own"
                self._auditor.abort(AuditError(f"The pipeline {name} failed on {subject} with {describe(error)}."))
                raise
        return item

    def _let_scraper_close(self) -> None:
        """A stopping scraper waits for its last item, but hears only of those that came from a response."""
        slot = self._spider.crawler.engine.scraper.slot
        if slot and slot.closing and not slot.closing.called and slot.is_idle():
            slot.closing.callback(self._spider)

    async def _process(self, pipeline: Any, item: Any) -> Any:
        """Pass an item through one pipeline, and watch what a user's pipeline does to a page not yet stored."""
        if not hasattr(pipeline, "process_item"):
            return item
        answer = answer_in(item)
        if _is_built_in(type(pipeline)) or not answer or answer.is_settled:
            return await self._call(pipeline.process_item, item)
        name, before = type(pipeline).__name__, _text_and_fingerprint(item)
        returned = await self._call(pipeline.process_item, item)
        if answer.is_settled:
            return returned
        if not answer_in(returned):
            raise AuditError(f"The pipeline {name} must return the item, with its answer field, or raise DropItem.")
        if _text_and_fingerprint(returned) != before:
            self._auditor.crawl.frontier.warn_once(_EDIT_WARNING.format(name=name))
        return returned

    async def _call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        if method in self._mw_methods_requiring_spider:
            arguments = (*arguments, self._spider)
        return await ensure_awaitable(method(*arguments))


def _text_and_fingerprint(item: PageItem) -> tuple[str | None, str | None]:
    """Until the text is extracted, the markup stands for it."""
    if TEXT not in item and item.get("tree"):
        return item["tree"].html, None
    return item.get(TEXT), item.get(FINGERPRINT)


def _is_built_in(pipeline: Any) -> bool:
    return bool(pipeline.__module__ == __name__)


def _is_store(pipeline: Any) -> bool:
    return isinstance(pipeline, type) and issubclass(pipeline, StorePipeline)
