"""Drop customers' reviews from a product's page. They come and go, and differ between its URLs."""

from itertools import islice

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import Box, Outline
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.key_details import count_prices

_DECLARED_PRODUCT = 'meta[property="og:type"][content$="product"],meta[property$="price:amount"]'
_LINES_BEFORE_PRICE = 25
_DESCRIPTION = 100  # characters of prose


def drop_reviews(page: Outline, scope: Box) -> None:
    """Drop the boxes that are named as reviews, unless the heading announces them or they are all the text."""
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
