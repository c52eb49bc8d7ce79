"""Brings the URLs of `traffic` into the crawl, which finds copies that nothing links to."""

from dataclasses import replace

from dupcrawl.crawling.url_filter import refusal
from dupcrawl.model import Batch, QueuedUrl, Topic
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import StoredFrontier
from dupcrawl.store.traffic import load_traffic


class FrontierWithTraffic(StoredFrontier):
    """Queues a site's URLs with traffic in the commit that brings that site into the scope."""

    def __init__(self, pages: CrawlData, options: Options) -> None:
        super().__init__(pages)
        self._options = options

    def commit(self, batch: Batch) -> None:
        new_sites = {note.subject for note in batch.notes if note.topic == Topic.SITE}
        if new_sites:
            batch = replace(batch, queued_urls=batch.queued_urls + self._urls_with_traffic(new_sites))
        super().commit(batch)

    def _urls_with_traffic(self, new_sites: set[str]) -> list[QueuedUrl]:
        scope = self.pages.scope(self._options.subdomains)
        scope.sites |= new_sites
        figures = load_traffic(self.pages) or {}
        # Only at depth 0 does a redirect widen the scope.
        found = [QueuedUrl(url, depth=1) for url in figures if url in scope]
        # No trap cuts a listed URL. But one that would be refused as a link, like a logout, must stay so.
        return [queued._replace(listed=refusal(queued, self._options) is None) for queued in found]
