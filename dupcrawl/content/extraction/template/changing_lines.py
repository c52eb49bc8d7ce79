"""The short lines that may be a clock, a counter or an age, and the keys by which other pages' are known again."""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import HEADINGS, Box, Outline
from dupcrawl.content.extraction.page.positions import checksum, step
from dupcrawl.content.extraction.rules import phrases

_LONGEST_LINE = 120
_LINES_OF_A_RECORD = 12
_ANCESTORS_SEARCHED = 6
_SIBLINGS_SEARCHED = 40
_NEVER_CHANGING = HEADINGS | {"pre"}
_CELLS = ("td", "th", "dd")
_ASCII_WORD = re.compile(r"[0-9A-Za-z]+(?:[.,][0-9]+)*")
_STEM = 4  # letters, so that "1 view" is worded like "2 views"
_FIGURE = "0"


class ShortLine(NamedTuple):
    """A line and its keys, each None where it would name too much. Only `wording` holds beyond the layout."""

    at: int
    wording: int | None  # its element and its words, figures aside
    column: int | None  # the same cell of every record of a list
    element: int | None  # a named element that the page has once


def drop_changing_lines(page: Outline, layout: str, changing: frozenset[int]) -> None:
    if not changing:
        return
    for at, *keys in find_short_lines(page, layout):
        if any(key in changing for key in keys):
            page.drop(at, at + 1, "changes between two fetches of a page")
    page.measure()


def find_short_lines(page: Outline, layout: str) -> list[ShortLine]:
    kept = page.kept_line_numbers()
    lines_in = Counter(step(page.owners[at]) for at in kept)
    found = []
    for at in kept:
        if not _may_change(page, at):
            continue
        owner = page.owners[at]
        is_only_one = _is_named(owner) and lines_in[step(owner)] == 1
        if phrases.DIGIT.search(page.lines[at]):
            element = checksum(f"{layout} figure in {step(owner)}") if is_only_one else None
            found.append(ShortLine(at, _wording_key(page, at), _column_key(page, at, layout), element))
        elif is_only_one and not page.linked[at]:
            found.append(ShortLine(at, None, None, checksum(f"{layout} words in {step(owner)}")))
    return found


def wording(line: str) -> str:
    """The same for lines that differ only in their figures, or in the endings that go with those."""
    return _ASCII_WORD.sub(lambda word: word[0][:_STEM] if word[0].isalpha() else _FIGURE, phrases.DIGIT.sub("0", line))


def record_of(page: Outline, at: int) -> Box | None:
    """The row, card or item that a line is a part of."""
    for box in islice(page.owners[at].lineage(), _ANCESTORS_SEARCHED):
        if box.line_count > 1 and box.tag not in _CELLS:
            return box if box.line_count <= _LINES_OF_A_RECORD and not box.holds(page.heading) else None
    return None


def links_in(page: Outline, record: Box | None) -> list[str]:
    return [page.hrefs[at] for at in range(record.start, record.end) if at in page.hrefs] if record else []


def _may_change(page: Outline, at: int) -> bool:
    """A price may well change during a crawl, and still tells products apart."""
    line, owner = page.lines[at], page.owners[at]
    if len(line) > _LONGEST_LINE or owner.tag in _NEVER_CHANGING or owner is page.heading:
        return False
    return not (owner.kinds | page.inline_kinds(at)) & names.FACT and not phrases.PRICE.search(line)


def _is_named(box: Box) -> bool:
    return step(box) != box.tag


def _wording_key(page: Outline, at: int) -> int:
    """A cell or a bare figure is told from others by the line before it, which is its label."""
    owner, words = page.owners[at], wording(page.lines[at])
    needs_label = owner.tag in _CELLS or (words == _FIGURE and not _is_named(owner))
    label = wording(page.lines[at - 1][:_LONGEST_LINE]) if needs_label and at else ""
    return checksum(f"{step(owner)} {label} {words}")


def _column_key(page: Outline, at: int, layout: str) -> int | None:
    """The kind of record, the cell's place in it, and the first title of its table."""
    record = record_of(page, at)
    if record is None or record.parent is None:
        return None
    cell = next(box for box in page.owners[at].lineage() if box is record or box.parent is record)
    table = next((box for box in islice(record.lineage(), _ANCESTORS_SEARCHED) if box.tag == "table"), None)
    title = page.lines[table.start] if table and page.owners[table.start].tag == "th" else ""
    kind = f"{step(record.parent)} {record.tag} {bool(links_in(page, record))} {title[:_LONGEST_LINE]}"
    place = "" if cell is record else f"{step(cell)} {_place_among_like(cell)}"
    return checksum(f"{layout} {kind} {place} {step(page.owners[at])} {at - cell.start}")


def _place_among_like(cell: Box) -> int:
    """Counted in the markup, since an empty cell has no box."""
    count, node, classes = 0, cell.node.prev, cell.node.attributes.get("class")
    for _ in range(_SIBLINGS_SEARCHED):
        if node is None:
            break
        count += node.tag == cell.tag and node.attributes.get("class") == classes
        node = node.prev
    return count
