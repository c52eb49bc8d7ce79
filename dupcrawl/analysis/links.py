"""The site's internal links."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.similarity.corpus import Ints, joined
from dupcrawl.model import Outcome, Visit
from dupcrawl.store.crawl_data import CrawlData

# A link is one integer: the number of its target in the upper half, and that of its source in the lower.
_HALF = 32
_LOWER_HALF = (1 << _HALF) - 1
_PAGES_CACHED = 512


class Links:
    """How many other pages link to each URL, and which do for the URLs that may need their links changed."""

    def __init__(self, site: Site, store: CrawlData) -> None:
        self._site = site
        self._store = store
        self._texts_linked_from = lru_cache(_PAGES_CACHED)(self._find_texts_linked_from)
        self._urls = list(site.visits)
        self._numbers = {url: number for number, url in enumerate(self._urls)}
        keys = np.array([visit.key for visit in site.visits.values()], np.int64)
        number_of_key = {key: number for number, key in enumerate(keys.tolist())}
        by_key = np.argsort(keys)
        sorted_keys = keys[by_key]
        is_traced = self._may_need_relinking(site)
        broken = [
            visit for visit in site.visits.values() if visit.outcome == Outcome.HTTP_ERROR or visit in site.soft_404s
        ]
        self._broken_keys = {visit.key for visit in broken}
        self._counts = np.zeros(len(keys), np.int64)
        links = []
        for source_key, target_keys in store.all_links():
            places = np.searchsorted(sorted_keys, target_keys) % len(keys)
            is_other_row = (sorted_keys[places] == target_keys) & (target_keys != source_key)
            targets = by_key[places[is_other_row]]
            self._counts[targets] += 1
            traced = targets[is_traced[targets]]
            if len(traced):
                links.append(traced << _HALF | number_of_key[source_key])
        self._links = np.sort(joined(links))

    def _may_need_relinking(self, site: Site) -> Ints:
        is_traced = np.array([visit.names_other_canonical for visit in site.visits.values()], bool)
        copies = [page for pages in site.holders if len(pages) > 1 for page in pages]
        is_traced[[self._numbers[page.url] for page in copies]] = True
        return is_traced

    def count(self, url: str) -> int:
        if url not in self._numbers:
            return 0
        return int(self._counts[self._numbers[url]])

    def sources(self, url: str) -> Iterator[str]:
        """The pages that link to an exact duplicate, or to a page that names another canonical, in URL order."""
        target = self._numbers[url]
        start, end = np.searchsorted(self._links, [target << _HALF, (target + 1) << _HALF])
        return (self._urls[link & _LOWER_HALF] for link in self._links[start:end])

    def leads(self, source: Visit, target: Visit) -> bool:
        """Whether one page links to another, through a redirect too, under any URL that has its text."""
        return self._site.fingerprint(target) in self._texts_linked_from(source)

    def _find_texts_linked_from(self, source: Visit) -> set[str | None]:
        landings = (self._landings.get(key) for key in self._store.links(source.key).tolist())
        return {self._site.fingerprint(landing) for landing in landings if landing}

    @cached_property
    def _landings(self) -> dict[int, Visit | None]:
        return {visit.key: self._site.landing(url) for url, visit in self._site.visits.items()}

    def broken_on(self, page: Visit) -> int:
        """How many of a page's links end in an error or a soft 404."""
        return len(self._broken_keys.intersection(self._store.links(page.key).tolist()))
