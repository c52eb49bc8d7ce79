"""Drop lines that their wording gives away: bylines, tag lists, time stamps, related items."""

from collections import Counter

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import CONTAINERS, HEADINGS, Box, Outline
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.genre import is_paginated
from dupcrawl.content.extraction.rules.key_details import is_fact

# Sizes in characters.
_STAMP_OPENING = 9
_LONG_LINK = 30
_LONG_DATE = 40
_SHORTEST_REPEAT = 40
_LONG_NAME_LINE = 60
_LONGEST_TITLE = 60
_PROSE_BEFORE_LIST = 60
_LONGEST_LINE = 200
_LONG_TAG_LIST = 120
_LONG_TAG_LIST_AFTER_COLON = 300

# Bylines and stamps are looked for only in these lines, and in those with a named inline element.
_FIRST_LINES = 3
_LINES_AFTER_HEADING = 4
_LAST_LINES = 5

# Shares of a text that are in links.
_TEASER_LINK_SHARE = 0.1
_TAG_LINE_LINK_SHARE = 0.6
_TAG_LIST_LINK_SHARE = 0.7

_FEWEST_REPEATS = 4
_NEARBY_LINES = 2
_RUN_OF_STAMPS = 3
_MOST_BYLINE_SPACES = 18
_WORDS_OF_A_SENTENCE = 6
_MOST_LIST_LINES = 100
_FEWEST_PAGINATED_ITEMS = 5
_FEWEST_LISTED_ITEMS = 9

_LOOSE_TAGS = CONTAINERS - {"td"} | {"p"}
_REPEATING_BY_NATURE = frozenset(["pre", "td", "th", "dd", "dt"])
REPEATED_LINK = "a link that every item repeats"
_BYLINE = "a byline"
_TAG_LIST = "a list of tags"


def drop_repeated_links(page: Outline, scope: Box) -> None:
    """Drop a link such as "Read more" or "Add to cart" that every item of a page has."""
    lines = page.lines
    wholly_linked = (at for at in range(scope.start, scope.end) if page.linked[at] == len(lines[at]))
    links = [at for at in wholly_linked if len(lines[at]) < _LONG_LINK and page.owners[at].tag in _LOOSE_TAGS]
    counts = Counter(lines[at] for at in links)
    for at in links:
        if counts[lines[at]] >= _FEWEST_REPEATS and not any(map(str.isdigit, lines[at])):
            page.drop(at, at + 1, REPEATED_LINK)


def drop_repeated_lines(page: Outline) -> None:
    """Drop a long line that the page has had before: a copy for small screens, a carousel's loop, a quotation.

    This comes after all other rules, so that the first of the lines is sure to stay.
    """
    seen = set(page.kept(page.heading)) if page.heading else set()
    for at, line in enumerate(page.lines):
        if len(line) < _SHORTEST_REPEAT or page.reasons[at] or (page.heading and page.heading.holds_line(at)):
            continue
        if line in seen and page.owners[at].tag not in _REPEATING_BY_NATURE:
            page.drop(at, at + 1, "said before on this page")
        seen.add(line)


def drop_telltale_lines(page: Outline, scope: Box) -> None:
    """Drop bylines, tag lists, time stamps and related items that only their wording gives away."""
    page.measure()
    for at in _possible_titles(page, scope):
        _drop_titled_links(page, at, scope)
    page.measure()
    for at in _lines_to_check(page, scope):
        owner = page.owners[at]
        if len(page.lines[at]) > _LONGEST_LINE or owner is page.heading or owner.tag == "pre":
            continue
        reason = _reason_to_drop(page, at)
        if reason and not is_fact(page, at):
            page.drop(at, at + 1, reason)


def _possible_titles(page: Outline, scope: Box) -> list[int]:
    """The short lines without links that are a heading or stand before a link."""
    titles = []
    for at in range(scope.start, min(scope.end, len(page.lines) - 1)):
        if page.reasons[at] or page.linked[at] or len(page.lines[at]) > _LONGEST_TITLE:
            continue
        owner = page.owners[at]
        if owner is not page.heading and (page.linked[at + 1] or owner.tag in HEADINGS):
            titles.append(at)
    return titles


def _lines_to_check(page: Outline, scope: Box) -> list[int]:
    """The kept lines where a byline or a stamp may stand. A page's only line is never one."""
    kept = [at for at in range(scope.start, scope.end) if not page.reasons[at]]
    if len(kept) <= 1:
        return []
    lines = {*kept[:_FIRST_LINES], *kept[-_LAST_LINES:], *page.inline.keys() & kept}
    if page.heading:
        lines.update([at for at in kept if at >= page.heading.end][:_LINES_AFTER_HEADING])
    return sorted(lines)


def _reason_to_drop(page: Outline, at: int) -> str:
    line, linked = page.lines[at], page.linked[at]
    kinds, named = page.inline.get(at, (0, 0))
    half = len(line) / 2
    if kinds & names.TAGS and named >= half:
        return _TAG_LIST
    if linked and _is_tag_line(line, linked):
        return _TAG_LIST
    if kinds & names.BYLINE and named >= half:
        return _BYLINE
    if kinds & (names.MENU | names.PROMOTION) and min(named, linked) >= half:
        return "navigation"
    if linked > half and page.owners[at].tag in _LOOSE_TAGS and phrases.COMMAND.fullmatch(line):
        return "a link back, or to print"
    if phrases.PRINT_NOTICE.match(line):
        return "a print view's notice"
    if _is_stamp(page, at):
        return "a time stamp or copyright line"
    if _is_byline(page, at) or _is_date_of_byline(page, at):
        return _BYLINE
    return ""


def _is_tag_line(line: str, linked: int) -> bool:
    """Whether a line is a label such as "Tags:" and then mostly links."""
    label = phrases.TAG_LABEL.match(line)
    if label is None:
        return False
    letters = sum(map(str.isalnum, line[label.end() :]))
    return linked >= _TAG_LINE_LINK_SHARE * letters


def _is_stamp(page: Outline, at: int) -> bool:
    """Whether a line is a time stamp or a copyright line. A run of them is content, as a list of holders is."""
    line = page.lines[at]
    if not phrases.STAMP.match(line):
        return False
    has_particulars = page.linked[at] or "." in line[:-1] or phrases.DIGIT.search(line)
    if not has_particulars:
        return False
    nearby = page.lines[max(0, at - _NEARBY_LINES) : at + _NEARBY_LINES + 1]
    alike = sum(other[:_STAMP_OPENING] == line[:_STAMP_OPENING] for other in nearby)
    return alike < _RUN_OF_STAMPS


def _is_byline(page: Outline, at: int) -> bool:
    """Whether a line has a name or a word such as "Posted", with a date in the same line or alone in the next."""
    line = page.lines[at]
    if line.count(" ") > _MOST_BYLINE_SPACES:
        return False
    is_signed_date = phrases.DIGIT.search(line) and phrases.SIGNED_DATE.search(line)
    if not (page.inline_kinds(at) & names.META or phrases.BYLINE.match(line) or is_signed_date):
        return False
    if phrases.DATE.search(line):
        # A sentence that opens with "Published" or "By May" has more to say than a date and a name.
        is_sentence = line.endswith(".") and sum(map(str.islower, line.split())) >= _WORDS_OF_A_SENTENCE
        return not is_sentence
    has_next = at + 1 < len(page.lines)
    return len(line) < _LONG_NAME_LINE and has_next and _is_lone_date(page.lines[at + 1])


def _is_date_of_byline(page: Outline, at: int) -> bool:
    """Whether a line is the date that the byline before it lacks."""
    if at == 0 or page.reasons[at - 1] != _BYLINE:
        return False
    return _is_lone_date(page.lines[at]) and not phrases.DATE.search(page.lines[at - 1])


def _is_lone_date(line: str) -> bool:
    return len(line) < _LONG_DATE and phrases.DATE.search(line) is not None


def _drop_titled_links(page: Outline, at: int, scope: Box) -> None:
    """Drop a title such as "Related products" or "Tags" with the links that it announces."""
    title = page.lines[at]
    prose_before = page.prose_between(scope.start, at)
    if page.reasons[at] or prose_before < _PROSE_BEFORE_LIST:
        return
    is_related = phrases.RELATED_TITLE.fullmatch(title) is not None
    if not is_related and not phrases.TAG_LABEL.fullmatch(title):
        return
    end = section_end(page, at, scope, _MOST_LIST_LINES)
    if end - at > _MOST_LIST_LINES:
        return

    size = sum(map(len, page.lines[at + 1 : end]))
    links = sum(page.linked[at + 1 : end])
    items = page.count_linked_lines(at + 1, end)
    if not links or _is_the_listing(page, items, size, prose_before):
        return
    if is_related:
        opens_with_link = items > 1 and page.linked[at + 1] > 0
        are_teasers = links / size >= _TEASER_LINK_SHARE or opens_with_link
        is_lesser_part = page.prose_between(at, end) < prose_before
        if links >= size / 3 or (are_teasers and is_lesser_part):
            page.drop(at, end, "related items")
    else:
        too_long = _LONG_TAG_LIST_AFTER_COLON if ":" in title else _LONG_TAG_LIST
        if links >= _TAG_LIST_LINK_SHARE * size and size < too_long:
            page.drop(at, end, _TAG_LIST)


def _is_the_listing(page: Outline, items: int, size: int, prose_before: int) -> bool:
    """Whether a titled list is so large beside the text before it that it is what the page is for."""
    if items >= _FEWEST_LISTED_ITEMS and size > prose_before:
        return True
    return items >= _FEWEST_PAGINATED_ITEMS and size > prose_before / 2 and is_paginated(page)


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
