"""Prices, product codes and the dates of events. They tell pages apart, so the rules spare what states one."""

from functools import lru_cache

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import Box, Outline
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.genre import is_event

# Sizes in characters.
SMALL_BOX = 600
LONGEST_FACT = 120

_MOST_LINES = 40
_MOST_BOXES = 100
_MOST_LINKS_IN_OFFER = 2


def is_fact(page: Outline, at: int) -> bool:
    """Whether a line gives a price, a product code or an event's date."""
    if page.inline_kinds(at) & names.FACT:
        return True
    line = page.lines[at]
    if len(line) > LONGEST_FACT or not phrases.DIGIT.search(line):
        return False
    if phrases.FACT.search(line):
        return True
    return bool(phrases.DATE.search(line) and not phrases.BYLINE.match(line) and is_event(page))


def states_fact(page: Outline, box: Box) -> bool:
    """Whether a box is small, and is named as a fact or has a line that is one."""
    if page.size(box) > SMALL_BOX or box.line_count > _MOST_LINES or box.box_count > _MOST_BOXES:
        return False
    if any(inner.kinds & names.FACT for inner in page.boxes[box.index : box.after]):
        return True
    return any(is_fact(page, at) for at in range(box.start, box.end) if not page.reasons[at])


def count_prices(page: Outline, start: int, end: int) -> int:
    """How many of the kept lines `start:end` are short and give a price."""
    lines = (page.lines[at] for at in range(start, end) if not page.reasons[at])
    return sum(_has_price(line) for line in lines if len(line) < LONGEST_FACT)


@lru_cache(maxsize=1 << 10)
def _has_price(line: str) -> bool:
    return bool(phrases.DIGIT.search(line) and phrases.PRICE.search(line))


def is_offer(page: Outline, box: Box) -> bool:
    """Whether a box is a fact with a link or two, such as a price and "Buy now", and no list of other products."""
    if not states_fact(page, box):
        return False
    if page.links(box) < page.size(box) / 2:
        return True
    return page.count_linked_lines(box.start, box.end) <= _MOST_LINKS_IN_OFFER
