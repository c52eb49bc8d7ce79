"""The crawl's side of the frontier: gathers work into batches, and trades them for new leases off the event loop."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple, TypeVar

from dupcrawl.crawling.traps.detector import counters_needed
from dupcrawl.model import Batch, Note, QueuedUrl, Topic
from dupcrawl.options.table import Options
from dupcrawl.store.frontier import Lease, StoredFrontier
from dupcrawl.urls import Scope

T = TypeVar("T")

_COMMIT_SECONDS = 0.1
_COUNT_SECONDS = 2.0
_URLS_PER_SECOND_BETWEEN_COUNTS = 50_000  # a long queue is slow to count, and is counted less often
# URLs to hold, as multiples of the concurrency: always, and at most on top of that when they go fast.
_BASE_RESERVE, _MOST_EXTRA_RESERVE = 2, 4


class Work(NamedTuple):
    lease: Lease
    counters: Counter[int]


class Frontier:
    def __init__(self, stored: StoredFrontier, options: Options, concurrency: int) -> None:
        self.batch = Batch()
        self.scope: Scope = stored.pages.scope(options.subdomains)
        self.seen: set[int] = set()
        self.workers = 1
        self.waiting = 0
        self._warned: set[str] = set()
        self._stored, self._options, self._concurrency = stored, options, concurrency
        self._holding = 0
        self._released = 0
        self._released_ever = 0
        self._is_due = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, "store")
        self._failure: BaseException | None = None
        self._counted_at = 0.0
        self._scope_may_grow = True

    @property
    def urls_left(self) -> int:
        """About how many known URLs are still to be fetched. The store's count may be seconds old."""
        return max(self.waiting, len(self.seen) - self._released_ever)

    def offer(self, queued: QueuedUrl) -> None:
        self.seen.add(queued.key)
        self.batch.queued_urls.append(queued)

    def warn(self, sentence: str, url: str, topic: Topic = Topic.WARNING) -> None:
        self.batch.notes.append(Note(topic, sentence, url))

    def warn_once(self, sentence: str) -> None:
        """A warning about the whole crawl, and no URL in particular."""
        if sentence not in self._warned:
            self._warned.add(sentence)
            self.batch.notes.append(Note(Topic.WARNING, sentence))

    def release(self) -> None:
        """One leased URL is dealt with, and the batch says how."""
        self._holding -= 1
        self._released += 1
        self._released_ever += 1
        is_running_low = self._holding < self._concurrency
        is_batch_full = self._released >= _BASE_RESERVE * self._concurrency
        if is_running_low or is_batch_full:
            self._is_due.set()

    async def exchange(self) -> Work:
        """Commit the batch, and lease enough URLs to keep the fetcher busy until the next exchange."""
        extra = min(2 * self._released, _MOST_EXTRA_RESERVE * self._concurrency)
        wanted = max(0, _BASE_RESERVE * self._concurrency + extra - self._holding)
        batch, self.batch = self.batch, Batch()
        self._released = 0
        is_idle = not self._holding
        self._is_due.clear()
        work, scope = await self.in_thread(lambda: self._exchange(batch, wanted, is_idle))
        if scope:
            self.scope.sites |= scope.sites
        self.workers = work.lease.workers
        self._holding += len(work.lease.queued_urls)
        return work

    def wake(self) -> None:
        self._is_due.set()

    async def until_due(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_COMMIT_SECONDS):
                await self._is_due.wait()

    async def flush(self) -> None:
        batch, self.batch = self.batch, Batch()
        await self.in_thread(lambda: self._stored.commit(batch))

    async def in_thread(self, work: Callable[[], T]) -> T:
        """Calls run one after another. None runs after a failure, since it may build on a batch that was lost."""

        def guarded() -> T:
            if self._failure:
                raise self._failure
            try:
                return work()
            except BaseException as error:
                self._failure = error
                raise

        return await asyncio.shield(asyncio.get_running_loop().run_in_executor(self._thread, guarded))

    def _exchange(self, batch: Batch, wanted: int, is_idle: bool) -> tuple[Work, Scope | None]:
        stored, options = self._stored, self._options
        if batch != Batch():
            stored.commit(batch)
        lease = stored.lease(wanted, is_idle, options.max_pages, options.depth, sitemaps_first=options.trust_sitemap)
        needed = set(counters_needed(lease.queued_urls))
        counters = Counter(stored.counters(needed) if needed else {})
        self._count_waiting()
        return Work(lease, counters), self._reload_scope(lease)

    def _reload_scope(self, lease: Lease) -> Scope | None:
        """Until the start URLs are done, another job may add the site that one of them redirects to."""
        if not self._scope_may_grow or not lease.queued_urls:
            return None
        self._scope_may_grow = lease.queued_urls[0].depth == 0
        return self._stored.pages.scope(self._options.subdomains)

    def _count_waiting(self) -> None:
        pause = max(_COUNT_SECONDS, self.waiting / _URLS_PER_SECOND_BETWEEN_COUNTS)
        if time.monotonic() > self._counted_at + pause:
            self.waiting = self._stored.waiting()
            self._counted_at = time.monotonic()
