"""Which hreflang links work, and which URLs they join as versions of one page."""

from collections import defaultdict
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Hreflang, Outcome, Visit
from dupcrawl.urls.languages import X_DEFAULT, is_valid_code


class Fault(StrEnum):
    BAD_CODE = "bad code"
    RELATIVE = "relative link"
    CODE_REUSED = "one code for two URLs"
    REDIRECTS = "target redirects"
    NOT_INDEXABLE = "target is not indexable"
    NO_RETURN_LINK = "no return link"


class FaultyLink(NamedTuple):
    link: Hreflang
    fault: Fault


class Alternates:
    """Sets of URLs that mutual links connect. A full mesh is not needed."""

    def __init__(self, links: dict[str, set[str]]) -> None:
        self._sets: dict[str, frozenset[str]] = {}
        for start in links:
            if start not in self._sets:
                connected = _connected(start, links)
                self._sets.update(dict.fromkeys(connected, connected))

    def of(self, url: str) -> frozenset[str]:
        """The URL and its alternates."""
        return self._sets.get(url) or frozenset([url])


class Hreflangs:
    """`working` is what a search engine follows today. `intended` is that once no link goes through a redirect."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self.links = {page.url: links for page in site.pages if (links := site.hreflangs(page))}
        self._named = {url: self._targets_by_code(links) for url, links in self.links.items()}
        self._targets = {url: set().union(*by_code.values()) for url, by_code in self._named.items()}
        self.working = self._alternates(lambda fault: fault is None)
        self.intended = self._alternates(lambda fault: fault in (None, Fault.REDIRECTS))

    def faults(self, page: Visit) -> list[FaultyLink]:
        checked = [(link, self._fault(page.url, link)) for link in self.links.get(page.url, ())]
        return [FaultyLink(link, fault) for link, fault in checked if fault]

    def names(self, url: str, other: str) -> bool:
        """Whether any hreflang link of `url` ends on `other`, valid or not."""
        return other in self._targets.get(url, ())

    def code_of(self, url: str) -> str | None:
        """The code that a page gives itself, else the one that its alternates give it."""
        if url not in self.links:
            return None
        for source in (url, *sorted(self.intended.of(url))):
            for code, targets in self._named.get(source, {}).items():
                if url in targets and code != X_DEFAULT:
                    return code
        return None

    def _landing_url(self, link: Hreflang) -> str:
        return self._site.final_url(link.url) or link.url

    def _targets_by_code(self, links: list[Hreflang]) -> dict[str | None, set[str]]:
        by_code = defaultdict(set)
        for link in links:
            by_code[link.code].add(self._landing_url(link))
        return by_code

    def _alternates(self, counts: Callable[[Fault | None], bool]) -> Alternates:
        targets = {
            url: {self._landing_url(link) for link in links if counts(self._fault(url, link))}
            for url, links in self.links.items()
        }
        return Alternates(targets)

    def _fault(self, url: str, link: Hreflang) -> Fault | None:
        if link.code is not None and not is_valid_code(link.code):
            return Fault.BAD_CODE
        if link.is_relative:
            return Fault.RELATIVE
        if self._is_code_reused(url, link):
            return Fault.CODE_REUSED
        target = self._site.visits.get(link.url)
        if target is None:
            return None
        landing = self._site.landing(link.url)
        redirects = target.outcome == Outcome.REDIRECT
        if redirects and link.code == X_DEFAULT:
            return None
        fault = self._fault_of_landing(url, link, landing) if landing else None
        return fault or (Fault.REDIRECTS if redirects else None)

    def _is_code_reused(self, url: str, link: Hreflang) -> bool:
        """Whether this page, or the link's target, gives the code to another URL too."""
        if link.code is None:
            return False
        landing_url = self._landing_url(link)
        named = self._named[url][link.code]
        if link.code != X_DEFAULT:
            named = named | self._named.get(landing_url, {}).get(link.code, set())
        return len(named) > 1

    def _fault_of_landing(self, url: str, link: Hreflang, landing: Visit) -> Fault | None:
        if landing.url in self._site.closed_to_googlebot or landing.outcome == Outcome.HTTP_ERROR:
            return Fault.NOT_INDEXABLE
        if landing.outcome != Outcome.PAGE:
            return None
        if not self._site.stands_for_itself(landing):
            return Fault.NOT_INDEXABLE
        # An x-default page, such as a country chooser, serves many pages and cannot name them all.
        if landing.url != url and link.code != X_DEFAULT and not self.names(landing.url, url):
            return Fault.NO_RETURN_LINK
        return None


def _connected(start: str, links: dict[str, set[str]]) -> frozenset[str]:
    found, waiting = {start}, [start]
    while waiting:
        url = waiting.pop()
        mutual = {other for other in links[url] - found if url in links.get(other, ())}
        found |= mutual
        waiting += mutual
    return frozenset(found)
