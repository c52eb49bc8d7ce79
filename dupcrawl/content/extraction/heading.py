"""Which heading is the page's own, as opposed to the site's name or a widget's title."""

import re
from itertools import islice

from dupcrawl.content.extraction import names
from dupcrawl.content.extraction.outline import Box, Outline

_CANDIDATES = 30
_NEARBY_ANCESTORS = 12
_CHROME = names.NAVIGATION | names.FOOTER | names.OVERLAY | names.SIDE | names.COMMENTS | names.RELATED
_TITLE_BREAK = re.compile(r" [-|–—·:»]+ ")
_IN_TITLE = 2.0
_IN_MAIN = 2.5


def find_heading(page: Outline, title: str, main: Box | None) -> Box | None:
    """The best <h1>; failing that, an <h2> or <h3> that the <title> repeats or that is the only one of its rank."""
    title = _plain(title)
    first, score = _best(page, "h1", title, main)
    is_confirmed = first is not None and _plain(page.lines[first.start]) in title
    named = [] if is_confirmed or main else [box for box in _named_titles(page) if box.start < (first or box).end]
    # The site's name comes first in "Site: Page" and last in "Page | Site".
    subjects = (title.partition(": ")[2], _TITLE_BREAK.split(title)[0])
    if titled := next((box for box in named if _plain(page.lines[box.start]) in subjects), None):
        return titled
    if first and score > 0.25:
        return first
    for tag in ("h2", "h3"):
        other, _ = _best(page, tag, title, main)
        # An <h1> in the header is the site's name if the <title> opens with another heading.
        if other and (not first or (score < 0.2 and _opens_title(page, other, title))):
            return other
    return first or next((box for box in named[:1] if page.prose_between(0, box.start) < 100), None)


def drop_site_name(page: Outline, title: str) -> None:
    """A line before the main heading that is the last part of the <title>."""
    if page.heading and page.heading.start and len(parts := _TITLE_BREAK.split(_plain(title))) > 1:
        for at in range(min(page.heading.start, 4)):
            if _plain(page.lines[at]) == parts[-1]:
                page.drop(at, at + 1, "the site's name")


def _best(page: Outline, tag: str, title: str, main: Box | None) -> tuple[Box | None, float]:
    candidates = [box for box in page.boxes if box.tag == tag][:_CANDIDATES]
    best, top = None, -0.01
    for box in candidates:
        text = _plain(" ".join(page.lines[box.start : min(box.end, box.start + 4)]))
        score = _IN_TITLE + title.startswith(text) if len(text) > 1 and text in title else 0.0
        # Of several lesser headings, only the <title> can tell which is the page's.
        if tag != "h1" and not score and len(candidates) > 1:
            continue
        score = _weigh_position(page, box, score + 0.5 + (_IN_MAIN if main and main.holds(box) else 0))
        if score > top:
            best, top = box, score
    return best, top


def _weigh_position(page: Outline, box: Box, score: float) -> float:
    """Negative for a heading that cannot be the page's, and 0.25 or less for one that may be the site's name."""
    if box.parent and (box.kinds | box.parent.kinds) & names.LOGO:
        return -1
    if page.links(box) >= 0.9 * page.size(box):
        link = box.node.css_first("a[href]")
        href = (link.attributes["href"] or "") if link else ""
        if href in ("/", "./", "index.html") or ("//" in href and href.rstrip("/").count("/") == 2):
            return -1
        score -= 0.2
    in_header = False
    for outer in islice(box.lineage(), 1, _NEARBY_ANCESTORS):
        if outer.tag == "article" or outer.kinds & names.MAIN:
            in_header = False
        elif outer.kinds & _CHROME and page.prose(outer) * 2 < page.prose(page.boxes[0]):
            return score - 2.25 if box.tag != "h1" or outer.kinds & _CHROME != names.SIDE else score / 16
        elif outer.kinds & names.BANNER or (outer.tag == "header" and outer.start < 3):
            in_header = True
    return score / 16 if in_header else score


def _opens_title(page: Outline, heading: Box, title: str) -> bool:
    return title.startswith(_plain(page.lines[heading.start]))


def _named_titles(page: Outline) -> list[Box]:
    """Some generators give the heading a class and no heading tag, and keep those tags for sections."""
    return [
        box
        for box in islice((box for box in page.named if box.kinds & names.TITLE), _CANDIDATES)
        if page.owners[box.start] is box
        and box.end - box.start < 3
        and not page.linked[box.start]
        and not any(outer.kinds & (_CHROME | names.LOGO | names.MENU) for outer in islice(box.lineage(), 4))
    ]


def _plain(text: str) -> str:
    return " ".join(text[:300].lower().split())
