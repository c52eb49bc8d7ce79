"""The site's lists, each over all its pages, and the archives among them that add nothing."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.structure.filters import Filters
from dupcrawl.analysis.structure.list_items import Items, have_one_subject
from dupcrawl.analysis.structure.pagers import Pagers
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.analysis.structure.url_patterns import UrlPatterns
from dupcrawl.model import LANDING_PAGE_CLICKS, Visit
from dupcrawl.urls import site_of, without_query
from dupcrawl.urls.differences import plain_path
from dupcrawl.urls.languages import language_of
from dupcrawl.urls.names import is_archive, is_category, without_id
from dupcrawl.urls.parameters import Role, names_in, role_of, without_tracking

_SAME_ITEMS = 0.8  # of the items on either list
_SHORT_LIST = 2  # items
_FEWEST_OF_A_PATTERN = 4
_RAREST_ITEMS = 3
_MOST_COMPARED = 50


class Lists:
    """A list is named by its first page, without any filter."""

    def __init__(self, site: Site, sections: Sections, patterns: UrlPatterns) -> None:
        self._site, self._sections, self._patterns = site, sections, patterns
        self.items = Items(site)
        self.pagers = Pagers(site, self.items)
        self.filters = Filters(site, self.items, self.pagers)
        self._pages: dict[Visit, dict[int | None, Visit]] = defaultdict(dict)
        for page in sorted(self.pagers.positions, key=lambda page: -len(page.url)):
            if self.pagers.is_later(page):
                self._pages[self.pagers.first_page(page)][self.pagers.number(page)] = page
        self._all_items = {
            page: self.items.of(page).union(*map(self.items.of, self.later_pages(page)))
            for page in site.pages
            if self.items.of(page) and self.list_of(page) is page and (page in site.listings or is_archive(page.url))
        }

    def list_of(self, page: Visit) -> Visit:
        """The first page of the plain list, thread or article that a page belongs to."""
        return self.filters.of[page].plain if self.filters.is_unwanted(page) else self.pagers.first_page(page)

    def is_list(self, page: Visit) -> bool:
        return page in self._site.listings or self.list_of(page) in self._all_items

    def later_pages(self, first: Visit) -> list[Visit]:
        return list(self._pages.get(first, {}).values())

    def same_page_of(self, first: Visit, page: Visit) -> Visit | None:
        """The page of another list that has this page's number."""
        number = self.pagers.number(page)
        return first if number is None else self._pages.get(first, {}).get(number)

    def is_view_of(self, page: Visit, url: str) -> bool:
        """Whether a page is that URL sorted, filtered, tracked or in part. Another page, item or language is not."""
        target = self._site.landing(url)
        if target and len({language_of(page.language), language_of(target.language)} - {None}) > 1:
            return False
        if self.filters.is_unwanted(page):
            plain = self.filters.of[page].plain
            if target is self.same_page_of(plain, page) or plain.url != url == self._site.named_url(plain):
                return True
        if target and self._is_part_of(page, target):
            return True
        own, others = (set(address.partition("?")[2].split("&")) - {""} for address in (page.url, url))
        if plain_path(page.url) != plain_path(url) or not others < own:
            return False
        added = set(names_in(f"{without_query(url)}?{'&'.join(own - others)}"))
        position = self.pagers.positions.get(page)
        if position and position.counter.parameter in added:
            if position.is_later or position.first is None:
                return False
            added.remove(position.counter.parameter)
        return all(self._only_changes_the_view(name, page) for name in added)

    def _is_part_of(self, page: Visit, whole: Visit) -> bool:
        """Whether a list shows nothing that the same list at another query, such as ?view=all, does not."""
        items = self.items.of(page)
        is_same_list = plain_path(page.url) == plain_path(whole.url) and have_one_subject(page, whole)
        return bool(items) and self.is_list(page) and is_same_list and items <= self.items.of(whole)

    def _only_changes_the_view(self, name: str, page: Visit) -> bool:
        if role_of(name) in (Role.UNKNOWN, Role.SEARCH) and page in self._site.listings:
            return True
        return role_of(name) == Role.TRACKING or self.filters.is_view_parameter(name)

    def may_be_alike(self, page: Visit, other: Visit) -> bool:
        """Whether two lists need no change although their texts are near."""
        first, other_first = self.list_of(page), self.list_of(other)
        if any(self.filters.is_unwanted(visit) or self.list_of(visit) in self.needless for visit in (page, other)):
            return False
        if first is other_first:
            return self.items.of(page) != self.items.of(other)
        if not self._have_same_items(first, other_first):
            return True
        is_second_address = have_one_subject(first, other_first)
        return not is_second_address and (self._features(first, other_first) or self._features(other_first, first))

    def _features(self, parent: Visit, child: Visit) -> bool:
        folders = tuple(f"{path}/" for path in (plain_path(parent.url), without_id(plain_path(parent.url))))
        return parent in self._site.homes or plain_path(child.url).startswith(folders)

    def _have_same_items(self, first: Visit, other: Visit) -> bool:
        own, others = (self._all_items.get(page) or self.items.of(page) for page in (first, other))
        return len(own & others) >= _SAME_ITEMS * len(own | others)

    @cached_property
    def needless(self) -> dict[Visit, Visit | None]:
        """The archives that repeat another list, each with that list, and with None those that mostly are too short."""
        site = self._site
        shown = [page for page in self._all_items if not site.gives_way(page) and site.may_be_indexed(page)]
        archives = [
            page
            for page in shown
            if is_archive(page.url) and page not in site.homes and site.clicks(page.url) < LANDING_PAGE_CLICKS
        ]
        needless: dict[Visit, Visit | None] = dict.fromkeys(self._short(archives))
        holders = defaultdict(list)
        for page in sorted(shown, key=self._rank):
            for item in self._all_items[page]:
                holders[item].append(page)
        for archive in sorted(archives, key=self._rank):
            rarest = sorted(self._all_items[archive], key=lambda item: (len(holders[item]), item))[:_RAREST_ITEMS]
            others = {other for item in rarest for other in holders[item][:_MOST_COMPARED] if other not in needless}
            repeated = [other for other in others if self._repeats(archive, other)]
            if repeated and archive not in needless:
                needless[archive] = min(repeated, key=self._rank)
        return needless

    def _rank(self, first: Visit) -> tuple[bool, bool, int, int, str]:
        """Sorts first the list that is more worth keeping."""
        return (
            is_archive(first.url),
            not is_category(first.url),
            -len(self._all_items[first]),
            len(first.url),
            first.url,
        )

    def _repeats(self, archive: Visit, other: Visit) -> bool:
        if self._rank(other) >= self._rank(archive) or _address(archive) == _address(other):
            return False
        if (
            is_archive(other.url)
            and self._site.fingerprint(archive) == self._site.fingerprint(other)
            and have_one_subject(archive, other)
        ):
            return False  # it is one archive at two addresses
        editions = [(site_of(page.url), self._sections.language(page)) for page in (archive, other)]
        return editions[0] == editions[1] and self._have_same_items(archive, other)

    def _is_copy_of_its_item(self, archive: Visit) -> bool:
        holders = self._site.holders
        item, *others = self._all_items[archive]
        return not others and 0 <= item < len(holders) and self._site.are_alike(archive, holders[item][0])

    def _short(self, archives: list[Visit]) -> Iterator[Visit]:
        """Those of a pattern that mostly is, and any that is a copy of its one item."""
        by_pattern = defaultdict(list)
        for archive in archives:
            if self._is_copy_of_its_item(archive):
                yield archive
            by_pattern[self._patterns.of(archive)].append(archive)
        for alike in by_pattern.values():
            short = [archive for archive in alike if len(self._all_items[archive]) <= _SHORT_LIST]
            if len(alike) >= _FEWEST_OF_A_PATTERN and 2 * len(short) > len(alike):
                yield from short


def _address(page: Visit) -> tuple[str, str]:
    """The same for all spellings of one URL."""
    return plain_path(page.url), without_tracking(page.url).partition("?")[2]
