"""Find the parts of a page's text that look like teasers: a link to a page, with that page's title or opening.

Whether they are is settled after the crawl, when the linked pages are known.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from dupcrawl.content.extraction.genre import is_paginated
from dupcrawl.content.extraction.key_details import count_prices
from dupcrawl.content.extraction.outline import HEADINGS, Box, Outline
from dupcrawl.content.extraction.telltale_lines import REPEATED_LINK
from dupcrawl.content.parsing.html import Tree
from dupcrawl.model import LISTING_SHARE, Teaser
from dupcrawl.urls import resolve

# Sizes in characters.
_QUOTE = 40
_PHRASE = 60
_PICTURED_OFFER = 200  # what a name and a price count for, since they come with a picture
_SUMMARY = 600
_LONG_EXCERPT = 1200

_WHOLLY_LINKED = 0.9
_SAMPLED_TEASERS = 5
_LINES_OF_ONE_ITEM = 8
_LINES_OF_OFFER = 30
_BOXES_OF_A_CARD = 100
_OPENING_LINES = 2
_MOST_RELATED_ITEMS = 12
_LINES_BEFORE_PRICE = 20
_MOST_OWN_PRICES = 3
_LIST_ITEMS = ("li", "tr", "article")


class _Item(NamedTuple):
    """The lines `start:end` of a page, and the link that they belong to."""

    start: int
    end: int
    href: str
    needs_proof: bool  # it is a teaser only if the linked page has its text


def find_teasers(page: Outline, tree: Tree, page_url: str) -> tuple[Teaser, ...]:
    """A sample of the page's teasers, or none if they are too little of its text to make it a listing."""
    if not page.lines:
        return ()
    page.measure()
    textless = _textless_links(page)
    if _is_plainly_an_article(page, textless):
        return ()
    heading = _own_heading(page, tree)
    items = [item for item in _Search(page, heading, textless).items() if not item.href.startswith("#")]
    if not items:
        return ()
    is_product = _has_own_price(page, items)
    if is_product and len(items) <= _MOST_RELATED_ITEMS:
        return ()
    sizes = {item: page.size_between(item.start, item.end) for item in items}
    own_size = page.size(page.body) - sum(sizes.values()) - (page.size(heading) if heading else 0)
    if not is_product:
        sizes.update({item: _PICTURED_OFFER for item in items if _is_small_offer(page, item)})
    total = own_size + sum(sizes.values())
    if own_size >= (1 - LISTING_SHARE) * total:
        return ()

    base = _base_url(tree, page_url)
    teasers = []
    for run in _split(items, _SAMPLED_TEASERS):
        item = max(run, key=sizes.__getitem__)
        url = resolve(item.href, base)
        if url:
            share = sum(sizes[other] for other in run) / total
            teasers.append(Teaser(url, round(share, 3), _quote(page, item) if item.needs_proof else ""))
    return tuple(teasers)


def _textless_links(page: Outline) -> list[int]:
    """The lines at which the text has a link without words of its own: a picture, an overlay or "Read more"."""
    # A card's byline and tags may stand, dropped, between its text and its link.
    nearby = _LINES_OF_ONE_ITEM
    empty = {at for at in page.empty_links if not all(page.reasons[max(0, at - nearby) : at + nearby])}
    return sorted(empty.union(at for at in page.hrefs if page.reasons[at] == REPEATED_LINK))


def _is_plainly_an_article(page: Outline, textless: list[int]) -> bool:
    """Whether the text has too few links for its length, and no linked title that could lead a whole post."""
    linked = [at for at in page.hrefs if not page.reasons[at] and page.hrefs[at][0] != "#"]
    titles = [at for at in linked if page.linked[at] > len(page.lines[at]) / 2 or page.owners[at].tag == "li"]
    if any(page.owners[at].tag in HEADINGS for at in titles):
        return False
    most_teased = _SUMMARY * len(titles) + _LONG_EXCERPT * len(textless) + 2 * page.links(page.body)
    return most_teased < LISTING_SHARE * page.size(page.body)


def _split(items: list[_Item], most_runs: int) -> list[list[_Item]]:
    count = min(len(items), most_runs)
    return [items[run * len(items) // count : (run + 1) * len(items) // count] for run in range(count)]


def _is_small_offer(page: Outline, item: _Item) -> bool:
    return page.size_between(item.start, item.end) < _PICTURED_OFFER and count_prices(page, item.start, item.end) > 0


def _own_heading(page: Outline, tree: Tree) -> Box | None:
    """The main heading, unless it only titles the first item of a list that has no heading."""
    heading = page.heading
    if heading is None or not page.links(heading):
        return heading
    title = tree.css_first("title")
    if title and page.lines[heading.start] in title.text():
        return heading
    is_only_h1 = heading.tag == "h1" and sum(box.tag == "h1" and page.size(box) > 0 for box in page.boxes) == 1
    return heading if is_only_h1 else None


class _Search:
    """One pass over a page's boxes, outermost first."""

    def __init__(self, page: Outline, heading: Box | None, textless: list[int]) -> None:
        self.textless = textless
        self.page = page
        self.heading = heading
        self.titles = [box for box in page.boxes if box.tag in HEADINGS and page.size(box)]
        self.title_indexes = [box.index for box in self.titles]
        self.linked_titles = [box for box in self.titles if page.links(box) > page.size(box) / 2]
        self.linked_title_indexes = [box.index for box in self.linked_titles]

    def items(self) -> Iterator[_Item]:
        page = self.page
        index = covered = 0
        while index < len(page.boxes):
            box = page.boxes[index]
            if box.start < covered or box is self.heading or not self._may_hold_items(box):
                index = box.after
                continue
            index += 1
            item = None if box.holds(self.heading) else self._as_item(box)
            if item:
                covered = item.end
                yield item

    def _may_hold_items(self, box: Box) -> bool:
        """A quick test that spares most of an article: no item is without a link, or is a mere paragraph with one."""
        page = self.page
        links = page.links(box)
        if box.line_count == 1:
            return links > 0 and (box.tag != "p" or links >= page.prose(box))
        if links:
            return True
        first = bisect_left(self.textless, box.start)
        return first < len(self.textless) and self.textless[first] <= box.end and page.size(box) > 0

    def _as_item(self, box: Box) -> _Item | None:
        page = self.page
        first = bisect_left(self.linked_title_indexes, box.index)
        linked = [title for title in self.linked_titles[first : first + _LINES_OF_ONE_ITEM] if box.holds(title)]
        if linked:
            return self._under_linked_title(box, linked)
        if box.tag == "dt" and page.links(box) >= _WHOLLY_LINKED * page.size(box):
            return self._summary(box.start, self._end_of_section(box), box.start)
        if box.tag != "pre" and page.links(box) >= max(1, page.prose(box)):
            return self._bare_links(box)
        if self._is_offer(box) and self._has_like_neighbour(box) and not self._is_list_of_offers(box):
            return self._offer(box)
        if box.line_count > 1 and (title := self._only_title(box)):
            return self._under_plain_title(box, title)
        return self._opening_with_link(box)

    def _under_linked_title(self, box: Box, titles: list[Box]) -> _Item | None:
        """A box that opens with its one linked title, or such a title with the siblings that follow it."""
        title = titles[0]
        if any(other.tag <= title.tag for other in titles[1:]):
            return None
        if self.page.prose_between(box.start, title.start) >= _PHRASE:
            return None
        end = self._end_of_section(box) if box is title else box.end
        item = self._summary(box.start, end, self._longest_link(title))
        may_be_poster = " " not in self.page.lines[title.start] and title.tag > "h3"
        return item._replace(needs_proof=True) if may_be_poster and not self._is_offer(box) else item

    def _summary(self, start: int, end: int, linked_line: int) -> _Item:
        """A short summary may be written for the list. A longer text must come from the page that it links to."""
        is_long = self.page.prose_between(start, end) > _SUMMARY
        return _Item(start, end, self.page.hrefs.get(linked_line, "#"), needs_proof=is_long)

    def _end_of_section(self, title: Box) -> int:
        """Where the next sibling of the title's kind starts, or else their parent ends."""
        parent = title.parent or title
        index = title.after
        while index < parent.after:
            sibling = self.page.boxes[index]
            if sibling.tag == title.tag or sibling.holds(self.heading):
                return sibling.start
            index = sibling.after
        return parent.end

    def _bare_links(self, box: Box) -> _Item | None:
        """Links with no more than a date, a count or a price. A long list of them is taken item by item."""
        if box.line_count > _LINES_OF_ONE_ITEM and box.box_count > _LINES_OF_ONE_ITEM:
            return None
        return _Item(box.start, box.end, self.page.hrefs.get(self._longest_link(box), "#"), needs_proof=False)

    def _is_offer(self, box: Box) -> bool:
        """Whether a box has a price and next to no prose."""
        page = self.page
        if not 1 < box.line_count <= _LINES_OF_OFFER or page.size(box) > _SUMMARY or page.prose(box) > _PICTURED_OFFER:
            return False
        return count_prices(page, box.start, box.end) > 0

    def _is_list_of_offers(self, box: Box) -> bool:
        return sum(map(self._is_offer, self.page.children(box))) > 1 and self._is_list(box)

    def _offer(self, box: Box) -> _Item | None:
        link = box.node.css_first('a[href]:not([href^="#"])')
        if link is None:
            return None
        href = self.page.hrefs.get(self._longest_link(box), "#")
        if href.startswith("#"):
            href = link.attrs.get("href") or "#"
        return _Item(box.start, box.end, href, needs_proof=False)

    def _only_title(self, box: Box) -> Box | None:
        first = bisect_left(self.title_indexes, box.index)
        titles = [title for title in self.titles[first : first + 2] if box.holds(title)]
        return titles[0] if len(titles) == 1 else None

    def _under_plain_title(self, box: Box, title: Box) -> _Item | None:
        """A card whose link is a picture, an overlay or "Read more". A section with a link in its text is none."""
        page = self.page
        if page.size(box) > _LONG_EXCERPT or page.prose_between(box.start, title.start) >= _PHRASE:
            return None
        if page.links(box) >= _PHRASE or box.box_count > _BOXES_OF_A_CARD:
            return None
        hrefs = [link.attrs.get("href") or "#" for link in box.node.css("a[href]") if not link.text().strip()]
        if hrefs:
            return _Item(box.start, box.end, hrefs[0], needs_proof=page.prose(box) > _SUMMARY)
        if box.end - 1 in page.hrefs and page.linked[box.end - 1]:
            return _Item(box.start, box.end, page.hrefs[box.end - 1], needs_proof=True)
        return None

    def _opening_with_link(self, box: Box) -> _Item | None:
        """A link and a text, as a search result is. A forum's message under its poster's name looks the same."""
        page = self.page
        if box.line_count > _LINES_OF_ONE_ITEM or not page.links(box):
            return None
        if box.tag not in _LIST_ITEMS and not self._has_like_neighbour(box):
            return None
        opening = range(box.start, min(box.end, box.start + _OPENING_LINES))
        at = max(opening, key=page.linked.__getitem__)
        is_title = page.linked[at] > len(page.lines[at]) / 2
        if not is_title and (box.tag != "li" or not page.linked[at]):
            return None
        if page.count_linked_lines(box.start, box.end) > _OPENING_LINES and self._is_list(box):
            return None
        return _Item(box.start, box.end, page.hrefs.get(at, "#"), needs_proof=True)

    def _has_like_neighbour(self, box: Box) -> bool:
        """Whether a sibling element is built like the box."""
        if box.line_count == 1 or box.parent is None:
            return False
        classes = box.node.attrs.get("class")
        neighbours = [self.page.boxes[box.parent.index + 1], *self.page.boxes[box.after : box.after + 1]]
        return any(
            other is not box and other.parent is box.parent and other.node.attrs.get("class") == classes
            for other in neighbours
            if other.tag == box.tag
        )

    def _is_list(self, box: Box) -> bool:
        return box.box_count > 1 and self._has_like_neighbour(self.page.boxes[box.index + 1])

    def _longest_link(self, box: Box) -> int:
        return max(range(box.start, box.end), key=self.page.linked.__getitem__)


def _has_own_price(page: Outline, items: list[_Item]) -> bool:
    """Whether a price of no item follows the heading: then this is a product. A filter has a run of prices."""
    if page.heading is None:
        return False
    in_items = {at for item in items for at in range(item.start, item.end)}
    after_heading = (at for at in range(page.heading.end, items[-1].start) if not page.reasons[at])
    own = [at for at in islice(after_heading, _LINES_BEFORE_PRICE) if at not in in_items]
    prices = sum(count_prices(page, at, at + 1) for at in own)
    return 0 < prices <= _MOST_OWN_PRICES and not is_paginated(page)


def _quote(page: Outline, item: _Item) -> str:
    """A few words from the middle of the item's longest line, since an excerpt's ends are often cut or marked."""
    kept = (page.lines[at] for at in range(item.start, item.end) if not page.reasons[at])
    line = max(kept, key=len)
    start = max(0, (len(line) - _QUOTE) // 2)
    return line[start : start + _QUOTE]


def _base_url(tree: Tree, url: str) -> str | None:
    own = resolve(url)
    base = tree.css_first("base[href]")
    if base is None:
        return own
    return resolve(base.attrs.get("href") or "", own) or own
