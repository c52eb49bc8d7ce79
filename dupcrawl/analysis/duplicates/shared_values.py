"""Titles and descriptions that competing pages with different texts have in common."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.references.hreflang import Alternates
from dupcrawl.model import Visit


class SharedValues:
    def __init__(
        self, site: Site, pages: Iterable[Visit], alternates: Alternates, value_of: Callable[[Visit], str | None]
    ) -> None:
        self._site = site
        self._alternates = alternates
        by_value: dict[str, dict[str | None, list[Visit]]] = defaultdict(dict)
        for page in pages:
            value = value_of(page)
            if value:
                by_value[value.casefold()].setdefault(site.fingerprint(page), []).append(page)
        self._one_for_each_text: dict[Visit, list[Visit]] = {}
        for by_text in by_value.values():
            if len(by_text) > 1:
                firsts = [holders[0] for holders in by_text.values()]
                self._one_for_each_text.update({page: firsts for holders in by_text.values() for page in holders})

    def text_count(self, page: Visit) -> int:
        """How many different texts have this page's value."""
        return len(self._one_for_each_text[page])

    def others(self, page: Visit, most: int) -> list[str]:
        """Pages with the same value and another text that are not this page's hreflang alternates."""
        sharers = self._one_for_each_text.get(page)
        if not sharers:
            return []
        own_text, alternates = self._site.fingerprint(page), self._alternates.of(page.url)
        others = (
            other for other in sharers if other.url not in alternates and self._site.fingerprint(other) != own_text
        )
        return [other.url for other in islice(others, most)]
