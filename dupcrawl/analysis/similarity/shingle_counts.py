"""Counts how many texts hold each shingle, without ever having all shingles in memory.

Each partition of texts is tallied by itself. The tallies are regrouped by hash range and summed, and the totals are
regrouped by partition again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.similarity.arrays import pack, places_in_runs, run_lengths, run_maxima, run_starts, unpack
from dupcrawl.analysis.similarity.corpus import Corpus, Ints, TextSource, partition_size
from dupcrawl.analysis.similarity.shuffle import Shuffle, column_count_for, hash_bounds, open_shuffle

# How many texts hold a shingle, and the positions of the first and the last of them.
_TOTAL = np.dtype([("count", "u4"), ("first", "u4"), ("last", "u4")])
_TALLY = np.dtype([("hash", "u8"), *_TOTAL.descr])
_NO_POSITION = np.iinfo(np.uint32).max

_SOURCES_TRIED = 5
_LEAST_VOTE_SHARE = 0.05  # of a text's shingles; the source with the most votes is tried in any case


@dataclass(frozen=True)
class Partition:
    """Texts that stand side by side in the order of the count. A text's *position* is its place in that order."""

    source: TextSource
    ids: Ints
    first_position: int
    is_long: Ints
    is_counted: bool = True  # if not, its texts only learn the totals of the others

    @property
    def positions(self) -> Ints:
        return np.arange(self.first_position, self.first_position + len(self.ids))

    def shingles(self) -> tuple[Ints, Ints]:
        """The hashes of all its texts, end to end, and how many each text has."""
        sets = self.source.shingles(self.ids.tolist())
        return np.concatenate(sets), np.array(list(map(len, sets)))


class DistinctHashes(NamedTuple):
    order: Ints  # sorts the hashes
    starts: Ints  # where each distinct hash begins in that order
    numbers: Ints  # for each hash as given, which of the distinct ones it is


def partition_texts(corpus: Corpus, texts: Ints) -> list[Partition]:
    partitions = []
    position = 0
    for part in corpus.partitions(texts):
        partitions.append(Partition(corpus.source, corpus.ids[part], position, corpus.is_long[part]))
        position += len(part)
    return partitions


def hash_range_count(corpus: Corpus) -> int:
    total = int(corpus.sizes.sum())
    return column_count_for(total, partition_size(total))


@contextmanager
def shingle_totals(corpus: Corpus, partitions: list[Partition], scratch: Path) -> Iterator[Shuffle]:
    """A column for each partition, with the totals of its distinct shingles in the order of their hashes."""
    range_count = hash_range_count(corpus)
    with open_shuffle(scratch, _TOTAL, len(partitions)) as by_partition:
        with open_shuffle(scratch, _TALLY, range_count) as by_hash_range:
            for tallies in corpus.executor.map(_tally, ((partition,) for partition in partitions)):
                by_hash_range.add_row(tallies, hash_bounds(tallies["hash"], range_count))
            for totals, bounds in corpus.executor.map(_sum_tallies, map(by_hash_range.column, range(range_count))):
                by_partition.add_row(totals, bounds)
        yield by_partition


def distinct_hashes(hashes: Ints) -> DistinctHashes:
    order = np.argsort(hashes)
    starts = run_starts(hashes[order])
    numbers = np.empty(len(hashes), np.int32)
    numbers[order] = np.repeat(np.arange(len(starts), dtype=np.int32), run_lengths(starts, len(hashes)))
    return DistinctHashes(order, starts, numbers)


def _tally(partition: Partition) -> Ints:
    hashes, sizes = partition.shingles()
    order = np.argsort(hashes)
    holders = np.repeat(partition.positions.astype(np.uint32), sizes)[order]
    hashes = hashes[order]
    starts = run_starts(hashes)
    tallies = np.empty(len(starts), _TALLY)
    tallies["hash"] = hashes[starts]
    tallies["count"] = run_lengths(starts, len(hashes))
    tallies["first"] = np.minimum.reduceat(holders, starts)
    tallies["last"] = np.maximum.reduceat(holders, starts)
    if not partition.is_counted:
        tallies["count"], tallies["first"], tallies["last"] = 0, _NO_POSITION, 0
    return tallies


def _sum_tallies(tallies: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    """The total for each tally's shingle, in the tallies' own order, so that the partitions' bounds still hold."""
    totals = np.empty(len(tallies), _TOTAL)
    if len(tallies):
        distinct = distinct_hashes(np.ascontiguousarray(tallies["hash"]))
        for name, combine in (("count", np.add), ("first", np.minimum), ("last", np.maximum)):
            combined = combine.reduceat(tallies[name][distinct.order], distinct.starts)
            totals[name] = combined[distinct.numbers]
    return totals, bounds


def likely_sources(holders: Ints, totals: Ints, sizes: Ints, first_position: int) -> tuple[Ints, Ints]:
    """Pairs of a text and another that seems to hold much of it. They are measured exactly afterwards.

    Each shared shingle votes for the first and the last text that holds it.
    `holders` and `totals` have an entry for each shared shingle of each text, and `sizes` one for each text.
    """
    ballots = []
    for end in ("first", "last"):
        is_other_text = totals[end] != holders
        ballots.append(pack(holders, totals[end])[is_other_text])
    pairs, votes = np.unique(np.concatenate(ballots), return_counts=True)
    texts, sources = unpack(pairs)
    if not len(pairs):
        return texts, sources

    has_enough_votes = votes >= _LEAST_VOTE_SHARE * sizes[texts - first_position]
    has_most_votes = votes == run_maxima(votes, run_starts(texts))
    strong = np.flatnonzero(has_enough_votes | has_most_votes)
    ranked = strong[np.lexsort((-votes[strong], texts[strong]))]
    best = ranked[places_in_runs(texts[ranked]) < _SOURCES_TRIED]
    return texts[best], sources[best]
