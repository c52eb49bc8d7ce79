"""Find the content by what text looks like: long, punctuated lines with few links, under the main heading."""

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import CONTAINERS, HEADINGS, WRAPPERS, Box, Outline
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.genre import is_paginated
from dupcrawl.content.extraction.rules.key_details import is_offer, states_fact

# Sizes in characters.
_TWO_WORDS = 8
_PHRASE = 40
_PRICE_SEARCHED = 80
_PLACEHOLDER = 100
_LONG_DATE_BOX = 100
_LONG_FACT_BOX = 300
_ENOUGH_PROSE = 300
_ARTICLE = 1500

_NEARLY_ALL = 0.8
_LINK_GROUP_SHARE = 0.6
_LONG_DATE_BOX_LINES = 9
_FEWEST_COLUMN_LINES = 3
_FEWEST_PRICES = 3
_FEWEST_LISTED_ITEMS = 9
_SEPARATORS = frozenset("|·•»›>→,")
_NOT_A_GROUP = HEADINGS | {"li", "tr", "tbody", "dd", "dt", "pre"}
_NEVER_SPARED = names.FOOTER | names.BANNER | names.HEADER | names.OVERLAY | names.RELATED


def find_main(page: Outline) -> Box | None:
    """The smallest box around every <main>, unless that is the body, or a placeholder beside the real text."""
    mains = [box for box in page.named if box.kinds & names.MAIN]
    if not mains:
        return None
    main = next(box for box in mains[0].lineage() if box.holds(mains[-1]))
    if main is page.body or _is_placeholder(page, main):
        return None
    return main


def _is_placeholder(page: Outline, main: Box) -> bool:
    """Whether <main> is all but empty, while an <h1> elsewhere leads a text."""
    if page.size(main) >= _PLACEHOLDER:
        return False
    headings = [box for box in page.boxes if box.tag == "h1"]
    if not headings or any(map(main.holds, headings)):
        return False
    container = headings[0].parent
    return container is not None and page.prose(container) > _ENOUGH_PROSE


def narrow_to_main(page: Outline, main: Box) -> None:
    """Keep <main>, the main heading with its own box, and prices, codes and dates right beside them."""
    spared = [main]
    if page.heading and not main.holds(page.heading):
        spared.append(_introduction(page, page.heading, main))
    first_line = min(box.start for box in spared)
    for sibling in page.children(main.parent or main):
        if sibling is not main and sibling.start >= first_line and _is_fact_box(page, sibling):
            spared.append(sibling)
    page.drop_outside(spared, "outside the main element")


def _introduction(page: Outline, heading: Box, main: Box) -> Box:
    """The largest box before <main> that holds the heading and few links; failing that, the heading."""
    introduction = heading
    for box in heading.lineage():
        if box.holds(main) or box.kinds & names.BANNER or page.links(box) > page.size(box) / 3:
            break
        introduction = box
    return introduction if introduction.end <= main.start else heading


def _is_fact_box(page: Outline, box: Box) -> bool:
    if box.kinds & _NEVER_SPARED or page.size(box) >= _LONG_FACT_BOX:
        return False
    return page.links(box) < page.size(box) / 2 and states_fact(page, box)


def drop_surroundings(page: Outline, scope: Box) -> None:
    """Drop what stands before the content, and the links beside it. Other text may tell pages apart, and stays."""
    page.measure()
    _drop_links_before_heading(page, scope)
    page.measure()
    if page.prose(scope) < _ENOUGH_PROSE:
        return
    prose_box = _prose_container(page, scope)
    if prose_box is not scope:
        _drop_around(page, prose_box, scope)


def _drop_around(page: Outline, prose_box: Box, scope: Box) -> None:
    """Judge the boxes outside the one with the prose, outermost first."""
    heading = page.heading if scope.holds(page.heading) else None
    content = prose_box
    if heading:
        content = next(box for box in prose_box.lineage() if box.holds(heading))
    may_drop_links = not _is_beside_listing(page, prose_box, scope)

    def reason_to_drop(box: Box) -> str:
        if not page.size(box) or box.holds(prose_box) or box.holds(heading):
            return ""
        if heading and box.end <= content.start:
            return "" if states_fact(page, box) or _has_date(page, box) else "before the content's container"
        if may_drop_links and _is_side_column(page, box, content) and not _titles_the_prose(page, box, prose_box):
            return "links beside the container of the prose"
        return ""

    index = scope.index + 1
    while index < scope.after:
        box = page.boxes[index]
        reason = reason_to_drop(box)
        if reason:
            page.drop(box.start, box.end, reason)
            page.surroundings.append(box)
        looks_inside = not reason and box is not prose_box and box.tag in WRAPPERS
        index = index + 1 if looks_inside else box.after


def _prose_container(page: Outline, scope: Box) -> Box:
    """The smallest container that holds nearly all of the prose."""
    least = _NEARLY_ALL * page.prose(scope)
    container = box = scope
    while True:
        inner = next((child for child in page.children(box) if page.prose(child) >= least), None)
        if inner is None or inner.tag not in WRAPPERS:
            return container
        box = inner
        if box.tag in CONTAINERS:
            container = box


def _is_side_column(page: Outline, box: Box, content: Box) -> bool:
    """Whether a box is a column of links. Within the content it takes more links to be one."""
    if content.holds(box):
        is_column = box.tag in CONTAINERS and box.line_count >= _FEWEST_COLUMN_LINES and is_link_group(page, box)
    else:
        is_column = box.tag not in _NOT_A_GROUP and page.links(box) >= page.size(box) / 3
    return is_column and not is_offer(page, box) and not _is_subject_line(page, box)


def _is_subject_line(page: Outline, box: Box) -> bool:
    """Whether a box is one line with words of its own beside its links, and not a row of links with separators."""
    if box.line_count > 1 or page.size(box) - page.links(box) < _TWO_WORDS:
        return False
    return _SEPARATORS.isdisjoint(page.lines[box.start])


def _titles_the_prose(page: Outline, box: Box, prose_box: Box) -> bool:
    """Whether a box is the header of the prose, as where a tag page prints one post under its linked title."""
    if box.end != prose_box.start or box.parent is not prose_box.parent:
        return False
    return box.line_count < _LONG_DATE_BOX_LINES and page.owners[box.start].tag in HEADINGS


def _has_date(page: Outline, box: Box) -> bool:
    """Whether a box is small and holds a date."""
    if page.size(box) >= _LONG_DATE_BOX or box.line_count >= _LONG_DATE_BOX_LINES:
        return False
    return any(map(phrases.DATE.search, page.kept(box)))


def _is_beside_listing(page: Outline, prose_box: Box, scope: Box) -> bool:
    """Whether the prose only introduces a listing, whose items between the heading and the end are the content."""
    if prose_box.tag == "article":
        return False
    first_line = page.heading.end if page.heading else prose_box.start
    around = (*range(first_line, prose_box.start), *range(prose_box.end, scope.end))
    others = [at for at in around if not page.reasons[at]]
    if sum(len(page.lines[at]) for at in others) > page.size(prose_box) / 2:
        return True
    prices = sum(1 for at in others if phrases.PRICE.search(page.lines[at][:_PRICE_SEARCHED]))
    if prices >= _FEWEST_PRICES:
        return True
    items = sum(1 for at in others if page.linked[at])
    is_short = page.prose(prose_box) < _ARTICLE
    if is_short and items and (items >= _FEWEST_LISTED_ITEMS or is_paginated(page)):
        return True
    listings = (box for box in page.named if box.kinds & names.LISTING and page.size(box))
    return any(not prose_box.holds(box) and not box.holds(prose_box) for box in listings)


def is_link_group(page: Outline, box: Box) -> bool:
    """Whether a box is mostly links, and more than one item or row."""
    return box.tag not in _NOT_A_GROUP and page.link_share(box) >= _LINK_GROUP_SHARE


def _drop_links_before_heading(page: Outline, scope: Box) -> None:
    """Drop the groups of links before the main heading. Those after it may be a listing's items."""
    heading = page.heading
    if not heading or not scope.holds(heading):
        return
    has_text = page.prose_between(heading.end, scope.end) >= _PHRASE
    index = scope.index + 1
    while index < heading.index:
        box = page.boxes[index]
        index += 1
        if not is_link_group(page, box) or box.holds(heading):
            continue
        if has_text or page.size(box) < page.size(scope) / 2:
            page.drop(box.start, box.end, "links before the main heading")
            page.surroundings.append(box)
            index = box.after
