"""Which pages link to the URLs whose links may have to change, within a budget that grows with the site."""

import numpy as np

from dupcrawl.analysis.similarity.arrays import pack, places_in_runs, unpack
from dupcrawl.analysis.similarity.corpus import Ints, joined

LEAST_BUDGET = 1_000_000  # links
_BUDGET_PER_URL = 8
FEWEST_SOURCES = 20  # that a URL keeps, whatever the budget


class TracedLinks:
    """URLs are given by their numbers. Past the budget, those with the most links keep only their first sources."""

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
