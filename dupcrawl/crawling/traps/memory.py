"""Remembers which texts and pieces of URLs this process has seen."""

import mmap
import re
from collections.abc import Iterable

from xxhash import xxh3_64_intdigest

from dupcrawl.crawling.traps.url_pieces import Piece

_SERIES_SLOTS = 1 << 22
_MISSES_TO_GIVE_UP = 8  # pieces of a series in a row whose pages were not fresh
_SERIES_TO_GIVE_UP = 100  # new series of one script in a row whose first pages were not fresh
_CLAUSE_END = re.compile(r"[\n.!?;,|。、]")
# Counters, dates and tokens: a page that differs only in these is the same page again.
_NUMBER = re.compile(r"\b(?:[0-9a-zA-Z]{12,}+(?<![a-zA-Z]{12})|[0-9]++(?:st|nd|rd|th)?\b)")
_DIGIT = re.compile(r"[0-9]")
_FIRST_WORDS = 1 << 20
_GROWTH = 4
_HASHES_PER_WORD = 3  # in a full layer, which then takes one new hash in 400 for known
_PAIR_BITS = 12
_PAIR_MASK = (1 << _PAIR_BITS) - 1
_BIT_PAIRS = [1 << first | 1 << second for first in range(64) for second in range(64)]


class BloomFilter:
    """A set of 64-bit hashes that grows with what it holds, at about five bytes each, and is seldom wrong.

    A hash sets four bits of one word, so that it costs one lookup a layer. A full layer gets a larger one on top.
    """

    def __init__(self, first_words: int = _FIRST_WORDS) -> None:
        self._layers: list[memoryview] = []
        self._room = 0
        self._add_layer(first_words)

    def __contains__(self, hashed: int) -> bool:
        return self._holds(*_place_and_bits(hashed))

    def add(self, hashed: int) -> bool:
        """Remember a hash, and tell whether it was new."""
        place, bits = _place_and_bits(hashed)
        if self._holds(place, bits):
            return False
        if not self._room:
            self._add_layer(_GROWTH * len(self._layers[-1]))
        top = self._layers[-1]
        top[place % len(top)] |= bits
        self._room -= 1
        return True

    def _holds(self, place: int, bits: int) -> bool:
        for layer in self._layers:  # noqa: SIM110 - twice as fast as `any`
            if layer[place % len(layer)] & bits == bits:
                return True
        return False

    def _add_layer(self, words: int) -> None:
        # Mapped memory is zero, and takes no room until it is written to.
        self._layers.append(memoryview(mmap.mmap(-1, 8 * words)).cast("Q"))
        self._room = _HASHES_PER_WORD * words


def _place_and_bits(hashed: int) -> tuple[int, int]:
    bits = _BIT_PAIRS[hashed & _PAIR_MASK] | _BIT_PAIRS[hashed >> _PAIR_BITS & _PAIR_MASK]
    return hashed >> 2 * _PAIR_BITS, bits


class Memory:
    """A string that is new may be taken for known by chance, but never the other way round."""

    def __init__(self) -> None:
        self._seen = BloomFilter()
        self._misses = bytearray(_SERIES_SLOTS)
        self._failed_series = bytearray(_SERIES_SLOTS)

    def has(self, text: str) -> bool:
        return digest(text) in self._seen

    def add(self, *texts: str) -> list[str]:
        """Remember strings, and return those that were new."""
        return [text for text in texts if self._seen.add(digest(text))]

    def add_pieces(self, pieces: Iterable[Piece]) -> list[Piece]:
        """Remember pieces, and return those that were new."""
        by_text = {piece.text: piece for piece in pieces}
        return [by_text[text] for text in self.add(*by_text)]

    def rate_series(self, new_pieces: Iterable[Piece], was_fresh: bool) -> None:
        """Note how the first page with each of these pieces turned out."""
        for piece in new_pieces:
            slot = _slot_of(piece)
            if self.add(f"tried {piece.series}"):
                self._rate_new_series(piece, was_fresh)
            if was_fresh:
                self._misses[slot] = 0
                self.add(f"proven {piece.series}")
            elif self._misses[slot] < _MISSES_TO_GIVE_UP:
                self._misses[slot] += 1

    def _rate_new_series(self, piece: Piece, was_fresh: bool) -> None:
        """Count a script's new kinds of parameter that gave nothing, since some make up another name at each step."""
        slot = _script_slot_of(piece)
        if slot is None:
            return
        if was_fresh:
            self._failed_series[slot] = 0
        elif self._failed_series[slot] < _SERIES_TO_GIVE_UP:
            self._failed_series[slot] += 1

    def is_proven(self, piece: Piece) -> bool:
        """Whether a piece's series has ever given a fresh page."""
        return self.has(f"proven {piece.series}")

    def is_promising(self, piece: Piece) -> bool:
        """Whether a piece was never fetched, in a series that has lately given a fresh page or is little tried."""
        if self.has(piece.text) or self._misses[_slot_of(piece)] >= _MISSES_TO_GIVE_UP:
            return False
        slot = _script_slot_of(piece)
        return slot is None or self._failed_series[slot] < _SERIES_TO_GIVE_UP or self.is_proven(piece)


def clauses_of(text: str) -> list[str]:
    """A text's distinct clauses, with their numbers masked."""
    clauses = set(map(str.strip, _CLAUSE_END.split(text))) - {""}
    # The search is much cheaper than the substitution, and most clauses have no digit.
    return [_NUMBER.sub("0", clause) if _DIGIT.search(clause) else clause for clause in clauses]


def digest(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="replace"))


def _script_slot_of(piece: Piece) -> int | None:
    """The slot of the address that a parameter belongs to. A step of a path has none."""
    address, mark, _ = piece.series.partition("?")
    return digest(address) % _SERIES_SLOTS if mark else None


def _slot_of(piece: Piece) -> int:
    return digest(piece.series) % _SERIES_SLOTS
