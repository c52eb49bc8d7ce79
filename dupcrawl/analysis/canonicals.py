"""Whether each page's canonical target can do its job."""

from dataclasses import dataclass

import numpy as np

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.similarity.corpus import Corpus
from dupcrawl.model import Outcome, Visit

LEAST_SHARE = 0.5


@dataclass(slots=True)
class CanonicalCheck:
    """A page's canonical, and what the crawl found there."""

    page: Visit
    url: str
    target: Visit | None  # None if it was not fetched
    landing: Visit | None  # the target, or where it redirects to
    loops: bool
    share: float | None = None  # of the page's shingles that the landing holds

    @property
    def is_self(self) -> bool:
        return self.url == self.page.url

    @property
    def is_unverified(self) -> bool:
        return self.target is None or self.target.outcome == Outcome.TOO_LARGE

    @property
    def mismatches(self) -> bool:
        return self.share is not None and self.share < LEAST_SHARE

    @property
    def differs_only_by_query(self) -> bool:
        return self.url.partition("?")[0] == self.page.url.partition("?")[0]

    @property
    def is_sound(self) -> bool:
        if self.target is None or self.is_unverified:
            return True
        if self.target.outcome not in (Outcome.PAGE, Outcome.NOT_HTML) or self.target.noindex:
            return False
        return not self.target.names_other_canonical and (self.differs_only_by_query or not self.mismatches)


def check_canonicals(site: Site, corpus: Corpus) -> dict[Visit, CanonicalCheck]:
    loops: dict[str, bool] = {}
    canonicals = {
        page: CanonicalCheck(
            page, url, site.visits.get(url), site.landing(url), _runs_in_circles(site, page.url, loops)
        )
        for page in site.pages
        if (url := page.canonical)
    }
    numbers = site.text_numbers
    to_measure: dict[tuple[int, int], list[CanonicalCheck]] = {}
    for page, canonical in canonicals.items():
        landing = canonical.landing
        if page not in numbers or not landing or landing.outcome not in (Outcome.PAGE, Outcome.NOT_HTML):
            continue
        canonical.share = float(numbers.get(landing) == numbers[page])
        if landing in numbers and not canonical.share:
            to_measure.setdefault((numbers[page], numbers[landing]), []).append(canonical)
    a, b = np.array(list(to_measure), np.int64).reshape(-1, 2).T
    for share, alike in zip((corpus.overlaps(a, b) / corpus.sizes[a]).tolist(), to_measure.values(), strict=True):
        for canonical in alike:
            canonical.share = share
    return canonicals


def next_hop(site: Site, url: str) -> str | None:
    """Where a search engine is sent from `url`, by a redirect or a canonical."""
    if not (visit := site.visits.get(url)):
        return None
    return visit.location or (visit.canonical if visit.canonical != url else None)


def _runs_in_circles(site: Site, start: str, known: dict[str, bool]) -> bool:
    walked: set[str] = set()
    url: str | None = start
    while url and url not in known and url not in walked:
        walked.add(url)
        url = next_hop(site, url)
    loops = url is not None and known.get(url, True)
    known.update(dict.fromkeys(walked, loops))
    return loops
