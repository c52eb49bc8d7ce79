"""The Score and Judge steps: how far one text is the other with words swapped or inserted, and if that is a copy."""

from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.rewrites.alignment import Links, align
from dupcrawl.analysis.rewrites.compared_text import ComparedText, Flags, covered
from dupcrawl.analysis.similarity.corpus import Floats, Ints

LEAST_SCORE = 0.28
LEAST_COVERAGE = 0.5


_COPY_SCORE = 0.35
_CHANGED_SHARE = 0.06  # of the shorter text
_LEAST_CHANGES, _AMPLE_CHANGES = 15, 30
_LIGHT_REWRITE_SCORE, _LIGHT_REWRITE_CHANGES = 0.6, 8
_HEAVY_REWRITE_SHARE = 0.15


class Measure(NamedTuple):
    """Counts are in words. Aligned words count only if they are not verbatim."""

    score: float  # the aligned share of both texts, verbatim runs aside
    coverage: float  # the aligned share of the shorter text
    new_words: float  # distinct words inside passages that the other text lacks, on the side with more
    insertions: float  # distinct places where junk parts two neighbours, be it one word throughout, or numbers
    shorter: float  # the size of the shorter text


ALIKE_PAIR = np.dtype([("a", np.int64), ("b", np.int64), *((name, np.float64) for name in Measure._fields)])


def measure(a: ComparedText, b: ComparedText) -> Measure | None:
    """How alike two texts are, or None if they reach neither the least score nor the least coverage."""
    links = align(a, b).links
    a_weights, b_weights = a.weights * ~a.verbatim_in(b), b.weights * ~b.verbatim_in(a)
    aligned = float(min(a_weights[_ends(links, len(a))].sum(), b_weights[_ends(links.swapped(), len(b))].sum()))
    shorter = min(a.size, b.size)
    score = 2 * aligned / max(1, float(a_weights.sum() + b_weights.sum()))
    coverage = aligned / max(1, shorter)
    if score < LEAST_SCORE and coverage < LEAST_COVERAGE:
        return None
    new_in_a, insertions_in_a = _changes(a, b, links)
    new_in_b, insertions_in_b = _changes(b, a, links.swapped())
    return Measure(
        score=score,
        coverage=coverage,
        new_words=max(new_in_a, new_in_b),
        insertions=max(insertions_in_a, insertions_in_b),
        shorter=shorter,
    )


def _ends(links: Links, length: int) -> Flags:
    is_end = np.zeros(length, bool)
    is_end[links.a_firsts] = is_end[links.a_seconds] = True
    return is_end


def _changes(text: ComparedText, other: ComparedText, links: Links) -> tuple[float, float]:
    """The new words and the insertions in one text, which is the `a` of the links."""
    is_lacking = text.lacking_in(other)
    inside = np.flatnonzero(is_lacking & covered(links.a_firsts, links.a_seconds + 1, len(text)))
    new = inside[np.unique(text.spellings[inside], return_index=True)[1]]
    new_words = text.weights[new[text.is_plain(new)]].sum()

    is_parted = (links.b_seconds - links.b_firsts == 1) & (links.a_seconds - links.a_firsts > 1)
    firsts, seconds = links.a_firsts[is_parted], links.a_seconds[is_parted]
    lacking_so_far = is_lacking.cumsum()
    is_junk = lacking_so_far[seconds - 1] - lacking_so_far[firsts] == seconds - firsts - 1
    firsts, seconds = firsts[is_junk], seconds[is_junk]
    # A table with one more column parts its numbers, and is no rewrite.
    is_prose = text.is_plain(firsts) & text.is_plain(seconds)
    insertions = len(set(text.pair_hashes(firsts[is_prose], seconds[is_prose]).tolist()))
    return float(new_words), insertions


def are_copies(pairs: Ints, is_in_near_group: Flags) -> Flags:
    """Judge an array of `ALIKE_PAIR`s. A verdict depends on what else the pair's two texts are like."""
    a, b = pairs["a"], pairs["b"]
    changes, share = _changed_words(pairs), _CHANGED_SHARE * pairs["shorter"]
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
    filled_in = pairs[(pairs["score"] >= _COPY_SCORE) & (_changed_words(pairs) < needed)]
    is_templated = np.zeros(text_count, bool)
    is_templated[filled_in["a"]] = is_templated[filled_in["b"]] = True
    return is_templated


def _changed_words(pairs: Ints) -> Floats:
    """Insertions count only if they run through the text: `std::` before each name of a listing is no junk."""
    insertions = pairs["insertions"] * (pairs["coverage"] >= LEAST_COVERAGE)
    return np.asarray(np.maximum(pairs["new_words"], insertions))
