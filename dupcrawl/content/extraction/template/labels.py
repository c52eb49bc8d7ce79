"""The lines inside the content that learning may take away: badges and notices by the heading, and a form's wording.

The body of a text is never among them, so the body that doorway pages repeat is safe.
"""

from itertools import islice, takewhile
from typing import NamedTuple

from dupcrawl.content.extraction.page.outline import CONTAINERS, HEADINGS, Box, Outline
from dupcrawl.content.extraction.page.positions import checksum
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.key_details import count_prices, is_fact

# Sizes in characters.
_LONG_BADGE = 60
_LONG_NOTICES = 400
_LONG_FORM = 600
_LONG_INVITATION = 250
_PHRASE = 40

_MOST_LINES_BEFORE_HEADING = 6
_LINES_AFTER_HEADING = 2
_MOST_FORMS = 3
_ANCESTORS_SEARCHED = 8
_LOOSE_TAGS = CONTAINERS - {"td"} | {"p"}


class Field(NamedTuple):
    """The one-line field that a line stands by."""

    name: str
    may_be_description: bool  # the lines by the field are all the prose that the page has


class Label(NamedTuple):
    """A line, and a key that is the same for lines that differ only in their figures."""

    key: int
    at: int
    field: Field | None


def find_labels(page: Outline) -> list[Label]:
    fields: dict[int, Field | None] = {}
    for at, box, name in _inputs_in_content(page):
        wording, may_be_description = _around_input(page, at, box)
        fields |= dict.fromkeys(wording, Field(name, may_be_description))
    fields |= dict.fromkeys([*_before_heading(page), *_naming_the_version(page)])
    for box in page.textareas[:_MOST_FORMS]:
        fields |= dict.fromkeys(_around_textarea(page, box))
    kept = sorted(at for at in fields if not page.reasons[at] and not is_fact(page, at))
    return [Label(checksum(f"label {phrases.without_figures(page.lines[at])}"), at, fields[at]) for at in kept]


def _before_heading(page: Outline) -> list[int]:
    """The few lines that the content opens with before its heading, but no date."""
    heading = page.heading
    if heading is None or heading.parent is None:
        return []
    content = page.main or next((box for box in heading.lineage() if box.tag == "article"), heading.parent)
    if page.size_between(content.start, heading.start) > _LONG_NOTICES:
        return []
    lines = [at for at in range(content.start, heading.start) if not page.reasons[at]]
    if len(lines) > _MOST_LINES_BEFORE_HEADING:
        return []
    return [at for at in lines if not phrases.DATE.search(page.lines[at])]


def _naming_the_version(page: Outline) -> list[int]:
    """The short lines right after the heading that give the version which a folder of the URL names."""
    if page.heading is None:
        return []
    lines = range(page.heading.end, min(page.heading.end + _LINES_AFTER_HEADING, len(page.lines)))
    short = (at for at in lines if len(page.lines[at]) < _LONG_BADGE)
    return [at for at in short if any(version in page.lines[at] for version in page.address.versions)]


def _around_textarea(page: Outline, box: Box) -> range:
    """The lines of the small box that asks visitors to write: the first around the field with several lines."""
    form = next((outer for outer in box.lineage() if outer.line_count > 2), None)
    if form is None or form.holds(page.heading) or page.size(form) > _LONG_FORM:
        return range(0)
    return range(form.start, form.end)


def _inputs_in_content(page: Outline) -> list[tuple[int, Box, str]]:
    """The first few after the main heading of a page that offers something for a price."""
    heading, end = page.heading, (page.main or page.body).end
    inputs = [(at, box, name) for at, box, name in page.inputs if heading and heading.end <= at <= end]
    return inputs[:_MOST_FORMS] if inputs and count_prices(page, 0, end) else []


def _around_input(page: Outline, at: int, box: Box) -> tuple[range, bool]:
    """The wording of a form such as a stock alert, and whether it may be the description instead.

    It is the form's own small box, or else the sentences on either side.
    """

    def is_small(outer: Box) -> bool:
        if page.heading and outer.holds_line(page.heading.start):
            return False
        return page.size(outer) <= _LONG_FORM and not count_prices(page, outer.start, outer.end)

    form = range(at, at)
    for outer in takewhile(is_small, islice(box.lineage(), _ANCESTORS_SEARCHED)):
        form = range(outer.start, outer.end)
        if outer.tag != "form" and page.prose(outer) >= _PHRASE:
            return form, False
    form = _with_neighbours(page, form)
    other_prose = max(page.prose_between(line, line + 1) for line in range(len(page.lines)) if line not in form)
    return form, other_prose < _PHRASE


def _with_neighbours(page: Outline, form: range) -> range:
    """The form with a sentence before it, that sentence's title, and a sentence after it. A cell is a value."""
    after_heading = range(page.heading.end if page.heading else 0, len(page.lines))

    def is_sentence(at: int) -> bool:
        if at not in after_heading or page.owners[at].tag not in _LOOSE_TAGS:
            return False
        return _PHRASE / 2 <= page.prose_between(at, at + 1) <= _LONG_INVITATION

    start = form.start - is_sentence(form.start - 1)
    if start < form.start and start - 1 in after_heading and page.owners[start - 1].tag in HEADINGS:
        start -= 1
    return range(start, form.stop + is_sentence(form.stop))
