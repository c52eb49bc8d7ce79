"""The Buckets step: texts that agree on a band of their MinHash signatures are candidates for a near pair.

Two texts with Jaccard index s agree on each value of a signature with probability s. With b bands of r values they
share at least one bucket with probability

    1 - (1 - s^r)^b

The 128 values make b = 32 bands of r = 4, which gives 99.98% at s = 0.7, 87% at 0.5 and 23% at 0.3.
"""

from collections.abc import Iterator

import numpy as np

from dupcrawl.analysis.similarity.arrays import places_in_runs
from dupcrawl.analysis.similarity.corpus import Corpus, Ints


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
