"""The Judge step: which of the pairs that are alike are copies, and which only come from one template."""

import numpy as np

from dupcrawl.analysis.rewrites.compared_text import Flags
from dupcrawl.analysis.rewrites.score import LEAST_COVERAGE, LEAST_SCORE, Measure
from dupcrawl.analysis.similarity.corpus import Ints

ALIKE_PAIR = np.dtype([("a", np.int64), ("b", np.int64), *((name, np.float64) for name in Measure._fields)])

_CHANGED_SHARE = 0.06  # of the shorter text
_LEAST_CHANGES, _AMPLE_CHANGES = 15, 30
_LIGHT_REWRITE_SCORE, _LIGHT_REWRITE_SWAPS = 0.7, 8


def are_copies(pairs: Ints, is_in_near_group: Flags) -> Flags:
    """Judge an array of `ALIKE_PAIR`s. A verdict depends on what else the pair's two texts are like."""
    a, b = pairs["a"], pairs["b"]
    changes = np.maximum(pairs["new_words"], pairs["insertions"])
    share = _CHANGED_SHARE * pairs["shorter"]
    needed = np.clip(share, _LEAST_CHANGES, _AMPLE_CHANGES)
    has_score = pairs["score"] >= LEAST_SCORE

    is_templated = np.zeros(len(is_in_near_group), bool)
    is_filled_in = has_score & (changes < needed)
    is_templated[a[is_filled_in]] = is_templated[b[is_filled_in]] = True
    needed_here = np.where(is_templated[a] | is_templated[b], np.maximum(share, _AMPLE_CHANGES), needed)
    is_rewrite = has_score & (changes >= needed_here)

    # A template makes many pages. Two texts that are like no third one need less evidence.
    is_lone = (np.bincount(np.concatenate((a, b)), minlength=len(is_in_near_group)) == 1) & ~is_in_near_group
    swaps = pairs["swapped_words"]
    is_light = (pairs["score"] >= _LIGHT_REWRITE_SCORE) & (swaps >= np.maximum(share, _LIGHT_REWRITE_SWAPS))
    is_padded = (pairs["coverage"] >= LEAST_COVERAGE) & (changes >= np.maximum(share, _LEAST_CHANGES))
    return np.asarray(is_rewrite | (is_lone[a] & is_lone[b] & (is_light | is_padded)))
