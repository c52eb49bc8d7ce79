"""The lines inside the content that learning may take away: badges and notices by the heading, and a form's wording.

The body of a text is never among them, so the body that doorway pages repeat is safe.
"""

from typing import NamedTuple

from dupcrawl.content.extraction import phrases
from dupcrawl.content.extraction.key_details import is_fact
from dupcrawl.content.extraction.outline import Box, Outline
from dupcrawl.content.extraction.positions import checksum

# Sizes in characters.
_LONG_BADGE = 60
_LONG_NOTICES = 400
_LONG_FORM = 600

_MOST_LINES_BEFORE_HEADING = 6
_LINES_AFTER_HEADING = 2
_MOST_FORMS = 3


class Label(NamedTuple):
    """A line, and a key that is the same for lines that differ only in their figures."""

    key: int
    at: int


def find_labels(page: Outline) -> list[Label]:
    lines = {*_before_heading(page), *_naming_the_version(page)}
    for box in page.textareas[:_MOST_FORMS]:
        lines.update(_around_textarea(page, box))
    kept = sorted(at for at in lines if not page.reasons[at] and not is_fact(page, at))
    return [Label(checksum(f"label {phrases.without_figures(page.lines[at])}"), at) for at in kept]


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
