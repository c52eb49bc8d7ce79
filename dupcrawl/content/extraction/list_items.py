"""Find the items of a list in a page's outline: cards, offers, search results and bare links."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.content.extraction.page.outline import HEADINGS, Box, Outline
from dupcrawl.content.extraction.rules.key_details import count_prices
from dupcrawl.content.extraction.rules.telltale_lines import REPEATED_LINK

# Sizes in characters.
_PHRASE = 60
PICTURED_OFFER = 200  # what a name and a price count for, since they come with a picture
SUMMARY = 600
LONG_EXCERPT = 1200

_WHOLLY_LINKED = 0.9
_LINES_OF_ONE_ITEM = 8
_LINES_OF_OFFER = 30
_BOXES_OF_A_CARD = 100
_OPENING_LINES = 2
_LIST_ITEMS = ("li", "tr", "article")


class Item(NamedTuple):
    """The lines `start:end` of a page, and the link that they belong to."""

    start: int
    end: int
    href: str
    needs_proof: bool  # it is a teaser only if the linked page has its text


def textless_links(page: Outline) -> list[int]:
    """The lines at which the text has a link without words of its own: a picture, an overlay or "Read more"."""
    # A card's byline and tags may stand, dropped, between its text and its link.
    nearby = _LINES_OF_ONE_ITEM
    empty = {at for at in page.empty_links if not all(page.reasons[max(0, at - nearby) : at + nearby])}
    return sorted(empty.union(at for at in page.hrefs if page.reasons[at] == REPEATED_LINK))


class ItemSearch:
    """One pass over a page's boxes, outermost first."""

    def __init__(self, page: Outline, heading: Box | None, textless: list[int]) -> None:
        self.textless = textless
        self.page = page
        self.heading = heading
        self.titles = [box for box in page.boxes if box.tag in HEADINGS and page.size(box)]
        self.title_indexes = [box.index for box in self.titles]
        self.linked_titles = [box for box in self.titles if page.links(box) > page.size(box) / 2]
        self.linked_title_indexes = [box.index for box in self.linked_titles]

    def items(self) -> Iterator[Item]:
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

    def _as_item(self, box: Box) -> Item | None:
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

    def _under_linked_title(self, box: Box, titles: list[Box]) -> Item | None:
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

    def _summary(self, start: int, end: int, linked_line: int) -> Item:
        """A short summary may be written for the list. A longer text must come from the page that it links to."""
        is_long = self.page.prose_between(start, end) > SUMMARY
        return Item(start, end, self.page.hrefs.get(linked_line, "#"), needs_proof=is_long)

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

    def _bare_links(self, box: Box) -> Item | None:
        """Links with no more than a date, a count or a price. A long list of them is taken item by item."""
        if box.line_count > _LINES_OF_ONE_ITEM and box.box_count > _LINES_OF_ONE_ITEM:
            return None
        return Item(box.start, box.end, self.page.hrefs.get(self._longest_link(box), "#"), needs_proof=False)

    def _is_offer(self, box: Box) -> bool:
        """Whether a box has a price and next to no prose."""
        page = self.page
        if not 1 < box.line_count <= _LINES_OF_OFFER or page.size(box) > SUMMARY or page.prose(box) > PICTURED_OFFER:
            return False
        return count_prices(page, box.start, box.end) > 0

    def _is_list_of_offers(self, box: Box) -> bool:
        return sum(map(self._is_offer, self.page.children(box))) > 1 and self._is_list(box)

    def _offer(self, box: Box) -> Item | None:
        link = box.node.css_first('a[href]:not([href^="#"])')
        if link is None:
            return None
        href = self.page.hrefs.get(self._longest_link(box), "#")
        if href.startswith("#"):
            href = link.attrs.get("href") or "#"
        return Item(box.start, box.end, href, needs_proof=False)

    def _only_title(self, box: Box) -> Box | None:
        first = bisect_left(self.title_indexes, box.index)
        titles = [title for title in self.titles[first : first + 2] if box.holds(title)]
        return titles[0] if len(titles) == 1 else None

    def _under_plain_title(self, box: Box, title: Box) -> Item | None:
        """A card whose link is a picture, an overlay or "Read more". A section with a link in its text is none."""
        page = self.page
        if page.size(box) > LONG_EXCERPT or page.prose_between(box.start, title.start) >= _PHRASE:
            return None
        if page.links(box) >= _PHRASE or box.box_count > _BOXES_OF_A_CARD:
            return None
        hrefs = [link.attrs.get("href") or "#" for link in box.node.css("a[href]") if not link.text().strip()]
        if hrefs:
            return Item(box.start, box.end, hrefs[0], needs_proof=page.prose(box) > SUMMARY)
        if box.end - 1 in page.hrefs and page.linked[box.end - 1]:
            return Item(box.start, box.end, page.hrefs[box.end - 1], needs_proof=True)
        return None

    def _opening_with_link(self, box: Box) -> Item | None:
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
        return Item(box.start, box.end, page.hrefs.get(at, "#"), needs_proof=True)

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
