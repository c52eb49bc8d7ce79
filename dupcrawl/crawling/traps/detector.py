"""What the crawl asks about traps: a verdict before it fetches a URL, and the links to queue afterwards."""

from collections import Counter
from collections.abc import Iterator

from dupcrawl.crawling.traps.counter_keys import CounterKeys, is_suspect
from dupcrawl.crawling.traps.counting import count_page, count_stale_page
from dupcrawl.crawling.traps.freshness import Harvest, record_original, record_page
from dupcrawl.crawling.traps.novelty import Memory
from dupcrawl.crawling.traps.sessions import session_candidates
from dupcrawl.crawling.traps.url_pieces import UrlPieces
from dupcrawl.crawling.traps.verdicts import endless_address, trap_of
from dupcrawl.model import Batch, QueuedUrl

__all__ = ["Harvest", "Traps", "counters_needed"]


def counters_needed(queued_urls: list[QueuedUrl]) -> Iterator[int]:
    """The keys of the counters that the verdicts on these URLs read."""
    for queued in filter(is_suspect, queued_urls):
        for session in session_candidates(queued.url):
            yield from (session.repeats, session.changes)
        if queued.stale:
            yield from CounterKeys(queued, UrlPieces(queued.url))


class Traps:
    def __init__(self) -> None:
        self._memory = Memory()
        self._has_indexable_page = False

    def forget(self) -> None:
        self._memory = Memory()

    def verdict(self, queued: QueuedUrl, counts: Counter[int]) -> str | None:
        """The trap that a URL is part of, as its kind and a pattern, or None."""
        return trap_of(queued, counts, self._memory)

    def follow(self, queued: QueuedUrl, page: Harvest, batch: Batch) -> list[QueuedUrl]:
        """Count a fetched page in `batch`, and return its links, which carry how long it is since anything was new."""
        if not page.noindex:
            self._has_indexable_page = True
        if not self._has_indexable_page:
            page = page._replace(noindex=False)  # a staging site is noindex throughout, which then says nothing
        if not page.found and not is_suspect(queued):
            record_original(page.text, self._memory)
            return []

        url = UrlPieces(queued.url)
        novelty = record_page(url, page, self._memory)
        if endless_address(queued):  # it was fetched only to see what such pages hold
            novelty = novelty._replace(is_fresh=False)
        if is_suspect(queued):
            count_page(queued, url, page, novelty, self._memory, batch)
        if novelty.is_fresh:
            stale, root = 0, 0
        else:
            count_stale_page(queued, url, novelty, batch)
            stale, root = queued.stale + 1, queued.root or queued.key
        return [QueuedUrl(link, depth=queued.depth + 1, stale=stale, root=root) for link in page.found]
