"""What readers add: comments, told from a forum's replies and from an article about comments, and reviews."""

import re
from itertools import islice, zip_longest
from typing import NamedTuple

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import HEADINGS, Box, Outline
from dupcrawl.content.extraction.page.positions import step
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.genre import is_forum
from dupcrawl.content.extraction.rules.key_details import count_prices
from dupcrawl.content.extraction.rules.telltale_lines import section_end

# Sizes in characters.
_ANY_PROSE = 10
_LONG_LABEL = 24
_LONG_NAME = 30
_SIGNATURE_OPENING = 70
_SENTENCE = 100
_LONG_TITLE = 120
_SHORT_PARAGRAPH = 200
_PARAGRAPH = 300

# How many lines to search.
_FIRST_LINES = 3
_TITLE_AND_FIRST_COMMENT = 6
_POST_LINES = 30
_SIGNATURE_SEARCH = 400

_MOST_TITLES = 20
_MOST_COMMENT_LINES = 5
_ITEMS_COMPARED = 8
_WRAPPERS_COMPARED = 2
_NUMBERED_SECTION = re.compile(r"\d+\.")

_DECLARED_PRODUCT = 'meta[property="og:type"][content$="product"],meta[property$="price:amount"]'
_LINES_BEFORE_PRICE = 25
_DESCRIPTION = 100  # characters of prose


class _Span(NamedTuple):
    """The lines `start:end` of a page."""

    start: int
    end: int


def drop_comments(page: Outline, scope: Box) -> None:
    """Drop the comments that follow a text. Without a text before them, or in a forum, they are the content."""
    page.measure()
    spans = _named_spans(page, scope) + _titled_spans(page, scope)
    if not spans:
        return
    if is_forum(page) and not _has_answers(page, spans):
        return
    text_start = scope.start
    if page.heading and scope.holds(page.heading):
        text_start = page.heading.end
    for span in spans:
        follows_text = span.start > text_start and page.prose_between(text_start, span.start) >= _ANY_PROSE
        if follows_text and not _is_built_like(page, _Span(text_start, span.start), span):
            page.drop(span.start, span.end, "reader comments")


def _named_spans(page: Outline, scope: Box) -> list[_Span]:
    """The outermost boxes that are named as comments and look like them."""
    spans = []
    next_index = scope.index + 1
    named = [box for box in page.named if box.kinds & names.COMMENTS]
    for box, following in zip_longest(named, named[1:]):
        if not next_index <= box.index < scope.after:
            continue
        if box.holds(page.heading) or box.tag in ("td", "pre") or _wraps_the_article(page, box, following, scope):
            continue
        next_index = box.after
        if _looks_like_comments(page, box):
            spans.append(_Span(box.start, box.end))
    return spans


def _wraps_the_article(page: Outline, box: Box, following: Box | None, scope: Box) -> bool:
    """Whether a box holds the article too: it opens, unannounced, with far more prose than precedes it."""
    opening_end = following.start if following and box.holds(following) else box.end
    opening = page.prose_between(box.start, opening_end)
    preceding = page.prose_between(scope.start, box.start)
    return opening > max(_SHORT_PARAGRAPH, 2 * preceding) and not _is_announced(page, box)


def _is_announced(page: Outline, box: Box) -> bool:
    """Whether a box opens with a title such as "3 comments", or with a signature."""
    lines = page.lines[max(0, box.start - 1) : box.start + 1]
    if any(len(line) < _LONG_TITLE and phrases.COMMENTS_TITLE.fullmatch(line) for line in lines):
        return True
    return _is_signed(page, box.start, min(box.end, box.start + _FIRST_LINES))


def _looks_like_comments(page: Outline, box: Box) -> bool:
    """Whether a box that is named as comments is more than a section about them, or a one-line remark."""
    if any(part.kinds & (names.COMMENTS | names.FORM) for part in page.boxes[box.index + 1 : box.after]):
        return True
    if _is_signed(page, box.start, box.end):
        return True
    has_title = page.owners[box.start].tag in HEADINGS
    if has_title and "comment" not in (box.node.attrs.get("class") or ""):
        return False
    return box.line_count > 1 or box.tag != "p"


def _titled_spans(page: Outline, scope: Box) -> list[_Span]:
    """The sections under a title such as "Leave a reply" or "3 comments"."""
    spans = []
    for at in _possible_titles(page, scope)[:_MOST_TITLES]:
        line = page.lines[at]
        if phrases.REPLY_TITLE.fullmatch(line):
            end = section_end(page, at, scope)
            if _is_signed(page, at + 1, end) or page.prose_between(at, end) < _PARAGRAPH:
                spans.append(_Span(at, end))
        elif phrases.COMMENTS_TITLE.fullmatch(line):
            end = section_end(page, at, scope)
            opens_signed = _is_signed(page, at + 1, min(end, at + _TITLE_AND_FIRST_COMMENT))
            if opens_signed or _is_empty_section(page, at, end) or _has_only_remarks(page, at, end):
                spans.append(_Span(at, end))
    return spans


def _possible_titles(page: Outline, scope: Box) -> list[int]:
    """The short lines without links that speak of comments."""
    titles = []
    for at in range(scope.start + 1, scope.end):
        line, owner = page.lines[at], page.owners[at]
        too_long = _LONG_TITLE if owner.tag in HEADINGS else _LONG_LABEL
        if len(line) >= too_long or page.linked[at] or not phrases.COMMENT_WORD.search(line.lower()):
            continue
        if owner is not page.heading and owner.tag not in ("th", "td", "li", "pre", "dt"):
            titles.append(at)
    return titles


def _is_empty_section(page: Outline, at: int, end: int) -> bool:
    """Whether a section has no more than a count of comments, or a note that there are none."""
    if page.prose_between(at, end) >= _SENTENCE:
        return False
    if end > at + 1 and phrases.NO_COMMENTS.match(page.lines[at + 1]):
        return True
    title = page.lines[at]
    return len(title) < _LONG_LABEL and any(map(str.isdigit, title)) and not _NUMBERED_SECTION.match(title)


def _is_signed(page: Outline, start: int, end: int) -> bool:
    return any(_is_signature(page, at) for at in range(start, min(end, start + _SIGNATURE_SEARCH)))


def _is_signature(page: Outline, at: int) -> bool:
    """Whether a line is, or opens with, a name and a date or a time. A sentence that mentions a date is none."""
    line, owner = page.lines[at], page.owners[at]
    if owner.tag == "pre":
        return False
    opening = line[:_SIGNATURE_OPENING]
    if not any(sign.search(opening) for sign in (phrases.DATE, phrases.SAYS, phrases.CLOCK)):
        return False
    if ": " in opening or _opens_with_name(owner):
        return True
    if len(line) >= _SENTENCE:
        return False
    lower_case_words = sum(map(str.islower, line.split()))
    is_sentence = line.endswith(".") and lower_case_words > 1 and ":" not in line
    return not is_sentence


def _opens_with_name(box: Box) -> bool:
    first = box.node.first_child
    return first is not None and first.tag in ("b", "strong", "cite", "time")


def _has_only_remarks(page: Outline, at: int, end: int) -> bool:
    """Whether the title is followed by nothing but like boxes, each a quotation or a name and a text."""
    index = page.owners[at].after
    items: list[Box] = []
    while index < len(page.boxes) and page.boxes[index].start < end and len(items) < _ITEMS_COMPARED:
        box = page.boxes[index]
        is_wrapper = box.start == at + 1 and box.end == end
        if is_wrapper:
            index += 1
        else:
            items.append(box)
            index = box.after
    return len(items) > 1 and all(step(item) == step(items[0]) and _is_remark(page, item) for item in items)


def _is_remark(page: Outline, item: Box) -> bool:
    """Whether a box is a quotation, or a name and a short text."""
    if item.tag == "blockquote":
        return True
    if item.tag != "p" and _opens_with_name(item):
        return True
    if item.tag not in ("div", "li", "article") or not 1 < item.line_count <= _MOST_COMMENT_LINES:
        return False
    if len(page.lines[item.start]) >= _LONG_NAME or page.owners[item.start].tag in HEADINGS:
        return False
    return all(owner.tag != "pre" for owner in page.owners[item.start : item.end])


def _has_answers(page: Outline, spans: list[_Span]) -> bool:
    """Whether the page has answers outside the spans. Then those are the replies, and the remarks on them comments."""
    answer = next((box for box in page.boxes if box.kinds & names.ANSWER and page.prose(box) > _SENTENCE), None)
    return answer is not None and not any(start <= answer.start < end for start, end in spans)


def _is_built_like(page: Outline, text: _Span, comments: _Span) -> bool:
    """Whether a text stands in boxes of the same classes as the comments, as the opening post of a thread does."""
    opening = _longest_line(page, text)
    reply = _longest_line(page, comments)
    around_opening = _wrappers(page.owners[opening], reply)
    around_reply = _wrappers(page.owners[reply], opening)
    has_class = any("." in name for name in around_opening)
    return has_class and around_opening == around_reply[: len(around_opening)]


def _longest_line(page: Outline, span: _Span) -> int:
    first_lines = range(span.start, min(span.end, span.start + _POST_LINES))
    return max(first_lines, key=lambda at: len(page.lines[at]))


def _wrappers(box: Box, other_line: int) -> list[str]:
    """The innermost boxes around a text that do not hold the other line too, as selectors."""
    steps: list[str] = []
    for outer in box.lineage():
        if outer.holds_line(other_line) or len(steps) == _WRAPPERS_COMPARED:
            break
        if outer.tag != "p":
            steps.append(step(outer))
    return steps


def drop_reviews(page: Outline, scope: Box) -> None:
    """Drop a product's reviews, which come and go, unless the heading announces them or they are all the text."""
    heading = page.heading
    if heading is None or phrases.REVIEW_WORD.search(page.lines[heading.start]):
        return
    reviews: list[Box] = []
    for box in page.named:
        if box.kinds & names.REVIEWS and box.start >= heading.end and scope.holds(box):
            is_nested = reviews and reviews[-1].holds(box)
            if not is_nested:
                reviews.append(box)
    if not reviews or not _is_product(page, heading):
        return
    page.measure()
    if page.prose(scope) - sum(map(page.prose, reviews)) >= _DESCRIPTION:
        for box in reviews:
            page.drop(box.start, box.end, "customers' reviews")


def _is_product(page: Outline, heading: Box) -> bool:
    """Whether a price follows the heading, or the page says that it is a product."""
    kept = (at for at in range(heading.start, len(page.lines)) if not page.reasons[at])
    if any(count_prices(page, at, at + 1) for at in islice(kept, _LINES_BEFORE_PRICE)):
        return True
    head = page.tree.head
    return head is not None and head.css_first(_DECLARED_PRODUCT) is not None
