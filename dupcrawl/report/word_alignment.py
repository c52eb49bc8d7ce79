"""Lines up two texts word by word, in nearly linear time.

Words that occur once in each text anchor the rest (a patience diff). difflib is quadratic, so it gets only small gaps.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from dupcrawl.content.shingles import has_unspaced_script

_SPACED = re.compile(r"\S{1,60} ?")
_UNSPACED = re.compile(r"[!-~]{1,60} ?|\S ?")
_ANCHOR_WIDTHS = (1, 4, 16)
_SMALL_GAP = 2_500
_DEEPEST = 8

Pair = tuple[int, int]


class Stretch(NamedTuple):
    """Words that two texts share, or what each has in the same place."""

    is_same: bool
    left: list[str]
    right: list[str]


def split_words(text: str) -> list[str]:
    """Each with the space after it, so that joining them gives the text back."""
    return (_UNSPACED if has_unspaced_script(text) else _SPACED).findall(text + " ")


def match_words(a: list[str], b: list[str], depth: int = 0) -> list[Pair]:
    """The places of the words that stand for each other, rising in both texts."""
    shortest, head, tail = min(len(a), len(b)), 0, 0
    while head < shortest and a[head] == b[head]:
        head += 1
    while head + tail < shortest and a[-1 - tail] == b[-1 - tail]:
        tail += 1
    pairs = [(at, at) for at in range(head)]
    if head + tail < shortest and depth < _DEEPEST:
        middle = _match_middle(a[head : len(a) - tail], b[head : len(b) - tail], depth)
        pairs += [(head + i, head + j) for i, j in middle]
    return pairs + [(len(a) - back, len(b) - back) for back in range(tail, 0, -1)]


def stretches(a: list[str], b: list[str]) -> Iterator[Stretch]:
    """Both texts from start to end, as shared and differing stretches in turn."""
    same_from = i = j = 0
    for next_i, next_j in [*match_words(a, b), (len(a), len(b))]:
        differs = next_i > i or next_j > j
        if (differs or next_i == len(a)) and i > same_from:
            yield Stretch(True, a[same_from:i], a[same_from:i])
        if differs:
            yield Stretch(False, a[i:next_i], b[j:next_j])
            same_from = next_i
        i, j = next_i + 1, next_j + 1


def _match_middle(a: list[str], b: list[str], depth: int) -> list[Pair]:
    if len(a) * len(b) <= _SMALL_GAP:
        if set(a).isdisjoint(b):
            return []
        blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
        return [(i + step, j + step) for i, j, size in blocks for step in range(size)]
    anchors = next(filter(None, (_anchors(a, b, width) for width in _ANCHOR_WIDTHS)), None)
    if not anchors:
        return []
    pairs: list[Pair] = []
    i = j = 0
    for next_i, next_j in [*anchors, (len(a), len(b))]:
        if next_i > i and next_j > j:
            pairs += [(i + x, j + y) for x, y in match_words(a[i:next_i], b[j:next_j], depth + 1)]
        pairs.append((next_i, next_j))
        i, j = next_i + 1, next_j + 1
    return pairs[:-1]


def _anchors(a: list[str], b: list[str], width: int) -> list[Pair]:
    in_a, in_b = _single_runs(a, width), _single_runs(b, width)
    return _longest_rising([(at, in_b[run]) for run, at in in_a.items() if at >= 0 and in_b.get(run, -1) >= 0])


def _single_runs(words: list[str], width: int) -> dict[Sequence[str], int]:
    """Where each run of `width` words begins, or -1 if it occurs again."""
    places: dict[Sequence[str], int] = {}
    for at, run in enumerate(words if width == 1 else zip(*(words[skip:] for skip in range(width)), strict=False)):
        places[run] = -1 if run in places else at
    return places


def _longest_rising(pairs: list[Pair]) -> list[Pair]:
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        lengths.append(length := bisect_left(ends, j))
        ends[length : length + 1] = [j]
    rising: list[Pair] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(rising) - 1:
            rising.append(pair)
    return rising[::-1]
