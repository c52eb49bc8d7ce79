"""The evidence for a rewritten copy: the passages of two texts side by side, with the words that differ marked.

A side is a list of pieces: a string is plain text, and a list holds a string that the view marks.
"""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple, TypedDict

import numpy as np

from dupcrawl.analysis.rewrites.alignment import align
from dupcrawl.analysis.rewrites.compared_text import ComparedText
from dupcrawl.analysis.rewrites.score import measure
from dupcrawl.analysis.similarity.arrays import run_starts
from dupcrawl.report.word_diff import match_words
from dupcrawl.shortening import clipped

Side = list[str | list[str]]

_MOST_PASSAGES = 20
_PASSAGE_WORDS = 30  # a longer one is shown in parts
_LONGEST_GAP = 12  # in words; passages that are this close in both texts read as one
_LONGEST_PIECE = 400  # in characters


class Passage(TypedDict):
    left: Side
    right: Side


class AlignedPassages(TypedDict):
    score: float
    coverage: float
    new_words: int
    insertions: int
    passages: list[Passage]
    is_cut: bool  # there are more passages


class _Span(NamedTuple):
    """A range of words in each text."""

    left: range
    right: range


def aligned_passages(left: str, right: str, most: int | None = _MOST_PASSAGES) -> AlignedPassages | None:
    """The first passages in which two normalized texts differ, in the left one's order. None if they are not alike."""
    a, b = ComparedText(left), ComparedText(right)
    found = measure(a, b)
    if found is None:
        return None
    passages = _passages(_ShownText(left, a), _ShownText(right, b), _joined(_distinct_spans(a, b)))
    return AlignedPassages(
        score=round(found.score, 4),
        coverage=round(found.coverage, 4),
        new_words=int(found.new_words),
        insertions=int(found.insertions),
        passages=list(islice(passages, most)),
        is_cut=next(passages, None) is not None,
    )


class _ShownText:
    """A text's words with the spaces and punctuation that stand between them."""

    def __init__(self, text: str, compared: ComparedText) -> None:
        self.words = compared.words
        self._text = text
        self._looks = compared.looks
        self._starts, self._ends = [], []
        end = 0
        for word in map(bytes.decode, self.words):
            start = text.index(word, end)
            end = start + len(word)
            self._starts.append(start)
            self._ends.append(end)

    def looks(self, places: range) -> list[str]:
        return list(map(str, self._looks[places.start : places.stop].tolist()))

    def side(self, places: range, unchanged: set[int]) -> Side:
        pieces: Side = []
        plain_from = self._starts[places[0]]
        for is_unchanged, group in groupby(places, unchanged.__contains__):
            if not is_unchanged:
                run = list(group)
                start, end = self._starts[run[0]], self._ends[run[-1]]
                pieces += [self._piece(plain_from, start), [self._piece(start, end)]]
                plain_from = end
        pieces.append(self._piece(plain_from, self._ends[places[-1]]))
        return [piece for piece in pieces if piece]

    def _piece(self, start: int, end: int) -> str:
        return clipped(self._text[start:end], _LONGEST_PIECE)


def _distinct_spans(a: ComparedText, b: ComparedText) -> list[_Span]:
    """Where the passages lie. A phrase that recurs aligns with each of its places, so the longest passage wins."""
    links, passages = align(a, b)
    order = np.argsort(passages)
    links, starts = links.only(order), run_starts(passages[order])
    lefts = map(range, np.minimum.reduceat(links.a_firsts, starts), np.maximum.reduceat(links.a_seconds, starts) + 1)
    rights = map(range, np.minimum.reduceat(links.b_firsts, starts), np.maximum.reduceat(links.b_seconds, starts) + 1)
    is_taken = np.zeros(len(a), bool)
    spans = []
    for span in sorted(map(_Span, lefts, rights), key=lambda span: -len(span.left)):
        place = slice(span.left.start, span.left.stop)
        if is_taken[place].mean() < 0.5:
            is_taken[place] = True
            spans.append(span)
    return sorted(spans, key=lambda span: span.left.start)


def _joined(spans: list[_Span]) -> list[_Span]:
    joined = spans[:1]
    for span in spans[1:]:
        last = joined[-1]
        if _continues(last.left, span.left) and _continues(last.right, span.right):
            joined[-1] = _Span(range(last.left.start, span.left.stop), range(last.right.start, span.right.stop))
        else:
            joined.append(span)
    return joined


def _continues(first: range, second: range) -> bool:
    return abs(second.start - first.stop) <= _LONGEST_GAP and second.stop > first.stop


def _passages(a: _ShownText, b: _ShownText, spans: list[_Span]) -> Iterator[Passage]:
    for span in spans:
        matches = [(span.left[i], span.right[j]) for i, j in match_words(a.looks(span.left), b.looks(span.right))]
        same = [(i, j) for i, j in matches if a.words[i] == b.words[j]]
        same_left, same_right = {i for i, _ in same}, {j for _, j in same}
        for left, right in _parts(span, matches):
            if not (same_left.issuperset(left) and same_right.issuperset(right)):
                yield Passage(left=a.side(left, same_left), right=b.side(right, same_right))


def _parts(span: _Span, matches: list[tuple[int, int]]) -> Iterator[_Span]:
    """A span cut before words that stand for each other."""
    left, right = span
    for i, j in matches:
        is_full = max(i - left.start, j - right.start) >= _PASSAGE_WORDS
        if is_full and i > left.start and j > right.start and left.stop - i > _LONGEST_GAP:
            yield _Span(range(left.start, i), range(right.start, j))
            left, right = range(i, left.stop), range(j, right.stop)
    yield _Span(left, right)
