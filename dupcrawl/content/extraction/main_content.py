"""Find the content by what text looks like: long, punctuated lines with few links, under the main heading."""

from dupcrawl.content.extraction import names, phrases
from dupcrawl.content.extraction.boilerplate import is_offer, states_fact
from dupcrawl.content.extraction.genre import is_paginated
from dupcrawl.content.extraction.outline import CONTAINERS, HEADINGS, WRAPPERS, Box, Outline

_ROOT_SHARE = 0.8
_ENOUGH_PROSE = 300
_ARTICLE = 1500
_LISTED_ITEMS = 9
_NOT_A_GROUP = HEADINGS | {"li", "tr", "tbody", "dd", "dt", "pre"}


def find_main(page: Outline) -> Box | None:
    """The smallest box around every <main>, unless it is a placeholder beside the real text."""
    mains = [box for box in page.named if box.kinds & names.MAIN]
    if not mains:
        return None
    main = next(box for box in mains[0].lineage() if box.holds(mains[-1]))
    if page.size(main) < 100 and not any(box.tag == "h1" for box in page.boxes[main.index : main.after]):
        elsewhere = next((box for box in page.boxes if box.tag == "h1"), None)
        if elsewhere and elsewhere.parent and page.prose(elsewhere.parent) > _ENOUGH_PROSE:
            return None
    return main if main.parent else None


def narrow_to_main(page: Outline, main: Box) -> None:
    """Keep <main>, the main heading with its own box, and prices, codes and dates right beside them."""
    spared = [main]
    heading = page.heading
    if heading and not main.holds(heading):
        intro = heading
        for box in heading.lineage():
            if box.holds(main) or box.kinds & names.BANNER or page.links(box) * 3 > page.size(box):
                break
            intro = box
        spared.append(intro if intro.end <= main.start else heading)
    begin = min(box.start for box in spared)
    spared += [
        box
        for box in page.children(main.parent or main)
        if box.start >= begin
        and box is not main
        and not box.kinds & (names.FOOTER | names.BANNER | names.HEADER | names.OVERLAY | names.RELATED)
        and page.links(box) * 2 < page.size(box) < 300
        and states_fact(page, box)
    ]
    page.drop_outside(spared, "outside the main element")


def drop_surroundings(page: Outline, scope: Box) -> None:
    """Drop what stands before the content, and the links beside it. Other text may tell pages apart, and stays."""
    page.measure()
    _drop_links_before_heading(page, scope)
    page.measure()
    total = page.prose(scope)
    if total < _ENOUGH_PROSE:
        return
    body = _prose_container(page, scope, total)
    heading = page.heading if scope.holds(page.heading) else None
    if body is scope:
        return
    root = next(box for box in body.lineage() if box.holds(heading)) if heading else body
    may_drop_links = not _is_beside_listing(page, body, scope)
    at = scope.index + 1
    while at < scope.after:
        box = page.boxes[at]
        reason = ""
        if page.size(box) and not box.holds(body) and not box.holds(heading):
            if heading and box.end <= root.start and page.prose(root) >= _ROOT_SHARE * total:
                reason = "" if states_fact(page, box) or _has_date(page, box) else "before the content's container"
            elif may_drop_links and _is_side_column(page, box, root):
                reason = "links beside the container of the prose"
        if reason:
            page.drop(box.start, box.end, reason)
        at = box.after if reason or box is body or box.tag not in WRAPPERS else at + 1


def _prose_container(page: Outline, scope: Box, total: int) -> Box:
    """The smallest container that holds nearly all of the prose."""
    found = box = scope
    while inner := next((box for box in page.children(box) if page.prose(box) >= _ROOT_SHARE * total), None):
        if inner.tag not in WRAPPERS:
            break
        box = inner
        found = box if box.tag in CONTAINERS else found
    return found


def _is_side_column(page: Outline, box: Box, root: Box) -> bool:
    if root.holds(box):
        is_column = box.tag in CONTAINERS and box.end - box.start > 2 and is_link_group(page, box)
    else:
        is_column = box.tag not in _NOT_A_GROUP and page.links(box) * 3 >= page.size(box)
    return is_column and not is_offer(page, box)


def _has_date(page: Outline, box: Box) -> bool:
    return page.size(box) < 100 and box.end - box.start < 9 and any(map(phrases.DATE.search, page.kept(box)))


def _is_beside_listing(page: Outline, box: Box, scope: Box) -> bool:
    """A listing's introduction holds its prose, but the items between the heading and the end are its content."""
    if box.tag == "article":
        return False
    begin = page.heading.end if page.heading else box.start
    others = [at for at in (*range(begin, box.start), *range(box.end, scope.end)) if not page.reasons[at]]
    size = sum(len(page.lines[at]) for at in others)
    if size * 2 > page.size(box) or sum(phrases.PRICE.search(page.lines[at][:80]) is not None for at in others) > 2:
        return True
    items = sum(page.linked[at] > 0 for at in others)
    if page.prose(box) < _ARTICLE and items and (items >= _LISTED_ITEMS or is_paginated(page)):
        return True
    return any(
        other.kinds & names.LISTING and page.size(other) and not box.holds(other) and not other.holds(box)
        for other in page.named
    )


def is_link_group(page: Outline, box: Box) -> bool:
    return box.tag not in _NOT_A_GROUP and page.links(box) >= 0.6 * page.size(box) > 0


def _drop_links_before_heading(page: Outline, scope: Box) -> None:
    """Links after the main heading may be a listing's items; those before it are not."""
    heading = page.heading
    if not heading or not scope.holds(heading):
        return
    has_text = page.prose_between(heading.end, scope.end) >= 40
    at = scope.index + 1
    while at < heading.index:
        box = page.boxes[at]
        at += 1
        if is_link_group(page, box) and not box.holds(heading) and (has_text or page.size(box) * 2 < page.size(scope)):
            page.drop(box.start, box.end, "links before the main heading")
            at = box.after
