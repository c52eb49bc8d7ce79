"""The Propose step: for each text, the few earlier ones that share most of a sample of its word triples."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from dupcrawl.analysis.rewrites.compared_text import MULTIPLIER, ComparedText
from dupcrawl.analysis.similarity.arrays import pack, places_in_runs, ranges, run_lengths, run_starts, unpack
from dupcrawl.analysis.similarity.corpus import Floats, Ints, joined, slices
from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.analysis.similarity.shuffle import column_count_for, hash_bounds, open_shuffle

_CANDIDATES_PER_TEXT = 3
_SKETCH_SIZE = 256
_TRIPLE_SHAPES = list(combinations(range(1, 5), 2))  # how far the second and the third word are from the first
_HOLDERS_VOTED_FOR = 8
_LEAST_VOTES = 4
_LEAST_SUPPORT = 0.035
_AMPLE_VOTE_SHARE = 0.08  # enough whatever they weigh, as in a farm, where no triple is rare
_LEAST_LENGTH_RATIO = 0.1
_TEXTS_PER_COLUMN = 1_000
# A vote is one number: the voter, the candidate, and a weight in eighths.
_TEXT_BITS, _WEIGHT_BITS, _WEIGHT_STEPS = 27, 8, 8


class TextReader(Protocol):
    """Where a call reads normalized texts from, in whatever process it runs."""

    def texts(self, ids: Iterable[int]) -> dict[int, str]: ...


@dataclass
class SearchedTexts:
    """Arrays are in the order of the ids, which depend on nothing but the texts."""

    reader: TextReader
    executor: Executor
    ids: Ints
    lengths: Ints  # in words
    near_groups: Ints  # a number that only the texts of one near group share

    def __len__(self) -> int:
        return len(self.ids)


class Candidates(NamedTuple):
    texts: Ints
    earlier: Ints
    ranks: Ints  # 0 for a text's most promising
    support: Floats  # the votes' weight; about 1 if the longer text has every triple of the shorter, and no other has


def propose(texts: SearchedTexts, scratch: Path) -> Candidates:
    """The pairs that are worth aligning. None lies within a near group."""
    columns = column_count_for(len(texts), _TEXTS_PER_COLUMN)
    voters_per_column = 1 + len(texts) // columns
    with (
        open_shuffle(scratch, np.dtype(np.uint64), columns) as sketches,
        open_shuffle(scratch, np.dtype(np.int64), columns) as votes,
    ):
        parts = ((texts.reader, texts.ids[part], part.start) for part in slices(texts.lengths))
        for entries in texts.executor.map(_sketch_partition, parts):
            sketches.add_row(entries, hash_bounds(entries, columns))
        first_votes = np.arange(columns + 1) * voters_per_column << _TEXT_BITS + _WEIGHT_BITS
        # Sending these arrays to another process would cost as much as sorting them here.
        for entries in sketches.columns():
            cast = _cast_votes(entries, texts.near_groups)
            votes.add_row(cast, cast.searchsorted(first_votes))
        elected = [_count_votes(cast, texts.lengths) for cast in votes.columns()]
    return Candidates(*(joined(list(arrays)) for arrays in zip(*elected, strict=True)))


def _sketch(text: ComparedText) -> Ints:
    """The smallest hashes of the text's triples: three words in order, within five."""
    thirds = text.looks
    seconds = thirds * MULTIPLIER
    firsts = seconds * MULTIPLIER
    shapes = [firsts[:-far] + seconds[near : near - far] + thirds[far:] for near, far in _TRIPLE_SHAPES]
    hashes = np.sort(np.concatenate(shapes))
    return hashes[run_starts(hashes)[:_SKETCH_SIZE]]


def _sketch_partition(reader: TextReader, ids: Ints, first_number: int) -> Ints:
    """Sorted entries of a hash and its holder. Only the low half of a small hash is evenly spread, so that is kept."""
    texts = reader.texts(ids.tolist())
    sketches = (_sketch(ComparedText(texts[id])) for id in ids.tolist())
    return np.sort(np.concatenate([pack(sketch, number) for number, sketch in enumerate(sketches, first_number)]))


def _cast_votes(entries: Ints, near_groups: Ints) -> Ints:
    """Each holder of a hash votes for its first few holders."""
    hashes, holders = unpack(np.sort(entries))
    holders = holders.astype(np.int64)
    starts = run_starts(hashes)
    holder_counts = run_lengths(starts, len(hashes))
    weights = _weights(len(near_groups), holder_counts)
    vote_counts = np.minimum(places_in_runs(hashes), _HOLDERS_VOTED_FOR)
    voters = np.repeat(holders, vote_counts)
    chosen = holders[ranges(np.repeat(starts, holder_counts), vote_counts)]
    votes = (voters << _TEXT_BITS | chosen) << _WEIGHT_BITS | np.repeat(np.repeat(weights, holder_counts), vote_counts)
    return np.sort(votes[near_groups[voters] != near_groups[chosen]])


def _count_votes(votes: Ints, lengths: Ints) -> Candidates:
    votes = np.sort(votes)
    starts = run_starts(votes >> _WEIGHT_BITS)
    counts = run_lengths(starts, len(votes))
    weights = np.add.reduceat(votes & (1 << _WEIGHT_BITS) - 1, starts)
    has_enough = counts >= _LEAST_VOTES
    counts, weights = counts[has_enough], weights[has_enough]
    voters, chosen = np.divmod(votes[starts[has_enough]] >> _WEIGHT_BITS, 1 << _TEXT_BITS)

    ratios = np.minimum(lengths[voters], lengths[chosen]) / np.maximum(lengths[voters], lengths[chosen])
    sampled = np.minimum(ratios * _SKETCH_SIZE, lengths[voters] * len(_TRIPLE_SHAPES))
    support = weights / (sampled * _weights(len(lengths), np.array(2)))
    likely = np.flatnonzero(
        (ratios >= _LEAST_LENGTH_RATIO) & ((support >= _LEAST_SUPPORT) | (counts >= _AMPLE_VOTE_SHARE * sampled))
    )
    likely = likely[np.lexsort((-weights[likely], voters[likely]))]
    ranks = places_in_runs(voters[likely])
    is_best = ranks < _CANDIDATES_PER_TEXT
    best = likely[is_best]
    return Candidates(texts=voters[best], earlier=chosen[best], ranks=ranks[is_best], support=support[best])


def _weights(text_count: int, holder_counts: Ints) -> Ints:
    """The weight of a vote from a hash that so many texts hold: the rarer, the more."""
    return np.asarray(np.rint(_WEIGHT_STEPS * np.log1p(text_count / holder_counts)), np.int64)
