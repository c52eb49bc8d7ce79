"""Which member of a cluster to keep, and why."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from dupcrawl import limits
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.references.links import Links
from dupcrawl.analysis.structure.lists import Lists
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.model import Visit
from dupcrawl.shortening import listed
from dupcrawl.urls import has_doubled_slash, site_of, split
from dupcrawl.urls.differences import plain_path
from dupcrawl.urls.languages import language_of, plain_code
from dupcrawl.urls.names import CLONE_ENDING, ends_in_words, is_archive, is_category, names_a_view

Score = int | tuple[int, ...]  # higher is better
Narrow = Callable[[list[Visit]], list[Visit]]

_MORE_LINKS = 10
_MOST_ADDED_SEGMENTS = 4


class Preference(NamedTuple):
    url: str
    because: str


class UrlChooser:
    def __init__(self, site: Site, links: Links, sections: Sections, lists: Lists, prefer: str | None) -> None:
        self._site = site
        self._links = links
        self._sections = sections
        self._lists = lists
        self._prefer = re.compile(prefer) if prefer else None
        start_urls = [site.final_url(url) or url for url in site.starts]
        self._site_order = list(dict.fromkeys(map(site_of, start_urls)))
        self._start_language = sections.language_section(start_urls[0]) if start_urls else None

    def choose(self, candidates: list[Visit], members: list[Visit]) -> Preference:
        """Narrow the candidates, which are in URL order, by one criterion after another."""
        reasons = []
        for reason, narrow in (self._firm_criteria | self._signals(members) | self._tie_breakers).items():
            if len(candidates) == 1:
                break
            leaders = narrow(candidates)
            if len(leaders) < len(candidates):
                reasons.append(reason)
            candidates = leaders
        if len(candidates) > 1:
            reasons.append("comes first in alphabetical order")
        return Preference(candidates[0].url, f"It {listed(reasons or ['is the one that its copies give way to'])}.")

    def may_replace(self, other: Visit, chosen: Visit) -> bool:
        """Whether `other` could be preferred as well, if the rest of the site goes that way."""
        pages = [other, chosen]
        for narrow in (*self._firm_criteria.values(), self._with_working_links):
            pages = narrow(pages)
            if len(pages) == 1:
                return pages[0] is other
        return True

    @cached_property
    def _firm_criteria(self) -> dict[str, Narrow]:
        site, lists = self._site, self._lists
        return {
            "is no soft 404": _best(lambda page: page not in site.soft_404s),
            "is indexable": _best(lambda page: not page.noindex and page not in site.script_redirects),
            "is open to Googlebot": _best(lambda page: page.url not in site.closed_to_googlebot),
            "has no tracking or session parameter": _best(lambda page: not site.is_tracked(page.url)),
            "matches prefer": _best(self.matches_prefer),
            "is no form, filter or needless archive": _best(
                lambda page: (
                    not (
                        page in site.utility_pages
                        or lists.filters.is_unwanted(page)
                        or lists.list_of(page) in lists.needless
                    )
                )
            ),
            "names no other canonical": _best(lambda page: not site.gives_way(page)),
            "is no listing": _best(lambda page: page not in site.listings),
            "is on the site named first": _best(self._site_rank),
            "uses https": _best(lambda page: page.url.startswith("https:")),
            "has no doubled slash": _best(lambda page: not has_doubled_slash(page.url)),
            "is where the site opens": _best(lambda page: page in site.homes),
        }

    def _signals(self, members: list[Visit]) -> dict[str, Narrow]:
        # A template that echoes the request has every parameter and page number name itself, which says nothing.
        numbered = self._lists.pagers.positions
        voters = (page for page in members if page.names_other_canonical or not ("?" in page.url or page in numbered))
        times_named = Counter(map(self._site.named_url, voters))
        return {"is named as canonical by the most members": _best(lambda page: times_named[page.url])}

    @cached_property
    def _tie_breakers(self) -> dict[str, Narrow]:
        site = self._site
        return {
            "is the spelling under which its relative links work": self._with_working_links,
            "is in the section of its own language": _best(self._is_in_own_section),
            "is in the start URL's language": _best(self._start_language_match),
            "is in the current version": _best(lambda page: self._sections.currency(page.url)),
            "has no mistaken canonical": _best(lambda page: site.named_url(page) in (None, page.url)),
            "has the most clicks": _best(lambda page: site.clicks(page.url)),
            "is not named as a copy of the other": _without_clones,
            "has hreflang links": _best(lambda page: any(link.url == page.url for link in site.hreflangs(page))),
            "is in a sitemap": _best(lambda page: page.url in site.sitemaps),
            "is the plain address": _without_longer_addresses,
            "ends in words, not in an id": _best(lambda page: ends_in_words(page.url)),
            "is a category, not a tag or an author": _best(
                lambda page: (not is_archive(page.url), is_category(page.url))
            ),
            "is in lower case": _best(lambda page: unquote(page.url) == unquote(page.url).lower()),
            "has no query": _best(lambda page: "?" not in page.url),
            "has far more internal links": self._with_far_more_links,
            "is the shortest": _best(lambda page: -len(page.url)),
        }

    def _with_far_more_links(self, pages: list[Visit]) -> list[Visit]:
        """A few links more or less come and go with every list of related pages."""
        counts = [self._links.count(page.url) for page in pages]
        most = max(counts)
        return [page for page, count in zip(pages, counts, strict=True) if most < max(2 * count, count + _MORE_LINKS)]

    def matches_prefer(self, page: Visit) -> bool:
        return self._prefer is not None and self._prefer.search(page.url) is not None

    def _site_rank(self, page: Visit) -> int:
        name = site_of(page.url)
        place = self._site_order.index(name) if name in self._site_order else len(self._site_order)
        return -place

    def _with_working_links(self, pages: list[Visit]) -> list[Visit]:
        """Of the spellings of one path, such as /guide and /guide/, those that break the fewest links."""
        by_path = defaultdict(list)
        for page in pages:
            by_path[plain_path(page.url)].append(page)
        losers: set[Visit] = set()
        for spellings in by_path.values():
            if len({_base_of(page.url) for page in spellings}) > 1:
                broken = self._links.broken_by_spelling(spellings)
                fewest = min(broken.values())
                losers.update(page for page in spellings if broken[page] > fewest)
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


def _without_clones(pages: list[Visit]) -> list[Visit]:
    paths = {plain_path(page.url) for page in pages}
    clones = {path for path in paths if CLONE_ENDING.search(path) and CLONE_ENDING.sub("", path) in paths}
    return [page for page in pages if plain_path(page.url) not in clones]


def _without_longer_addresses(pages: list[Visit]) -> list[Visit]:
    """Drop each URL that is another plus segments or parameters, and a bare number that another adds words to."""
    by_path = {split(page.url).path.rstrip("/"): page for page in pages if "?" not in page.url}
    queries = {(parts.path, frozenset(parts.parameters)) for parts in map(split, (page.url for page in pages))}
    losers = set()
    for page in pages:
        parts = split(page.url)
        pairs = frozenset(parts.parameters)
        fewer = [frozenset(), *(pairs - {pair} for pair in parts.parameters[: limits.PARAMETERS_COMPARED])]
        if pairs and any((parts.path, others) in queries for others in fewer):
            losers.add(page)
        path = parts.path.rstrip("/")
        for _ in range(_MOST_ADDED_SEGMENTS):
            path, slash, added = path.rpartition("/")
            if slash and (shorter := by_path.get(path)):
                names_a_number = not (ends_in_words(shorter.url) or added.isdigit() or names_a_view(added))
                losers.add(shorter if names_a_number else page)
    return [page for page in pages if page not in losers] or pages
