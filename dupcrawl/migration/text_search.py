"""Finds the new texts that hold an old one.

A shingle that n old texts have weighs 1/n², so a passage that several pages share cannot stand in for a page's own.
A sample of the shingles names a few candidates, and each of these is then measured exactly.
"""

from collections.abc import Collection, Iterable
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dupcrawl.analysis.similarity.arrays import is_among, ranges
from dupcrawl.content.shingles import Shingles, shingle

SHINGLE_SIZE = 4  # whatever the audits used, so that any two can be compared
_RAREST_SAMPLED, _ANY_SAMPLED = 96, 16
_HOLDERS_OF_A_SHINGLE = 32
_CANDIDATES = 8
_FEWEST_VOTES = 0.03  # of the best candidate's
_BYTES = 8


class Holder(NamedTuple):
    """A new text, and what it has of an old one."""

    text: int
    share: float  # by weight
    plain_share: float  # with all shingles alike
    purity: float  # how much of the new text that is
    lacks_own_text: bool  # it has hardly any of the shingles that no other old text has
    held: NDArray[np.bool_]  # for each old shingle


class Found(NamedTuple):
    holders: list[Holder]  # the largest share first
    weights: NDArray[np.float64]  # of the old shingles; they add up to 1


class ShingleFile:
    """The shingles of many texts, in a temporary file."""

    def __init__(self, texts: Iterable[str], file: IO[bytes]) -> None:
        self._file = file
        sizes = [file.write(shingle(text, SHINGLE_SIZE)[0].tobytes()) // _BYTES for text in texts]
        self.starts = np.cumsum([0, *sizes]).tolist()

    def __getitem__(self, text: int) -> Shingles:
        start, end = self.starts[text : text + 2]
        self._file.seek(start * _BYTES)
        return np.frombuffer(self._file.read((end - start) * _BYTES), np.uint64)

    def sorted_together(self, texts: Collection[int], text_bits: int = 0) -> Shingles:
        """With each shingle's lowest bits given over to the number of its text."""
        together = np.empty(sum(self.starts[text + 1] - self.starts[text] for text in texts), np.uint64)
        end = 0
        for text in texts:
            shingles = self[text]
            start, end = end, end + len(shingles)
            together[start:end] = shingles >> text_bits << text_bits | text if text_bits else shingles
        together.sort()
        return together


class TextSearch:
    """`rivals` are the old texts whose shingles lower each other's weight, and `targets` the new ones to search."""

    def __init__(self, old: ShingleFile, rivals: Collection[int], new: ShingleFile, targets: Collection[int]) -> None:
        self._old, self._new = old, new
        self._repeated, self._repeats = _repeats(old.sorted_together(rivals))
        text_bits = len(new.starts).bit_length()
        self._text_mask = np.uint64((1 << text_bits) - 1)
        self._index = new.sorted_together(targets, text_bits)

    def find(self, text: int, expected: Iterable[int] = ()) -> Found:
        """The `expected` new texts are measured in any case."""
        shingles = self._old[text]
        counts = self._counts(shingles)
        weights = 1 / counts**2
        weights /= weights.sum()
        is_own = counts == 1
        own = int(np.count_nonzero(is_own))
        holders = []
        for candidate in sorted({*self._candidates(shingles, counts), *expected}):
            other = self._new[candidate]
            held = is_among(shingles, other)
            common = int(np.count_nonzero(held))
            lacks_own = 5 * int(np.count_nonzero(held & is_own)) < own
            share = min(float(weights @ held), 1.0)
            holders.append(Holder(candidate, share, common / len(shingles), common / len(other), lacks_own, held))
        return Found(sorted(holders, key=lambda holder: -holder.share), weights)

    def _counts(self, shingles: Shingles) -> NDArray[np.float64]:
        """How many old texts have each shingle."""
        if not len(self._repeated):
            return np.ones(len(shingles))
        places = self._repeated.searchsorted(shingles)
        is_repeated = self._repeated.take(places, mode="clip") == shingles
        return np.asarray(1.0 + is_repeated * self._repeats.take(places, mode="clip"))

    def _candidates(self, shingles: Shingles, counts: NDArray[np.float64]) -> list[int]:
        # The order of hashes is a random one.
        is_sampled = np.arange(len(shingles)) < _ANY_SAMPLED
        is_sampled[counts.argsort(kind="stable")[:_RAREST_SAMPLED]] = True
        sample = shingles[is_sampled]
        starts = self._index.searchsorted(sample & ~self._text_mask)
        sizes = self._index.searchsorted(sample | self._text_mask, "right") - starts
        taken = np.minimum(sizes, _HOLDERS_OF_A_SHINGLE)
        texts, places = np.unique(self._index[ranges(starts, taken)] & self._text_mask, return_inverse=True)
        if not len(texts):
            return []
        votes = np.bincount(places, np.repeat(1 / (counts[is_sampled] * np.maximum(sizes, 1)), taken))
        best = np.argsort(-votes, kind="stable")[:_CANDIDATES]
        return list(texts[best[votes[best] >= _FEWEST_VOTES * votes[best[0]]]].tolist())


def _repeats(shingles: Shingles) -> tuple[Shingles, NDArray[np.intp]]:
    """The values that a sorted array has more than once, and how many times more."""
    # A run of equal neighbours begins and ends where the comparison changes.
    edges = np.flatnonzero(np.diff(shingles[1:] == shingles[:-1], prepend=False, append=False))
    return shingles[edges[::2]], edges[1::2] - edges[::2]
