"""Which pages of one audited site are copied on another."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import product
from typing import TypedDict

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.similarity.corpus import Ints
from dupcrawl.model import Outcome, Visit
from dupcrawl.urls import Parts, key_of, parameter_name, site_of, split
from dupcrawl.urls.parameters import Role, role_of

LEAST_SHARE = 0.2
_NOT_READ = (Outcome.BLOCKED, Outcome.FAILED)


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
        self._best_on_each_site = cache(self._find_best_on_each_site)

    def copies_of(self, page: Visit) -> list[Copy]:
        """The pages of other sites that hold a fifth of this one or more, and how either credits the other."""
        if not self._site.is_several or self._site.is_thin(page):
            return []
        shares = {self._site.text_numbers[page]: 1.0}
        shares |= {source.text: source.share for source in self._facts.sources(page) if source.share >= LEAST_SHARE}
        return [
            Copy(url=other.url, share=share, credits=self._credit(page, other), credited=self._credit(other, page))
            for text, share in shares.items()
            for other in self._best_on_each_site(text)
            if site_of(other.url) != site_of(page.url)
        ]

    def _find_best_on_each_site(self, text: int) -> list[Visit]:
        """Of the pages with a text, one that can be indexed goes before its other addresses."""
        by_site: dict[str, Visit] = {}
        for page in sorted(self._site.holders[text], key=self._remoteness):
            by_site.setdefault(site_of(page.url), page)
        return [by_site[name] for name in sorted(by_site)]

    def _remoteness(self, page: Visit) -> tuple[bool, ...]:
        cluster = self._facts.exact.get(page)
        is_preferred = cluster is not None and page in cluster.preferred_pages
        return page.noindex, page.names_other_canonical, not is_preferred, "?" in page.url

    def _credit(self, page: Visit, source: Visit) -> str | None:
        if page.canonical and self._is_named_by(page.canonical, source):
            return "canonical"
        if not self._addresses[self._identity(source)].isdisjoint(self._links_of(page.key).tolist()):
            return "link"
        return None

    def _is_named_by(self, canonical: str, source: Visit) -> bool:
        """A canonical that was not read counts by its spelling. One that fails credits nothing."""
        landing = self._site.landing(canonical)
        if landing and landing.outcome not in _NOT_READ:
            return self._identity(landing) == self._identity(source)
        return _plain_spelling(canonical) == _plain_spelling(source.url)

    def _identity(self, visit: Visit) -> tuple[str, str | None]:
        return site_of(visit.url), self._site.fingerprint(visit)

    @cached_property
    def _addresses(self) -> dict[tuple[str, str | None], set[int]]:
        """For each text on each site, the keys of the URLs that a link to it may have. Links are stored as keys."""
        by_plain_spelling = {_plain_spelling(page.url): page for page in self._site.pages}
        addresses = defaultdict(set)
        for url, visit in self._site.visits.items():
            landing = self._site.landing(url)
            if landing is None or landing.outcome in _NOT_READ:
                landing = by_plain_spelling.get(_plain_spelling(url))
            if landing:
                addresses[self._identity(landing)].add(visit.key)
        for page in self._site.pages:
            unfetched = (url for url in _respellings(page.url) if url not in self._site.visits)
            addresses[self._identity(page)].update(map(key_of, unfetched))
        return addresses


def _plain_spelling(url: str) -> str:
    """A URL without its scheme, `www.`, trailing slash and tracking parameters."""
    parts = split(url)
    kept = [pair for pair in parts.parameters if role_of(parameter_name(pair)) != Role.TRACKING]
    return f"{site_of(url)}{parts.path.rstrip('/')}?{'&'.join(kept)}"


def _respellings(url: str) -> Iterator[str]:
    """With either scheme, and with and without `www.` and a trailing slash."""
    parts, site = split(url), site_of(url)
    bare = parts.path.rstrip("/")
    for scheme, authority, path in product(("http", "https"), (site, f"www.{site}"), (bare or "/", f"{bare}/")):
        yield Parts(scheme, authority, path, parts.query).url
