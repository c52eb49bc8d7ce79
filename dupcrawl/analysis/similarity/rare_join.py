"""Finds the near pairs whose rarest common shingle is in few texts.

On a large site most such shingles are shared by chance. Counting how many each pair shares rules nearly all of them
out: a pair has in common at most those, the rare ones past a prefix, and the frequent ones that its bitmaps allow.
"""

from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np

from dupcrawl.analysis.similarity import shingle_counts
from dupcrawl.analysis.similarity.corpus import Ints, places_in_runs, run_starts
from dupcrawl.analysis.similarity.near_groups import ROUNDING, NearGroups
from dupcrawl.analysis.similarity.shuffle import Shuffle

_PAIRS_AT_ONCE = 1_000_000
_LEAST_PAIRS, _PAIRS_PER_TEXT = 20_000_000, 1_500  # at 8 bytes each in a temporary file


class RareJoin:
    def __init__(self, near_groups: NearGroups) -> None:
        self._linker = near_groups
        self._entries_by_count = np.zeros(shingle_counts.RARE_UP_TO + 1, np.int64)
        self._outlines = np.zeros(len(near_groups.corpus), shingle_counts.OUTLINE)

    def expect(self, profile: shingle_counts.Profile) -> None:
        self._outlines[profile.texts] = profile.outlines
        counts = profile.prefixes["count"]
        self._entries_by_count += np.bincount(
            counts[counts <= shingle_counts.RARE_UP_TO], minlength=shingle_counts.RARE_UP_TO + 1
        )

    def link(self, buckets: Iterable[Ints], file: IO[bytes]) -> int:
        """Join the pairs of the rarest shingles that the budget allows; tell the most holders that those have."""
        near_groups, sizes = self._linker, self._linker.corpus.sizes
        pairs_up_to = np.cumsum(self._entries_by_count * np.arange(-1, shingle_counts.RARE_UP_TO)) // 2
        most = int(np.searchsorted(pairs_up_to, max(_LEAST_PAIRS, _PAIRS_PER_TEXT * len(sizes)), "right")) - 1
        ranges = 1 + int(pairs_up_to[most]) // _PAIRS_AT_ONCE
        # Later texts have more earlier ones to pair with.
        edges = np.ceil(np.sqrt(np.linspace(0, 1, ranges + 1)) * len(sizes)).astype(np.int64) << 32
        uncounted, frequent = self._outlines["rare"].copy(), self._outlines["frequent"].copy()
        bitmap_words = self._outlines["bitmap"].T.copy()

        def tasks() -> Iterator[tuple[Ints, Ints]]:
            for entries in buckets:
                rare = entries[entries["count"] <= most]
                np.subtract.at(uncounted, rare["text"], 1)
                order = np.argsort(rare["hash"])
                texts, places = rare["text"][order], places_in_runs(rare["hash"][order])
                starts = np.flatnonzero(places == 0)
                cuts = starts[run_starts(np.cumsum(places)[starts] // _PAIRS_AT_ONCE)][1:]
                yield from zip(np.split(texts, cuts), np.split(places, cuts), strict=True)

        by_text = Shuffle(file, np.dtype(np.int64))
        for pairs in near_groups.corpus.executor.map(_pair_up, tasks()):
            by_text.add_row(pairs, np.searchsorted(pairs, edges))
        for pairs in map(np.sort, by_text.columns(ranges)):
            starts = run_starts(pairs)
            a, b = pairs[starts] >> 32, pairs[starts] & 0xFFFFFFFF
            differing = sum(np.bitwise_count(words[a] ^ words[b]).astype(np.int16) for words in bitmap_words)
            at_most = np.diff(starts, append=len(pairs)) + np.maximum(uncounted[a], uncounted[b])
            at_most += np.minimum((frequent[a] + frequent[b] - differing) // 2, np.minimum(frequent[a], frequent[b]))
            possible = at_most >= (sizes[a] + sizes[b]) * near_groups.threshold / (1 + near_groups.threshold) - ROUNDING
            near_groups.link(a[possible], b[possible])
        return most


def _pair_up(texts: Ints, places: Ints) -> Ints:
    """Each holder of a shingle with each one before it, as sorted keys of the later text and the earlier."""
    own = np.repeat(texts.astype(np.int64), places)
    others = texts[np.arange(len(own)) + np.repeat(np.arange(len(texts)) - np.cumsum(places), places)]
    return np.sort(np.maximum(own, others) << 32 | np.minimum(own, others))
