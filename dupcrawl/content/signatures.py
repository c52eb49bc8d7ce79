"""MinHash signatures, which propose the pairs that exact Jaccard then decides.

They equal those of datasketch's `affine32` scheme. That library would load SciPy into every process.
"""

import numpy as np
from numpy.typing import NDArray

from dupcrawl.content.shingles import Shingles

# Stored signatures are comparable only under one scheme, so a change here must change this name.
SCHEME = "affine32/128/seed 1"
_PERMUTATIONS = 128
_BATCH = 4096  # keeps the permutation-by-batch matrix in the processor's cache

# NumPy promises that this generator never changes. Multiplying by an odd number permutes the 32-bit integers.
_generator = np.random.RandomState(1)
_FACTORS = _generator.randint(1 << 31, size=(_PERMUTATIONS, 1), dtype=np.uint32) << 1 | 1
_OFFSETS = _generator.randint(1 << 32, size=(_PERMUTATIONS, 1), dtype=np.uint32)


def minhash(shingles: Shingles) -> NDArray[np.uint32]:
    """The signature of a text's shingles: their least value under each permutation."""
    values = _mixed((shingles >> np.uint64(16)).astype(np.uint32))
    signature = np.full(_PERMUTATIONS, np.iinfo(np.uint32).max, np.uint32)
    for start in range(0, len(values), _BATCH):
        permuted = _FACTORS * values[start : start + _BATCH]
        permuted += _OFFSETS
        np.minimum(signature, permuted.min(axis=1), out=signature)
    return signature


def _mixed(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The last step of MurmurHash3."""
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        values = (values ^ values >> shift) * np.uint32(factor)
    return np.asarray(values ^ values >> 16)
