"""The crawled URLs of an audit and how they refer to each other."""

from dataclasses import dataclass, field
from functools import cached_property

from dupcrawl.model import THIN_LENGTH, Outcome, TextFacts, Visit
from dupcrawl.urls import Scope, site_of

_LONGEST_REDIRECT_WALK = 100


@dataclass
class Site:
    visits: dict[str, Visit]  # one a row, in URL order
    probes: list[Visit]
    scope: Scope
    sitemaps: dict[str, str]  # the sitemap that lists a URL
    sitemap_alternates: dict[str, set[str]]
    is_list: bool  # only listed URLs were fetched, so a missing link says nothing
    texts: dict[int, TextFacts] = field(default_factory=dict)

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

    def is_thin(self, page: Visit) -> bool:
        return self.length(page) < THIN_LENGTH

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

    def alternates(self, url: str) -> set[str]:
        """The hreflang links of a URL, from its page and from sitemaps."""
        declared = self.visits[url].alternates if url in self.visits else ()
        return {*declared, *self.sitemap_alternates.get(url, ())}
