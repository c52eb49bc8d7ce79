"""The earlier audit, as tonight's crawl looks pages up in it."""

from datetime import datetime
from typing import NamedTuple

import zstandard

from dupcrawl.crawling.nightly.lastmods import is_unchanged
from dupcrawl.crawling.nightly.stored_pages import conditions
from dupcrawl.errors import AuditError
from dupcrawl.model import Outcome, Reuse
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.responses import StoredPage, StoredResponses
from dupcrawl.urls import key_of

# Its store, a blob or the JSON in one may be damaged.
UNREADABLE = (AuditError, zstandard.ZstdError, ValueError, TypeError, KeyError)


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
        return Candidate(page, is_unchanged(page.lastmod, lastmod, self._started_at))

    def reusable_pages(self, reuse: Reuse, client: int, tonight: CrawlData | None) -> list[str]:
        """The URLs of the pages that would be reused in one way, if the server agreed."""
        then, now = (self._responses.lastmods(), StoredResponses(tonight).lastmods()) if tonight else ({}, {})
        keys = set()
        for key, headers in self._responses.headers(client):
            if is_unchanged(then.get(key), now.get(key), self._started_at):
                way = Reuse.SAME_LASTMOD
            else:
                way = Reuse.NOT_MODIFIED if conditions(headers) else Reuse.NONE
            if way == reuse:
                keys.add(key)
        return [url for url, outcome in self.data.outcomes() if outcome == Outcome.PAGE and key_of(url) in keys]
