"""The distinct texts of a crawl, numbered, and exact overlaps between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.content.shingles import Shingles, overlap
from dupcrawl.model import THIN_LENGTH, TextFacts

Ints = NDArray[Any]
Floats = NDArray[np.float64]

PARTITION_SHINGLES = 500_000
# A small job is cut finer, so that every process has a share, and its arrays stay in the processor's cache.
_USUAL_PARTITIONS = 16
_SMALLEST_PARTITION = 60_000
_LEAST_WEIGHT = 100  # so that tiny texts do not make a partition of very many


class TextSource(Protocol):
    """Where a call reads its partition from, in whatever process it runs."""

    def shingles(self, ids: Sequence[int]) -> list[Shingles]: ...

    def signatures(self, ids: Sequence[int]) -> list[NDArray[np.uint32]]: ...


@dataclass
class Corpus:
    source: TextSource
    executor: Executor
    ids: Ints  # each text's key in the source; everywhere else a text is its index in these arrays
    sizes: Ints  # in shingles
    is_long: NDArray[np.bool_]  # thin texts are never near anything

    @classmethod
    def of(cls, texts: Sequence[TextFacts], source: TextSource, executor: Executor) -> "Corpus":
        ids = np.array([text.id for text in texts], np.int64)
        sizes = np.array([text.shingle_count for text in texts], np.int64)
        is_long = np.array([text.length >= THIN_LENGTH for text in texts], bool)
        return cls(source, executor, ids, sizes, is_long)

    def __len__(self) -> int:
        return len(self.ids)

    def partitions(self, texts: Ints) -> list[Ints]:
        """The texts, cut into runs whose shingles one call can hold in memory."""
        return [texts[part] for part in slices(self.sizes[texts])]

    def overlaps(self, a: Ints, b: Ints) -> Ints:
        """How many shingles each pair `a[i]`, `b[i]` has in common."""
        parts = slices(self.sizes[a] + self.sizes[b])
        calls = ((self.source, self.ids[a[part]], self.ids[b[part]]) for part in parts)
        return joined(list(self.executor.map(_count_overlaps, calls)))

    def jaccard(self, a: Ints, b: Ints, common: Ints) -> Floats:
        return np.asarray(common / (self.sizes[a] + self.sizes[b] - common), np.float64)


def partition_size(total: int) -> int:
    """How many of so many shingles or words one call takes."""
    return min(max(total // _USUAL_PARTITIONS, _SMALLEST_PARTITION), PARTITION_SHINGLES)


def slices(weights: Ints) -> Iterator[slice]:
    """Consecutive runs of about a partition's size in weight."""
    totals = np.cumsum(np.maximum(weights, _LEAST_WEIGHT))
    capacity = partition_size(int(weights.sum()))
    start = taken = 0
    while start < len(totals):
        fitting = int(np.searchsorted(totals, taken + capacity, "right"))
        end = max(start + 1, fitting)
        yield slice(start, end)
        start, taken = end, totals[end - 1]


def joined(arrays: list[Ints]) -> Ints:
    return np.concatenate(arrays) if arrays else np.zeros(0, np.int64)


def _count_overlaps(source: TextSource, a: Ints, b: Ints) -> Ints:
    ids = np.union1d(a, b).tolist()
    sets = dict(zip(ids, source.shingles(ids), strict=True))
    return np.array([overlap(sets[x], sets[y]) for x, y in zip(a.tolist(), b.tolist(), strict=True)], np.int64)
