"""Connected components of a graph that is given as arrays."""

import numpy as np

from dupcrawl.analysis.similarity.corpus import Ints


def components(node_count: int, a: Ints, b: Ints) -> Ints:
    """For each node, the lowest node that the edges `a[i]`, `b[i]` connect it with."""
    roots = np.arange(node_count)
    while len(a):
        np.minimum.at(roots, np.maximum(a, b), np.minimum(a, b))
        roots = _flattened(roots)
        a, b = roots[a], roots[b]
        is_apart = a != b
        a, b = a[is_apart], b[is_apart]
    return roots


def _flattened(parents: Ints) -> Ints:
    while True:
        grandparents = parents[parents]
        if (grandparents == parents).all():
            return parents
        parents = grandparents[grandparents]
