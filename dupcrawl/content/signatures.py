"""MinHash signatures, which propose the pairs that exact Jaccard then decides."""

from copy import copy
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dupcrawl.content.shingles import Shingles

# Stored signatures are comparable only under one scheme, so a change here must change this name.
SCHEME = "affine32/128/seed 1"
_BATCH = 1024  # keeps the batch-by-permutation matrix in the processor's cache


@cache
def _empty_sketch() -> Any:
    # Imported late: datasketch loads SciPy, which commands that sign no text need not wait for.
    from datasketch import MinHash  # type: ignore[import-untyped]

    # The values are hashed already, and a whole array passes as one element of a batch.
    return MinHash(num_perm=128, seed=1, scheme="affine32", hashfunc=np.asarray)


def minhash(shingles: Shingles) -> NDArray[np.uint32]:
    """The signature of a text's shingles."""
    sketch = copy(_empty_sketch())
    values = (shingles >> np.uint64(16)).astype(np.uint32)
    for start in range(0, len(values), _BATCH):
        sketch.update_batch([values[start : start + _BATCH]])
    return np.asarray(sketch.hashvalues, np.uint32)
