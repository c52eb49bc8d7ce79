"""Which pages compete in search, and with which of the pages that resemble them."""

from collections.abc import Callable
from dataclasses import dataclass

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.references.canonicals import Canonicals, sound_target
from dupcrawl.analysis.references.hreflang import Hreflangs
from dupcrawl.analysis.references.links import Links
from dupcrawl.model import Visit
from dupcrawl.urls.pagers import is_later_page, without_pager

AreRelated = Callable[[Visit, Visit], bool]

# Pairs are tried one by one, so in a larger cluster a page is taken to have a rival.
_MOST_TRIED = 300


@dataclass
class Rivalry:
    site: Site
    links: Links
    canonicals: Canonicals
    hreflangs: Hreflangs
    are_alike: AreRelated  # in one exact or near cluster

    def competes(self, page: Visit) -> bool:
        """Whether a search engine may show this URL: it is open to Googlebot, indexable, and names no other."""
        if not self.site.may_be_indexed(page) or page in self.site.script_redirects:
            return False
        return sound_target(self.canonicals, page) is None

    def contenders(self, members: list[Visit], told_already: AreRelated) -> set[Visit]:
        """The members that compete with another, unless a closer cluster has told of that pair already."""
        competing = [member for member in members if self.competes(member)]
        if len(competing) > _MOST_TRIED:
            return set(competing)
        return {
            page
            for page in competing
            if any(
                other is not page and not told_already(page, other) and self._is_rival(page, other)
                for other in competing
            )
        }

    def is_shown_by(self, page: Visit, listing: Visit) -> bool:
        """Whether a listing has this page's text because it lists it."""
        if listing not in self.site.listings or page in self.site.listings:
            return False
        return self.links.leads(listing, page)

    def _is_rival(self, page: Visit, other: Visit) -> bool:
        if other.url in self.hreflangs.working.of(page.url):
            return False
        return not self.is_shown_by(page, other) and not self._meet_by_chance(page, other)

    def _meet_by_chance(self, page: Visit, other: Visit) -> bool:
        """Whether two different lists happen to show the same items, on a later page of at least one."""
        later = [visit for visit in (page, other) if is_later_page(visit.url)]
        are_lists = len(later) == 2 or (page in self.site.listings and other in self.site.listings)
        if not later or not are_lists:
            return False
        first, other_first = self._first_page(page), self._first_page(other)
        if first is None or other_first is None:
            return without_pager(page.url).rstrip("/") != without_pager(other.url).rstrip("/")
        return first is not other_first and not self.are_alike(first, other_first)

    def _first_page(self, page: Visit) -> Visit | None:
        url = without_pager(page.url)
        landings = (self.site.landing(spelling) for spelling in (url, f"{url}/"))
        return next((landing for landing in landings if landing and landing.reading), None)
