"""A text as a sorted array of 64-bit shingle hashes, and exact measures on such arrays."""

import re
import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from dupcrawl.content.normalization import normalize

Shingles = NDArray[np.uint64]

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af]"
)
# Written with a single first byte, which the regular expression engine can scan for much faster.
_NON_ASCII = re.compile(rb"[\x80-\xff][\x80-\xff]*")
_ASCII = bytes(range(128))
_ASCII_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() or chr(b) == "_" else 32 for b in range(256))
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FAR_LARGER = 8  # times; from there, looking the smaller set up is faster than sorting both


@lru_cache(maxsize=1 << 16)
def _spaced_char(char: str) -> str:
    if unicodedata.category(char)[0] not in "LMN":
        return " "
    return f" {char} " if _UNSPACED.match(char) else char


def _spaced_run(run: re.Match[bytes]) -> bytes:
    return "".join(map(_spaced_char, run[0].decode())).encode()


def words(text: str) -> list[bytes]:
    """Runs of letters, marks, digits and `_` in UTF-8; in a script without spaces, single characters."""
    data = text.encode()
    if not text.isascii():
        data = _NON_ASCII.sub(_spaced_run, data)
    return data.translate(_ASCII_SEPARATORS).split()


def shingle_runs(tokens: list[bytes], size: int, unspaced: bool) -> tuple[Shingles, NDArray[np.intp] | int]:
    """The hash of the shingle that starts at each word, and how many words each takes.

    A character of an unspaced script counts as half a word, so mixed texts need no choice of language.
    """
    hashes = np.fromiter(map(xxh3_64_intdigest, tokens), np.uint64, len(tokens))
    if not tokens:
        return np.zeros(1, np.uint64), 0
    if not unspaced:
        size = min(size, len(tokens))
        count = len(tokens) - size + 1
        runs = hashes[:count]
        for offset in range(1, size):
            runs = runs * _MULTIPLIER + hashes[offset : offset + count]
        return runs, size
    halves = np.cumsum([0, *(1 if _UNSPACED.match(token.decode()) else 2 for token in tokens)])
    ends = np.searchsorted(halves, halves[:-1] + 2 * size)
    ends = ends[ends <= len(tokens)] if ends[0] <= len(tokens) else np.array([len(tokens)])
    starts = np.arange(len(ends))
    runs = hashes[: len(ends)].copy()
    for offset in range(1, 2 * size):
        longer = starts[starts + offset < ends]
        runs[longer] = runs[longer] * _MULTIPLIER + hashes[longer + offset]
    return runs, ends - starts


def has_unspaced_script(text: str) -> bool:
    return not text.isascii() and _UNSPACED.search(text.encode().translate(None, _ASCII).decode()) is not None


def shingle(text: str, size: int) -> tuple[Shingles, int]:
    """The shingle set of a normalized text, and its number of words."""
    tokens = words(text)
    runs = np.sort(shingle_runs(tokens, size, has_unspaced_script(text))[0])
    return runs[np.concatenate(([True], runs[1:] != runs[:-1]))], len(tokens)


def overlap(a: Shingles, b: Shingles) -> int:
    """How many shingles two sets have in common."""
    if len(a) > len(b):
        a, b = b, a
    if len(a) * _FAR_LARGER < len(b):
        return int(np.count_nonzero(b.take(b.searchsorted(a), mode="clip") == a))
    both = np.concatenate((a, b))
    both.sort()
    return int(np.count_nonzero(both[1:] == both[:-1]))


def jaccard(a: Shingles, b: Shingles) -> float:
    common = overlap(a, b)
    return common / (len(a) + len(b) - common)


def similarity(a: str, b: str, shingle_size: int = 4) -> float:
    """The exact Jaccard index of two texts' shingle sets, after normalizing both."""
    if shingle_size < 1:
        raise ValueError("shingle_size must be at least 1")
    return jaccard(shingle(normalize(a), shingle_size)[0], shingle(normalize(b), shingle_size)[0])
