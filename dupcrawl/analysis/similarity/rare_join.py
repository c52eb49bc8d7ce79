"""Finds the near pairs whose rarest common shingle is in few texts.

On a large site most such shingles are shared by chance. Counting how many each pair shares rules nearly all of them
out: a pair has in common at most those, the rare ones past a prefix, and the frequent ones that its bitmaps allow.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from dupcrawl.analysis.similarity.arrays import pack, places_in_runs, ranges, run_lengths, run_starts, unpack
from dupcrawl.analysis.similarity.corpus import Ints
from dupcrawl.analysis.similarity.near_groups import ROUNDING, NearGroups
from dupcrawl.analysis.similarity.profiles import CROSSING_SUMMARY, RARE_UP_TO, Profiles
from dupcrawl.analysis.similarity.shuffle import column_count_for, open_shuffle

_PAIRS_AT_ONCE = 1_000_000
# The budget. A pair takes 8 bytes in a temporary file.
_LEAST_PAIRS = 20_000_000
_PAIRS_PER_TEXT = 1_500
_USUAL_PREFIX_SHARE = 0.3  # of a text's shingles. A lower threshold makes prefixes longer, and the budget with them.


class RareJoin:
    """`add` the profiles of all texts, then `run` once."""

    def __init__(self, near_groups: NearGroups) -> None:
        self._near_groups = near_groups
        self._corpus = near_groups.corpus
        self._entries_by_holders = np.zeros(RARE_UP_TO + 1, np.int64)
        # For each text:
        self._rare_unpaired = np.zeros(len(self._corpus), np.int64)  # its rare shingles that this join does not count
        self._frequent = np.zeros(len(self._corpus), np.int64)
        self._bitmap_words = np.zeros((*CROSSING_SUMMARY["bitmap"].shape, len(self._corpus)), np.uint64)

    def add(self, profiles: Profiles) -> None:
        self._rare_unpaired[profiles.texts] = profiles.crossing["rare"]
        self._frequent[profiles.texts] = profiles.crossing["frequent"]
        self._bitmap_words[:, profiles.texts] = profiles.crossing["bitmap"].T
        holders = profiles.prefixes["count"]
        self._entries_by_holders += np.bincount(holders[holders <= RARE_UP_TO], minlength=RARE_UP_TO + 1)

    def most_holders(self) -> int:
        """The most holders that a shingle may have for this join to take it, within the budget."""
        lengthening = max(1, (1 - self._near_groups.threshold) / _USUAL_PREFIX_SHARE)
        budget = max(_LEAST_PAIRS, _PAIRS_PER_TEXT * len(self._corpus)) * lengthening
        return int(np.searchsorted(self._pairs_up_to_holders(), budget, "right")) - 1

    def run(self, prefixes_by_hash_range: Iterable[Ints], scratch: Path) -> None:
        edges = self._edges_of_text_ranges()
        with open_shuffle(scratch, np.dtype(np.int64), len(edges) - 1) as by_text_range:
            for pairs in self._corpus.executor.map(_pair_up, self._take_rare_entries(prefixes_by_hash_range)):
                by_text_range.add_row(pairs, np.searchsorted(pairs, edges))
            for pairs in by_text_range.columns():
                self._near_groups.join_if_near(*self._possible_pairs(np.sort(pairs)))

    def possible_among_the_rest(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        """After `run`, the pairs that may be near through nothing but the shingles that it left out."""
        most_rare = np.minimum(self._rare_unpaired[a], self._rare_unpaired[b])
        return self._with_enough(a, b, most_rare)

    def _pairs_up_to_holders(self) -> Ints:
        """At index n, the most pairs that the shingles with up to n holders can make."""
        other_holders = np.arange(RARE_UP_TO + 1) - 1
        return np.cumsum(self._entries_by_holders * other_holders) // 2

    def _edges_of_text_ranges(self) -> Ints:
        """Packed pairs that cut all pairs into parts of about equal size."""
        range_count = column_count_for(int(self._pairs_up_to_holders()[self.most_holders()]), _PAIRS_AT_ONCE)
        # The square root, because later texts have more earlier ones to pair with.
        shares = np.sqrt(np.linspace(0, 1, range_count + 1))
        first_texts = np.ceil(shares * len(self._corpus)).astype(np.int64)
        return pack(first_texts, 0)

    def _take_rare_entries(self, prefixes_by_hash_range: Iterable[Ints]) -> Iterator[tuple[Ints, Ints]]:
        """Yield the calls for `_pair_up`, cut between shingles, and strike their entries off the unpaired ones."""
        most_holders = self.most_holders()
        for entries in prefixes_by_hash_range:
            rare = entries[entries["count"] <= most_holders]
            np.subtract.at(self._rare_unpaired, rare["text"], 1)
            by_hash = np.argsort(rare["hash"])
            texts = rare["text"][by_hash]
            earlier_holders = places_in_runs(rare["hash"][by_hash])
            shingle_starts = np.flatnonzero(earlier_holders == 0)
            call_numbers = np.cumsum(earlier_holders)[shingle_starts] // _PAIRS_AT_ONCE
            cuts = shingle_starts[run_starts(call_numbers)][1:]
            yield from zip(np.split(texts, cuts), np.split(earlier_holders, cuts), strict=True)

    def _possible_pairs(self, sorted_pairs: Ints) -> tuple[Ints, Ints]:
        """The pairs that may have enough in common. Each is given once for every rare prefix entry that it shares."""
        starts = run_starts(sorted_pairs)
        a, b = unpack(sorted_pairs[starts])
        counted = run_lengths(starts, len(sorted_pairs))
        most_uncounted = np.maximum(self._rare_unpaired[a], self._rare_unpaired[b])
        return self._with_enough(a, b, counted + most_uncounted)

    def _with_enough(self, a: Ints, b: Ints, most_rare: Ints) -> tuple[Ints, Ints]:
        """The pairs that may reach the threshold, with at most so many rare shingles in common."""
        most_common = most_rare + self._most_frequent_in_common(a, b)
        sizes, threshold = self._corpus.sizes, self._near_groups.threshold
        needed = (sizes[a] + sizes[b]) * threshold / (1 + threshold) - ROUNDING
        is_possible = most_common >= needed
        return a[is_possible], b[is_possible]

    def _most_frequent_in_common(self, a: Ints, b: Ints) -> Ints:
        least_differing = sum(np.bitwise_count(word[a] ^ word[b]).astype(np.int16) for word in self._bitmap_words)
        in_a, in_b = self._frequent[a], self._frequent[b]
        return np.asarray(np.minimum((in_a + in_b - least_differing) // 2, np.minimum(in_a, in_b)))


def _pair_up(texts: Ints, earlier_holders: Ints) -> Ints:
    """Each holder of a shingle with each one before it, as sorted, packed pairs of the later text and the earlier."""
    own = np.repeat(texts.astype(np.int64), earlier_holders)
    first_holders = np.arange(len(texts)) - earlier_holders
    others = texts[ranges(first_holders, earlier_holders)]
    return np.sort(pack(np.maximum(own, others), np.minimum(own, others)))
