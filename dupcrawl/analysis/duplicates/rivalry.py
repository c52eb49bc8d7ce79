"""Which pages compete in search, and with which of the pages that resemble them."""

from collections.abc import Callable
from dataclasses import dataclass

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.references.canonicals import Canonicals, sound_target
from dupcrawl.analysis.references.hreflang import Hreflangs
from dupcrawl.analysis.references.links import Links
from dupcrawl.analysis.structure.lists import Lists
from dupcrawl.model import Visit

AreRelated = Callable[[Visit, Visit], bool]

# Pairs are tried one by one, so in a larger cluster each page is only held against an even sample.
_MOST_TRIED = 300
_SAMPLED = 10


@dataclass
class Rivalry:
    site: Site
    links: Links
    canonicals: Canonicals
    hreflangs: Hreflangs
    lists: Lists

    def competes(self, page: Visit) -> bool:
        """Whether a search engine may show this URL: it is open to Googlebot, indexable, and names no other."""
        if not self.site.may_be_indexed(page) or page in self.site.script_redirects:
            return False
        return sound_target(self.canonicals, page) is None

    def contenders(self, members: list[Visit], told_already: AreRelated) -> set[Visit]:
        """The members that compete with another, unless a closer cluster has told of that pair already."""
        competing = [member for member in members if self.competes(member)]
        others = competing[:: len(competing) // _SAMPLED] if len(competing) > _MOST_TRIED else competing
        return {
            page
            for page in competing
            if any(
                other is not page and not told_already(page, other) and self._is_rival(page, other) for other in others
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
        if self.lists.is_list(page) and self.lists.is_list(other):
            return not self.lists.may_be_alike(page, other)
        return not self.is_shown_by(page, other) and not self._meet_by_chance(page, other)

    def _meet_by_chance(self, page: Visit, other: Visit) -> bool:
        """Whether two different threads or lists happen to end alike."""
        pagers = self.lists.pagers
        if not pagers.is_later(page) or not pagers.is_later(other):
            return False
        first, other_first = pagers.first_page(page), pagers.first_page(other)
        if first is page or other_first is other:
            return pagers.list_url(page).rstrip("/") != pagers.list_url(other).rstrip("/")
        return not self.site.are_alike(first, other_first)
