"""A word diff as a list of pieces: a string is common text, a number counts common words that are folded away, and a
list holds what each text has in one place.
"""

from collections.abc import Iterator

from dupcrawl.report.word_alignment import split_words, stretches

Piece = str | int | list[str]

_CONTEXT_WORDS = 14
_WHOLE_UP_TO = 45
_MARKED_LENGTH = 900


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
