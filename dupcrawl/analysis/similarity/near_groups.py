"""Joins texts into groups. Only an exact Jaccard index at the threshold ever joins two."""

import numpy as np
from numpy.typing import NDArray

from dupcrawl.analysis.similarity.corpus import Corpus, Ints, TextSource, joined, places_in_runs, run_starts

ROUNDING = 1e-9
_BANDS = 32
_BITMAP_BYTES = 96 << 20  # for all texts together, unless that leaves under 512 bits each
_FILTER_WORDS = 1 << 17


class NearGroups:
    def __init__(self, corpus: Corpus, threshold: float) -> None:
        self.corpus = corpus
        self.threshold = threshold
        self.groups = np.arange(len(corpus))  # each text's group, named by its first text
        self.partners = np.full(len(corpus), -1)
        self.similarities = np.zeros(len(corpus))
        self.unchecked = np.zeros(len(corpus), bool)  # texts with pairs that a budget left out
        self._comparisons_left = max(2_000_000, 30 * len(corpus))
        self._bands, self._bitmaps = _sketch_all(corpus)

    def link_proposed(self) -> None:
        """MinHash proposes: texts that agree on a band are tried with the smallest such text and their neighbour."""
        long = np.flatnonzero(self.corpus.is_long)
        by_size = long[np.argsort(self.corpus.sizes[long], kind="stable")]
        for band in self._bands.T:
            texts = by_size[np.argsort(band[by_size], kind="stable")]
            places = places_in_runs(band[texts])
            later = np.flatnonzero(places)
            self.link(texts[later], texts[later - places[later]])
            later = np.flatnonzero(places > 1)
            self.link(texts[later], texts[later - 1])

    def link(self, a: Ints, b: Ints) -> None:
        """Join the pairs that reach the threshold. Pairs that are joined already are never compared."""
        a, b = self._plausible(a, b)
        per_group = 1
        while len(a):
            if self._comparisons_left <= 0:
                self.unchecked[a] = self.unchecked[b] = True
                return
            order = np.argsort(self.groups[a], kind="stable")
            a, b = a[order], b[order]
            now = places_in_runs(self.groups[a]) < per_group
            self._compare(a[now], b[now])
            later = ~now & (self.groups[a] != self.groups[b])
            a, b = a[later], b[later]
            per_group *= 2

    def _plausible(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        """Drop pairs that provably fall short: each bit in which two bitmaps differ needs a shingle that differs."""
        apart = self.groups[a] != self.groups[b]
        pairs = np.sort(a[apart] << 32 | b[apart])
        pairs = pairs[run_starts(pairs)]
        a, b = pairs >> 32, pairs & 0xFFFFFFFF
        sizes = self.corpus.sizes
        allowed = (sizes[a] + sizes[b]) * (1 - self.threshold) / (1 + self.threshold) + ROUNDING
        kept = np.flatnonzero(np.abs(sizes[a] - sizes[b]) <= allowed)
        step = _FILTER_WORDS // self._bitmaps.shape[1]
        passed = []
        for start in range(0, len(kept), step):
            part = kept[start : start + step]
            differing = self._bitmaps.take(a[part], axis=0)
            differing ^= self._bitmaps.take(b[part], axis=0)
            passed.append(part[np.bitwise_count(differing).sum(axis=1, dtype=np.uint16) <= allowed[part]])
        kept = joined(passed)
        return a[kept], b[kept]

    def _compare(self, a: Ints, b: Ints) -> None:
        self._comparisons_left -= len(a)
        similarities = self.corpus.jaccard(a, b, self.corpus.overlaps(a, b))
        near = similarities >= self.threshold
        groups = self.groups
        for x, y, similarity in zip(a[near].tolist(), b[near].tolist(), similarities[near].tolist(), strict=True):
            for text, other in ((x, y), (y, x)):
                if similarity > self.similarities[text]:
                    self.partners[text], self.similarities[text] = other, similarity
            first, second = sorted((self._root(x), self._root(y)))
            groups[second] = first
        while near.any() and not np.array_equal(flattened := self.groups[self.groups], self.groups):
            self.groups = flattened

    def _root(self, text: int) -> int:
        groups = self.groups
        while groups[text] != text:
            groups[text] = text = groups[groups[text]]
        return int(text)


def _sketch_all(corpus: Corpus) -> tuple[Ints, NDArray[np.uint64]]:
    # At six bits a shingle, few of the shingles that differ cancel each other.
    bits = min(6 * int(np.quantile(corpus.sizes, 0.9)), 8 * _BITMAP_BYTES // len(corpus), 16_384)
    words = max(8, bits // 64)
    bands, bitmaps = np.zeros((len(corpus), _BANDS), np.uint32), np.zeros((len(corpus), words), np.uint64)
    parts = corpus.partitions(np.arange(len(corpus)))
    sketches = corpus.executor.map(_sketch, ((corpus.source, corpus.ids[part], words * 64) for part in parts))
    for part, sketch in zip(parts, sketches, strict=True):
        bands[part], bitmaps[part] = sketch
    return bands, bitmaps


def _sketch(source: TextSource, ids: Ints, bits: int) -> tuple[Ints, Ints]:
    """Each text's MinHash bands, and a bitmap in which each of its shingles flips one bit."""
    signatures = np.stack(source.signatures(ids.tolist()))
    bands = np.zeros((len(ids), _BANDS), np.uint32)
    for column, values in enumerate(signatures.T):
        bands[:, column % _BANDS] = bands[:, column % _BANDS] * np.uint32(0x9E3779B1) + values
    bitmaps = [
        np.packbits((np.bincount((shingles % np.uint64(bits)).view(np.int64), minlength=bits) & 1).astype(np.uint8))
        for shingles in source.shingles(ids.tolist())
    ]
    return bands, np.stack(bitmaps).view(np.uint64)
