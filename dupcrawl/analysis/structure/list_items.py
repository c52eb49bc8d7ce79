"""What each list shows, so that lists can be compared by their items and not by their words."""

import re
from array import array

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit
from dupcrawl.urls.pagers import without_page_count

_TITLE_BREAK = re.compile(r" [-|–—·:»]+ ")


class Items:
    """An item is named by its text, since each list may link to it under another URL."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._known: dict[Visit, frozenset[int]] = {}

    def of(self, page: Visit) -> frozenset[int]:
        if item := self._site.sole_items.get(page):
            return frozenset([self._site.text_numbers[item]])
        if not page.reading or not page.reading.items:
            return frozenset()
        if page not in self._known:
            self._known[page] = self._identify(array("q", page.reading.items).tolist())
        return self._known[page]

    def _identify(self, keys: list[int]) -> frozenset[int]:
        """Links to other lists, such as subcategories and filters, count only where there is nothing else."""
        site = self._site
        landings = (site.landing(site.by_key[key].url) for key in keys if key in site.by_key)
        pages = [page for page in landings if page in site.text_numbers]
        contents = [site.text_numbers[page] for page in pages if page not in site.listings]
        lists = [~site.text_numbers[page] for page in pages]  # a list of one item has that item's text
        return frozenset(contents or lists or keys)


def have_one_heading(page: Visit, other: Visit) -> bool:
    """Pages without a heading are told by their titles."""
    headings = [visit.reading.heading if visit.reading else 0 for visit in (page, other)]
    return headings[0] == headings[1] and (headings[0] != 0 or page.title == other.title)


def have_one_subject(page: Visit, other: Visit) -> bool:
    """Some themes head every category "Blog", or with its first item, so the titles of lists must agree too."""
    fewer, more = sorted(map(_title_parts, (page, other)), key=len)
    titles_agree = fewer[0] == more[0] and set(fewer) <= set(more)
    return have_one_heading(page, other) and titles_agree and page.language == other.language


def have_one_title(page: Visit, other: Visit) -> bool:
    return bool(page.title) and _title_parts(page) == _title_parts(other)


def _title_parts(page: Visit) -> list[str]:
    """Without any page count. The site's name may come first or last."""
    parts = map(without_page_count, _TITLE_BREAK.split((page.title or "").lower()))
    return [part for part in parts if part] or [""]
