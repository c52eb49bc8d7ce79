"""What the shingle counts say about each text: how much of it is shared, and which shingles could join it to others.

A shingle is *crossing* if texts of more than one group hold it. Only such shingles can join two groups.
A text's *prefix* is its rarest crossing shingles, just so many that a near text must hold one of them.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.similarity.corpus import Ints, joined
from dupcrawl.analysis.similarity.near_groups import ROUNDING, NearGroups
from dupcrawl.analysis.similarity.shingle_counts import (
    Partition,
    distinct_hashes,
    likely_sources,
    partition_texts,
    shingle_totals,
)
from dupcrawl.analysis.similarity.sketches import parity_bitmap

RARE_UP_TO = 128  # holders; a shingle with more is frequent
_BITMAP_WORDS = 4
_BITMAP_BITS = 64 * _BITMAP_WORDS
_REACH_ROUNDING = 1e-6

# `count` is the shingle's holders. `reach` is the size of the largest text with which this could be the rarest
# common shingle of a near pair.
PREFIX_ENTRY = np.dtype([("hash", "u8"), ("text", "u4"), ("count", "u4"), ("reach", "u4")])
# Of a text's crossing shingles: how many are rare, how many frequent, and a bit flipped by each frequent one.
CROSSING_SUMMARY = np.dtype([("rare", "i8"), ("frequent", "i8"), ("bitmap", "u8", _BITMAP_WORDS)])


class Profiles(NamedTuple):
    """Of the texts of one partition."""

    texts: Ints
    shared: Ints  # how many of each text's shingles occur in another
    crossing: Ints  # a CROSSING_SUMMARY for each text
    prefixes: Ints  # PREFIX_ENTRY records, sorted by hash
    borrowers: Ints
    sources: Ints  # `sources[i]` seems to hold much of `borrowers[i]`


def profile_texts(near_groups: NearGroups, scratch: Path) -> Iterator[Profiles]:
    corpus = near_groups.corpus
    # With the texts in the order of their groups, a shingle's first and last holder tell whether it is crossing.
    text_at = np.argsort(near_groups.group_of, kind="stable")
    group_at = near_groups.group_of[text_at]
    partitions = partition_texts(corpus, text_at)
    with shingle_totals(corpus, partitions, scratch) as by_partition:
        calls = (
            (partition, totals, group_at[totals["first"]] != group_at[totals["last"]], near_groups.threshold)
            for partition, totals in zip(partitions, by_partition.columns(), strict=True)
        )
        for profiles in corpus.executor.map(_profile_partition, calls):
            yield _with_texts_for_positions(profiles, text_at)


def _with_texts_for_positions(profiles: Profiles, text_at: Ints) -> Profiles:
    prefixes = profiles.prefixes.copy()  # an array from another process may be read-only
    prefixes["text"] = text_at[prefixes["text"]]
    return profiles._replace(
        texts=text_at[profiles.texts],
        prefixes=prefixes,
        borrowers=text_at[profiles.borrowers],
        sources=text_at[profiles.sources],
    )


class _CountedShingles:
    """The shingles of a partition's texts, end to end, with what the count says of each."""

    def __init__(self, partition: Partition, totals: Ints, is_crossing: Ints) -> None:
        self.hashes, self.sizes = partition.shingles()
        self.text_starts = np.cumsum(self.sizes) - self.sizes
        self.numbers = distinct_hashes(self.hashes).numbers
        self.holders = np.repeat(partition.positions, self.sizes)
        self.counts = totals["count"][self.numbers]
        self.is_crossing = is_crossing[self.numbers]
        self.crossing_per_text = self.count_per_text(self.is_crossing)

    def count_per_text(self, is_counted: Ints) -> Ints:
        return np.asarray(np.add.reduceat(is_counted, self.text_starts, dtype=np.int64))

    def crossing_rarest_first(self, text: int) -> Ints:
        start = self.text_starts[text]
        places = start + np.flatnonzero(self.is_crossing[start : start + self.sizes[text]])
        return np.asarray(places[np.argsort(self.counts[places], kind="stable")])


def _profile_partition(partition: Partition, totals: Ints, is_crossing: Ints, threshold: float) -> Profiles:
    """Texts are named by their positions here."""
    shingles = _CountedShingles(partition, totals, is_crossing)
    is_shared = shingles.counts > 1
    borrowers, sources = likely_sources(
        shingles.holders[is_shared], totals[shingles.numbers[is_shared]], shingles.sizes, partition.first_position
    )
    return Profiles(
        texts=partition.positions,
        shared=shingles.count_per_text(is_shared),
        crossing=_crossing_summaries(shingles, partition.first_position),
        prefixes=_prefixes(shingles, partition.is_long, threshold),
        borrowers=borrowers,
        sources=sources,
    )


def _prefixes(shingles: _CountedShingles, is_long: Ints, threshold: float) -> Ints:
    least_common = np.ceil(threshold * shingles.sizes - ROUNDING).astype(np.int64).clip(1)
    may_be_near = is_long & (shingles.crossing_per_text >= least_common)
    chosen, reaches = [], []
    for text in np.flatnonzero(may_be_near).tolist():
        crossing = shingles.crossing_rarest_first(text)
        # If a shingle is the rarest that a pair has in common, only it and those after it can be common.
        most_common = np.arange(len(crossing), least_common[text] - 1, -1)
        chosen.append(crossing[: len(most_common)])
        # common / (size + reach - common) = threshold, solved for the reach.
        reaches.append(most_common * (1 + threshold) / threshold - shingles.sizes[text] + _REACH_ROUNDING)
    places = joined(chosen)
    by_hash = np.argsort(shingles.hashes[places])
    places = places[by_hash]
    prefixes = np.empty(len(places), PREFIX_ENTRY)
    prefixes["hash"] = shingles.hashes[places]
    prefixes["text"] = shingles.holders[places]
    prefixes["count"] = shingles.counts[places]
    prefixes["reach"] = joined(reaches)[by_hash].clip(0, np.iinfo(np.uint32).max)
    return prefixes


def _crossing_summaries(shingles: _CountedShingles, first_position: int) -> Ints:
    is_frequent = shingles.is_crossing & (shingles.counts > RARE_UP_TO)
    summaries = np.empty(len(shingles.sizes), CROSSING_SUMMARY)
    summaries["frequent"] = shingles.count_per_text(is_frequent)
    summaries["rare"] = shingles.crossing_per_text - summaries["frequent"]
    rows = shingles.holders[is_frequent] - first_position
    bits = (shingles.hashes[is_frequent] % np.uint64(_BITMAP_BITS)).view(np.int64)
    all_rows = parity_bitmap(rows * _BITMAP_BITS + bits, _BITMAP_BITS * len(summaries))
    summaries["bitmap"] = all_rows.reshape(-1, _BITMAP_WORDS)
    return summaries
