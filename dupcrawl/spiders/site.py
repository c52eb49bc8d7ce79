"""The `site` spider, which users may subclass. It yields one item for each URL that the crawl deals with."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import fields
from functools import cached_property
from inspect import signature
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings

from dupcrawl.addon import Addon
from dupcrawl.driver.auditor import Auditor
from dupcrawl.options.table import Options
from dupcrawl.run.job import Result

_OPTIONS = frozenset(option.name for option in fields(Options))
_ABOVE_SCRAPYS_DEFAULTS = 1


class SiteSpider(Spider):
    """The work is the `Auditor`'s, so that nothing a subclass defines or overrides can stall it."""

    name = "site"
    auditor: Auditor
    _options_from_init: dict[str, Any] | None = None

    def __init__(self, name: str | None = None, **arguments: Any) -> None:
        """Arguments become attributes, except the audit's options: `start` would overwrite the method."""
        self._options_from_init = {key: value for key, value in arguments.items() if key in _OPTIONS}
        super().__init__(name, **{key: value for key, value in arguments.items() if key not in _OPTIONS})

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """dupcrawl's settings apply also in another project or a bare script, wherever those set nothing."""
        settings.setmodule("dupcrawl.settings", _ABOVE_SCRAPYS_DEFAULTS)
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        job_id = arguments.pop("_job", None)  # from Scrapyd, as is the version of the project
        arguments.pop("_version", None)
        recheck = arguments.pop("_recheck", None)  # from `dupcrawl verify`
        parameters = signature(cls).parameters
        for_spider = {key: value for key, value in arguments.items() if key not in _OPTIONS or key in parameters}
        # Only a subclass has arguments of its own. Without one, the audit refuses any that it does not know.
        is_subclass = cls is not SiteSpider
        for_audit = {key: value for key, value in arguments.items() if key in _OPTIONS or not is_subclass}
        spider = super().from_crawler(crawler, *args, **for_spider)
        crawler.settings.setdefault_in_component_priority_dict("ADDONS", Addon, Addon.PLACE)
        spider.auditor = Auditor(spider, recheck)
        # Earlier than Scrapy sets it, so that a script finds the result even if an option is refused.
        crawler.spider = spider
        spider.auditor.open(for_audit | (spider._options_from_init or {}), job_id)
        return spider

    @cached_property  # unlike a property, it lets a subclass keep an attribute of this name
    def result(self) -> Result:
        """How the run ended, for a script to read once the crawl is over."""
        return self.auditor.result()

    async def start(self) -> AsyncIterator[Any]:
        """Yields nothing: the start URLs are in the frontier already. A subclass may yield more requests."""
        return
        yield

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        """Yields the response's item. Its links are followed once the item has been through the pipelines."""
        return self.auditor.downloads.parse(response)
