"""The site's internal links."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import lru_cache

import numpy as np

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.similarity.arrays import pack, places_in_runs, unpack
from dupcrawl.analysis.similarity.corpus import Ints, joined
from dupcrawl.model import Outcome, Visit
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import batched
from dupcrawl.urls import key_of

LEAST_BUDGET = 1_000_000  # links
_BUDGET_PER_URL = 8
FEWEST_SOURCES = 20  # that a URL keeps, whatever the budget
_PAGES_AT_ONCE = 200
_PAGES_CACHED = 512


class Links:
    """How many other pages link to each URL, and which do for the URLs that may need their links changed."""

    def __init__(self, site: Site, store: CrawlData) -> None:
        self._site = site
        self._store = store
        self._texts_linked_from = lru_cache(_PAGES_CACHED)(self._find_texts_linked_from)
        self._urls = list(site.visits)
        self._numbers = {url: number for number, url in enumerate(self._urls)}
        broken = [
            visit for visit in site.visits.values() if visit.outcome == Outcome.HTTP_ERROR or visit in site.soft_404s
        ]
        self._broken_keys = {visit.key for visit in broken}
        self._counts = np.zeros(len(self._urls), np.int64)
        self._traced = TracedLinks(len(self._urls))
        is_traced = self._may_need_relinking(site)
        for targets, sources in self._stored_links():
            np.add.at(self._counts, targets, 1)
            self._traced.add(targets[is_traced[targets]], sources[is_traced[targets]])
        self._traced.settle()

    def _stored_links(self) -> Iterator[tuple[Ints, Ints]]:
        """The numbers of the targets and the sources of the links from one row to another, a few pages at a time."""
        keys = np.array([visit.key for visit in self._site.visits.values()], np.int64)
        by_key = np.argsort(keys)
        sorted_keys = keys[by_key]
        for pages in batched(self._store.all_links(), _PAGES_AT_ONCE):
            source_keys, linked = zip(*pages, strict=True)
            sources = np.repeat(np.searchsorted(sorted_keys, source_keys), list(map(len, linked)))
            target_keys = np.concatenate(linked)
            targets = np.searchsorted(sorted_keys, target_keys) % len(keys)
            is_to_other_row = (sorted_keys[targets] == target_keys) & (targets != sources)
            yield by_key[targets[is_to_other_row]], by_key[sources[is_to_other_row]]

    def _may_need_relinking(self, site: Site) -> Ints:
        is_traced = np.array(
            [
                visit.names_other_canonical or visit.location or visit.outcome == Outcome.HTTP_ERROR
                for visit in site.visits.values()
            ],
            bool,
        )
        copies = [*site.soft_404s, *(page for pages in site.holders if len(pages) > 1 for page in pages)]
        is_traced[[self._numbers[page.url] for page in copies]] = True
        return is_traced

    def relinked(self, moves: Iterable[tuple[str, str | None]]) -> "Links":
        """The counts once each of these links leads to the second URL, or nowhere, instead of the first."""
        links = copy(self)
        links._counts = self._counts.copy()
        for (url, target), count in Counter(moves).items():
            links._counts[self._numbers[url]] -= count
            if target in self._numbers:
                links._counts[self._numbers[target]] += count
        return links

    def count(self, url: str) -> int:
        if url not in self._numbers:
            return 0
        return int(self._counts[self._numbers[url]])

    def sources(self, url: str) -> Iterator[str]:
        """In URL order, the pages that link to a redirect, an error, a soft 404, or an exact or canonicalised copy."""
        return (self._urls[source] for source in self._traced.sources(self._numbers[url]).tolist())

    def untraced(self, url: str) -> int:
        """How many pages `sources` leaves out, on a site with more such links than can be kept."""
        return max(0, int(self._traced.counts[self._numbers[url]]) - self._traced.most_sources)

    @property
    def most_sources(self) -> int:
        return self._traced.most_sources

    def partly_traced_urls(self) -> list[str]:
        """Without the errors, whose links are no rows of `fixes.csv`."""
        urls = (self._urls[number] for number in np.flatnonzero(self._traced.counts > self.most_sources))
        return [url for url in urls if self._site.visits[url].outcome != Outcome.HTTP_ERROR]

    def leads(self, source: Visit, target: Visit) -> bool:
        """Whether one page links to another, through a redirect too, under any URL that has its text."""
        return self._site.fingerprint(target) in self._texts_linked_from(source)

    def _find_texts_linked_from(self, source: Visit) -> set[str | None]:
        site = self._site
        linked = (site.by_key[key] for key in self._store.links(source.key).tolist() if key in site.by_key)
        return {site.fingerprint(landing) for visit in linked if (landing := site.landing(visit.url))}

    def reached_only_through(self, is_closed: Callable[[str], bool]) -> Iterator[Visit]:
        """The URLs that a crawler finds from the start only by way of a closed one."""
        site = self._site
        waiting = [site.visits[url] for url in site.starts if url in site.visits]
        unseen, closed = set(site.by_key).difference(visit.key for visit in waiting), []

        def onward(visit: Visit) -> list[Visit]:
            named = (key_of(url) for url in (visit.location, visit.canonical) if url)
            keys = unseen.intersection((*named, *self._store.links(visit.key).tolist()))
            unseen.difference_update(keys)
            return [site.by_key[key] for key in keys]

        while waiting and unseen:
            visit = waiting.pop()
            if is_closed(visit.url):
                closed.append(visit)
            else:
                waiting += onward(visit)
        while closed and unseen:
            found = onward(closed.pop())
            closed += found
            yield from found

    def broken_by_spelling(self, spellings: list[Visit]) -> dict[Visit, int]:
        """For each spelling of a page, its broken links in whose place another has a working one of the same name."""
        by_key = self._site.by_key
        linked = {page: by_key.keys() & self._store.links(page.key).tolist() for page in spellings}
        if all(map(self._broken_keys.isdisjoint, linked.values())):
            return dict.fromkeys(spellings, 0)
        names = {key: by_key[key].url.rstrip("/").rpartition("/")[2] for keys in linked.values() for key in keys}
        working = defaultdict(set)
        for key in names.keys() - self._broken_keys:
            working[names[key]].add(key)
        return {
            page: sum(not working[names[key]] <= keys for key in keys & self._broken_keys)
            for page, keys in linked.items()
        }


class TracedLinks:
    """Which pages link to some URLs, all by number. Past a budget, the most linked keep only their first sources."""

    def __init__(self, url_count: int) -> None:
        self.counts = np.zeros(url_count, np.int64)
        self.most_sources = url_count
        self._budget = max(LEAST_BUDGET, _BUDGET_PER_URL * url_count)
        self._links = joined([])  # packed as target and source, and sorted
        self._added: list[Ints] = []
        self._added_count = 0

    def add(self, targets: Ints, sources: Ints) -> None:
        """Links that were not added before."""
        np.add.at(self.counts, targets, 1)
        self._added.append(pack(targets, sources))
        self._added_count += len(targets)
        if self._added_count > self._budget // 2:
            self.settle()

    def settle(self) -> None:
        """Take in what was added. The limit only ever falls, so the order of the links does not show."""
        links = np.concatenate([self._links, *self._added])
        self._links, self._added, self._added_count = joined([]), [], 0
        links.sort()
        self.most_sources = self._affordable_sources()
        if self.most_sources < self.counts.max(initial=0):
            links = links[places_in_runs(unpack(links)[0]) < self.most_sources]
        self._links = links

    def sources(self, target: int) -> Ints:
        start, end = np.searchsorted(self._links, pack(np.array([target, target + 1]), 0))
        return unpack(self._links[start:end])[1]

    def _affordable_sources(self) -> int:
        """The highest limit on a URL's sources that keeps all within the budget."""
        urls_with_at_least = np.cumsum(np.bincount(self.counts)[::-1])[::-1]
        links_by_limit = np.cumsum(urls_with_at_least[1:])
        return max(FEWEST_SOURCES, int(np.searchsorted(links_by_limit, self._budget, "right")))
