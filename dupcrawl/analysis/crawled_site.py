"""The crawled URLs of an audit and how they refer to each other."""

from dataclasses import dataclass, field
from functools import cached_property

from dupcrawl.analysis.platforms import Platforms
from dupcrawl.model import THIN_LENGTH, Hreflang, Json, Outcome, TextFacts, Traffic, Visit
from dupcrawl.urls import Scope, site_of, split
from dupcrawl.urls.differences import INDEX_FILE_NAME
from dupcrawl.urls.parameters import without_tracking

_LONGEST_REDIRECT_WALK = 100


@dataclass
class Site:
    visits: dict[str, Visit]  # one a row, in URL order
    probes: list[Visit]
    scope: Scope
    starts: tuple[str, ...]  # as the user named them; none for a list of URLs
    sitemaps: dict[str, list[str]]  # the sitemaps that list a URL
    sitemap_hreflangs: dict[str, list[Hreflang]]
    closed_to_googlebot: set[str]  # by robots.txt
    traffic: dict[str, Traffic] | None = None
    # The closing stage fills in the rest, step by step.
    texts: dict[int, TextFacts] = field(default_factory=dict)
    shells: set[Visit] = field(default_factory=set)  # pages that scripts fill in
    listings: set[Visit] = field(default_factory=set)
    sole_items: dict[Visit, Visit] = field(default_factory=dict)  # of the listings that show one page and no more
    script_redirects: set[Visit] = field(default_factory=set)
    soft_404s: dict[Visit, Json] = field(default_factory=dict)  # with what shows it
    utility_pages: dict[Visit, str] = field(default_factory=dict)  # with what each is for
    near_groups: list[int] = field(default_factory=list)  # for each text, a number that its near copies share
    platforms: Platforms = field(default_factory=Platforms)

    @property
    def is_list(self) -> bool:
        """Whether only listed URLs were fetched, so that a missing link says nothing."""
        return not self.starts

    @cached_property
    def pages(self) -> list[Visit]:
        return [visit for visit in self.visits.values() if visit.outcome == Outcome.PAGE]

    @cached_property
    def is_several(self) -> bool:
        return len({site_of(page.url) for page in self.pages}) > 1

    @cached_property
    def holders(self) -> list[list[Visit]]:
        """For each distinct text, in the order of their first URLs, the pages that have it."""
        by_fingerprint: dict[str, list[Visit]] = {}
        for page in self.pages:
            fingerprint = self.fingerprint(page)
            if fingerprint:
                by_fingerprint.setdefault(fingerprint, []).append(page)
        return list(by_fingerprint.values())

    @cached_property
    def text_numbers(self) -> dict[Visit, int]:
        return {page: number for number, pages in enumerate(self.holders) for page in pages}

    def distinct_texts(self) -> list[TextFacts]:
        """In the order of `holders`."""
        texts = (self.text(pages[0]) for pages in self.holders)
        return [text for text in texts if text]

    def text(self, visit: Visit) -> TextFacts | None:
        if visit.reading is None or visit.reading.text_id is None:
            return None
        return self.texts[visit.reading.text_id]

    def fingerprint(self, visit: Visit) -> str | None:
        text = self.text(visit)
        return text.fingerprint if text else None

    def length(self, visit: Visit) -> int:
        text = self.text(visit)
        return text.length if text else 0

    def are_alike(self, page: Visit, other: Visit) -> bool:
        """Whether two pages are in one exact or near cluster."""
        text, other_text = self.text_numbers.get(page), self.text_numbers.get(other)
        if text is None or other_text is None:
            return False
        return self.near_groups[text] == self.near_groups[other_text]

    def is_thin(self, page: Visit) -> bool:
        return self.length(page) < THIN_LENGTH

    def has_own_prose(self, page: Visit) -> bool:
        return not (self.is_thin(page) or page in self.listings or page in self.shells or page in self.soft_404s)

    def final_url(self, url: str) -> str | None:
        """Where redirects lead, or None if they never end."""
        for _ in range(_LONGEST_REDIRECT_WALK):
            visit = self.visits.get(url)
            if visit is None or not visit.location:
                return url
            url = visit.location
        return None

    def landing(self, url: str) -> Visit | None:
        """What the URL answered, or the one that its redirects end on."""
        return self.visits.get(self.final_url(url) or "")

    def page_at(self, url: str) -> Visit | None:
        """The page that a URL leads to, or else the one that it does with or without a final slash or index file."""
        path, mark, query = url.partition("?")
        for spelling in (path, f"{path}/", path.removesuffix("/"), INDEX_FILE_NAME.sub("", path)):
            landing = self.landing(spelling + mark + query)
            if landing and landing.outcome == Outcome.PAGE:
                return landing
        return None

    def is_tracked(self, url: str) -> bool:
        """Whether a URL has a tracking or session parameter. One that chooses the text only has such a name."""
        clean = without_tracking(url)
        if clean == url:
            return False
        page, without = self.landing(url), self.landing(clean)
        return page is None or without is None or (page is not without and self.are_alike(page, without))

    @cached_property
    def by_key(self) -> dict[int, Visit]:
        return {visit.key: visit for visit in self.visits.values()}

    @cached_property
    def homes(self) -> set[Visit]:
        """The page that each origin's `/` lands on."""
        origins = {split(url).origin for url in self.visits}
        landings = (self.landing(f"{origin}/") for origin in origins)
        return {landing for landing in landings if landing and landing.outcome == Outcome.PAGE}

    def named_url(self, page: Visit) -> str | None:
        """Where a page's canonical ends up."""
        canonical = page.canonical
        return canonical and (self.final_url(canonical) or canonical)

    def may_be_indexed(self, page: Visit) -> bool:
        return not page.noindex and page.url not in self.closed_to_googlebot

    def gives_way(self, page: Visit) -> bool:
        """Whether a page names one like it, or one that was not read. Any other canonical is a mistake."""
        url = self.named_url(page)
        if url is None or url == page.url:
            return False
        named = self.visits.get(url)
        return named is None or self.are_alike(page, named)

    def stands_for_itself(self, page: Visit) -> bool:
        """Whether a page is indexable under its own address."""
        return not page.noindex and self.named_url(page) in (None, page.url)

    def hreflangs(self, page: Visit) -> list[Hreflang]:
        """A page's own links, and those that sitemaps give for it."""
        return [*page.hreflangs, *self.sitemap_hreflangs.get(page.url, ())]

    def clicks(self, url: str) -> int:
        if self.traffic is None or url not in self.traffic:
            return 0
        return self.traffic[url].clicks
