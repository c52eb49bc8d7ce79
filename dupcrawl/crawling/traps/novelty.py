"""Whether a text or a URL brings anything that this job has not seen, in fixed memory."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from dupcrawl.urls import Parts

_BITS = 1 << 28
_STREAKS = 1 << 22
_BARREN_STREAK = 8
_CLAUSE_END = re.compile(r"[\n.!?;,|。、]")
# Counters, dates and tokens: a page that differs only in these is the same page again.
_NUMBER = re.compile(r"\b(?:[0-9a-zA-Z]{12,}+(?<![a-zA-Z]{12})|[0-9]++(?:st|nd|rd|th)?\b)")
_DIGITS = re.compile(r"[0-9]+")
_LETTERS = re.compile(r"(?:[a-zA-Z]|%[0-9A-F]{2})+")
_FORM_LENGTH = 4


class Piece(NamedTuple):
    """A step of a URL's path or one of its parameters, and the series that it belongs to, such as `page=0`."""

    text: str
    series: str


def form_of(value: str) -> str:
    """`a-0` for `article-12`."""
    return _DIGITS.sub("0", _LETTERS.sub("a", value))[:_FORM_LENGTH]


def steps_of(parts: Parts) -> list[Piece]:
    segments = ["", *(list(filter(None, parts.path.partition(";")[0].split("/"))) or [""])]
    return [
        Piece(f"{parts.origin} {before}/{segment}", f"{parts.origin} {_DIGITS.sub('0', before)}/{form_of(segment)}")
        for before, segment in pairwise(segments)
    ]


def pairs_of(parts: Parts) -> list[Piece]:
    address = parts.origin + parts.path.partition(";")[0]
    return [
        Piece(f"{address}?{name}={value}", f"{address}?{name}={form_of(value)}")
        for name, _, value in (pair.partition("=") for pair in parts.parameters)
    ]


class Memory:
    """A table of bits. A string that is new is taken for known only when its bit is set by chance."""

    def __init__(self) -> None:
        self._bits = bytearray(_BITS // 8)
        self._streaks = bytearray(_STREAKS)

    def has(self, text: str) -> bool:
        place = digest(text) % _BITS
        return bool(self._bits[place >> 3] >> (place & 7) & 1)

    def learn(self, text: str) -> bool:
        """Remember a string, and tell whether it was new."""
        byte, bit = divmod(digest(text) % _BITS, 8)
        known = self._bits[byte]
        self._bits[byte] = known | 1 << bit
        return not known >> bit & 1

    def learn_clauses(self, text: str) -> tuple[int, int]:
        """The length of the clauses not seen before, whatever their order and their numbers, and that of all."""
        clauses = set(filter(None, map(str.strip, _CLAUSE_END.split(text))))
        masked = [_NUMBER.sub("0", clause) if _DIGITS.search(clause) else clause for clause in clauses]
        return sum(map(len, filter(self.learn, masked))), sum(map(len, masked))

    def score(self, pieces: Iterable[Piece], was_fresh: bool) -> None:
        """Note how the first page with each of these pieces turned out."""
        for piece in pieces:
            at = digest(piece.series) % _STREAKS
            self._streaks[at] = 0 if was_fresh else min(_BARREN_STREAK, self._streaks[at] + 1)
            if was_fresh:
                self.learn(f"proven {piece.series}")

    def is_proven(self, piece: Piece) -> bool:
        return self.has(f"proven {piece.series}")

    def is_promising(self, piece: Piece) -> bool:
        """Whether a piece was never fetched, in a series that has lately given something new or is little tried."""
        return not self.has(piece.text) and self._streaks[digest(piece.series) % _STREAKS] < _BARREN_STREAK


def digest(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace"))
