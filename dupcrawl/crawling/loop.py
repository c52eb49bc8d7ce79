"""The crawl loop: lease URLs, screen them, hand them to the downloader, and probe when all is done."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator
from functools import partial
from typing import Protocol

from dupcrawl import limits
from dupcrawl.analysis.probes import plan_probes
from dupcrawl.crawling.discovery import Discovery
from dupcrawl.crawling.frontier import Frontier
from dupcrawl.crawling.responses import Answer, unread
from dupcrawl.crawling.robots import Fetched, Robots, RobotsByOrigin
from dupcrawl.crawling.traps.detector import Traps
from dupcrawl.crawling.url_filter import refusal
from dupcrawl.model import Kind, Note, Outcome, QueuedUrl, Topic, visit_key
from dupcrawl.run.job import Job
from dupcrawl.urls import site_of, split

logger = logging.getLogger(__name__)

_NOTICEABLE_DELAY = 5


class Downloader(Protocol):
    def send(self, queued: QueuedUrl) -> None:
        """Start a request, whose answer will reach `Crawl.notice` and then `Discovery.record`."""

    async def ask(self, queued: QueuedUrl) -> Answer: ...

    async def fetch(self, url: str, kind: Kind) -> Fetched: ...


class Crawl:
    def __init__(
        self, job: Job, downloader: Downloader, agent: str, obey_robots: bool, concurrency: int, delay: float
    ) -> None:
        self._job, self._options, self._downloader = job, job.options, downloader
        self._traps = Traps()
        self.frontier = Frontier(job.queue, job.options, concurrency)
        self.discovery = Discovery(self.frontier, self._traps, job.options)
        self._robots = RobotsByOrigin(agent, obey_robots, self.frontier.scope)
        self._crawl_delays: dict[str, float] = {}
        self._download_delay = delay
        self._is_stopped = False
        self._failures_in_a_row = 0
        self._last_answered = job.seeds[0]
        self._awaiting_robots: list[tuple[QueuedUrl, bool]] = []

    def interval(self, host: str) -> float:
        """The least time between this job's requests to a host. Jobs that share a crawl share its rate."""
        workers, rate = self.frontier.workers, self._options.rate
        # Alone, Scrapy's downloader sees to DOWNLOAD_DELAY.
        return workers * max(
            1 / rate if rate else 0, self._crawl_delays.get(host, 0), self._download_delay * (workers > 1)
        )

    async def run(self) -> AsyncIterator[Answer]:
        """Yields the answers that need no callback. Ends when the audit is this job's to close, or is closed."""
        frontier = self.frontier
        while not self._is_stopped:
            lease, counters = await frontier.exchange()
            waiting, self._awaiting_robots = self._awaiting_robots, []
            for queued, may_fetch in (
                *waiting,
                *((queued, lease.may_fetch) for queued in lease.queued_urls if self._passes(queued, counters)),
            ):
                if answer := self._dispatch(queued, may_fetch):
                    yield answer
            if lease.is_drained and await frontier.in_thread(self._job.queue.claim_closing):
                async for answer in self._probe():
                    yield answer
                return
            if self._failures_in_a_row >= limits.FAILURES_IN_A_ROW and await self._site_is_down():
                return
            await frontier.until_due()

    def stop(self) -> None:
        self._is_stopped = True

    def notice(self, answer: Answer) -> None:
        """Take note of a downloaded answer, before it goes through the pipelines."""
        queued, visit = answer.queued, answer.visit
        self._failures_in_a_row = self._failures_in_a_row + 1 if visit.is_unanswered else 0
        if visit.outcome == Outcome.PAGE:
            self._last_answered = queued.url
            if queued.depth == 0:
                self.discovery.offer_sitemaps(queued, self._robots_for(queued).result().sitemaps)

    def _passes(self, queued: QueuedUrl, counters: Counter[int]) -> bool:
        batch = self.frontier.batch
        if reason := refusal(queued, self._options):
            batch.skipped.setdefault(reason, []).append(queued.key)
        elif trap := self._traps.verdict(queued, counters):
            batch.cut_off.setdefault(trap, []).append(queued.key)
        else:
            return True
        self.frontier.release()
        return False

    def _robots_for(self, queued: QueuedUrl) -> "asyncio.Task[Robots]":
        return self._robots.of(split(queued.url).origin, partial(self._downloader.fetch, kind=Kind.PAGE))

    def _dispatch(self, queued: QueuedUrl, may_fetch: bool) -> Answer | None:
        loading = self._robots_for(queued)
        if not loading.done():
            if not self._awaiting_robots:
                loading.add_done_callback(lambda _: self.frontier.wake())
            self._awaiting_robots.append((queued, may_fetch))
            return None
        answer = self._forbidden(queued, loading.result())
        if not may_fetch and not (answer and answer.visit.outcome == Outcome.BLOCKED):
            self.frontier.batch.postponed.append(queued.key)
            self.frontier.release()
            return None
        if not answer:
            self._downloader.send(queued)
        return answer

    def _forbidden(self, queued: QueuedUrl, robots: Robots) -> Answer | None:
        parts = split(queued.url)
        if robots.warning:
            self.frontier.warn(robots.warning, f"{parts.origin}/robots.txt")
            robots.warning = None
        if robots.unreachable:
            return unread(queued, Outcome.FAILED, robots.unreachable)
        if robots.delay > self._crawl_delays.get(parts.host, 0):
            self._crawl_delays[parts.host] = robots.delay
            if robots.delay >= _NOTICEABLE_DELAY:
                logger.warning(
                    "%s asks for %g seconds between requests, so this will be slow.", parts.host, robots.delay
                )
        return None if robots.allows(queued.url) else unread(queued, Outcome.BLOCKED, "forbidden by robots.txt")

    async def _site_is_down(self) -> bool:
        """Many failures may be many dead links; a page that used to answer tells them from a dead network."""
        self._failures_in_a_row = 0
        visit = (await self._downloader.ask(QueuedUrl(self._last_answered, Kind.PROBE, depth=1))).visit
        if visit.is_unanswered:
            sentence = (
                f"The crawl stopped because the site no longer answers ({visit.error}); resume=1 goes on with it."
            )
            self.frontier.batch.notes.append(Note(Topic.STOP, sentence))
        return visit.is_unanswered

    async def _probe(self) -> AsyncIterator[Answer]:
        store = self._job.queue.pages
        if not (self._options.probe and self._options.start) or await self.frontier.in_thread(
            self._job.finished_elsewhere
        ):
            return
        planned = await self.frontier.in_thread(lambda: plan_probes(store.outcomes()))
        stored = await self.frontier.in_thread(lambda: store.keep_probes(visit_key(p.url, Kind.PROBE) for p in planned))
        spent: Counter[str] = Counter()

        async def fetch_robots(url: str) -> Fetched:
            spent[site_of(url)] += 1
            if spent[site_of(url)] > limits.PROBES_PER_SITE:
                return Fetched(None, error="the probes' budget is spent")
            return await self._downloader.fetch(url, Kind.PROBE)

        async def try_variant(queued: QueuedUrl) -> Answer:
            robots = await self._robots.of(split(queued.url).origin, fetch_robots)
            return self._forbidden(queued, robots) or await self._downloader.ask(queued)

        queued_urls = {QueuedUrl(probe.url, Kind.PROBE, depth=1): probe for probe in planned}
        due = [
            queued
            for queued in queued_urls
            if queued.key not in stored and not refusal(queued._replace(kind=Kind.PAGE), self._options)
        ]
        spent.update(site_of(queued.url) for queued in due)
        for answer in await asyncio.gather(*map(try_variant, due)):
            answer.visit.probe = queued_urls[answer.queued][1:]
            yield answer
