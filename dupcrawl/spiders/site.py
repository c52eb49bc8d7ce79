"""The `site` spider, which users may subclass. It yields one item for each URL that the crawl deals with."""

from collections.abc import AsyncIterator, Iterator
from functools import cached_property
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings

from dupcrawl.addon import apply_project_defaults, install_components
from dupcrawl.driver.arguments import OPTION_NAMES, split_arguments
from dupcrawl.driver.auditor import Auditor
from dupcrawl.run.job import Result


class SiteSpider(Spider):
    """The work is the `Auditor`'s, so that nothing a subclass defines or overrides can stall it."""

    name = "site"
    auditor: Auditor
    _options_from_init: dict[str, Any] | None = None

    def __init__(self, name: str | None = None, **arguments: Any) -> None:
        """Arguments become attributes, except the audit's options: `start` would overwrite the method."""
        self._options_from_init = {key: value for key, value in arguments.items() if key in OPTION_NAMES}
        super().__init__(name, **{key: value for key, value in arguments.items() if key not in OPTION_NAMES})

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        apply_project_defaults(settings)
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        job_id = arguments.pop("_job", None)  # from Scrapyd, as is the version of the project
        arguments.pop("_version", None)
        for_spider, for_audit = split_arguments(cls, SiteSpider, arguments)
        spider = super().from_crawler(crawler, *args, **for_spider)
        install_components(crawler.settings)
        spider.auditor = Auditor(spider)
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
