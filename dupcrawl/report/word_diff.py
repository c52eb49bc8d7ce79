"""Lines up two texts word by word, and gives their differences in pieces that can be shown."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from dupcrawl import limits
from dupcrawl.content.shingles import has_unspaced_script

_SPACED = re.compile(r"\S{1,60} ?")
_UNSPACED = re.compile(r"[!-~]{1,60} ?|\S ?")

Pair = tuple[int, int]

# Common text, a count of common words that are folded away, or what each text has in one place.
Piece = str | int | list[str]

_CONTEXT_WORDS = 14
_WHOLE_UP_TO = 45
_MARKED_LENGTH = 900
_SHORTEST_MOVED = 8  # in words


class Stretch(NamedTuple):
    """Words that two texts share, or what each has in the same place."""

    is_same: bool
    left: list[str]
    right: list[str]


def split_words(text: str) -> list[str]:
    """Each with the space after it, so that joining them gives the text back."""
    return (_UNSPACED if has_unspaced_script(text) else _SPACED).findall(text + " ")


def match_words(a: list[str], b: list[str]) -> list[Pair]:
    """The places of the words that stand for each other, rising in both texts."""
    pairs: list[Pair] = []
    for start in range(0, min(len(a), len(b)), limits.WORDS_ALIGNED):
        part = slice(start, start + limits.WORDS_ALIGNED)
        for block in Levenshtein.editops(a[part], b[part]).as_matching_blocks():
            pairs += [(start + block.a + step, start + block.b + step) for step in range(block.size)]
    return pairs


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


def diff_pieces(left: str, right: str, whole: bool = False) -> Iterator[Piece]:
    """Each difference is `[left, right]`. Long stretches are abridged unless they are wanted whole."""
    for is_same, a, b in _without_moves(split_words(left), split_words(right)):
        if whole:
            yield "".join(a) if is_same else ["".join(a), "".join(b)]
        else:
            yield from _folded(a) if is_same else [[_abridged(a), _abridged(b)]]


def _without_moves(a: list[str], b: list[str]) -> Iterator[Stretch]:
    """A passage that only moved counts as shared, where the left text has it."""
    in_b, in_a = iter(_also_in(a, b)), iter(_also_in(b, a))
    shared: list[str] = []
    for stretch in stretches(a, b):
        left = [(word, next(in_b) or stretch.is_same) for word in stretch.left]
        added = [word for word in stretch.right if not (next(in_a) or stretch.is_same)]
        runs = [(is_same, [word for word, _ in run]) for is_same, run in groupby(left, lambda pair: pair[1])]
        if added and all(is_same for is_same, _ in runs):
            runs.append((False, []))
        for is_same, words in runs:
            if is_same:
                shared += words
                continue
            if shared:
                yield Stretch(True, shared, shared)
            yield Stretch(False, words, added)
            shared, added = [], []
    if shared:
        yield Stretch(True, shared, shared)


def _also_in(words: list[str], others: list[str]) -> list[bool]:
    """For each word, whether it is part of a passage that the other text has too."""

    def runs(text: list[str]) -> Iterator[int]:
        return map(hash, zip(*(text[start:] for start in range(_SHORTEST_MOVED)), strict=False))

    held, is_held = set(runs(others)), [False] * len(words)
    for start, run in enumerate(runs(words)):
        if run in held:
            is_held[start : start + _SHORTEST_MOVED] = [True] * _SHORTEST_MOVED
    return is_held


def _folded(same: list[str]) -> list[Piece]:
    if len(same) <= _WHOLE_UP_TO:
        return ["".join(same)] if same else []
    return ["".join(same[:_CONTEXT_WORDS]), len(same) - 2 * _CONTEXT_WORDS, "".join(same[-_CONTEXT_WORDS:])]


def _abridged(passage: list[str]) -> str:
    text = "".join(passage)
    if len(text) <= _MARKED_LENGTH or len(passage) <= _WHOLE_UP_TO:
        return text
    start, left_out, end = _folded(passage)
    return f"{start}[{left_out:,} more words] {end}"
