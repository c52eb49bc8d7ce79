"""The crawl loop: lease URLs, screen them, hand them to the fetcher, and probe when all is done."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from typing import NamedTuple, Protocol

from dupcrawl import limits
from dupcrawl.analysis.structure.probes import AGAIN, Probe, is_second_fetch, plan_probes
from dupcrawl.content.stages import Stages
from dupcrawl.crawling.builds.folder import BuiltSite
from dupcrawl.crawling.discovery import Discovery, bare_paths_of_copies
from dupcrawl.crawling.frontier import Frontier, Work
from dupcrawl.crawling.responses import Answer
from dupcrawl.crawling.robots import Fetched, Robots, RobotsByOrigin, RobotsGate
from dupcrawl.crawling.second_fetches import Clocks, choose_pages
from dupcrawl.crawling.traps.detector import Traps
from dupcrawl.crawling.url_filter import refusal
from dupcrawl.model import Client, Kind, Note, Outcome, QueuedUrl, Topic
from dupcrawl.options.table import Options
from dupcrawl.store.frontier import StoredFrontier, unfetched
from dupcrawl.urls import site_of, split

_DROPPED = "A pipeline dropped pages, which have no row"
_IGNORED = "A middleware ignored URLs, which have no row"
_FILTERED = "The spider or a spider middleware kept back the items of pages, which have no row"
_UNPARSED = "Pages have no row, since a middleware or a subclass kept their responses from SiteSpider.parse"


class CrawlSettings(NamedTuple):
    """What the crawl takes from Scrapy's settings."""

    user_agent: str
    obey_robots: bool
    concurrency: int
    download_delay: float


class Fetcher(Protocol):
    @property
    def client(self) -> Client: ...

    def send(self, queued: QueuedUrl) -> None:
        """Start a request, whose answer is to reach `Crawl.notice` and then `Crawl.settle`."""

    async def ask(self, queued: QueuedUrl, headers: dict[str, bytes] | None = None) -> Answer: ...

    async def fetch(self, url: str, kind: Kind) -> Fetched: ...

    def is_idle(self) -> bool:
        """Whether no request, response or item is under way."""


class Crawl:
    def __init__(
        self,
        stored: StoredFrontier,
        options: Options,
        settings: CrawlSettings,
        first_seed: str,
        built_site: BuiltSite | None = None,
    ) -> None:
        self.frontier = Frontier(stored, options, settings.concurrency)
        self.is_stopped = False
        self.outage_check: QueuedUrl | None = None
        self._stored, self._options, self._download_delay = stored, options, settings.download_delay
        self._traps = Traps()
        self._discovery = Discovery(self.frontier, self._traps, options)
        self._robots = RobotsByOrigin(settings.user_agent, settings.obey_robots, options)
        self._robots_gate = RobotsGate(self.frontier)
        self._clocks = Clocks()
        self._built_site = built_site
        self._has_swept = False
        self._failures_in_a_row = 0
        self._sitemaps_left = min(max(options.max_pages, limits.FEWEST_SITEMAPS), limits.MOST_SITEMAPS)
        self._last_answered = first_seed
        self._awaiting_robots: list[tuple[QueuedUrl, bool]] = []
        # Leased URLs that Scrapy is working on, and the answers that they have had so far.
        self._in_flight: dict[int, QueuedUrl] = {}
        self._answers: dict[int, Answer] = {}

    def interval(self, host: str) -> float:
        """The least time between this job's requests to a host. Jobs that share a crawl share its rate."""
        workers = self.frontier.workers
        intervals = [self._robots_gate.crawl_delay(host)]
        if self._options.rate:
            intervals.append(1 / self._options.rate)
        if workers > 1:  # alone, Scrapy's downloader sees to DOWNLOAD_DELAY
            intervals.append(self._download_delay)
        return workers * max(intervals)

    async def run(self, fetcher: Fetcher, is_closed: Callable[[], bool]) -> AsyncIterator[Answer]:
        """Crawl until the audit is this job's to close. Yields the answers that need no callback."""
        frontier = self.frontier
        while not self.is_stopped:
            work = await frontier.exchange()
            for answer in self._dispatch_all(work, fetcher):
                yield answer
            # Until the engine is idle, a callback may still ask for more pages.
            is_done = work.lease.is_drained and fetcher.is_idle() and not frontier.batch.queued_urls
            if is_done and not self._has_swept:
                self._has_swept = True
                for url in await frontier.in_thread(self._unlinked_urls):
                    frontier.offer(QueuedUrl(url, depth=1, listed=True))
                continue
            if is_done and not self.is_stopped and await frontier.in_thread(self._stored.claim_closing):
                wants_probes = self._options.probe and not self._options.folder
                if wants_probes and not await frontier.in_thread(is_closed):
                    for answer in await self._probe(fetcher):
                        yield answer
                return
            if self._failures_in_a_row >= limits.FAILURES_IN_A_ROW and await self._check_for_outage(fetcher):
                return
            await frontier.until_due()

    def _unlinked_urls(self) -> list[str]:
        """What the audit needs although nothing leads to it: a folder's other files, and a list's bare paths."""
        store = self._stored.pages
        if self._built_site:
            fetched = [url for url, _ in store.outcomes()]
            return self._built_site.unreached([*fetched, *(queued.url for queued, _, _ in unfetched(store))])
        return [] if self._options.start else bare_paths_of_copies(store.readings())

    def stop(self) -> None:
        self.is_stopped = True

    def free_memory(self) -> None:
        """Forget what only further crawling would need."""
        self.frontier.seen.clear()
        self._traps.forget()

    def stop_for_retry_after(self, url: str, seconds: float) -> None:
        """End the crawl, since the site asks for a longer pause than is worth sitting out."""
        if not self.is_stopped:
            self._note_stop(
                f"{url} asked for a pause of {seconds:,.0f} seconds (Retry-After)",
                "goes on with it afterwards, and deny leaves out a URL that always asks",
            )
            self.stop()

    def _note_stop(self, cause: str, what_resuming_does: str) -> None:
        self.frontier.batch.notes.append(
            Note(Topic.STOP, f"The crawl stopped because {cause}; ", f" {what_resuming_does}.")
        )

    def notice_refusal(self) -> None:
        """Count a 429 or 503 at once: its retries come so slowly that an outage would take minutes to show."""
        self._failures_in_a_row += 1

    def notice(self, answer: Answer) -> None:
        """Take note of a downloaded answer, before it goes through the pipelines."""
        queued, visit = answer.queued, answer.visit
        if self._in_flight.get(queued.key) is not queued:
            return
        self._answers[queued.key] = answer
        self._failures_in_a_row = self._failures_in_a_row + 1 if visit.is_unanswered else 0
        if visit.outcome == Outcome.PAGE:
            self._last_answered = queued.url
            if queued.depth == 0:
                robots = self._robots.loaded(split(queued.url).origin)
                self._discovery.offer_sitemaps(queued, robots.sitemaps)

    def settle(self, answer: Answer) -> None:
        """Store an answer, follow its links, and end its lease."""
        if not answer.is_settled:
            self._discovery.record(answer)
            self._clocks.notice(answer)
            answer.is_settled = True
            self._end_lease(answer.queued)

    def settle_dropped(self, answer: Answer, warning: str = _DROPPED) -> None:
        """Follow an answer's links and end its lease, but leave no row."""
        if not answer.is_settled:
            self._discovery.follow(answer)
            answer.is_settled = True
            self._leave_rowless(answer.queued, warning)

    def settle_ignored(self, queued: QueuedUrl) -> None:
        self._leave_rowless(queued, _IGNORED)

    def settle_lost(self) -> None:
        """End the leases of all URLs in flight, when it is certain that nothing more will come of them."""
        for key, queued in list(self._in_flight.items()):
            if key in self._answers:
                self.settle_dropped(self._answers[key], _FILTERED)
            else:
                self._leave_rowless(queued, _UNPARSED)

    def _leave_rowless(self, queued: QueuedUrl, warning: str) -> None:
        self.frontier.warn(warning, queued.url)
        if self._in_flight.get(queued.key) is queued:
            self.frontier.batch.rowless.append(queued.key)
            self._end_lease(queued)

    def _end_lease(self, queued: QueuedUrl) -> None:
        """Probes and the user's side requests have none."""
        if self._in_flight.get(queued.key) is queued:
            del self._in_flight[queued.key]
            self._answers.pop(queued.key, None)
            self.frontier.release()

    def _dispatch_all(self, work: Work, fetcher: Fetcher) -> Iterator[Answer]:
        due, self._awaiting_robots = self._awaiting_robots, []
        due += [(queued, work.lease.may_fetch) for queued in self._screen(work)]
        for queued, may_fetch in due:
            answer = self._dispatch(queued, may_fetch, fetcher)
            if answer:
                yield answer

    def _screen(self, work: Work) -> Iterator[QueuedUrl]:
        """The leased URLs that no option, limit or trap rules out. The others are settled here."""
        batch = self.frontier.batch
        for queued in work.lease.queued_urls:
            if reason := refusal(queued, self._options):
                batch.skipped.setdefault(reason, []).append(queued.key)
                self.frontier.release()
            elif trap := self._traps.verdict(queued, work.counters):
                batch.cut_off.setdefault(trap.stored, []).append(queued.key)
                self.frontier.release()
            else:
                yield queued

    def _dispatch(self, queued: QueuedUrl, may_fetch: bool, fetcher: Fetcher) -> Answer | None:
        """Send a URL's request, put it off, or return the answer that robots.txt gives in its place."""
        loading = self._robots_for(queued.url, fetcher)
        if not loading.done():
            if not self._awaiting_robots:
                loading.add_done_callback(lambda _: self.frontier.wake())
            self._awaiting_robots.append((queued, may_fetch))
            return None
        answer = self._robots_gate.apply(queued, loading.result())
        is_blocked = answer is not None and answer.visit.outcome == Outcome.BLOCKED
        if queued.kind == Kind.SITEMAP:
            self._sitemaps_left -= 1
            may_fetch = may_fetch and self._sitemaps_left >= 0
        if not may_fetch and not is_blocked:  # a blocked URL does not count toward max_pages
            self.frontier.batch.postponed.append(queued.key)
            self.frontier.release()
            return None
        self._in_flight[queued.key] = queued
        if not answer:
            fetcher.send(queued)
        return answer

    async def robots_refusal(self, url: str, fetcher: Fetcher) -> str | None:
        """Why robots.txt keeps a request from being sent, if it does."""
        robots = await asyncio.shield(self._robots_for(url, fetcher))
        answer = self._robots_gate.apply(QueuedUrl(url), robots)
        return answer.visit.error if answer else None

    def _robots_for(self, url: str, fetcher: Fetcher) -> "asyncio.Task[Robots]":
        return self._robots.of(split(url).origin, partial(fetcher.fetch, kind=Kind.PAGE))

    async def _check_for_outage(self, fetcher: Fetcher) -> bool:
        """Ask again for a page that used to answer, which tells a dead network from many dead links."""
        self._failures_in_a_row = 0
        self.outage_check = QueuedUrl(self._last_answered, Kind.PROBE, depth=1)
        visit = (await fetcher.ask(self.outage_check)).visit
        if visit.is_unanswered:
            self._note_stop(f"the site no longer answers ({visit.error})", "goes on with it")
        return visit.is_unanswered

    async def _probe(self, fetcher: Fetcher) -> list[Answer]:
        """Try the unlinked variants of a few URLs and a few pages again, except what an earlier run has tried."""
        store, in_thread = self._stored.pages, self.frontier.in_thread
        probes = await in_thread(self._plan_probes)
        planned = {QueuedUrl(probe.url, Kind.PROBE, depth=1): probe for probe in probes}
        tried = await in_thread(lambda: store.keep_probes(queued.key for queued in planned))
        untried = [queued for queued in planned if queued.key not in tried]
        due = [queued for queued in untried if not refusal(queued._replace(kind=Kind.PAGE), self._options)]
        requests_by_site = Counter(site_of(queued.url) for queued in due if planned[queued].variant != AGAIN)

        async def fetch_robots(url: str) -> Fetched:
            requests_by_site[site_of(url)] += 1
            if requests_by_site[site_of(url)] > limits.PROBES_PER_SITE:
                return Fetched(None, error="the probes' budget is spent")
            return await fetcher.fetch(url, Kind.PROBE)

        async def try_variant(queued: QueuedUrl) -> Answer:
            if planned[queued].variant == AGAIN:
                await self._clocks.until_ticked()
            robots = await self._robots.of(split(queued.url).origin, fetch_robots)
            answer = self._robots_gate.apply(queued, robots) or await fetcher.ask(queued)
            answer.visit.probe = planned[queued][1:]
            return answer

        return await asyncio.gather(*map(try_variant, due))

    def _plan_probes(self) -> list[Probe]:
        """A list of URLs has no variants tried. An earlier run's second fetches stay, as it saw pages first."""
        store = self._stored.pages
        variants = plan_probes(store.outcomes()) if self._options.start else []
        earlier = (probe.url for probe in store.probes() if is_second_fetch(probe))
        # A page that an older version read may have been edited since, which is no clock.
        recipe = Stages.of(self._options).recipe
        recent = ((url, reading) for url, reading in store.readings() if reading.recipe == recipe)
        again = {*choose_pages(recent), *self._clocks.urls, *earlier}
        return variants + [Probe(url, AGAIN, url) for url in sorted(again)]
