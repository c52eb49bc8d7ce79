"""Regrouping arrays through a temporary file, so that memory does not grow with the crawl."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from dupcrawl.analysis.similarity.corpus import Ints


def hash_bounds(sorted_hashes: Ints, buckets: int) -> Ints:
    """Where each of `buckets` equal ranges of the hash space starts and ends."""
    edges = np.array([(bucket << 64) // buckets for bucket in range(buckets)], np.uint64)
    return np.append(np.searchsorted(sorted_hashes, edges), len(sorted_hashes))


class Shuffle:
    """Rows go in, each cut into the same number of pieces; columns of pieces come out."""

    def __init__(self, file: IO[bytes], dtype: np.dtype[Any]) -> None:
        self._file = file
        self._dtype = dtype
        self._offsets: list[Ints] = []

    def add_row(self, records: Ints, bounds: Ints) -> None:
        self._offsets.append(self._file.seek(0, 2) + bounds * self._dtype.itemsize)
        self._file.write(records.tobytes())

    def column(self, number: int) -> tuple[Ints, Ints]:
        """One piece of every row, joined, and the bounds of the pieces in it."""
        pieces = []
        for offsets in self._offsets:
            self._file.seek(offsets[number])
            pieces.append(self._file.read(offsets[number + 1] - offsets[number]))
        bounds = np.cumsum([0, *map(len, pieces)]) // self._dtype.itemsize
        return np.frombuffer(b"".join(pieces), self._dtype), bounds

    def columns(self, count: int) -> Iterator[Ints]:
        return (self.column(number)[0] for number in range(count))
