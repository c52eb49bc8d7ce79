"""Marked-up excerpts: a word diff, a farm's common text, and copied passages.

An excerpt is a list of pieces: a string is plain text, a number counts words that are folded away, and a list is what
the view marks.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from dupcrawl.content.shingles import has_unspaced_script, shingle, shingle_runs, words
from dupcrawl.model import Json
from dupcrawl.report.shortening import clipped
from dupcrawl.report.word_alignment import match_words, split_words, stretches

Piece = str | int | list[Any]

_CONTEXT_WORDS = 14
_WHOLE_UP_TO = 45
_MARKED_LENGTH = 900
_EXCERPT_LENGTH = 7_000
_SLOT_VALUES = 4
_SLOT_LENGTH = 80
_COMPARED_LENGTH = 30_000
_SOURCE_LENGTH = 200_000
_LEAST_COST = 2_000


class Excerpts:
    """Reads at most about `characters` of text, so that the report takes no longer on a larger site."""

    def __init__(self, text_of: Callable[[str], str], characters: int) -> None:
        self._text_of = text_of
        self._characters_left = characters
        self._was_cut = False

    @property
    def is_spent(self) -> bool:
        return self._characters_left <= 0

    def diff(self, left: str, right: str) -> Json:
        return self._excerpt(diff_pieces(self._read(left), self._read(right)))

    def farm(self, urls: list[str]) -> Json | None:
        """What all these pages share, with each place where they differ as a list of what stands there."""
        base, *others = texts = [split_words(self._read(url)) for url in urls]
        matches = [dict(match_words(base, other)) for other in others]
        common = sorted(set(matches[0]).intersection(*matches[1:]))
        places = [[-1] * len(texts), *([at, *(match[at] for match in matches)] for at in common), [*map(len, texts)]]
        pieces: list[Piece] = []
        same: list[str] = []
        for before, after in pairwise(places):
            if sum(after) - sum(before) > len(texts):
                values = ("".join(text[i + 1 : j]).strip() for text, i, j in zip(texts, before, after, strict=True))
                slot = [clipped(value, _SLOT_LENGTH) for value in dict.fromkeys(values)]
                pieces += [*_folded(same), slot[:_SLOT_VALUES] + ["…"] * (len(slot) > _SLOT_VALUES)]
                same = []
            same += base[after[0] : after[0] + 1]
        excerpt = self._excerpt([*pieces, *_folded(same)])
        return excerpt if 2 * len(common) >= len(base) else None

    def passages(self, url: str, sources: list[str], shingle_size: int) -> Json:
        """The page's text, each copied passage as `[text, the number of the first source that has it]`."""
        text = self._read(url)
        shown = split_words(text)
        parts = list(map(words, shown))
        owners = np.repeat(np.arange(len(shown)), list(map(len, parts)))
        runs, widths = shingle_runs([word for part in parts for word in part], shingle_size, has_unspaced_script(text))
        holders = np.zeros(len(shown), int)
        for number, source in enumerate(sources if len(owners) else (), 1):
            held = np.isin(runs, shingle(self._read(source, _SOURCE_LENGTH), shingle_size)[0])
            starts, ends = np.flatnonzero(held), (np.arange(len(runs)) + widths)[held]
            edges = np.bincount(owners[starts], minlength=len(shown) + 1)
            edges -= np.bincount(owners[ends - 1] + 1, minlength=len(shown) + 1)
            holders[(np.cumsum(edges)[:-1] > 0) & (holders == 0)] = number
        pieces: list[Piece] = []
        for holder, group in groupby(zip(holders.tolist(), shown, strict=True), key=lambda pair: pair[0]):
            passage = [word for _, word in group]
            pieces += [[_abridged(passage), holder]] if holder else _folded(passage)
        return self._excerpt(pieces)

    def _read(self, url: str, most: int = _COMPARED_LENGTH) -> str:
        text = self._text_of(url)
        self._was_cut |= len(text) > most
        # Where each character is a word, the same length is more work.
        self._characters_left -= max(min(len(text), most) * (4 if has_unspaced_script(text[:most]) else 1), _LEAST_COST)
        return text[:most]

    def _excerpt(self, pieces: Iterable[Piece]) -> Json:
        kept, length = [], 0
        for piece in pieces:
            if length > _EXCERPT_LENGTH:
                self._was_cut = True
                break
            kept.append(piece)
            length += len(str(piece))
        excerpt, self._was_cut = {"pieces": kept, "is_cut": self._was_cut}, False
        return excerpt


def diff_pieces(left: str, right: str, whole: bool = False) -> Iterator[Piece]:
    """Each difference is `[left, right]`. Long stretches are abridged unless they are wanted whole."""
    for is_same, a, b in stretches(split_words(left), split_words(right)):
        if whole:
            yield "".join(a) if is_same else ["".join(a), "".join(b)]
        else:
            yield from _folded(a) if is_same else [[_abridged(a), _abridged(b)]]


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
