"""A text's words as arrays, with the indexes that aligning it with another needs."""

from functools import cached_property, lru_cache
from itertools import compress, count
from operator import not_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from dupcrawl.analysis.similarity.arrays import is_among, run_lengths, run_starts
from dupcrawl.analysis.similarity.corpus import Ints
from dupcrawl.content.shingles import has_unspaced_script, words

Flags = NDArray[np.bool_]

MOST_WORDS = 100_000
LINK_SPAN = 4
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_POWERS = np.cumprod(np.full(MOST_WORDS, MULTIPLIER))
_INVERSE_POWERS = np.cumprod(np.full(MOST_WORDS, pow(int(MULTIPLIER), -1, 1 << 64), np.uint64))
_MOST_REPEATS = 16
_VERBATIM_WORDS = 12
_PLACE_BITS = (MOST_WORDS * LINK_SPAN).bit_length()
_CODE_CHARACTERS = b"0123456789_"


class WordPairs(NamedTuple):
    """Two words in order and close together, sorted by hash."""

    hashes: Ints
    firsts: Ints
    seconds: Ints
    repeats: Ints  # how often the text has the pair


class Runs(NamedTuple):
    """The runs that are long enough to count as verbatim, sorted by hash."""

    hashes: Ints
    starts: Ints
    ends: Ints


class Vocabulary(NamedTuple):
    hashes: Ints  # of the distinct words, sorted
    numbers: Ints  # each word's place among them


class ComparedText:
    """The first `MOST_WORDS` words of a normalized text."""

    def __init__(self, text: str) -> None:
        self.words = words(text)[:MOST_WORDS]
        self._text = text

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def spellings(self) -> Ints:
        """A hash of each word as it is written."""
        return np.fromiter(map(xxh3_64_intdigest, self.words), np.uint64, len(self))

    @cached_property
    def looks(self) -> Ints:
        """A hash of each word that is the same for look-alike letters."""
        if not self._non_ascii:
            return self.spellings
        looks = self.spellings.copy()
        looks[self._non_ascii] = np.array([_look(self.words[at]) for at in self._non_ascii], np.uint64)
        return looks

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """1 for a word, and a half for a character of a script without spaces."""
        weights = np.ones(len(self))
        if has_unspaced_script(self._text):
            weights[[at for at in self._non_ascii if _is_unspaced(self.words[at])]] = 0.5
        return weights

    @cached_property
    def size(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return _vocabulary(self.spellings)

    @cached_property
    def look_numbers(self) -> Ints:
        """A small number for each word, the same for words that look alike."""
        if not self._non_ascii:
            return self.vocabulary.numbers
        return _vocabulary(self.looks).numbers

    @cached_property
    def pairs(self) -> WordPairs:
        """Without pairs that the text repeats so often that they say nothing of a place."""
        places = np.arange(len(self))
        distances = range(1, LINK_SPAN + 1)
        firsts = np.concatenate([places[:-distance] for distance in distances])
        seconds = np.concatenate([places[distance:] for distance in distances])
        hashes, order = _sort(self.pair_hashes(firsts, seconds))
        counts = run_lengths(run_starts(hashes), len(hashes))
        repeats = np.repeat(counts, counts)
        telling = np.flatnonzero(repeats <= _MOST_REPEATS)
        order = order[telling]
        return WordPairs(hashes[telling], firsts[order], seconds[order], repeats[telling])

    @cached_property
    def runs(self) -> Runs:
        totals = np.concatenate(([0], np.cumsum(self.weights)))
        ends = np.searchsorted(totals, totals[:-1] + _VERBATIM_WORDS)
        ends = ends[ends <= len(self)]
        # A rolling hash: sums of words times powers, divided by the power at the run's start.
        sums = np.zeros(len(self) + 1, np.uint64)
        np.cumsum(self.spellings * _POWERS[: len(self)], out=sums[1:])
        hashes, starts = _sort((sums[ends] - sums[: len(ends)]) * _INVERSE_POWERS[: len(ends)] >> _PLACE_BITS)
        return Runs(hashes, starts, ends[starts])

    def pair_hashes(self, firsts: Ints, seconds: Ints) -> Ints:
        return np.asarray((self.looks[firsts] * MULTIPLIER + self.looks[seconds]) >> _PLACE_BITS)

    def is_plain(self, places: Ints) -> Flags:
        """Which of these words are neither numbers nor identifiers."""
        chosen = [self.words[at] for at in places.tolist()]
        return np.array([word.translate(None, _CODE_CHARACTERS) == word for word in chosen], bool)

    def lacking_in(self, other: "ComparedText") -> Flags:
        """Which words the other text does not have."""
        return ~is_among(self.vocabulary.hashes, other.vocabulary.hashes)[self.vocabulary.numbers]

    def verbatim_in(self, other: "ComparedText") -> Flags:
        """Which words are in a long run that the other text has too."""
        is_common = is_among(self.runs.hashes, other.runs.hashes)
        return covered(self.runs.starts[is_common], self.runs.ends[is_common], len(self))

    @cached_property
    def _non_ascii(self) -> list[int]:
        if self._text.isascii():
            return []
        return list(compress(count(), map(not_, map(bytes.isascii, self.words))))


def covered(starts: Ints, ends: Ints, length: int) -> Flags:
    """Which of so many places lie in some `range(start, end)`."""
    edges = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return edges[:length].cumsum() > 0


def _sort(hashes: Ints) -> tuple[Ints, Ints]:
    """Hashes that leave room for `_PLACE_BITS`, sorted, and where each was. Several times as fast as `argsort`."""
    packed = np.sort(hashes << _PLACE_BITS | np.arange(len(hashes), dtype=np.uint64))
    return packed >> _PLACE_BITS, (packed & (1 << _PLACE_BITS) - 1).view(np.int64)


def _vocabulary(word_hashes: Ints) -> Vocabulary:
    hashes, places = _sort(word_hashes >> _PLACE_BITS)
    starts = run_starts(hashes)
    numbers = np.empty(len(hashes), np.int64)
    numbers[places] = np.repeat(np.arange(len(starts)), run_lengths(starts, len(hashes)))
    return Vocabulary(hashes[starts], numbers)


@lru_cache(maxsize=1 << 16)
def _look(word: bytes) -> int:
    """Real Russian and Greek are garbled by this, but alike in both texts, and nobody is shown the result."""
    from disarm import normalize_confusables  # slow to import, and many sites never need it

    return xxh3_64_intdigest(normalize_confusables(word.decode()).lower().encode())


@lru_cache(maxsize=1 << 14)
def _is_unspaced(word: bytes) -> bool:
    return has_unspaced_script(word.decode())
