"""Which short lines change by themselves, as two fetches of one URL show."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from dupcrawl.content.extraction.page.outline import Outline
from dupcrawl.content.extraction.page.positions import layout_of, step
from dupcrawl.content.extraction.template.changing_lines import (
    ShortLine,
    find_short_lines,
    links_in,
    record_of,
    wording,
)
from dupcrawl.content.learning.recurring_labels import LabelOnPage
from dupcrawl.content.learning.sample_page import MOST_LINES, SamplePage

_FEWEST_RECORDS = 2
_LETTERS_OF_A_UNIT = 7  # "seconds"


class Change(NamedTuple):
    """A key of lines that change, with one such line for each page that showed it."""

    key: int
    lines: list[LabelOnPage]


def find_changes(fetches: Iterable[tuple[SamplePage, SamplePage]]) -> list[Change]:
    """`fetches` has the first and the second answer of some URLs of one host."""
    shown: dict[int, dict[SamplePage, LabelOnPage]] = defaultdict(dict)
    pages_needed: dict[int, int] = {}
    for first, second in fetches:
        for key, at, needed in _changes_on(first.page, second.page):
            shown[key].setdefault(first, LabelOnPage(first, at))
            pages_needed[key] = needed
    return [Change(key, list(lines.values())) for key, lines in shown.items() if len(lines) >= pages_needed[key]]


def _changes_on(first: Outline, second: Outline) -> Iterator[tuple[int, int, int]]:
    """Each key that a changed line has, with the line, and how many pages must show it."""
    layout = layout_of(first, first.tree)
    if layout != layout_of(second, second.tree):
        return
    short = {line.at: line for line in find_short_lines(first, layout)}
    later = {line.at for line in find_short_lines(second, layout)}
    changed = {at: other for at, other in _changed_lines(first, second) if at in short and other in later}
    if sum(len(first.lines[at]) for at in changed) > first.size(first.body) / 2:
        return  # live figures are what this page is for
    columns: dict[int | None, list[ShortLine]] = defaultdict(list)
    for line in short.values():
        columns[line.column].append(line)
    for at, other in changed.items():
        line = short[at]
        column = [each.at for each in columns[line.column]] if line.column else [at]
        if _names_an_item(first, at, column):
            continue
        if line.column and _is_changing_column(first, column, changed):
            yield line.column, at, 1
        elif line.wording and wording(first.lines[at]) == wording(second.lines[other]):
            yield line.wording, at, 1
        # What an element holds on one page says little of the others.
        if line.element:
            yield line.element, at, 2


def _changed_lines(first: Outline, second: Outline) -> Iterator[tuple[int, int]]:
    """The lines that have another in their place. One that has moved, or belongs to another item now, is not."""
    before, after = _compared_lines(first), _compared_lines(second)
    in_both = {first.lines[at] for at in before} & {second.lines[at] for at in after}
    matcher = SequenceMatcher(None, _shapes(first, before), _shapes(second, after))
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        if end - start != other_end - other_start:
            continue
        for at, other in zip(before[start:end], after[other_start:other_end], strict=True):
            if {first.lines[at], second.lines[other]} <= in_both or step(first.owners[at]) != step(
                second.owners[other]
            ):
                continue
            if _item(first, at) == _item(second, other):
                yield at, other


def _item(page: Outline, at: int) -> tuple[str | None, list[str]]:
    """What a line is about, told by where it and its record lead."""
    return page.hrefs.get(at), links_in(page, record_of(page, at))


def _compared_lines(page: Outline) -> list[int]:
    """Of a long page, only its start and its end."""
    kept = page.kept_line_numbers()
    return kept if len(kept) <= MOST_LINES else kept[: MOST_LINES // 2] + kept[-MOST_LINES // 2 :]


def _shapes(page: Outline, lines: list[int]) -> list[str]:
    return [wording(page.lines[at]) for at in lines]


def _names_an_item(page: Outline, at: int, column: list[int]) -> bool:
    """Whether an age shares its line with a title: a link, or words that the column's other lines lack."""
    is_listed = len(column) >= _FEWEST_RECORDS
    if 0 < page.linked[at] < len(page.lines[at]) and (is_listed or page.owners[at].tag == "li"):
        return True
    if not is_listed:
        return False
    words = Counter(word for each in column for word in page.lines[each].split() if word.isalpha())
    return sum(len(word) for word, count in words.items() if count == 1) > _LETTERS_OF_A_UNIT * len(column)


def _is_changing_column(page: Outline, column: list[int], changed: dict[int, int]) -> bool:
    """In a list of linked items, one age that ticks speaks for all. Elsewhere each row may be another property."""
    if len(column) < _FEWEST_RECORDS:
        return False
    return bool(links_in(page, record_of(page, column[0]))) or all(at in changed for at in column)
