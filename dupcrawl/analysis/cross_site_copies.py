"""Which pages of one audited site are copied on another."""

from collections.abc import Callable
from functools import cache
from typing import TypedDict

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.similarity.corpus import Ints
from dupcrawl.model import Visit
from dupcrawl.urls import site_of

LEAST_SHARE = 0.2


class Copy(TypedDict):
    """An entry of a row's `copies`."""

    url: str
    share: float
    credits: str | None
    credited: str | None


class CopyFinder:
    def __init__(self, facts: Facts, links_of: Callable[[int], Ints]) -> None:
        self._facts = facts
        self._site = facts.site
        self._links_of = links_of
        self._first_on_each_site = cache(self._find_first_on_each_site)

    def copies_of(self, page: Visit) -> list[Copy]:
        """The pages of other sites that hold a fifth of this one or more, and how either credits the other."""
        if not self._site.is_several or self._site.is_thin(page):
            return []
        shares = {self._site.text_numbers[page]: 1.0}
        shares |= {source.text: source.share for source in self._facts.sources(page) if source.share >= LEAST_SHARE}
        return [
            Copy(url=other.url, share=share, credits=self._credit(page, other), credited=self._credit(other, page))
            for text, share in shares.items()
            for other in self._first_on_each_site(text)
            if site_of(other.url) != site_of(page.url)
        ]

    def _find_first_on_each_site(self, text: int) -> list[Visit]:
        by_site: dict[str, Visit] = {}
        for page in self._site.holders[text]:
            by_site.setdefault(site_of(page.url), page)
        return [by_site[name] for name in sorted(by_site)]

    def _credit(self, page: Visit, source: Visit) -> str | None:
        if page.canonical and self._is_same_page(self._site.landing(page.canonical), source):
            return "canonical"
        if source.key in self._links_of(page.key):
            return "link"
        return None

    def _is_same_page(self, named: Visit | None, source: Visit) -> bool:
        if named is None or site_of(named.url) != site_of(source.url):
            return False
        return self._site.fingerprint(named) == self._site.fingerprint(source)
