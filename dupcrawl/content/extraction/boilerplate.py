"""Drop what its markup declares to be no content: menus, footers, bylines, tag lists, related items."""

import re

from dupcrawl.content.extraction import names, phrases
from dupcrawl.content.extraction.genre import is_event
from dupcrawl.content.extraction.outline import HEADINGS, Box, Outline

_SMALL_BOX = 600
_LISTED_LINK = "li a[href], td a[href]"
_LABELLED_VALUE = re.compile(r"[\w ]{2,20}: ?\w")
_MENUS = names.MENU | names.UNPRINTED | names.PAGER | names.CONTROL
_HEADERS = names.BANNER | names.LOGO | names.HEADER
_DETAILS = names.TAGS | names.BYLINE | names.META | names.FORM
_EXTRAS = names.OVERLAY | names.RELATED | names.PROMOTION
_SUSPECT = names.NAVIGATION | names.FOOTER | names.SIDE | names.CONTENTS | _MENUS | _HEADERS | _DETAILS | _EXTRAS


def drop_boilerplate(page: Outline, scope: Box) -> None:
    """Judge each named box in `scope`. A name is only a hint: a box that holds the content stays, whatever its name."""
    page.measure()
    resume = scope.index + 1
    for box in page.named:
        is_suspect = box.kinds & _SUSPECT and not box.kinds & names.MAIN and resume <= box.index < scope.after
        if is_suspect and page.size(box) and not box.holds(page.heading) and (reason := _reason(page, box, scope)):
            page.drop(box.start, box.end, reason)
            resume = box.after


def _reason(page: Outline, box: Box, scope: Box) -> str:
    kinds, size, prose = box.kinds, page.size(box), page.prose(box)
    if kinds & names.NAVIGATION:
        return "navigation" if prose * 2 <= page.prose(scope) or page.links(box) * 2 > size else ""
    rest = page.prose(scope) - prose - (page.prose(page.heading) if page.heading and scope.holds(page.heading) else 0)
    is_bulk = prose > rest and (prose > 200 or rest < 20)
    if kinds & names.FOOTER:
        holds_content = box.tag != "footer" and is_bulk and (rest < 200 or size > 4000)
        return "" if holds_content or _is_part_of_content(page, box, scope) else "a footer"
    if kinds & names.SIDE and box.tag == "aside" and _is_beside_article(page, box):
        return "an aside beside the article"
    # A consent dialog can outweigh the page that it is appended to.
    is_appended = kinds & names.OVERLAY and page.heading and rest >= 200 and box.end >= scope.end - 5
    is_last_text = rest < 40 and size * 2 > page.size(scope) and (page.heading is None or box.start >= page.heading.end)
    if (is_bulk and not is_appended) or is_last_text or _is_titled_by_its_id(page, box):
        return ""
    return (
        _as_navigation(page, box, scope)
        or (_as_extra(page, box, rest) if kinds & _EXTRAS else "")
        or (_as_detail(page, box, rest) if kinds & _DETAILS and size < _SMALL_BOX else "")
    )


def _as_navigation(page: Outline, box: Box, scope: Box) -> str:
    kinds, size, links = box.kinds, page.size(box), page.links(box)
    if kinds & _MENUS and links:
        is_before_heading = page.heading is not None and box.end <= page.heading.start
        is_slight = (size < 40 or (is_before_heading and page.prose(box) < 100)) and not states_fact(page, box)
        if (links >= 0.4 * size or is_slight) and not _holds_items(page, box):
            return "navigation"
    if kinds & names.UNPRINTED and size < 300 and not states_fact(page, box):
        return "left out of the printed page"
    if kinds & names.CONTENTS and links >= 0.4 * size and (size * 3 < page.size(scope) or _links_within_page(box)):
        return "a table of contents"
    if kinds & names.SIDE and links >= 0.3 * size and not is_offer(page, box):
        return "" if box.tag != "aside" and size * 2 > page.size(scope) and _holds_items(page, box) else "a side column"
    if kinds & _HEADERS and page.prose(box) < 300 and _is_site_header(page, box, scope):
        return "the site's header"
    return ""


def _as_extra(page: Outline, box: Box, rest: int) -> str:
    if box.kinds & names.RELATED:
        return "related items" if page.size(box) < 4 * rest or rest >= 300 else ""
    if states_fact(page, box):
        return ""
    if box.kinds & names.OVERLAY:
        return "a dialog or consent notice"
    return "sharing, advertising or a call to subscribe" if page.prose(box) < 800 else ""


def _as_detail(page: Outline, box: Box, rest: int) -> str:
    kinds, size, links = box.kinds, page.size(box), page.links(box)
    if states_fact(page, box):
        return ""
    if kinds & names.TAGS and (links >= 0.4 * size or (size < 120 and page.prose(box) < 40)) and size < 2 * rest:
        return "a list of tags"
    if kinds & names.BYLINE and size < 300:
        return "a byline"
    if kinds & names.META and size < 300 and box.end - box.start < 20:
        text = " ".join(page.kept(box))
        is_signed = links or any(page.inline.get(at, (0,))[0] & names.META for at in range(box.start, box.end))
        if phrases.DATE.search(text) and (
            phrases.BYLINE.search(text) or (is_signed and not phrases.CLOCK.search(text))
        ):
            return "a byline"
    is_short_form = kinds & names.FORM and page.prose(box) < 300 and size < rest and box.after - box.index < 200
    if not is_short_form or any(map(_LABELLED_VALUE.match, page.kept(box))) or box.node.css_first(_LISTED_LINK):
        return ""
    return "a form"


def states_fact(page: Outline, box: Box) -> bool:
    """Whether a small box gives a price, a product code or an event's date, which tell pages apart."""
    if page.size(box) > _SMALL_BOX or box.end - box.start > 40 or box.after - box.index > 100:
        return False
    return any(inner.kinds & names.FACT for inner in page.boxes[box.index : box.after]) or any(
        is_fact(page, at) for at in range(box.start, box.end) if not page.reasons[at]
    )


def is_offer(page: Outline, box: Box) -> bool:
    """A fact with a link or two, such as a price and "Buy now", as opposed to a list of other products."""
    return states_fact(page, box) and (
        page.links(box) * 2 < page.size(box) or sum(map(bool, page.linked[box.start : box.end])) <= 2
    )


def is_fact(page: Outline, at: int) -> bool:
    line = page.lines[at]
    if page.inline.get(at, (0,))[0] & names.FACT:
        return True
    if len(line) > 120 or not phrases.DIGIT.search(line):
        return False
    if phrases.FACT.search(line):
        return True
    return bool(phrases.DATE.search(line) and not phrases.BYLINE.match(line) and is_event(page))


def _is_part_of_content(page: Outline, footer: Box, scope: Box) -> bool:
    """The source of a quotation, or the price at the foot of a product."""
    outer = footer.parent.tag if footer.parent else ""
    is_inner = scope.parent is not None or outer in ("article", "li", "section")
    return outer in ("blockquote", "figure") or (is_inner and states_fact(page, footer))


def _is_beside_article(page: Outline, aside: Box) -> bool:
    for _, box in zip(range(6), page.heading.lineage() if page.heading else (), strict=False):
        if box.tag == "article":
            is_detail = (page.size(aside) < 150 and not page.links(aside)) or states_fact(page, aside)
            return not box.holds(aside) and page.prose(box) >= 300 and not is_detail
    return False


def _holds_items(page: Outline, box: Box) -> bool:
    """Search results, a grid in a wrapper named for its filters and a restaurant's menu are no navigation."""
    if page.heading and box.start < page.heading.end:
        return False
    inner = page.boxes[box.index : min(box.after, box.index + 300)]
    if any(part.kinds & names.LISTING and page.size(part) * 2 > page.size(box) for part in inner):
        return True
    lines = page.lines[box.start : min(box.end, box.start + 30)]
    is_priced = sum(phrases.PRICE.search(line[:120]) is not None for line in lines) * 4 > len(lines)
    return page.heading is not None and is_priced


def _links_within_page(box: Box) -> bool:
    link = box.node.css_first("a[href]")
    return link is not None and (link.attrs.get("href") or "").startswith("#")


def _is_titled_by_its_id(page: Outline, box: Box) -> bool:
    """Documentation derives a section's id from its title, so `id="cookies"` is about cookies."""
    name = box.node.id
    if not name or page.owners[box.start].tag not in HEADINGS or page.links(box) * 2 > page.size(box):
        return False
    title = page.lines[box.start][:200]
    return "".join(filter(str.isalpha, name.lower())) in "".join(filter(str.isalpha, title.lower()))


def _is_site_header(page: Outline, box: Box, scope: Box) -> bool:
    if page.heading is None:
        is_declared = box.kinds & (names.BANNER | names.LOGO) or (box.tag == "header" and box.parent is scope)
        return box.start < 3 and scope.parent is None and bool(is_declared or page.links(box) * 2 > page.size(box))
    if box.end > page.heading.start or box.end - box.start > 400 or states_fact(page, box):
        return False
    return bool(page.links(box)) or not any(phrases.DATE.search(line[:120]) for line in page.kept(box))
