"""Drop lines that their wording gives away: bylines, tag lists, time stamps, related items."""

from collections import Counter

from dupcrawl.content.extraction import names, phrases
from dupcrawl.content.extraction.boilerplate import is_fact
from dupcrawl.content.extraction.genre import is_paginated
from dupcrawl.content.extraction.outline import CONTAINERS, HEADINGS, Box, Outline

_SHORT = 200
_FEWEST_REPEATS = 4
_LONGEST_LIST = 100
_LOOSE_TAGS = CONTAINERS - {"td"} | {"p"}


def drop_repeated_links(page: Outline, scope: Box) -> None:
    """Drop a link such as "Read more" or "Add to cart" that every item of a page has."""
    lines = page.lines
    links = [
        at
        for at in range(scope.start, scope.end)
        if page.linked[at] and page.linked[at] == len(lines[at]) < 30 and page.owners[at].tag in _LOOSE_TAGS
    ]
    counts = Counter(lines[at] for at in links)
    for at in links:
        if counts[lines[at]] >= _FEWEST_REPEATS and not any(map(str.isdigit, lines[at])):
            page.drop(at, at + 1, "a link that every item repeats")


def drop_telling_lines(page: Outline, scope: Box) -> None:
    """Drop bylines, tag lists, time stamps and related items that only their wording gives away."""
    page.measure()
    heading = page.heading
    lines, linked, owners, reasons = page.lines, page.linked, page.owners, page.reasons
    kept = [at for at in range(scope.start, scope.end) if not reasons[at]]
    for at in kept:
        may_be_title = at + 1 < len(lines) and not linked[at] and (linked[at + 1] or owners[at].tag in HEADINGS)
        if may_be_title and len(lines[at]) <= 60 and owners[at] is not heading:
            _drop_titled_links(page, at, scope)
    page.measure()
    kept = [at for at in kept if not page.reasons[at]]
    after_heading = [at for at in kept if at >= heading.end][:4] if heading else []
    for at in sorted({*kept[:3], *after_heading, *kept[-5:], *page.inline.keys() & kept}) if len(kept) > 1 else []:
        is_candidate = len(lines[at]) <= _SHORT and owners[at] is not heading and owners[at].tag != "pre"
        if is_candidate and (reason := _line_reason(page, at)):
            page.drop(at, at + 1, reason)


def _line_reason(page: Outline, at: int) -> str:
    line, linked = page.lines[at], page.linked[at]
    kinds, named = page.inline.get(at, (0, 0))
    reason = ""
    if (kinds & names.TAGS and named * 2 >= len(line)) or (linked and _is_tag_line(line, linked)):
        reason = "a list of tags"
    elif kinds & names.BYLINE and named * 2 >= len(line):
        reason = "a byline"
    elif kinds & (names.MENU | names.PROMOTION) and min(named, linked) * 2 >= len(line):
        reason = "navigation"
    elif linked * 2 > len(line) and page.owners[at].tag in _LOOSE_TAGS and phrases.COMMAND.fullmatch(line):
        reason = "a link back, or to print"
    elif phrases.PRINT_NOTICE.match(line):
        reason = "a print view's notice"
    elif _is_stamp(page, at):
        reason = "a time stamp or copyright line"
    elif _is_byline(page, at, kinds):
        reason = "a byline"
    elif at and page.reasons[at - 1] == "a byline" and len(line) < 40 and phrases.DATE.search(line):
        reason = "a byline" if not phrases.DATE.search(page.lines[at - 1]) else ""
    return "" if not reason or is_fact(page, at) else reason


def _is_stamp(page: Outline, at: int) -> bool:
    """A run of such lines is the subject of the page, as in a list of copyright holders."""
    line = page.lines[at]
    if not phrases.STAMP.match(line) or not (page.linked[at] or "." in line[:-1] or phrases.DIGIT.search(line)):
        return False
    return sum(other[:9] == line[:9] for other in page.lines[max(0, at - 2) : at + 3]) < 3


def _is_tag_line(line: str, linked: int) -> bool:
    label = phrases.TAG_LABEL.match(line)
    return label is not None and linked >= 0.6 * sum(map(str.isalnum, line[label.end() :]))


def _is_byline(page: Outline, at: int, kinds: int) -> bool:
    """A name or a word such as "Posted", with a date in the same line or alone in the next."""
    line = page.lines[at]
    if line.count(" ") > 18:
        return False
    has_digit = phrases.DIGIT.search(line) is not None
    if not (kinds & names.META or phrases.BYLINE.match(line) or (has_digit and phrases.SIGNED_DATE.search(line))):
        return False
    following = page.lines[at + 1] if at + 1 < len(page.lines) else ""
    if phrases.DATE.search(line):
        # A sentence that opens with "Published" or "By May" has more to say than a date and a name.
        return not line.endswith(".") or sum(word.islower() for word in line.split()) < 6
    return len(line) < 60 and len(following) < 40 and phrases.DATE.search(following) is not None


def _drop_titled_links(page: Outline, at: int, scope: Box) -> None:
    """Drop a title such as "Related products" or "Tags" with the links that it announces."""
    line = page.lines[at]
    if page.reasons[at] or page.prose_between(scope.start, at) < 60:
        return
    is_related = phrases.RELATED_TITLE.fullmatch(line) is not None
    if not is_related and not phrases.TAG_LABEL.fullmatch(line):
        return
    end = section_end(page, at, scope, _LONGEST_LIST)
    if end - at > _LONGEST_LIST:
        return
    size, links = sum(map(len, page.lines[at + 1 : end])), sum(page.linked[at + 1 : end])
    before = page.prose_between(scope.start, at)
    items = sum(map(bool, page.linked[at + 1 : end]))
    if items > 4 and size * 2 > before and (is_paginated(page) or (items > 8 and size > before)):
        return
    are_teasers = (links * 10 >= size or (items > 1 and page.linked[at + 1])) and page.prose_between(at, end) < before
    if is_related and links and (links * 3 >= size or are_teasers):
        page.drop(at, end, "related items")
    elif not is_related and links >= 0.7 * size > 0 and size < (300 if ":" in line else 120):
        page.drop(at, end, "a list of tags")


def section_end(page: Outline, at: int, scope: Box, longest: int | None = None) -> int:
    """Where the section titled by line `at` ends: with its box, at a sibling title of its rank, or past `longest`."""
    title = page.owners[at]
    if title.end > at + 1:
        return title.end
    while title.parent and title.parent is not scope and title.parent.end <= at + 1:
        title = title.parent
    outer = title.parent or scope
    rank = page.owners[at].tag if page.owners[at].tag in HEADINGS else "h6"
    following = title.after
    while following < outer.after:
        sibling = page.boxes[following]
        if sibling.tag in HEADINGS and sibling.tag <= rank:
            return sibling.start
        if longest is not None and sibling.start - at > longest:
            break
        following = sibling.after
    return outer.end
