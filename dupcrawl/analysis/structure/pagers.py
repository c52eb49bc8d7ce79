"""Which pages are numbered pages of one list, thread or article."""

from collections import defaultdict
from typing import NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.structure.list_items import Items, have_one_heading, have_one_title
from dupcrawl.model import Visit
from dupcrawl.urls.pagers import Count, counts_in

_HIGHEST_START = 2
_MOST_REPEATED = 0.5  # of a later page's items; a list may pin a few to every page


class Position(NamedTuple):
    counter: Count
    first: Visit | None  # None if the crawl has no page without the number
    is_later: bool  # it shows something else than the first page


class Pagers:
    def __init__(self, site: Site, items: Items) -> None:
        self._site, self._items = site, items
        self.positions: dict[Visit, Position] = {}
        unnamed: dict[tuple[Visit, str], dict[Visit, Count]] = defaultdict(dict)
        for page in site.pages:
            for count in counts_in(page.url):
                if count.is_named:
                    self._note(page, count)
                elif items.of(page) and (first := site.page_at(count.list_url)) and first is not page:
                    unnamed[first, count.parameter][page] = count
        learned = [counts for (first, _), counts in unnamed.items() if self._counts_on(first, counts)]
        self.parameters = {count.parameter for counts in learned for count in counts.values()} - {""}
        for counts in learned:
            for page, count in counts.items():
                self._note(page, count)
        # What pages through one list does so through all, and past their ends.
        for page in site.pages if self.parameters else ():
            for count in counts_in(page.url):
                if count.parameter in self.parameters:
                    self._note(page, count)

    def is_later(self, page: Visit) -> bool:
        return page in self.positions and self.positions[page].is_later

    def first_page(self, page: Visit) -> Visit:
        position = self.positions.get(page)
        return (position and position.first) or page

    def list_url(self, page: Visit) -> str:
        position = self.positions.get(page)
        return position.counter.list_url if position else page.url

    def number(self, page: Visit) -> int | None:
        """None for a first page, however it is addressed."""
        return self.positions[page].counter.number if self.is_later(page) else None

    def _note(self, page: Visit, count: Count) -> None:
        if self.is_later(page):  # by another of its numbers
            return
        first = self._site.page_at(count.list_url)
        if first is page:
            return
        is_later = count.number > 1 if first is None else self._differs(page, first, count.number)
        self.positions[page] = Position(count, first, is_later)

    def _differs(self, page: Visit, first: Visit, number: int) -> bool:
        """Only the crawl can tell whether page=1 is the first page or the second."""
        if self._items.of(first) and self._items.of(page) != self._items.of(first):
            return True
        if self._site.fingerprint(page) == self._site.fingerprint(first):
            return False
        return (number > 1 and not self._items.of(first)) or not self._site.are_alike(page, first)

    def _counts_on(self, first: Visit, counts: dict[Visit, Count]) -> bool:
        """Whether numbers go on one by one or by the list's length, under one heading, and bring other items."""
        shown = self._items.of(first)
        numbers = sorted({count.number for count in counts.values()})
        if not shown or not all(have_one_heading(page, first) or have_one_title(page, first) for page in counts):
            return False
        by_one = numbers[0] <= _HIGHEST_START and numbers[:2] == list(range(numbers[0], numbers[0] + 2))[: len(numbers)]
        by_length = len(shown) > 1 and len(shown) in numbers and not any(number % len(shown) for number in numbers)
        others = [items for page in counts if (items := self._items.of(page)) != shown]
        are_new = bool(others) and all(len(items & shown) <= _MOST_REPEATED * len(items) for items in others)
        return (by_one or by_length) and are_new
