"""Regrouping arrays through a temporary file, so that memory does not grow with the crawl."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np

from dupcrawl.analysis.similarity.corpus import Ints

# A shuffle keeps an offset, and makes a read, for each row in each column. Were both to grow with the crawl, that
# would be its square, so past this many the columns grow longer instead.
_MOST_COLUMNS = 512


def column_count_for(size: int, size_per_column: int) -> int:
    return min(1 + size // size_per_column, _MOST_COLUMNS)


def hash_bounds(sorted_hashes: Ints, range_count: int) -> Ints:
    """Where each of so many equal ranges of the hash space starts and ends."""
    edges = np.array([(number << 64) // range_count for number in range(range_count)], np.uint64)
    return np.append(np.searchsorted(sorted_hashes, edges), len(sorted_hashes))


class Shuffle:
    """Rows go in, each cut into the same number of pieces; columns of pieces come out."""

    def __init__(self, file: IO[bytes], dtype: np.dtype[Any], column_count: int) -> None:
        self.column_count = column_count
        self._file = file
        self._dtype = dtype
        self._offsets: list[Ints] = []

    def add_row(self, records: Ints, bounds: Ints) -> None:
        row_start = self._file.seek(0, os.SEEK_END)
        self._offsets.append(row_start + bounds * self._dtype.itemsize)
        self._file.write(records.tobytes())

    def column(self, number: int) -> tuple[Ints, Ints]:
        """One piece of every row, joined, and the bounds of the pieces in it."""
        pieces = []
        for offsets in self._offsets:
            self._file.seek(offsets[number])
            pieces.append(self._file.read(offsets[number + 1] - offsets[number]))
        bounds = np.cumsum([0, *map(len, pieces)]) // self._dtype.itemsize
        return np.frombuffer(b"".join(pieces), self._dtype), bounds

    def columns(self) -> Iterator[Ints]:
        for number in range(self.column_count):
            yield self.column(number)[0]


@contextmanager
def open_shuffle(scratch: Path, dtype: np.dtype[Any], column_count: int) -> Iterator[Shuffle]:
    with TemporaryFile(dir=scratch) as file:
        yield Shuffle(file, dtype, column_count)
