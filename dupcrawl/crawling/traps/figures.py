"""Tells a table of new figures from a page whose numbers are only its date, a counter or a pager."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby

from dupcrawl.crawling.traps.novelty import Memory, digest

_LINE_END = re.compile(r"\n|[.!?;|]\s|。")
_LETTER = re.compile(r"[^\W\d_]")
_FIGURE = re.compile(r"(?<![0-9a-zA-Z])[0-9]{1,11}(?![0-9])")
_DATE = re.compile(r"\b(?:[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}|(?:1[89]|2[01])[0-9]{2})\b|[0-9a-zA-Z]{12,}+")
_SOME, _MANY = 4, 10
# Each changed word is in five shingles, so a page with this share of them is no near copy at the usual threshold.
_LEAST_SHARE = 0.035
_COUNTING_REACH = 8  # a grid of quarter hours repeats a figure after so many
_STRETCH = 5


class Figures(Enum):
    KNOWN = auto()
    DOUBTFUL = auto()
    NEW = auto()


def record_figures(text: str, url: str, memory: Memory) -> Figures:
    """Remember the figures of a page whose words are known, and say whether they make it another page."""
    if len(_FIGURE.findall(text)) < _SOME:
        return Figures.KNOWN
    own = set(map(int, _FIGURE.findall(url)))
    undated = _FIGURE.sub(lambda figure: "" if int(figure[0]) in own else figure[0], _DATE.sub("", text))
    least = _LEAST_SHARE * len(text.split())
    new = len(_data_in(" ".join(_new_rows(undated, memory))))
    if new >= max(_MANY, least):
        return Figures.NEW
    if new >= max(_SOME, least) or (len(_data_in(undated)) >= _SOME and _is_rearranged(undated, memory)):
        return Figures.DOUBTFUL
    return Figures.KNOWN


def _new_rows(text: str, memory: Memory) -> Iterator[str]:
    """Each cell is a line. Cells of figures alone are known if they stood beside either neighbour, as a price does."""
    rows = [""]
    for has_words, group in groupby(filter(None, map(str.strip, _LINE_END.split(text))), _has_words):
        lines = list(group)
        rows += lines if has_words else [" ".join(lines)]
    for before, row, after in zip(rows, rows[1:], [*rows[2:], ""], strict=False):
        if _FIGURE.search(row):
            places = [f"row {row}"] if _has_words(row) else [f"row {before}\n{row}", f"row {row}\n{after}"]
            if memory.add(*places) == places:
                yield row


def _is_rearranged(text: str, memory: Memory) -> bool:
    """Whether a known wording has its figures in another order. A table of small scores soon has no new row."""
    wording = digest(" ".join(_FIGURE.sub("", text).split()))
    is_known = not memory.add(f"wording {wording}")
    figures = _FIGURE.findall(text)
    stretches = [" ".join(figures[start : start + _STRETCH]) for start in range(len(figures) - _STRETCH + 1)]
    new = memory.add(*(f"stretch {wording} {stretch}" for stretch in stretches))
    return is_known and len(new) >= max(_MANY, _STRETCH * _LEAST_SHARE * len(text.split()))


def _has_words(line: str) -> bool:
    return bool(_LETTER.search(line))


def _data_in(text: str) -> list[int]:
    """The figures that neither repeat nor count on from a recent one, as those of pagers and calendars do."""
    figures = list(map(int, _FIGURE.findall(text)))
    return [
        figure
        for at, figure in enumerate(figures)
        if {figure, figure - 1}.isdisjoint(figures[max(0, at - _COUNTING_REACH) : at])
    ]
