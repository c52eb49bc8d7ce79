"""Finds the near pairs whose rarest common shingle is in many texts.

With shingles ordered rarest first, the first one that a near pair has in common lies early in both texts.
So only texts that share a prefix entry, each within the other's reach, can be near (as in PPJoin).
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.similarity.corpus import Ints, run_starts
from dupcrawl.analysis.similarity.near_groups import ROUNDING, NearGroups

_CROWD = 128  # an entry with more partners than this is left to the scan
_PAIRS_AT_ONCE = 1_000_000
LEAST_SCAN_BUDGET = 50_000_000
SCAN_BUDGET_PER_TEXT = 400


class _Ranges(NamedTuple):
    """For each probing entry, the stretch of `pool` that holds its possible partners, smallest first."""

    probers: Ints
    pool: Ints
    starts: Ints
    counts: Ints


def link_remaining(near_groups: NearGroups, buckets: Iterable[Ints]) -> None:
    sizes = near_groups.corpus.sizes
    by_size = np.argsort(sizes, kind="stable")
    rank_of = np.argsort(by_size)
    crowded = np.zeros(len(sizes), bool)
    for entries in filter(len, buckets):
        bucket = _Bucket(near_groups, entries, rank_of, sizes[by_size])
        # In a crowd the smallest partner is the likeliest, and one join spares all the other pairs.
        found = list(bucket.ranges())
        if any((ranges.counts > _CROWD).any() for ranges in found):
            for probers, pool, starts, counts in found:
                near_groups.link(bucket.texts[probers[counts > _CROWD]], bucket.texts[pool[starts[counts > _CROWD]]])
            found = list(bucket.ranges())
        for ranges in found:
            crowded[bucket.crowds(ranges)] = True
            for a, b in bucket.pairs(ranges):
                near_groups.link(a, b)
    _scan(near_groups, by_size[crowded[by_size]])


class _Bucket:
    """The prefix entries of one hash range, ordered by shingle and then by the size of their text."""

    def __init__(self, near_groups: NearGroups, entries: Ints, rank_of: Ints, sorted_sizes: Ints) -> None:
        self._linker = near_groups
        by_hash = np.argsort(entries["hash"])
        self._starts = run_starts(entries["hash"][by_hash])
        self._lengths = np.diff(self._starts, append=len(entries))
        shingles = np.repeat(np.arange(len(self._starts)) << 32, self._lengths)
        keys = shingles | rank_of[entries["text"][by_hash]]
        order = np.argsort(keys)
        self._keys = keys[order]
        self.texts = entries["text"][by_hash[order]].astype(np.int64)
        self._reaches = entries["reach"][by_hash[order]].astype(np.int64)
        self._sizes = near_groups.corpus.sizes[self.texts]
        self._lowest = shingles | np.searchsorted(sorted_sizes, self._sizes * near_groups.threshold - ROUNDING)
        self._highest = np.minimum(self._keys, shingles | np.searchsorted(sorted_sizes, self._reaches, "right"))

    def ranges(self) -> Iterator[_Ranges]:
        """Each entry meets those of smaller texts, but a shingle's largest group never meets itself."""
        groups = self._linker.groups[self.texts]
        weights = np.bincount(self._linker.groups)[groups] << 32 | groups
        outside = weights != np.repeat(np.maximum.reduceat(weights, self._starts), self._lengths)
        suits_larger = self._reaches >= self._sizes
        for probing, pooled in ((outside, suits_larger), (~outside, suits_larger & outside)):
            probers, pool = np.flatnonzero(probing), np.flatnonzero(pooled)
            starts = np.searchsorted(self._keys[pool], self._lowest[probers])
            counts = np.searchsorted(self._keys[pool], self._highest[probers]) - starts
            yield _Ranges(probers[counts > 0], pool, starts[counts > 0], counts[counts > 0])

    def crowds(self, ranges: _Ranges) -> Ints:
        """The texts on either side of the ranges that are too long to spell out."""
        long = ranges.counts > _CROWD
        bins = len(ranges.pool) + 1
        starts, ends = ranges.starts[long], (ranges.starts + ranges.counts)[long]
        covered = np.cumsum(np.bincount(starts, minlength=bins) - np.bincount(ends, minlength=bins))[:-1] > 0
        return np.asarray(self.texts[np.concatenate((ranges.probers[long], ranges.pool[covered]))])

    def pairs(self, ranges: _Ranges) -> Iterator[tuple[Ints, Ints]]:
        short = np.flatnonzero(ranges.counts <= _CROWD)
        batches = np.cumsum(ranges.counts[short]) // _PAIRS_AT_ONCE
        for part in np.split(short, run_starts(batches)[1:]):
            counts = ranges.counts[part]
            larger = np.repeat(ranges.probers[part], counts)
            places = np.arange(len(larger)) + np.repeat(ranges.starts[part] - (np.cumsum(counts) - counts), counts)
            smaller = ranges.pool[places]
            in_reach = self._sizes[larger] <= self._reaches[smaller]
            yield self.texts[larger[in_reach]], self.texts[smaller[in_reach]]


def _scan(near_groups: NearGroups, texts: Ints) -> None:
    """Try all pairs among the crowded texts, within a budget that grows only with their number."""
    if not len(texts):
        return
    largest = np.bincount(near_groups.groups[texts]).argmax()
    inside = near_groups.groups[texts] == largest
    texts = np.concatenate((texts[~inside], texts[inside]))
    outsiders = len(texts) - int(inside.sum())
    budget = max(LEAST_SCAN_BUDGET, SCAN_BUDGET_PER_TEXT * len(near_groups.groups))
    for at in range(outsiders):
        if budget <= 0:
            near_groups.unchecked[texts[at:outsiders]] = True
            return
        others = texts[at + 1 :]
        near_groups.link(np.full(len(others), texts[at]), others)
        budget -= len(others)
