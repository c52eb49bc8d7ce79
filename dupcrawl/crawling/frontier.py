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


class Work(NamedTuple):
    lease: Lease
    counters: Counter[int]


class Frontier:
    def __init__(self, queue: StoredFrontier, options: Options, concurrency: int) -> None:
        self.batch = Batch()
        self.scope: Scope = queue.pages.scope(options.subdomains)
        self.seen: set[int] = set()
        self.workers = 1
        self.waiting = 0
        self._queue, self._options, self._concurrency = queue, options, concurrency
        self._holding = 0
        self._released = 0
        self._is_due = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, "store")
        self._failure: BaseException | None = None
        self._counted_at = 0.0
        self._scope_may_grow = True

    def offer(self, queued: QueuedUrl) -> None:
        self.seen.add(queued.key)
        self.batch.queued_urls.append(queued)

    def warn(self, sentence: str, url: str) -> None:
        self.batch.notes.append(Note(Topic.WARNING, sentence, url))

    def release(self) -> None:
        """One leased URL is dealt with, and the batch says how."""
        self._holding -= 1
        self._released += 1
        if self._holding < self._concurrency or self._released >= 2 * self._concurrency:
            self._is_due.set()

    async def exchange(self) -> Work:
        """Commit the batch, and lease enough URLs to keep the downloader busy until the next exchange."""
        wanted = max(0, 2 * self._concurrency + min(2 * self._released, 4 * self._concurrency) - self._holding)
        batch, self.batch, self._released = self.batch, Batch(), 0
        is_idle = not self._holding
        self._is_due.clear()
        work, scope = await self.in_thread(lambda: self._exchange(batch, wanted, is_idle))
        self.scope.sites |= scope.sites if scope else set()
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
        await self.in_thread(lambda: self._queue.commit(batch))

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
        queue, options, scope = self._queue, self._options, None
        if batch != Batch():
            queue.commit(batch)
        lease = queue.lease(wanted, is_idle, options.max_pages, options.depth)
        needed = set(counters_needed(lease.queued_urls))
        if self._scope_may_grow and lease.queued_urls:
            # Another worker may have adopted a site, until the start URLs are done.
            scope, self._scope_may_grow = queue.pages.scope(options.subdomains), lease.queued_urls[0].depth == 0
        if time.monotonic() > self._counted_at + max(_COUNT_SECONDS, self.waiting / 50_000):
            self.waiting, self._counted_at = queue.waiting(), time.monotonic()
        return Work(lease, Counter(queue.counters(needed) if needed else {})), scope
