"""The Score step: how far one text is the other with words swapped or inserted."""

from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.rewrites.alignment import Links, chain, find_links
from dupcrawl.analysis.rewrites.compared_text import ComparedText, Flags, covered

LEAST_SCORE = 0.35
LEAST_COVERAGE = 0.5


class Measure(NamedTuple):
    """Counts are in words. Aligned words count only if they are not verbatim."""

    score: float  # the aligned share of both texts, verbatim runs aside
    coverage: float  # the aligned share of the shorter text
    new_words: float  # distinct words inside passages that the other text lacks, on the side with more
    swapped_words: float  # the same, on the side with fewer
    insertions: float  # distinct places where junk parts two neighbours, be it one word throughout, or numbers
    shorter: float  # the size of the shorter text

    @property
    def is_alike(self) -> bool:
        return self.score >= LEAST_SCORE or self.coverage >= LEAST_COVERAGE


def measure(a: ComparedText, b: ComparedText) -> Measure:
    return _Pair(a, b).measure(find_links(a, b))


def measure_if_alike(a: ComparedText, b: ComparedText) -> Measure | None:
    """The measure of two texts, or None if they are not alike, which is often clear before the links are chained."""
    pair, links = _Pair(a, b), find_links(a, b)
    if not pair.shares(links).is_alike:
        return None
    result = pair.measure(links)
    return result if result.is_alike else None


class _Pair:
    def __init__(self, a: ComparedText, b: ComparedText) -> None:
        self._a, self._b = a, b
        self._a_weights = a.weights * ~a.verbatim_in(b)
        self._b_weights = b.weights * ~b.verbatim_in(a)

    def shares(self, links: Links) -> Measure:
        """The score and the coverage that these links give, without the counts of changes."""
        in_a = self._a_weights[_ends(links, len(self._a))].sum()
        in_b = self._b_weights[_ends(links.swapped(), len(self._b))].sum()
        aligned = float(min(in_a, in_b))
        rest = float(self._a_weights.sum() + self._b_weights.sum())
        shorter = min(self._a.size, self._b.size)
        return Measure(
            score=2 * aligned / max(1, rest),
            coverage=aligned / max(1, shorter),
            new_words=0,
            swapped_words=0,
            insertions=0,
            shorter=shorter,
        )

    def measure(self, all_links: Links) -> Measure:
        links = chain(all_links, self._a, self._b).links
        new_in_a, insertions_in_a = _changes(self._a, self._b, links)
        new_in_b, insertions_in_b = _changes(self._b, self._a, links.swapped())
        return self.shares(links)._replace(
            new_words=max(new_in_a, new_in_b),
            swapped_words=min(new_in_a, new_in_b),
            insertions=max(insertions_in_a, insertions_in_b),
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
