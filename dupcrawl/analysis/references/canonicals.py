"""Whether each page's canonical target can do its job."""

from dataclasses import dataclass

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.text_overlap import TextOverlap
from dupcrawl.model import Outcome, Visit
from dupcrawl.urls import without_query

LEAST_SHARE = 0.5  # of a page's text that its canonical target must hold
_NOT_READ = (Outcome.TOO_LARGE, Outcome.BLOCKED)
_SERVED = (Outcome.PAGE, Outcome.NOT_HTML)


@dataclass(slots=True)
class CanonicalCheck:
    """A page's canonical, and what the crawl found there."""

    page: Visit
    url: str
    target: Visit | None  # None if it was not fetched
    landing: Visit | None  # the target, or where it redirects to
    loops: bool
    is_blocked: bool  # robots.txt keeps Googlebot from the target or its landing
    is_tracked: bool
    share: float | None = None  # of the page's shingles that the landing holds

    @property
    def is_self(self) -> bool:
        return self.url == self.page.url

    @property
    def is_unverified(self) -> bool:
        """Whether the target was not read, although a search engine may read it."""
        return not self.is_blocked and (self.target is None or self.target.outcome in _NOT_READ)

    @property
    def mismatches(self) -> bool:
        return self.share is not None and self.share < LEAST_SHARE

    @property
    def differs_only_by_query(self) -> bool:
        return without_query(self.url) == without_query(self.page.url)

    @property
    def is_sound(self) -> bool:
        """Whether a search engine can follow it. A target that was not read gets the benefit of the doubt."""
        if self.is_blocked or self.is_tracked:
            return False
        if self.target is None or self.is_unverified:
            return True
        if self.target.outcome not in _SERVED:
            return False
        if self.target.noindex or self.target.names_other_canonical:
            return False
        return self.differs_only_by_query or not self.mismatches


Canonicals = dict[Visit, CanonicalCheck]


def check_canonicals(site: Site, overlap: TextOverlap) -> Canonicals:
    """The canonical of each page that has one."""
    known_loops: dict[str, bool] = {}
    canonicals = {}
    for page in site.pages:
        url = page.canonical
        if url:
            loops = _runs_in_circles(site, page.url, known_loops)
            is_blocked = url != page.url and not site.closed_to_googlebot.isdisjoint((url, site.final_url(url)))
            target, landing = site.visits.get(url), site.landing(url)
            canonicals[page] = CanonicalCheck(page, url, target, landing, loops, is_blocked, site.is_tracked(url))
    compared = {
        page: canonical.landing
        for page, canonical in canonicals.items()
        if page in site.text_numbers and canonical.landing and canonical.landing.outcome in _SERVED
    }
    overlap.measure(compared.items())
    for page, landing in compared.items():
        canonicals[page].share = overlap.share_held(page, landing)
    return canonicals


def sound_target(canonicals: Canonicals, page: Visit) -> str | None:
    """The other URL that a page is canonicalised to, if that works."""
    canonical = canonicals.get(page)
    if canonical and not canonical.is_self and canonical.is_sound:
        return canonical.url
    return None


def next_hop(site: Site, url: str) -> str | None:
    """Where a search engine is sent from `url`, by a redirect or by a canonical that does not redirect back."""
    visit = site.visits.get(url)
    if visit is None:
        return None
    if visit.names_other_canonical and site.named_url(visit) != url:
        return visit.canonical
    return visit.location


def _runs_in_circles(site: Site, start: str, known: dict[str, bool]) -> bool:
    """Follow the hops from `start`, and note the answer in `known` for every URL on the way."""
    walked: set[str] = set()
    url: str | None = start
    while url and url not in known and url not in walked:
        walked.add(url)
        url = next_hop(site, url)
    loops = url is not None and known.get(url, True)
    known.update(dict.fromkeys(walked, loops))
    return loops
