"""Finds the near pairs whose rarest common shingle is in many texts.

With shingles ordered rarest first, the first one that a near pair has in common lies early in both texts.
So only texts that share a prefix entry, each within the other's reach, can be near (as in PPJoin).
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.similarity.arrays import pack, ranges, run_lengths, run_maxima, run_starts
from dupcrawl.analysis.similarity.corpus import Ints
from dupcrawl.analysis.similarity.near_groups import ROUNDING, NearGroups

_CROWD = 128  # an entry with more candidates than this is crowded, and left to the scan
_PAIRS_AT_ONCE = 1_000_000
LEAST_SCAN_BUDGET = 50_000_000
SCAN_BUDGET_PER_TEXT = 400

# Keeps the pairs that may be near.
PairFilter = Callable[[Ints, Ints], tuple[Ints, Ints]]


class _Candidates(NamedTuple):
    """The possible partners of `entries[i]` are `pool[starts[i] : starts[i] + counts[i]]`, smallest text first."""

    entries: Ints
    pool: Ints
    starts: Ints
    counts: Ints

    @property
    def is_crowded(self) -> Ints:
        return self.counts > _CROWD


def join_by_prefixes(near_groups: NearGroups, prefixes_by_hash_range: Iterable[Ints], possible: PairFilter) -> None:
    sizes = near_groups.corpus.sizes
    by_size = np.argsort(sizes, kind="stable")
    size_ranks = np.argsort(by_size)
    needs_scan = np.zeros(len(sizes), bool)
    for entries in filter(len, prefixes_by_hash_range):
        index = _PrefixIndex(near_groups, entries, size_ranks, sizes[by_size])
        found = index.candidates()
        if any(candidates.is_crowded.any() for candidates in found):
            # In a crowd the smallest partner is the likeliest, and one join spares all the other pairs.
            for candidates in found:
                near_groups.join_if_near(*possible(*index.smallest_pairs_of_crowds(candidates)))
            found = index.candidates()
        for candidates in found:
            needs_scan[index.texts_in_crowds(candidates)] = True
            for a, b in index.uncrowded_pairs(candidates):
                near_groups.join_if_near(*possible(a, b))
    _scan(near_groups, by_size[needs_scan[by_size]], possible)


class _PrefixIndex:
    """The prefix entries of one hash range, ordered by shingle and then by the size of their text."""

    def __init__(self, near_groups: NearGroups, entries: Ints, size_ranks: Ints, sorted_sizes: Ints) -> None:
        self._near_groups = near_groups
        by_hash = np.argsort(entries["hash"])
        self._shingle_starts = run_starts(entries["hash"][by_hash])
        entries_per_shingle = run_lengths(self._shingle_starts, len(entries))
        shingles = np.repeat(np.arange(len(self._shingle_starts)), entries_per_shingle)
        keys = pack(shingles, size_ranks[entries["text"][by_hash]])
        by_key = np.argsort(keys)
        order = by_hash[by_key]

        self._keys = keys[by_key]
        self._texts = entries["text"][order].astype(np.int64)
        self._reaches = entries["reach"][order].astype(np.int64)
        self._sizes = near_groups.corpus.sizes[self._texts]
        # An entry's partners have its shingle, and are large enough, within its reach and smaller than itself.
        first_large_enough = np.searchsorted(sorted_sizes, self._sizes * near_groups.threshold - ROUNDING)
        first_out_of_reach = np.searchsorted(sorted_sizes, self._reaches, "right")
        self._first_keys = pack(shingles, first_large_enough)
        self._end_keys = np.minimum(self._keys, pack(shingles, first_out_of_reach))

    def candidates(self) -> list[_Candidates]:
        """Each entry meets those of smaller texts, but a shingle's largest group never meets itself."""
        group_of = self._near_groups.group_of
        groups = group_of[self._texts]
        group_ranks = pack(np.bincount(group_of)[groups], groups)  # by size, and no two groups alike
        in_largest_group = group_ranks == run_maxima(group_ranks, self._shingle_starts)
        reaches_larger_texts = self._reaches >= self._sizes
        return [
            self._look_up(~in_largest_group, among=reaches_larger_texts),
            self._look_up(in_largest_group, among=reaches_larger_texts & ~in_largest_group),
        ]

    def _look_up(self, is_asking: Ints, among: Ints) -> _Candidates:
        entries, pool = np.flatnonzero(is_asking), np.flatnonzero(among)
        pool_keys = self._keys[pool]
        starts = np.searchsorted(pool_keys, self._first_keys[entries])
        counts = np.searchsorted(pool_keys, self._end_keys[entries]) - starts
        has_any = counts > 0
        return _Candidates(entries[has_any], pool, starts[has_any], counts[has_any])

    def smallest_pairs_of_crowds(self, candidates: _Candidates) -> tuple[Ints, Ints]:
        is_crowded = candidates.is_crowded
        smallest = candidates.pool[candidates.starts[is_crowded]]
        return self._texts[candidates.entries[is_crowded]], self._texts[smallest]

    def texts_in_crowds(self, candidates: _Candidates) -> Ints:
        """The texts of the crowded entries, and of all their candidates."""
        is_crowded = candidates.is_crowded
        starts = candidates.starts[is_crowded]
        ends = starts + candidates.counts[is_crowded]
        bins = len(candidates.pool) + 1
        crowds_open = np.cumsum(np.bincount(starts, minlength=bins) - np.bincount(ends, minlength=bins))
        in_a_crowd = candidates.pool[crowds_open[:-1] > 0]
        return np.asarray(self._texts[np.concatenate((candidates.entries[is_crowded], in_a_crowd))])

    def uncrowded_pairs(self, candidates: _Candidates) -> Iterator[tuple[Ints, Ints]]:
        uncrowded = np.flatnonzero(~candidates.is_crowded)
        batch_numbers = np.cumsum(candidates.counts[uncrowded]) // _PAIRS_AT_ONCE
        for batch in np.split(uncrowded, run_starts(batch_numbers)[1:]):
            counts = candidates.counts[batch]
            larger = np.repeat(candidates.entries[batch], counts)
            smaller = candidates.pool[ranges(candidates.starts[batch], counts)]
            in_reach = self._sizes[larger] <= self._reaches[smaller]
            yield self._texts[larger[in_reach]], self._texts[smaller[in_reach]]


def _scan(near_groups: NearGroups, texts: Ints, possible: PairFilter) -> None:
    """Try all pairs among the texts, except within their largest group, on a budget that is linear in the corpus."""
    if not len(texts):
        return
    groups = near_groups.group_of[texts]
    in_largest_group = groups == np.bincount(groups).argmax()
    outsiders = texts[~in_largest_group]
    texts = np.concatenate((outsiders, texts[in_largest_group]))
    budget = max(LEAST_SCAN_BUDGET, SCAN_BUDGET_PER_TEXT * len(near_groups.corpus))
    for at, text in enumerate(outsiders):
        if budget <= 0:
            near_groups.unchecked[outsiders[at:]] = True
            return
        others = texts[at + 1 :]
        near_groups.join_if_near(*possible(np.full(len(others), text), others))
        budget -= len(others)
