"""Titles and descriptions that competing pages with different texts have in common."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import islice

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.references.hreflang import Alternates
from dupcrawl.model import Visit

_FAMILIES_CACHED = 1024


class SharedValues:
    def __init__(
        self,
        site: Site,
        pages: Iterable[Visit],
        alternates: Alternates,
        value_of: Callable[[Visit], str | None],
        family_of: Callable[[Visit], Hashable],
    ) -> None:
        """The pages of one family may share a value."""
        self._site, self._alternates, self._family_of = site, alternates, lru_cache(_FAMILIES_CACHED)(family_of)
        by_value: dict[str, dict[str | None, list[Visit]]] = defaultdict(dict)
        for page in pages:
            value = value_of(page)
            if value:
                by_value[value.casefold()].setdefault(site.fingerprint(page), []).append(page)
        # For each page, one sharer for each text, and one for each family.
        self._sharers: dict[Visit, tuple[list[Visit], list[Visit]]] = {}
        for by_text in by_value.values():
            if len(by_text) > 1:
                firsts = [holders[0] for holders in by_text.values()]
                sharers = firsts, list({self._family_of(page): page for page in firsts}.values())
                self._sharers.update({page: sharers for holders in by_text.values() for page in holders})

    def text_count(self, page: Visit) -> int:
        """How many different texts have this page's value."""
        return len(self._sharers[page][0])

    def others(self, page: Visit, most: int) -> list[str]:
        """Pages with the same value and another text that are not this page's hreflang alternates."""
        if page not in self._sharers:
            return []
        return [other.url for other in islice(self._unrelated(page, self._sharers[page][0]), most)]

    def reaches_beyond_family(self, page: Visit) -> bool:
        family = self._family_of(page)
        return any(self._family_of(other) != family for other in self._unrelated(page, self._sharers[page][1]))

    def _unrelated(self, page: Visit, sharers: list[Visit]) -> Iterable[Visit]:
        own_text, alternates = self._site.fingerprint(page), self._alternates.of(page.url)
        return (other for other in sharers if other.url not in alternates and self._site.fingerprint(other) != own_text)
