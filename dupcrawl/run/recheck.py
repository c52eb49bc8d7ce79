"""A job that only fetches some URLs into a temporary store. It makes no audit of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from dupcrawl.crawling.access import Logins
from dupcrawl.errors import AuditError
from dupcrawl.model import Batch, Kind, QueuedUrl
from dupcrawl.run.build import Build
from dupcrawl.run.job import Job
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import batched
from dupcrawl.store.frontier import StoredFrontier

_URLS_PER_COMMIT = 10_000


@dataclass
class Wanted:
    pages: set[str] = field(default_factory=set)
    sitemaps: set[str] = field(default_factory=set)
    with_alternates: set[str] = field(default_factory=set)  # the pages whose hreflang links are to be followed


class Recheck(Job):
    """`store` knows the scope already. `seeds` are the URLs whose hosts the user vouched for."""

    def __init__(self, store: CrawlData, wanted: Wanted, build: Build, logins: Logins, seeds: list[str]) -> None:
        super().__init__(may_start_processes=True)
        self.options, self.build, self.logins, self.seeds = build.options, build, logins, seeds
        self.name, self.frontier, self.wanted = "recheck", StoredFrontier(store), wanted
        self.failure: AuditError | None = None

    def open(self, given: Mapping[str, Any], job_id: str | None) -> None:
        self.frontier.join()
        for kind, urls in ((Kind.SITEMAP, self.wanted.sitemaps), (Kind.PAGE, self.wanted.pages)):
            for batch in batched(urls, _URLS_PER_COMMIT):
                self.frontier.commit(Batch(queued_urls=[QueuedUrl(url, kind, depth=1, listed=True) for url in batch]))

    def close(self, announce: Callable[[str], object]) -> None:
        """The processes stay, for whoever reads the pages."""

    def fail(self, error: AuditError) -> None:
        self.failure = error
