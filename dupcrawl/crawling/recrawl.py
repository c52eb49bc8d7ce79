"""A crawl that asks again for some URLs of an audit, and follows only what tells where they lead."""

from collections.abc import Container

from dupcrawl.crawling.discovery import Discovery
from dupcrawl.crawling.frontier import Frontier
from dupcrawl.crawling.loop import Crawl, CrawlSettings
from dupcrawl.crawling.responses import Answer
from dupcrawl.crawling.traps.detector import Traps
from dupcrawl.model import Hreflang, Kind, QueuedUrl, Topic
from dupcrawl.options.table import Options
from dupcrawl.store.frontier import StoredFrontier


class Recrawl(Crawl):
    """The hreflang links of the URLs in `with_alternates` are followed too."""

    def __init__(
        self,
        stored: StoredFrontier,
        options: Options,
        settings: CrawlSettings,
        first_seed: str,
        with_alternates: Container[str],
    ) -> None:
        super().__init__(stored, options, settings, first_seed)
        self._discovery = _Destinations(self.frontier, self._traps, options, with_alternates)

    def _unlinked_urls(self) -> list[str]:
        return []


class _Destinations(Discovery):
    def __init__(self, frontier: Frontier, traps: Traps, options: Options, with_alternates: Container[str]) -> None:
        super().__init__(frontier, traps, options)
        self._with_alternates = with_alternates

    def follow(self, answer: Answer) -> dict[int, str]:
        queued, visit, sitemap = answer.queued, answer.visit, answer.sitemap_or_feed
        if visit.location:
            self._follow_redirect(queued, visit.location)
        elif sitemap and queued.kind == Kind.SITEMAP:
            if not sitemap.is_whole:
                self._frontier.warn("A sitemap was not read to its end", queued.url, Topic.SITEMAP_WARNING)
            self._follow_index(queued, sitemap)
            self._note_entries(queued.url, sitemap.entries)
            for entry in sitemap.entries:
                self._follow_alternates(entry.url, *entry.hreflangs)
        else:
            self._follow_canonicals(answer)
            self._follow_alternates(queued.url, *visit.hreflangs)
        return self._links(answer)

    def _follow_alternates(self, url: str, *links: Hreflang) -> None:
        for link in links if url in self._with_alternates else ():
            if self._may_be_page(link.url):
                self._frontier.offer(QueuedUrl(link.url, depth=1, listed=True))
