"""What each list shows, so that lists can be compared by their items and not by their words."""

from array import array

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit


class Items:
    """An item is named by its text, since each list may link to it under another URL."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._known: dict[Visit, frozenset[int]] = {}

    def of(self, page: Visit) -> frozenset[int]:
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
        contents = [page for page in pages if page not in site.listings]
        return frozenset([site.text_numbers[page] for page in contents or pages] or keys)


def have_one_heading(page: Visit, other: Visit) -> bool:
    """Pages without a heading are told by their titles."""
    headings = [visit.reading.heading if visit.reading else 0 for visit in (page, other)]
    return headings[0] == headings[1] and (headings[0] != 0 or page.title == other.title)
