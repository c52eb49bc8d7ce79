"""Reads a fetched page into the memory, and says what was new about it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote

from dupcrawl import limits
from dupcrawl.crawling.traps.memory import Memory, clauses_of, digest
from dupcrawl.crawling.traps.url_pieces import Piece, UrlPieces, without_numbers
from dupcrawl.model import THIN_LENGTH

_ITEM_PARAMETER = re.compile(r"\?(?!sid=|\w*sess)\w*(?:id|sku|item|product)=[0-9]{1,9}$", re.IGNORECASE)
_ITEM_PATH = re.compile(r"(?!.*(?:page|day|date|week|month|year))[^0-9]*[0-9]{1,7}[^0-9]*", re.IGNORECASE)
_SUBSTANTIAL_SHARE = 0.25
_NUMBERED_NAMES = 8  # like p1 and p2, that one script may honestly take
_LINE_END = re.compile(r"\n|[.!?;|]\s|。")
_LETTER = re.compile(r"[^\W\d_]")
_FIGURE = re.compile(r"(?<![0-9a-zA-Z])[0-9]{1,11}(?![0-9])")
_DATE = re.compile(r"\b(?:[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}|(?:1[89]|2[01])[0-9]{2})\b|[0-9a-zA-Z]{12,}+")
_SOME, _MANY = 4, 10
# Each changed word is in five shingles, so a page with this share of them is no near copy at the usual threshold.
_LEAST_SHARE = 0.035
_COUNTING_REACH = 8  # a grid of quarter hours repeats a figure after so many
_STRETCH = 5


class Harvest(NamedTuple):
    """What a fetched page gave."""

    text: str
    found: list[str]  # links not seen before
    noindex: bool = False


class Novelty(NamedTuple):
    new_pieces: list[Piece]
    names_count_up: bool
    is_distinct: bool  # the page is indexable, and no other had exactly its text
    has_new_text: bool  # in more than a few numbers and the order of its clauses
    is_fresh: bool  # the run of stale pages ends here
    is_repeat: bool  # it is plainly a near copy, empty, noindex, or a list of items already seen


def record_original(text: str, memory: Memory) -> None:
    """Remember a page that is taken as fresh without a closer look."""
    text_key = digest(text)
    memory.add(f"text {text_key}", f"original {text_key}")


def record_page(url: UrlPieces, page: Harvest, memory: Memory) -> Novelty:
    """Remember a page's URL and text, and return what was new in them."""
    text_key = digest(page.text)
    is_distinct = not page.noindex and not memory.has(f"text {text_key}")
    memory.add(f"text {text_key}")
    new_pieces = memory.add_pieces(url.pieces)

    clauses = clauses_of(_without_own_address(page.text, url))
    new_length = sum(map(len, memory.add(*clauses)))
    is_largely_new = new_length >= max(1, _SUBSTANTIAL_SHARE * sum(map(len, clauses)))
    names_count_up = _names_count_up(url, memory)
    if names_count_up or _needs_substantial_text(url, page, new_pieces, memory):
        has_new_text = is_largely_new and new_length >= THIN_LENGTH
    else:
        has_new_text = new_length > 0
    if is_distinct and _is_catalogue_item(url, page, new_pieces):
        has_new_text = True
    is_repeat = not is_distinct or not is_largely_new or len(page.text) < THIN_LENGTH
    if is_distinct and not has_new_text:
        figures = _record_figures(page.text, f"{url.path}?{url.query}", memory)
        has_new_text = figures == Figures.NEW
        is_repeat = is_repeat and figures == Figures.KNOWN
    if url.ends_in_words:
        memory.add(_last_word(url))
    if has_new_text:
        memory.add(f"original {text_key}")

    if page.noindex:
        # Editors, histories and searches have text of their own; among noindex pages only a plain series is fresh.
        is_fresh = has_new_text and not url.combines_parameters and not url.ends_in_words
    elif has_new_text:
        is_fresh = True
    else:
        free_copies = _free_copies_left(text_key, memory)
        memory.add(*free_copies[:1])
        is_fresh = bool(free_copies)
    memory.rate_series(new_pieces, is_fresh)
    return Novelty(new_pieces, names_count_up, is_distinct, has_new_text, is_fresh, is_repeat)


def _without_own_address(text: str, url: UrlPieces) -> str:
    """A page that prints its own address would always look new. A path of one step may be a word of the text."""
    echoes = [url.path] if len(url.steps) > 1 else []
    if url.combines_parameters:
        echoes.append(url.query)
    for echo in echoes:
        text = text.replace(unquote(echo), "").replace(echo, "")
    return text


def _names_count_up(url: UrlPieces, memory: Memory) -> bool:
    """Remember the URL's numbered parameter names, and tell whether one is of a kind that has no end."""
    counts_up = False
    for name in url.parameter_names:
        kind = without_numbers(name)
        if kind != name:
            marks = (f"name {number} {url.script} {kind}" for number in range(_NUMBERED_NAMES))
            unused = [mark for mark in marks if not memory.has(mark)]
            counts_up = counts_up or not unused
            if memory.add(f"name {url.script} {name}"):
                memory.add(*unused[:1])
    return counts_up


def _needs_substantial_text(url: UrlPieces, page: Harvest, new_pieces: list[Piece], memory: Memory) -> bool:
    """Whether a new heading is not enough: the URL is made of known pieces, or is a noindex variant."""
    if page.noindex and url.parameters:
        return True
    if url.combines_parameters:
        return not new_pieces
    if not url.ends_in_words:
        return False
    if not new_pieces:
        return True
    # A known word in a new place, with yet longer paths below it.
    return memory.has(_last_word(url)) and any(link.startswith(url.address) for link in page.found)


def _last_word(url: UrlPieces) -> str:
    return f"word {url.address.rstrip('/').rpartition('/')[2]}"


def _is_catalogue_item(url: UrlPieces, page: Harvest, new_pieces: list[Piece]) -> bool:
    """Whether the URL names an item. Such pages may honestly differ in numbers alone, as those of a calendar do."""
    if url.parameters:
        return any(_ITEM_PARAMETER.search(piece.text) for piece in new_pieces)
    if page.found:
        return False
    return url.steps[-1] in new_pieces and bool(_ITEM_PATH.fullmatch(url.path))


def _free_copies_left(text_key: int, memory: Memory) -> list[str]:
    """The unused marks for exact copies of a page that count as fresh.

    A mirror repeats each page a few times, and is what an audit is for; a trap repeats one without end.
    """
    if not memory.has(f"original {text_key}"):
        return []
    marks = (f"copy {number} {text_key}" for number in range(limits.FREE_COPIES))
    return [mark for mark in marks if not memory.has(mark)]


class Figures(Enum):
    """Tells a table of new figures from a page whose numbers are only its date, a counter or a pager."""

    KNOWN = auto()
    DOUBTFUL = auto()
    NEW = auto()


def _record_figures(text: str, url: str, memory: Memory) -> Figures:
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
