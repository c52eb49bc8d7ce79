"""The crawled URLs of an audit and how they refer to each other."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dupcrawl.analysis.similarity.corpus import Ints, joined
from dupcrawl.model import THIN_LENGTH, Outcome, TextFacts, Visit
from dupcrawl.urls import Scope, site_of

_LONGEST_REDIRECT_WALK = 100


@dataclass
class Site:
    visits: dict[str, Visit]  # one a row, in URL order
    probes: list[Visit]
    scope: Scope
    sitemaps: dict[str, str]  # the sitemap that lists a URL
    sitemap_alternates: dict[str, set[str]]
    is_list: bool  # only listed URLs were fetched, so a missing link says nothing
    texts: dict[int, TextFacts] = field(default_factory=dict)

    @cached_property
    def pages(self) -> list[Visit]:
        return [visit for visit in self.visits.values() if visit.outcome == Outcome.PAGE]

    @cached_property
    def is_several(self) -> bool:
        return len({site_of(page.url) for page in self.pages}) > 1

    @cached_property
    def holders(self) -> list[list[Visit]]:
        """For each distinct text, in the order of their first URLs, the pages that have it."""
        by_fingerprint: dict[str, list[Visit]] = {}
        for page in self.pages:
            if fingerprint := self.fingerprint(page):
                by_fingerprint.setdefault(fingerprint, []).append(page)
        return list(by_fingerprint.values())

    @cached_property
    def text_numbers(self) -> dict[Visit, int]:
        return {page: number for number, pages in enumerate(self.holders) for page in pages}

    def text(self, visit: Visit) -> TextFacts | None:
        return self.texts[visit.reading.text_id] if visit.reading and visit.reading.text_id is not None else None

    def fingerprint(self, visit: Visit) -> str | None:
        return text.fingerprint if (text := self.text(visit)) else None

    def length(self, visit: Visit) -> int:
        return text.length if (text := self.text(visit)) else 0

    def is_thin(self, page: Visit) -> bool:
        return self.length(page) < THIN_LENGTH

    def final_url(self, url: str) -> str | None:
        """Where redirects lead, or None if they never end."""
        for _ in range(_LONGEST_REDIRECT_WALK):
            if not (visit := self.visits.get(url)) or not visit.location:
                return url
            url = visit.location
        return None

    def landing(self, url: str) -> Visit | None:
        return self.visits.get(self.final_url(url) or "")

    def alternates(self, url: str) -> set[str]:
        declared = self.visits[url].alternates if url in self.visits else ()
        return {*declared, *self.sitemap_alternates.get(url, ())}


class Links:
    """How many other pages link to each URL, and which do for the URLs that may need their links changed."""

    def __init__(self, site: Site, outlinks: Iterable[tuple[int, Ints]]) -> None:
        self._urls = list(site.visits)
        self._numbers = {url: number for number, url in enumerate(self._urls)}
        keys = np.array([visit.key for visit in site.visits.values()], np.int64)
        number_of_key = dict(zip(keys.tolist(), range(len(keys)), strict=True))
        by_key = np.argsort(keys)
        sorted_keys = keys[by_key]
        traced = np.array([visit.names_other_canonical for visit in site.visits.values()], bool)
        traced[[self._numbers[page.url] for pages in site.holders if len(pages) > 1 for page in pages]] = True
        self._counts = np.zeros(len(keys), np.int64)
        edges = []
        for key, targets in outlinks:
            places = np.searchsorted(sorted_keys, targets) % len(keys)
            known = by_key[places[(sorted_keys[places] == targets) & (targets != key)]]
            self._counts[known] += 1
            if len(known := known[traced[known]]):
                edges.append(known << 32 | number_of_key[key])
        self._edges = np.sort(joined(edges))

    def count(self, url: str) -> int:
        return int(self._counts[self._numbers[url]]) if url in self._numbers else 0

    def sources(self, url: str, most: int | None = None) -> list[str]:
        """Known for exact duplicates and for pages that name another canonical."""
        start, end = np.searchsorted(self._edges, [self._numbers[url] << 32, (self._numbers[url] + 1) << 32])
        return [self._urls[number] for number in (self._edges[start:end][:most] & 0xFFFFFFFF).tolist()]
