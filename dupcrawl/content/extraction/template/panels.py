"""The tabs and folded sections that a visitor has to open. Learning takes away those that all products share."""

from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.element_kinds import IS_HIDDEN
from dupcrawl.content.extraction.page.outline import Box, Outline
from dupcrawl.content.extraction.page.positions import checksum

_MOST_LINES = 200
_PARAGRAPH = 80


class PanelLine(NamedTuple):
    """A paragraph has a key of its own. A short line may be a value, so it has that of its whole panel."""

    key: int
    at: int
    panel: Box


def find_panel_lines(page: Outline) -> list[PanelLine]:
    found: list[PanelLine] = []
    for panel in _closed_panels(page):
        kept = [at for at in range(panel.start, panel.end) if not page.reasons[at]]
        if len(found) + len(kept) > _MOST_LINES:
            break
        whole = checksum("panel " + "\n".join(page.lines[at] for at in kept))
        for at in kept:
            line = page.lines[at]
            found.append(PanelLine(checksum(f"in a panel {line}") if len(line) >= _PARAGRAPH else whole, at, panel))
    return found


def _closed_panels(page: Outline) -> Iterator[Box]:
    """The outermost that are hidden or follow another, since a style sheet shows only the first."""
    holders: set[Box | None] = set()
    outer: Box | None = None
    for box in page.named:
        if not box.kinds & names.PANEL or (outer and outer.holds(box)):
            continue
        if (box.kinds & (IS_HIDDEN | names.UNSEEN) or box.parent in holders) and not box.holds(page.heading):
            outer = box
            yield box
        holders.add(box.parent)
