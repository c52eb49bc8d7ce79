"""The Cluster and Measure steps: groups of texts, joined only at an exact Jaccard index, and each one's closest."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from dupcrawl.analysis.similarity.arrays import pack, places_in_runs, run_starts, unpack
from dupcrawl.analysis.similarity.components import components
from dupcrawl.analysis.similarity.corpus import Corpus, Floats, Ints, TextSource, joined, slices
from dupcrawl.content.shingles import Shingles

ROUNDING = 1e-9  # widens each bound, so that floating point never loses a pair that is exactly at the threshold
_LEAST_COMPARISONS = 2_000_000
_COMPARISONS_PER_TEXT = 30
_BITMAP_WORDS_AT_ONCE = 1 << 17

_COLUMNS_AT_ONCE = 50_000


class NearGroups:
    def __init__(self, corpus: Corpus, threshold: float, bitmaps: NDArray[np.uint64]) -> None:
        self.corpus = corpus
        self.threshold = threshold
        self.group_of = np.arange(len(corpus))  # a group is named by its first text
        self.partners = np.full(len(corpus), -1)  # the closest text found so far
        self.similarities = np.zeros(len(corpus))
        self.unchecked = np.zeros(len(corpus), bool)  # texts with pairs that a budget left out
        self._comparisons_left = max(_LEAST_COMPARISONS, _COMPARISONS_PER_TEXT * len(corpus))
        self._bitmaps = bitmaps

    def groups(self) -> list[Ints]:
        """The groups of two or more texts."""
        group_sizes = np.bincount(self.group_of)
        members = defaultdict(list)
        for text in np.flatnonzero(group_sizes[self.group_of] > 1).tolist():
            members[self.group_of[text]].append(text)
        return list(map(np.array, members.values()))

    def join_if_near(self, a: Ints, b: Ints) -> None:
        """Join each pair `a[i]`, `b[i]` that reaches the threshold.

        One near pair settles all others between its two groups, so a group's pairs are tried 1, 2, 4, ... at a time.
        """
        a, b = self._distinct_unjoined(a, b)
        a, b = self._plausible(a, b)
        per_group = 1
        while len(a):
            if self._comparisons_left <= 0:
                self.unchecked[a] = self.unchecked[b] = True
                return
            by_group = np.argsort(self.group_of[a], kind="stable")
            a, b = a[by_group], b[by_group]
            is_due = places_in_runs(self.group_of[a]) < per_group
            self._compare_and_join(a[is_due], b[is_due])
            is_open = ~is_due & (self.group_of[a] != self.group_of[b])
            a, b = a[is_open], b[is_open]
            per_group *= 2

    def _distinct_unjoined(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        is_apart = self.group_of[a] != self.group_of[b]
        pairs = np.sort(pack(a[is_apart], b[is_apart]))
        return unpack(pairs[run_starts(pairs)])

    def _plausible(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        """Drop pairs that provably fall short: each bit in which two bitmaps differ needs a shingle that differs."""
        sizes = self.corpus.sizes
        most_differing = (sizes[a] + sizes[b]) * (1 - self.threshold) / (1 + self.threshold) + ROUNDING
        alike_in_size = np.flatnonzero(np.abs(sizes[a] - sizes[b]) <= most_differing)
        step = _BITMAP_WORDS_AT_ONCE // self._bitmaps.shape[1]
        passed = []
        for start in range(0, len(alike_in_size), step):
            part = alike_in_size[start : start + step]
            difference = self._bitmaps.take(a[part], axis=0)
            difference ^= self._bitmaps.take(b[part], axis=0)
            differing_bits = np.bitwise_count(difference).sum(axis=1, dtype=np.uint16)
            passed.append(part[differing_bits <= most_differing[part]])
        kept = joined(passed)
        return a[kept], b[kept]

    def _compare_and_join(self, a: Ints, b: Ints) -> None:
        self._comparisons_left -= len(a)
        similarities = self.corpus.jaccard(a, b, self.corpus.overlaps(a, b))
        near = similarities >= self.threshold
        if not near.any():
            return
        for one, other, similarity in zip(a[near].tolist(), b[near].tolist(), similarities[near].tolist(), strict=True):
            self._offer_partner(one, other, similarity)
            self._offer_partner(other, one, similarity)
        self.group_of = components(len(self.corpus), self.group_of[a[near]], self.group_of[b[near]])[self.group_of]

    def _offer_partner(self, text: int, partner: int, similarity: float) -> None:
        if similarity > self.similarities[text]:
            self.partners[text] = partner
            self.similarities[text] = similarity


def closest_partners(corpus: Corpus, groups: list[Ints]) -> Iterator[tuple[Ints, Ints, Floats]]:
    """For each group: its texts, the closest to each, and their similarities. All its pairs are measured."""
    shingles_per_group = np.array([corpus.sizes[group].sum() for group in groups])
    batches = [groups[part] for part in slices(shingles_per_group)]
    calls = ((corpus.source, [corpus.ids[group] for group in batch]) for batch in batches)
    for batch, found in zip(batches, corpus.executor.map(_closest_within, calls), strict=True):
        for group, (closest, similarities) in zip(batch, found, strict=True):
            yield group, group[closest], similarities


def _closest_within(source: TextSource, groups: list[Ints]) -> list[tuple[Ints, Floats]]:
    loaded = iter(source.shingles(joined(groups).tolist()))
    found = []
    for group in groups:
        jaccard = _jaccard_of_all_pairs(list(islice(loaded, len(group))))
        np.fill_diagonal(jaccard, -1)  # no text is its own partner
        found.append((jaccard.argmax(axis=1), jaccard.max(axis=1)))
    return found


def _jaccard_of_all_pairs(sets: list[Shingles]) -> Floats:
    """The common shingles of all pairs are the product of the text-by-shingle matrix with itself."""
    sizes = np.array(list(map(len, sets)))
    hashes = np.concatenate(sets)
    by_hash = np.argsort(hashes)
    holders = np.repeat(np.arange(len(sets)), sizes)[by_hash]
    shingle_bounds = np.append(run_starts(hashes[by_hash]), len(hashes))
    common = np.zeros((len(sets), len(sets)))
    for first in range(0, len(shingle_bounds) - 1, _COLUMNS_AT_ONCE):
        bounds = shingle_bounds[first : first + _COLUMNS_AT_ONCE + 1]
        column_count = len(bounds) - 1
        rows = holders[bounds[0] : bounds[-1]]
        columns = np.repeat(np.arange(column_count), np.diff(bounds))
        matrix = np.zeros((len(sets), column_count), np.float32)
        matrix[rows, columns] = 1
        common += matrix @ matrix.T
    return np.asarray(common / (sizes[:, None] + sizes - common))
