"""The Signature and Buckets steps: two small stand-ins for each text, and the candidate pairs that they give.

The stand-ins of all texts fit in memory at once. Texts that agree on a band of their MinHash signatures are candidates.
Two texts with Jaccard index s agree on each value of a signature with probability s. With b bands of r values they
share at least one bucket with probability

    1 - (1 - s^r)^b

The 128 values make b = 32 bands of r = 4, which gives 99.98% at s = 0.7, 87% at 0.5 and 23% at 0.3.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dupcrawl.analysis.similarity.arrays import places_in_runs
from dupcrawl.analysis.similarity.corpus import Corpus, Ints, TextSource

BANDS = 32
_BAND_MULTIPLIER = np.uint32(0x9E3779B1)  # odd, so that no value of a band is lost from its hash
_BITS_PER_SHINGLE = 6  # so that few of the shingles in which two texts differ cancel each other
_TYPICAL_SIZE_QUANTILE = 0.9
_LEAST_BITS, _MOST_BITS = 512, 16_384
_BITS_FOR_ALL_TEXTS = 8 * (96 << 20)
_WORD_BITS = 64


class Sketches(NamedTuple):
    """One row for each text."""

    bands: NDArray[np.uint32]  # a hash of each band of its MinHash signature
    bitmaps: NDArray[np.uint64]  # each of its shingles flips one bit


def sketch_texts(corpus: Corpus) -> Sketches:
    words = _bitmap_bits(corpus) // _WORD_BITS
    bands = np.zeros((len(corpus), BANDS), np.uint32)
    bitmaps = np.zeros((len(corpus), words), np.uint64)
    parts = corpus.partitions(np.arange(len(corpus)))
    calls = ((corpus.source, corpus.ids[part], words * _WORD_BITS) for part in parts)
    for part, sketches in zip(parts, corpus.executor.map(_sketch_partition, calls), strict=True):
        bands[part] = sketches.bands
        bitmaps[part] = sketches.bitmaps
    return Sketches(bands, bitmaps)


def candidate_pairs(corpus: Corpus, bands: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Each text with the smallest text of its bucket, and with the next smaller one.

    All pairs of a bucket would be too many on a page farm. The joins that follow find what this leaves out.
    """
    long = np.flatnonzero(corpus.is_long)
    by_size = long[np.argsort(corpus.sizes[long], kind="stable")]
    for band in bands.T:
        texts = by_size[np.argsort(band[by_size], kind="stable")]
        place_in_bucket = places_in_runs(band[texts])
        from_second = np.flatnonzero(place_in_bucket > 0)
        yield texts[from_second], texts[from_second - place_in_bucket[from_second]]
        from_third = np.flatnonzero(place_in_bucket > 1)
        yield texts[from_third], texts[from_third - 1]


def parity_bitmap(bits: Ints, length: int) -> NDArray[np.uint64]:
    """A bitmap of `length` bits, in which each of `bits` flips one."""
    is_odd = np.bincount(bits, minlength=length) & 1
    return np.packbits(is_odd.astype(np.uint8)).view(np.uint64)


def _bitmap_bits(corpus: Corpus) -> int:
    wanted = _BITS_PER_SHINGLE * int(np.quantile(corpus.sizes, _TYPICAL_SIZE_QUANTILE))
    affordable = _BITS_FOR_ALL_TEXTS // len(corpus)
    return max(_LEAST_BITS, min(wanted, affordable, _MOST_BITS))


def _sketch_partition(source: TextSource, ids: Ints, bits: int) -> Sketches:
    signatures = np.stack(source.signatures(ids.tolist()))
    bands = np.zeros((len(ids), BANDS), np.uint32)
    for column, values in enumerate(signatures.T):
        band = column % BANDS
        bands[:, band] = bands[:, band] * _BAND_MULTIPLIER + values
    bitmaps = []
    for shingles in source.shingles(ids.tolist()):
        flipped = (shingles % np.uint64(bits)).view(np.int64)
        bitmaps.append(parity_bitmap(flipped, bits))
    return Sketches(bands, np.stack(bitmaps))
