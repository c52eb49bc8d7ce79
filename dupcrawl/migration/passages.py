"""The evidence for a move: the passages of the old text that the new one has, and those that it lacks."""

from itertools import groupby
from typing import NamedTuple

from dupcrawl.content.shingles import has_unspaced_script
from dupcrawl.migration.text_search import SHINGLE_SIZE
from dupcrawl.report.word_diff import split_words
from dupcrawl.shortening import clipped

_SHARED_SHOWN, _MISSING_SHOWN = 3, 1
_FEWEST_MISSING_WORDS = 8
_LENGTH = 260


class Passage(NamedTuple):
    text: str
    words: int
    is_shared: bool


def passages(old: str, new: str) -> list[Passage]:
    """The longest of each sort, in the old text's order. Where they stand in the new text does not matter."""
    old_words, new_words = split_words(old), split_words(new)
    size = min(SHINGLE_SIZE * (2 if has_unspaced_script(old) else 1), len(old_words))
    in_new = set(_runs(new_words, size))
    is_shared = [False] * len(old_words)
    for start, run in enumerate(_runs(old_words, size)):
        if run in in_new:
            is_shared[start : start + size] = [True] * size
    found = []
    for shared, places in groupby(range(len(old_words)), is_shared.__getitem__):
        words = [old_words[place] for place in places]
        if shared or len(words) >= _FEWEST_MISSING_WORDS:
            found.append(Passage(clipped("".join(words).strip(), _LENGTH), len(words), shared))
    longest = sorted(range(len(found)), key=lambda place: -found[place].words)
    shown = [place for place in longest if found[place].is_shared][:_SHARED_SHOWN]
    shown += [place for place in longest if not found[place].is_shared][:_MISSING_SHOWN]
    return [found[place] for place in sorted(shown)]


def _runs(words: list[str], size: int) -> list[tuple[str, ...]]:
    bare = ["".join(filter(str.isalnum, word)) for word in words]
    return list(zip(*(bare[offset:] for offset in range(size)), strict=False))
