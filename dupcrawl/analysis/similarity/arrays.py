"""Idioms for arrays of integers: runs of equal values, sorted sets, and pairs packed so that they sort as one."""

import numpy as np

from dupcrawl.analysis.similarity.corpus import Ints

_LOW_BITS = 32


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins."""
    if not len(values):
        return np.zeros(0, np.int64)
    return np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1])))


def run_lengths(starts: Ints, total: int) -> Ints:
    return np.diff(starts, append=total)


def places_in_runs(values: Ints) -> Ints:
    """Each value's place, from 0, in its run of equal values."""
    starts = run_starts(values)
    return np.asarray(np.arange(len(values)) - np.repeat(starts, run_lengths(starts, len(values))))


def run_maxima(values: Ints, starts: Ints) -> Ints:
    """For each value, the largest of its run."""
    return np.repeat(np.maximum.reduceat(values, starts), run_lengths(starts, len(values)))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Every `range(start, start + length)`, end to end."""
    offsets = np.cumsum(lengths) - lengths
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - offsets, lengths))


def is_among(values: Ints, sorted_values: Ints) -> Ints:
    if not len(sorted_values):
        return np.zeros(len(values), bool)
    return np.asarray(sorted_values.take(sorted_values.searchsorted(values), mode="clip") == values)


def pack(high: Ints, low: Ints | int) -> Ints:
    """Pairs as single numbers, which sort by `high` and then by `low`. `high` must have 64 bits."""
    return high << _LOW_BITS | low


def unpack(pairs: Ints) -> tuple[Ints, Ints]:
    return pairs >> _LOW_BITS, pairs & ((1 << _LOW_BITS) - 1)
