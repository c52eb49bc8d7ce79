"""The earlier audit, as tonight's crawl looks pages up in it."""

from datetime import datetime, timedelta
from typing import NamedTuple

import zstandard

from dupcrawl.crawling.nightly.stored_pages import bear_on_row, conditions
from dupcrawl.errors import AuditError
from dupcrawl.model import KeptHeaders, Kind, Outcome, Reuse
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.responses import StoredPage, StoredResponses
from dupcrawl.urls import key_of

# Its store, a blob or the JSON in one may be damaged.
UNREADABLE = (AuditError, zstandard.ZstdError, ValueError, TypeError, KeyError)
_WESTERNMOST_ZONE = timedelta(hours=12)


class Candidate(NamedTuple):
    """A stored page that may be reused."""

    page: StoredPage
    has_same_lastmod: bool


class EarlierAudit:
    """Its methods query stores, and so belong in the store's thread."""

    def __init__(self, data: CrawlData, name: str, started_at: datetime) -> None:
        self.data, self.name, self._started_at = data, name, started_at
        self._responses = StoredResponses(data)

    def candidate(self, url: str, tonight: CrawlData | None) -> Candidate | None:
        """`tonight` has the sitemaps to go by, if they are to be trusted."""
        page = self._responses.page(key_of(url))
        if not page or page.visit.url != url:
            return None
        lastmod = StoredResponses(tonight).lastmod(page.visit.key) if tonight and page.lastmod else None
        return Candidate(page, self._sitemap_vouches(url, page.response.headers, page.lastmod, lastmod))

    def reusable_pages(self, reuse: Reuse, client: int, tonight: CrawlData | None) -> dict[str, str]:
        """The URLs that would be reused in one way if the server agreed, each with its layout."""
        then, now = (self._responses.lastmods(), StoredResponses(tonight).lastmods()) if tonight else ({}, {})
        pages = {
            visit.key: (visit.url, visit.reading.layout if visit.reading else "")
            for visit in self.data.visits()
            if visit.kind == Kind.PAGE and visit.outcome == Outcome.PAGE
        }
        layouts = {}
        for key, headers in self._responses.headers(client):
            if key not in pages:
                continue
            url, layout = pages[key]
            if self._sitemap_vouches(url, headers, then.get(key), now.get(key)):
                way = Reuse.SAME_LASTMOD
            else:
                way = Reuse.NOT_MODIFIED if conditions(headers) else Reuse.NONE
            if way == reuse:
                layouts[url] = layout
        return layouts

    def _sitemap_vouches(self, url: str, headers: KeptHeaders, then: str | None, now: str | None) -> bool:
        """A lastmod says nothing of headers."""
        return is_unchanged(then, now, self._started_at) and not bear_on_row(url, headers)


def is_unchanged(then: str | None, now: str | None, audited_at: datetime) -> bool:
    """A bare date cannot tell of a change later on the day of the earlier audit, in whatever time zone."""
    if not then or then != now:
        return False
    has_time = ":" in then
    day_of_audit = (audited_at - _WESTERNMOST_ZONE).date().isoformat()
    return has_time or then < day_of_audit[: len(then)]
