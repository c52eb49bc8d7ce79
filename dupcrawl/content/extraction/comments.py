"""Find reader comments, and tell them from a forum's replies and from an article about comments."""

import re
from itertools import zip_longest

from dupcrawl.content.extraction import names, phrases
from dupcrawl.content.extraction.genre import is_forum
from dupcrawl.content.extraction.outline import HEADINGS, Box, Outline
from dupcrawl.content.extraction.positions import step
from dupcrawl.content.extraction.telltale_lines import section_end

_REASON = "reader comments"
_LOOK_AHEAD = 400
_MOST_TITLES = 20


def drop_comments(page: Outline, scope: Box) -> None:
    """Comments follow something that they comment on; without it, or in a forum, they are the content."""
    page.measure()
    spans = _named_spans(page, scope) + _titled_spans(page, scope)
    if not spans or (is_forum(page) and not _has_answers(page, spans)):
        return
    begin = page.heading.end if page.heading and scope.holds(page.heading) else scope.start
    for start, end in spans:
        if start > begin and page.prose_between(begin, start) >= 10 and not _continues_opening(page, begin, start, end):
            page.drop(start, end, _REASON)


def _named_spans(page: Outline, scope: Box) -> list[tuple[int, int]]:
    spans, resume = [], scope.index + 1
    named = [box for box in page.named if box.kinds & names.COMMENTS]
    for box, following in zip_longest(named, named[1:]):
        if not resume <= box.index < scope.after or box.holds(page.heading) or box.tag in ("td", "pre"):
            continue
        # A wrapper of both the article and its comments opens with more prose than precedes it.
        opening = page.prose_between(box.start, following.start if box.holds(following) else box.end)
        is_outweighing = opening > max(200, 2 * page.prose_between(scope.start, box.start))
        if is_outweighing and not _is_announced(page, box):
            continue
        resume = box.after
        inner = page.boxes[box.index + 1 : box.after]
        is_plain_section = page.owners[box.start].tag in HEADINGS and "comment" not in (
            box.node.attrs.get("class") or ""
        )
        if (
            any(part.kinds & (names.COMMENTS | names.FORM) for part in inner)
            or _is_signed(page, box.start, box.end)
            or (not is_plain_section and (box.end - box.start > 1 or box.tag != "p"))
        ):
            spans.append((box.start, box.end))
    return spans


def _is_announced(page: Outline, box: Box) -> bool:
    lines = page.lines[max(0, box.start - 1) : box.start + 1]
    is_titled = any(len(line) < 120 and phrases.COMMENTS_TITLE.fullmatch(line) for line in lines)
    return is_titled or _is_signed(page, box.start, min(box.end, box.start + 3))


def _titled_spans(page: Outline, scope: Box) -> list[tuple[int, int]]:
    spans = []
    titles = [
        at
        for at in range(scope.start + 1, scope.end)
        if len(line := page.lines[at]) < (120 if page.owners[at].tag in HEADINGS else 24)
        and phrases.COMMENT_WORD.search(line.lower())
        and not page.linked[at]
        and page.owners[at] is not page.heading
        and page.owners[at].tag not in ("th", "td", "li", "pre", "dt")
    ]
    for at in titles[:_MOST_TITLES]:
        line = page.lines[at]
        if phrases.REPLY_TITLE.fullmatch(line):
            end = section_end(page, at, scope)
            if _is_signed(page, at + 1, end) or page.prose_between(at, end) < 300:
                spans.append((at, end))
        elif phrases.COMMENTS_TITLE.fullmatch(line):
            end = section_end(page, at, scope)
            is_counted = len(line) < 24 and any(map(str.isdigit, line)) and not re.match(r"\d+\.", line)
            says_none = end > at + 1 and phrases.NO_COMMENTS.match(page.lines[at + 1])
            is_empty = (is_counted or says_none) and page.prose_between(at, end) < 100
            if is_empty or _is_signed(page, at + 1, min(end, at + 6)) or _quotations(page, at, end):
                spans.append((at, end))
    return spans


def _is_signed(page: Outline, start: int, end: int) -> bool:
    return any(_is_signature(page, at) for at in range(start, min(end, start + _LOOK_AHEAD)))


def _is_signature(page: Outline, at: int) -> bool:
    """A name with a date or a time, alone in its line or opening it. A sentence that mentions a date is none."""
    line, owner = page.lines[at], page.owners[at]
    opening = line[:70]
    if owner.tag == "pre" or not any(sign.search(opening) for sign in (phrases.DATE, phrases.SAYS, phrases.CLOCK)):
        return False
    is_label = len(line) < 100 and (not line.endswith(".") or sum(map(str.islower, line.split())) < 2 or ":" in line)
    return is_label or ": " in opening or _opens_with_name(owner)


def _opens_with_name(box: Box) -> bool:
    first = box.node.first_child
    return first is not None and first.tag in ("b", "strong", "cite", "time")


def _quotations(page: Outline, at: int, end: int) -> bool:
    """Whether the title is followed by nothing but repeated boxes, each a quotation or a name and a text."""
    first = page.owners[at].after
    items: list[Box] = []
    while first < len(page.boxes) and page.boxes[first].start < end and len(items) < 8:
        box = page.boxes[first]
        if box.start == at + 1 and box.end == end:
            first += 1
        else:
            items.append(box)
            first = box.after
    return len(items) > 1 and all(
        step(item) == step(items[0])
        and (item.tag == "blockquote" or (_opens_with_name(item) and item.tag != "p") or _is_name_and_text(page, item))
        for item in items
    )


def _is_name_and_text(page: Outline, item: Box) -> bool:
    return (
        item.tag in ("div", "li", "article")
        and 1 < item.end - item.start < 6
        and len(page.lines[item.start]) < 30
        and page.owners[item.start].tag not in HEADINGS
        and all(owner.tag != "pre" for owner in page.owners[item.start : item.end])
    )


def _has_answers(page: Outline, spans: list[tuple[int, int]]) -> bool:
    """On a page of questions and answers, the answers are the replies and the remarks on them are comments."""
    answer = next((box for box in page.boxes if box.kinds & names.ANSWER and page.prose(box) > 100), None)
    return answer is not None and not any(start <= answer.start < end for start, end in spans)


def _continues_opening(page: Outline, begin: int, start: int, end: int) -> bool:
    """In a thread, the opening post is built like the replies."""
    opening = max(range(begin, min(start, begin + 30)), key=lambda at: len(page.lines[at]))
    reply = max(range(start, min(end, start + 30)), key=lambda at: len(page.lines[at]))
    first, second = (_wrappers(page.owners[at], other) for at, other in ((opening, reply), (reply, opening)))
    return bool(first) and first == second[: len(first)] and any("." in name for name in first)


def _wrappers(box: Box, other_line: int) -> list[str]:
    """The innermost boxes around a text that do not hold the other line too."""
    steps: list[str] = []
    for outer in box.lineage():
        if outer.start <= other_line < outer.end or len(steps) == 2:
            break
        if outer.tag != "p":
            steps.append(step(outer))
    return steps
