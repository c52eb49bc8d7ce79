"""The Judge step: which of the pairs that are alike are copies, and which only come from one template."""

import numpy as np

from dupcrawl.analysis.rewrites.compared_text import Flags
from dupcrawl.analysis.rewrites.score import LEAST_COVERAGE, Measure
from dupcrawl.analysis.similarity.corpus import Floats, Ints

ALIKE_PAIR = np.dtype([("a", np.int64), ("b", np.int64), *((name, np.float64) for name in Measure._fields)])

_COPY_SCORE = 0.35
_CHANGED_SHARE = 0.06  # of the shorter text
_LEAST_CHANGES, _AMPLE_CHANGES = 15, 30
_LIGHT_REWRITE_SCORE, _LIGHT_REWRITE_CHANGES = 0.6, 8
_HEAVY_REWRITE_SHARE = 0.15


def are_copies(pairs: Ints, is_in_near_group: Flags) -> Flags:
    """Judge an array of `ALIKE_PAIR`s. A verdict depends on what else the pair's two texts are like."""
    a, b = pairs["a"], pairs["b"]
    changes, share = _changes(pairs), _CHANGED_SHARE * pairs["shorter"]
    is_templated = find_templated(pairs, len(is_in_near_group))
    has_ample_changes = changes >= np.maximum(share, _AMPLE_CHANGES)
    is_rewrite = (pairs["score"] >= _COPY_SCORE) & (has_ample_changes | ~(is_templated[a] | is_templated[b]))

    # A template makes many pages, so two texts that are like no third one need less evidence.
    is_lone = (np.bincount(np.concatenate((a, b)), minlength=len(is_in_near_group)) == 1) & ~is_in_near_group
    is_light = (pairs["score"] >= _LIGHT_REWRITE_SCORE) & (changes >= np.maximum(share, _LIGHT_REWRITE_CHANGES))
    is_heavy = changes >= np.maximum(_HEAVY_REWRITE_SHARE * pairs["shorter"], _LEAST_CHANGES)
    return np.asarray(is_rewrite | (is_lone[a] & is_lone[b] & (is_light | is_heavy)))


def find_templated(pairs: Ints, text_count: int) -> Flags:
    """The texts that reach the score with another from which they differ in few words, as filled-in forms do."""
    needed = np.clip(_CHANGED_SHARE * pairs["shorter"], _LEAST_CHANGES, _AMPLE_CHANGES)
    filled_in = pairs[(pairs["score"] >= _COPY_SCORE) & (_changes(pairs) < needed)]
    is_templated = np.zeros(text_count, bool)
    is_templated[filled_in["a"]] = is_templated[filled_in["b"]] = True
    return is_templated


def _changes(pairs: Ints) -> Floats:
    """Insertions count only if they run through the text: `std::` before each name of a listing is no junk."""
    insertions = pairs["insertions"] * (pairs["coverage"] >= LEAST_COVERAGE)
    return np.asarray(np.maximum(pairs["new_words"], insertions))
