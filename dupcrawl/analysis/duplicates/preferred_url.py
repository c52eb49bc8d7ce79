"""Which member of a cluster to keep, and why."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.references.links import Links
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.model import Visit
from dupcrawl.urls import has_doubled_slash, site_of
from dupcrawl.urls.differences import plain_path
from dupcrawl.urls.languages import language_of, plain_code
from dupcrawl.urls.parameters import has_tracking

Score = int | tuple[int, ...]  # higher is better
Narrow = Callable[[list[Visit]], list[Visit]]


class Preference(NamedTuple):
    url: str
    because: str


class UrlChooser:
    def __init__(self, site: Site, links: Links, sections: Sections, prefer: str | None) -> None:
        self._site = site
        self._links = links
        self._sections = sections
        self._prefer = re.compile(prefer) if prefer else None
        start_urls = [site.final_url(url) or url for url in site.starts]
        self._site_order = list(dict.fromkeys(map(site_of, start_urls)))
        self._start_language = sections.language_section(start_urls[0]) if start_urls else None

    def choose(self, candidates: list[Visit], members: list[Visit]) -> Preference:
        """Narrow the candidates, which are in URL order, by one criterion after another."""
        reasons = []
        for reason, narrow in self._criteria(members).items():
            if len(candidates) == 1:
                break
            leaders = narrow(candidates)
            if len(leaders) < len(candidates):
                reasons.append(reason)
            candidates = leaders
        if len(candidates) > 1:
            reasons.append("comes first in alphabetical order")
        return Preference(
            candidates[0].url, f"It {_listed(reasons or ['is the one that its exact copies give way to'])}."
        )

    def _criteria(self, members: list[Visit]) -> dict[str, Narrow]:
        site = self._site
        times_named = Counter(map(site.named_url, members))
        return {
            "is no soft 404": _best(lambda page: page not in site.soft_404s),
            "is indexable": _best(lambda page: not page.noindex and page not in site.script_redirects),
            "is open to Googlebot": _best(lambda page: page.url not in site.closed_to_googlebot),
            "matches prefer": _best(self._matches_prefer),
            "names no other canonical": _best(lambda page: site.named_url(page) in (None, page.url)),
            "is no listing": _best(lambda page: page not in site.listings),
            "is on the site named first": _best(self._site_rank),
            "uses https": _best(lambda page: page.url.startswith("https:")),
            "has no doubled slash": _best(lambda page: not has_doubled_slash(page.url)),
            "is where the site opens": _best(lambda page: page in site.homes),
            "is named as canonical by the most members": _best(lambda page: times_named[page.url]),
            "is the spelling under which its relative links work": self._with_working_links,
            "is in the section of its own language": _best(self._is_in_own_section),
            "is in the start URL's language": _best(self._start_language_match),
            "is in the current version": _best(lambda page: self._sections.currency(page.url)),
            "has no tracking or session parameter": _best(lambda page: not has_tracking(page.url)),
            "has the most clicks": _best(lambda page: site.clicks(page.url)),
            "is in a sitemap": _best(lambda page: page.url in site.sitemaps),
            "has no query": _best(lambda page: "?" not in page.url),
            "has the most internal links": _best(lambda page: self._links.count(page.url)),
            "is the shortest": _best(lambda page: -len(page.url)),
        }

    def _matches_prefer(self, page: Visit) -> bool:
        return self._prefer is not None and self._prefer.search(page.url) is not None

    def _site_rank(self, page: Visit) -> int:
        name = site_of(page.url)
        place = self._site_order.index(name) if name in self._site_order else len(self._site_order)
        return -place

    def _with_working_links(self, pages: list[Visit]) -> list[Visit]:
        """Of the spellings of one path, such as /guide and /guide/, those with the fewest broken links."""
        by_path = defaultdict(list)
        for page in pages:
            by_path[plain_path(page.url)].append(page)
        losers: set[Visit] = set()
        for spellings in by_path.values():
            if len({_base_of(page.url) for page in spellings}) > 1:
                winners = _best(lambda page: -self._links.broken_on(page))(spellings)
                losers.update(set(spellings).difference(winners))
        return [page for page in pages if page not in losers]

    def _is_in_own_section(self, page: Visit) -> bool:
        section = language_of(self._sections.language_section(page.url))
        declared = language_of(page.language)
        return None in (section, declared) or section == declared

    def _start_language_match(self, page: Visit) -> Score:
        section = plain_code(self._sections.language_section(page.url))
        return language_of(section) == language_of(self._start_language), section == self._start_language


def _best(score: Callable[[Visit], Score]) -> Narrow:
    def narrow(pages: list[Visit]) -> list[Visit]:
        scores = [score(page) for page in pages]
        best = max(scores)
        return [page for page, own in zip(pages, scores, strict=True) if own == best]

    return narrow


def _base_of(url: str) -> str:
    """The folder that relative links start from."""
    return url.partition("?")[0].rpartition("/")[0]


def _listed(reasons: list[str]) -> str:
    if len(reasons) == 1:
        return reasons[0]
    return f"{', '.join(reasons[:-1])} and {reasons[-1]}"
