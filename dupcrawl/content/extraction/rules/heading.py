"""Which heading is the page's own, as opposed to the site's name or a widget's title."""

import re
from itertools import islice

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import Box, Outline
from dupcrawl.content.extraction.page.positions import checksum
from dupcrawl.urls.pagers import without_page_count

_BOILERPLATE = names.NAVIGATION | names.FOOTER | names.OVERLAY | names.SIDE | names.COMMENTS | names.RELATED
_TITLE_BREAK = re.compile(r" [-|–—·:»]+ ")
_HOME_LINKS = ("/", "./", "index.html")

# What a heading scores.
_BASE_SCORE = 0.5
_IN_TITLE = 2.0
_OPENS_TITLE = 1.0
_IN_MAIN = 2.5
_LINK_PENALTY = 0.2
_BOILERPLATE_PENALTY = 2.25
_HEADER_DIVISOR = 16
_RULED_OUT = -1.0
# What a score means.
_LOWEST_USABLE = -0.01
_LIKELY_SITE_NAME = 0.2
_MAYBE_SITE_NAME = 0.25

_WHOLLY_LINKED = 0.9
_MOST_CANDIDATES = 30
_NEARBY_ANCESTORS = 12
_CLOSEST_ANCESTORS = 4
_HEADER_START_LINES = 3
_SITE_NAME_LINES = 4
_COMPARED_LINES = 4
_COMPARED_CHARACTERS = 300
_MOST_TITLE_LINES = 2
_PROSE_BEFORE_TITLE = 100


def find_heading(page: Outline, title: str, main: Box | None) -> Box | None:
    """The best <h1>; failing that, an <h2> or <h3> that the <title> repeats or that is the only one of its rank."""
    title = _plain(title)
    h1, score = _best(page, "h1", title, main)
    is_confirmed = h1 is not None and _first_line(page, h1) in title
    by_class = []
    if not is_confirmed and not main:
        by_class = [box for box in _titles_by_class(page) if h1 is None or box.start < h1.end]
    # The site's name comes first in "Site: Page" and last in "Page | Site".
    subjects = (title.partition(": ")[2], _TITLE_BREAK.split(title)[0])
    for box in by_class:
        if _first_line(page, box) in subjects:
            return box
    if h1 and score > _MAYBE_SITE_NAME:
        return h1

    for tag in ("h2", "h3"):
        lesser, _ = _best(page, tag, title, main)
        if lesser is None:
            continue
        if h1 is None:
            return lesser
        # An <h1> in the header is the site's name if the <title> opens with another heading.
        if score < _LIKELY_SITE_NAME and title.startswith(_first_line(page, lesser)):
            return lesser
    if h1:
        return h1
    if by_class and page.prose_between(0, by_class[0].start) < _PROSE_BEFORE_TITLE:
        return by_class[0]
    return None


def heading_key(page: Outline) -> int:
    """The same for the pages of one list, whose headings may count them."""
    if not page.heading:
        return 0
    return checksum(without_page_count(_first_line(page, page.heading)))


def drop_site_name(page: Outline, title: str) -> None:
    """Drop a line before the main heading that is the last part of the <title>."""
    if not page.heading or not page.heading.start:
        return
    parts = _TITLE_BREAK.split(_plain(title))
    if len(parts) == 1:
        return
    for at in range(min(page.heading.start, _SITE_NAME_LINES)):
        if _plain(page.lines[at]) == parts[-1]:
            page.drop(at, at + 1, "the site's name")


def _best(page: Outline, tag: str, title: str, main: Box | None) -> tuple[Box | None, float]:
    """The heading of one rank that scores highest, with its score."""
    candidates = [box for box in page.boxes if box.tag == tag][:_MOST_CANDIDATES]
    best, best_score = None, _LOWEST_USABLE
    for box in candidates:
        score = _title_score(page, box, title)
        # Of several lesser headings, only the <title> can tell which is the page's.
        if tag != "h1" and not score and len(candidates) > 1:
            continue
        score += _BASE_SCORE
        if main and main.holds(box):
            score += _IN_MAIN
        score = _weigh_position(page, box, score)
        if score > best_score:
            best, best_score = box, score
    return best, best_score


def _title_score(page: Outline, heading: Box, title: str) -> float:
    end = min(heading.end, heading.start + _COMPARED_LINES)
    text = _plain(" ".join(page.lines[heading.start : end]))
    if len(text) <= 1 or text not in title:
        return 0.0
    if title.startswith(text):
        return _IN_TITLE + _OPENS_TITLE
    return _IN_TITLE


def _weigh_position(page: Outline, heading: Box, score: float) -> float:
    """Lower the score of a heading that is a logo or a link, or that stands in a header or other boilerplate."""
    if heading.parent and (heading.kinds | heading.parent.kinds) & names.LOGO:
        return _RULED_OUT
    if page.links(heading) >= _WHOLLY_LINKED * page.size(heading):
        if _links_to_home_page(heading):
            return _RULED_OUT
        score -= _LINK_PENALTY
    in_header = False
    for outer in islice(heading.lineage(), 1, _NEARBY_ANCESTORS):
        if outer.tag == "article" or outer.kinds & names.MAIN:
            in_header = False
        elif outer.kinds & _BOILERPLATE and page.prose(outer) < page.prose(page.body) / 2:
            is_side_column = outer.kinds & _BOILERPLATE == names.SIDE
            if heading.tag == "h1" and is_side_column:
                return score / _HEADER_DIVISOR
            return score - _BOILERPLATE_PENALTY
        elif outer.kinds & names.BANNER or (outer.tag == "header" and outer.start < _HEADER_START_LINES):
            in_header = True
    return score / _HEADER_DIVISOR if in_header else score


def _links_to_home_page(heading: Box) -> bool:
    link = heading.node.css_first("a[href]")
    if link is None:
        return False
    href = link.attributes["href"] or ""
    is_bare_host = "//" in href and href.rstrip("/").count("/") == len("//")
    return is_bare_host or href in _HOME_LINKS


def _titles_by_class(page: Outline) -> list[Box]:
    """The short boxes that are named as a title. Some generators keep heading tags for sections."""
    candidates = [box for box in page.named if box.kinds & names.TITLE][:_MOST_CANDIDATES]
    titles = []
    for box in candidates:
        if page.owners[box.start] is not box or box.line_count > _MOST_TITLE_LINES or page.linked[box.start]:
            continue
        closest = islice(box.lineage(), _CLOSEST_ANCESTORS)
        if not any(outer.kinds & (_BOILERPLATE | names.LOGO | names.MENU) for outer in closest):
            titles.append(box)
    return titles


def _first_line(page: Outline, box: Box) -> str:
    return _plain(page.lines[box.start])


def _plain(text: str) -> str:
    return " ".join(text[:_COMPARED_CHARACTERS].lower().split())
