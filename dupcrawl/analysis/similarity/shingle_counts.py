"""Counts in how many texts each shingle occurs, and profiles every text by those counts.

Shingles are regrouped by hash range, counted, and sent back to the partitions they came from.
"""

from collections.abc import Iterator
from typing import IO, NamedTuple

import numpy as np

from dupcrawl.analysis.similarity.corpus import (
    PARTITION_SHINGLES,
    Corpus,
    Ints,
    TextSource,
    joined,
    places_in_runs,
    run_starts,
)
from dupcrawl.analysis.similarity.near_groups import ROUNDING
from dupcrawl.analysis.similarity.shuffle import Shuffle, hash_bounds

# `first` and `last` are the outermost holders, with texts ordered by group: they tell if a shingle crosses groups.
_TALLY = np.dtype([("count", "u4"), ("first", "u4"), ("last", "u4")])
_HASHED_TALLY = np.dtype([("hash", "u8"), ("count", "u4"), ("first", "u4"), ("last", "u4")])
# `reach` is the size of the largest text with which this could be the rarest common shingle of a near pair.
PREFIX_ENTRY = np.dtype([("hash", "u8"), ("text", "u4"), ("count", "u4"), ("reach", "u4")])
# Of a text's shingles that cross groups: how many are rare, how many frequent, and a bit flipped by each frequent one.
OUTLINE = np.dtype([("rare", "i8"), ("frequent", "i8"), ("bitmap", "u8", 4)])
RARE_UP_TO = 128
_BUCKET_SHINGLES = 2 * PARTITION_SHINGLES
_SOURCES_TRIED = 5
_LEAST_VOTE_SHARE = 0.05


class Profile(NamedTuple):
    texts: Ints
    shared: Ints  # how many of each text's shingles occur in another
    outlines: Ints  # OUTLINE records
    sources: tuple[Ints, Ints]  # pairs of a text and another that seems to hold much of it
    prefixes: Ints  # PREFIX_ENTRY records, sorted by hash


def bucket_count(corpus: Corpus) -> int:
    return 1 + int(corpus.sizes.sum()) // _BUCKET_SHINGLES


def profile_texts(
    corpus: Corpus, groups: Ints, threshold: float, outward: IO[bytes], homeward: IO[bytes]
) -> Iterator[Profile]:
    order = np.argsort(groups, kind="stable")
    group_at = groups[order]
    parts = corpus.partitions(order)
    firsts = np.cumsum([0, *map(len, parts)]).tolist()
    buckets = bucket_count(corpus)

    by_partition = Shuffle(outward, _HASHED_TALLY)
    tasks = ((corpus.source, corpus.ids[part], first) for part, first in zip(parts, firsts, strict=False))
    for tallies in corpus.executor.map(_tally_partition, tasks):
        by_partition.add_row(tallies, hash_bounds(tallies["hash"], buckets))

    by_bucket = Shuffle(homeward, _TALLY)
    for totals, bounds in corpus.executor.map(_tally_bucket, map(by_partition.column, range(buckets))):
        by_bucket.add_row(totals, bounds)
    outward.truncate(0)

    def profile_task(number: int) -> tuple[object, ...]:
        totals, part = by_bucket.column(number)[0], parts[number]
        crosses = group_at[totals["first"]] != group_at[totals["last"]]
        return corpus.source, corpus.ids[part], firsts[number], corpus.is_long[part], totals, crosses, threshold

    for texts, shared, outlines, (holders, sources), prefixes in corpus.executor.map(
        _profile, map(profile_task, range(len(parts)))
    ):
        prefixes = prefixes.copy()
        prefixes["text"] = order[prefixes["text"]]
        yield Profile(order[texts], shared, outlines, (order[holders], order[sources]), prefixes)


def _tally_partition(source: TextSource, ids: Ints, first: int) -> Ints:
    sets = source.shingles(ids.tolist())
    hashes = np.concatenate(sets)
    order = np.argsort(hashes)
    holders = np.repeat(np.arange(first, first + len(sets), dtype=np.uint32), list(map(len, sets)))[order]
    hashes = hashes[order]
    starts = run_starts(hashes)
    tallies = np.empty(len(starts), _HASHED_TALLY)
    tallies["hash"], tallies["count"] = hashes[starts], np.diff(starts, append=len(hashes))
    tallies["first"], tallies["last"] = np.minimum.reduceat(holders, starts), np.maximum.reduceat(holders, starts)
    return tallies


def _tally_bucket(tallies: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    """The totals of each record's shingle, in the records' own order."""
    totals = np.empty(len(tallies), _TALLY)
    if len(tallies):
        starts, order, shingle_of = _distinct(np.ascontiguousarray(tallies["hash"]))
        for name, combine in (("count", np.add), ("first", np.minimum), ("last", np.maximum)):
            totals[name] = combine.reduceat(tallies[name][order], starts)[shingle_of]
    return totals, bounds


def _distinct(hashes: Ints) -> tuple[Ints, Ints, Ints]:
    """Where each distinct hash starts in sorted order, that order, and each hash's number among the distinct."""
    order = np.argsort(hashes)
    starts = run_starts(hashes[order])
    numbers = np.empty(len(hashes), np.int32)
    numbers[order] = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(starts, append=len(hashes)))
    return starts, order, numbers


def _profile(
    source: TextSource, ids: Ints, first: int, is_long: Ints, totals: Ints, crosses: Ints, threshold: float
) -> Profile:
    sets = source.shingles(ids.tolist())
    sizes = np.array(list(map(len, sets)))
    offsets = np.cumsum(sizes) - sizes
    hashes = np.concatenate(sets)
    shingle_of = _distinct(hashes)[2]
    holders = np.repeat(np.arange(first, first + len(sets)), sizes)
    counts, crossing = totals["count"][shingle_of], crosses[shingle_of]
    shared = np.add.reduceat(counts > 1, offsets, dtype=np.int64)

    # Only shingles that cross groups can join two, so a text with too few of them needs no prefix at all.
    crossing_counts = np.add.reduceat(crossing, offsets, dtype=np.int64)
    needed = np.ceil(threshold * sizes - ROUNDING).astype(np.int64).clip(1)
    chosen, reaches = [], []
    for text in np.flatnonzero(is_long & (crossing_counts >= needed)):
        places = offsets[text] + np.flatnonzero(crossing[offsets[text] : offsets[text] + sizes[text]])
        remaining = np.arange(len(places), needed[text] - 1, -1)
        chosen.append(places[np.argsort(counts[places], kind="stable")[: len(remaining)]])
        reaches.append(remaining * (1 + threshold) / threshold - sizes[text] + 1e-6)
    places = joined(chosen)
    order = np.argsort(hashes[places])
    prefixes = np.empty(len(places), PREFIX_ENTRY)
    prefixes["hash"], prefixes["text"] = hashes[places[order]], holders[places[order]]
    prefixes["count"] = counts[places[order]]
    prefixes["reach"] = joined(reaches)[order].clip(0, 2**32 - 1)

    frequent = crossing & (counts > RARE_UP_TO)
    outlines = np.empty(len(sets), OUTLINE)
    outlines["frequent"] = np.add.reduceat(frequent, offsets, dtype=np.int64)
    outlines["rare"] = crossing_counts - outlines["frequent"]
    bits = (holders[frequent] - first) * 256 + (hashes[frequent] & np.uint64(255)).view(np.int64)
    outlines["bitmap"] = np.packbits(np.bincount(bits, minlength=256 * len(sets)) & 1).view(np.uint64).reshape(-1, 4)

    voting = counts > 1
    sources = _likely_sources(holders[voting], totals[shingle_of[voting]], sizes, first)
    return Profile(np.arange(first, first + len(sets)), shared, outlines, sources, prefixes)


def _likely_sources(holders: Ints, totals: Ints, sizes: Ints, first: int) -> tuple[Ints, Ints]:
    """Each shared shingle votes for its outermost other holders. The winners are measured exactly afterwards."""
    ballots = [(holders << 32 | totals[end])[totals[end] != holders] for end in ("first", "last")]
    pairs, votes = np.unique(np.concatenate(ballots), return_counts=True)
    texts = pairs >> 32
    strong = votes >= _LEAST_VOTE_SHARE * sizes[texts - first]
    if len(pairs):
        starts = run_starts(texts)
        strong |= votes == np.repeat(np.maximum.reduceat(votes, starts), np.diff(starts, append=len(votes)))
    pairs, votes, texts = pairs[strong], votes[strong], texts[strong]
    order = np.lexsort((-votes, texts))
    best = pairs[order[places_in_runs(texts[order]) < _SOURCES_TRIED]]
    return best >> 32, best & 0xFFFFFFFF
