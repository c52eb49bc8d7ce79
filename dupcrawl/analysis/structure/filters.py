"""Which pages are a list in another selection or order."""

from collections import Counter
from typing import NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.structure.list_items import Items, have_one_heading, have_one_subject
from dupcrawl.analysis.structure.pagers import Pagers
from dupcrawl.model import LANDING_PAGE_CLICKS, Visit
from dupcrawl.urls import split, without_parameter, without_query
from dupcrawl.urls.differences import INDEX_FILE_NAME
from dupcrawl.urls.names import names_a_list
from dupcrawl.urls.parameters import VIEW_ROLES, Role, names_in, role_of, without_tracking

_LEARNED_ROLES = (Role.UNKNOWN, Role.SEARCH)  # some shops filter by ?q=
_MOST_PATH_FILTERS = 4  # segments
_MOST_GROWTH = 2  # times, by a line such as "Nothing matches"


class Filtered(NamedTuple):
    plain: Visit  # the first page of the list without it
    parameters: tuple[str, ...]  # none if it is in the path


class Filters:
    def __init__(self, site: Site, items: Items, pagers: Pagers) -> None:
        self._site, self._items, self._pagers = site, items, pagers
        self.parameters = self._learn_parameters()
        self.of: dict[Visit, Filtered] = {}
        in_path = {page: filtered for page in site.listings if (filtered := self._by_path(page))}
        # One such path below a list is a second address, as /en/node is. Filters come in numbers.
        paths = Counter(
            plain for plain, _ in {(in_path[page].plain, without_query(pagers.list_url(page))) for page in in_path}
        )
        for page in site.pages:
            filtered = self._by_query(page)
            if filtered is None and page in in_path and paths[in_path[page].plain] > 1:
                filtered = in_path[page]
            if filtered and page not in site.utility_pages:
                self.of[page] = filtered
        for page, filtered in self.of.items():  # a filter in the path may be sorted or filtered again
            while filtered.plain in self.of and not self.is_landing_page(filtered.plain):
                filtered = filtered._replace(plain=self.of[filtered.plain].plain)
            self.of[page] = filtered

    def is_view_parameter(self, name: str) -> bool:
        return role_of(name) in VIEW_ROLES or name in self.parameters

    def is_unwanted(self, page: Visit) -> bool:
        return page in self.of and not self.is_landing_page(page)

    def is_landing_page(self, page: Visit) -> bool:
        """Whether a filtered list is meant to be found: it has its own heading, a sitemap entry or clicks.

        So is one that the plain list names as canonical, such as ?view=all.
        """
        site, plain = self._site, self.of[page].plain
        urls = (page.url, self._pagers.first_page(page).url)
        if any(url in site.sitemaps or site.clicks(url) >= LANDING_PAGE_CLICKS for url in urls):
            return True
        return site.named_url(plain) in urls or not have_one_heading(page, plain)

    def _is_list(self, page: Visit | None) -> bool:
        return page is not None and (page in self._site.listings or len(self._items.of(page)) > 1)

    def _list_at(self, url: str) -> Visit | None:
        page = self._site.page_at(url)
        return page if self._is_list(page) else None

    def _learn_parameters(self) -> set[str]:
        """Those of no known name that mostly leave a list its subject, and at least once change what it shows."""
        site = self._site
        votes: Counter[str] = Counter()
        effective = set()
        for page in site.pages:
            url = self._pagers.list_url(page)
            for name in names_in(url):
                if role_of(name) not in _LEARNED_ROLES:
                    continue
                others = filter(None, map(self._list_at, (without_parameter(url, name), without_query(url))))
                if other := next(others, None):
                    votes[name] += 1 if have_one_subject(page, other) else -1
                    if not self._pagers.is_later(page) and self._shows_other_items(page, other):
                        effective.add(name)
        return {name for name in effective if votes[name] > 0}

    def _shows_other_items(self, page: Visit, other: Visit) -> bool:
        if not page.reading or not other.reading or self._site.fingerprint(page) == self._site.fingerprint(other):
            return False
        return page.reading.items != other.reading.items

    def _by_query(self, page: Visit) -> Filtered | None:
        names = tuple(filter(self.is_view_parameter, names_in(page.url)))
        if not names:
            return None
        url = without_tracking(self._pagers.list_url(page))
        orders = tuple(name for name in names if role_of(name) in (Role.SORTING, Role.PAGE_SIZE))
        found = None
        for dropped in (names, orders):  # a landing page is itself the plain list of its sort orders
            plain = self._list_at(_without_all(url, dropped)) if dropped else None
            if plain and plain is not page and len(plain.url) < len(page.url) and not self._is_item_of(page, plain):
                if have_one_heading(page, plain):
                    return Filtered(plain, dropped)
                found = found or Filtered(plain, dropped)
        # A form for sorting sends its other fields along, whose defaults change nothing.
        sent = tuple(name for name in names_in(url) if name in names or role_of(name) == Role.UNKNOWN)
        plain = self._list_at(_without_all(url, sent)) if orders and not found and self._is_list(page) else None
        if plain and plain not in self._site.homes and have_one_subject(page, plain):
            return Filtered(plain, orders)
        return found

    def _is_item_of(self, page: Visit, plain: Visit) -> bool:
        """A filter that leaves no list leaves less text. Some scripts show an item at the list's own path."""
        return not self._is_list(page) and self._site.length(page) > _MOST_GROWTH * self._site.length(plain)

    def _by_path(self, page: Visit) -> Filtered | None:
        parts = split(without_query(self._pagers.list_url(page)))
        path = INDEX_FILE_NAME.sub("", parts.path).rstrip("/")
        for _ in range(_MOST_PATH_FILTERS):
            path = path.rpartition("/")[0]
            plain = self._site.page_at(parts.origin + path) if path else None
            if plain in self._site.listings and len(plain.url) < len(parts.url) and have_one_subject(page, plain):
                # Some themes give every archive the heading and the title of the blog above it.
                is_archive = names_a_list(parts.origin + parts.path[len(path) :])
                return None if is_archive or plain in self._site.homes else Filtered(plain, ())
        return None


def _without_all(url: str, names: tuple[str, ...]) -> str:
    for name in names:
        url = without_parameter(url, name)
    return url
