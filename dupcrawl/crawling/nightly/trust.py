"""Decides by a sample whether tonight's validators and sitemaps tell the truth.

No page is reused before the verdict, since a stale page could lead the crawl to URLs that a full one never sees.
"""

import asyncio
import math
from collections import defaultdict
from enum import Enum, StrEnum, auto
from http import HTTPStatus
from typing import NamedTuple

import zstandard

from dupcrawl.content.page_reader import PageReader
from dupcrawl.content.stages import Stages
from dupcrawl.crawling.loop import Crawl, Fetcher
from dupcrawl.crawling.nightly.earlier_audit import UNREADABLE, Candidate, EarlierAudit
from dupcrawl.crawling.nightly.stored_pages import agree_beside_text, conditions, read_again, updated
from dupcrawl.crawling.responses import Answer
from dupcrawl.crawling.url_filter import refusal
from dupcrawl.model import Kind, Note, QueuedUrl, Reading, Reuse, Topic
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.responses import StoredPage
from dupcrawl.urls import key_of, split

_CHECKS_AT_ONCE = 16
_LIES = {
    Reuse.NOT_MODIFIED: "ETag and Last-Modified were not trusted, since the server calls a changed page unchanged",
    Reuse.SAME_LASTMOD: "The sitemap was not trusted, since a page has changed and its lastmod has not",
}
_DAMAGED = "Pages were fetched in full, since the earlier audit's store could not be read for them"
_SHARE, _SMALLEST = 0.01, 10
_MOST_SECTIONS_PER_SAMPLED_PAGE = 5
_TRIES_PER_SAMPLED_PAGE = 5  # a page that has changed, and says so, shows nothing


class Sample(NamedTuple):
    urls: list[str]  # in the order to try them
    size: int  # how many must show something


def draw_sample(layout_by_url: dict[str, str], max_pages: int, seed: int) -> Sample:
    """Pages at random, after one of each section: a template or a server's rule often holds for one section alone."""
    size = max(_SMALLEST, math.ceil(_SHARE * min(len(layout_by_url), max_pages)))
    shuffled = sorted(layout_by_url, key=lambda url: key_of(f"{seed} {url}"))
    sections: dict[tuple[str, str], list[str]] = defaultdict(list)
    for url in shuffled:
        sections[layout_by_url[url], _top_folder(url)].append(url)
    # The random pages stand for the largest.
    smaller = sorted(sections.values(), key=len, reverse=True)[1 : 1 + _MOST_SECTIONS_PER_SAMPLED_PAGE * size]
    firsts = [urls[0] for urls in smaller]
    urls = list(dict.fromkeys([*firsts, *shuffled[: _TRIES_PER_SAMPLED_PAGE * size]]))
    return Sample(urls, size + len(firsts))


def _top_folder(url: str) -> str:
    """Empty for `/about/`, which is a page rather than a folder."""
    first, _, rest = split(url).path[1:].partition("/")
    return first if rest else ""


class InFull(StrEnum):
    """Why a page of the earlier audit was fetched in full."""

    OTHER_CLIENT = "that audit had another user agent, language, login or server"
    DAMAGED = "that audit's store could not be read"
    NO_VALIDATORS = "the server sent pages with neither ETag nor Last-Modified"
    MODIFIED = "the server did not answer 304, as after a change or a deployment that renews every ETag and date"
    VARIES = "the server sends Vary: *"
    HEADER_MISSING = "a 304 lacked an X-Robots-Tag, Link or Refresh header that the page had, and that may be gone"
    LIED = "the sample showed a change that was not announced"
    UNCHECKED = "no page of the sample could be checked"


class _Check(Enum):
    HELD = auto()
    LIED = auto()
    SHOWED_NOTHING = auto()


class Trust:
    def __init__(
        self, earlier: EarlierAudit, tonight: CrawlData, crawl: Crawl, fetcher: Fetcher, options: Options
    ) -> None:
        self._earlier, self._tonight, self._options = earlier, tonight, options
        self._crawl, self._frontier, self._fetcher = crawl, crawl.frontier, fetcher
        self._stages = Stages.of(options)
        self._verdicts: dict[Reuse, asyncio.Task[bool]] = {}
        self._explained: set[InFull] = set()

    async def candidate(self, url: str) -> Candidate | None:
        """What the earlier audit has of a URL, if it asked as this one does."""
        tonight = self._tonight if self._options.trust_sitemap else None

        def look_up() -> Candidate | Exception | None:
            try:
                return self._earlier.candidate(url, tonight)
            except UNREADABLE as error:  # raised in the store's thread, it would end the crawl
                return error

        found = await self._frontier.in_thread(look_up)
        if isinstance(found, Exception):
            self.note_damage(url)
            return None
        if found and found.page.response.client != self._fetcher.client.key:
            self.explain(InFull.OTHER_CLIENT)
            return None
        return found

    def note_damage(self, url: str) -> None:
        self._frontier.warn(_DAMAGED, url)
        self.explain(InFull.DAMAGED)

    def explain(self, reason: InFull) -> None:
        """Keep a reason for the warning of a night that reuses nothing."""
        if reason not in self._explained:
            self._explained.add(reason)
            self._frontier.batch.notes.append(Note(Topic.SINCE, self._earlier.name, reason.value))

    def has_failed(self, reuse: Reuse) -> bool:
        verdict = self._verdicts.get(reuse)
        return verdict is not None and verdict.done() and not verdict.result()

    async def holds(self, reuse: Reuse) -> bool:
        """The first call checks the sample, and all wait for it."""
        if reuse not in self._verdicts:
            self._verdicts[reuse] = asyncio.create_task(self._decide(reuse))
        return await asyncio.shield(self._verdicts[reuse])

    async def _decide(self, reuse: Reuse) -> bool:
        """An earlier run's verdict stands, as does another job's."""
        notes = await self._frontier.in_thread(lambda: self._tonight.notes(Topic.SAMPLE))
        if verdicts := [note.detail["held"] for note in notes if note.subject == reuse.name]:
            return all(verdicts)
        checked, liar = await self._check_sample(reuse)
        held = checked > 0 and not liar
        self._frontier.batch.notes.append(Note(Topic.SAMPLE, reuse.name, {"pages": checked, "held": held}))
        if liar:
            self._frontier.warn(_LIES[reuse], liar)
        if not held:
            self.explain(InFull.LIED if liar else InFull.UNCHECKED)
        return held

    async def _check_sample(self, reuse: Reuse) -> tuple[int, str | None]:
        """How many pages were checked, and the URL of one whose change was concealed."""
        layouts = await self._reusable_pages(reuse)
        # The same for all jobs of an audit, and another every night.
        untried, size = draw_sample(layouts, self._options.max_pages, seed=self._tonight.audit_id)
        checked = 0
        while untried and checked < size:
            count = min(size - checked, _CHECKS_AT_ONCE)
            due, untried = untried[:count], untried[count:]
            checks = await asyncio.gather(*(self._check(url, reuse) for url in due))
            checked += len(checks) - checks.count(_Check.SHOWED_NOTHING)
            if _Check.LIED in checks:
                return checked, due[checks.index(_Check.LIED)]
        return checked, None

    async def _reusable_pages(self, reuse: Reuse) -> dict[str, str]:
        goes_by_sitemap = self._options.trust_sitemap
        if goes_by_sitemap and reuse == Reuse.NOT_MODIFIED:
            goes_by_sitemap = await self.holds(Reuse.SAME_LASTMOD)
        tonight, client = self._tonight if goes_by_sitemap else None, self._fetcher.client.key
        layouts = await self._frontier.in_thread(lambda: self._earlier.reusable_pages(reuse, client, tonight))
        scope = self._frontier.scope
        return {
            url: layout
            for url, layout in layouts.items()
            if url in scope and not refusal(QueuedUrl(url, depth=1), self._options)
        }

    async def _check(self, url: str, reuse: Reuse) -> _Check:
        candidate = await self.candidate(url)
        if not candidate or await self._crawl.robots_refusal(url, self._fetcher):
            return _Check.SHOWED_NOTHING
        queued, page = QueuedUrl(url, Kind.PROBE, depth=1), candidate.page
        fresh = await self._fetcher.ask(queued)
        if fresh.visit.is_unanswered:
            return _Check.SHOWED_NOTHING
        try:
            is_same = self._is_same(fresh, read_again(queued, page, page.response.headers))
        except zstandard.ZstdError:
            return _Check.SHOWED_NOTHING
        if reuse == Reuse.SAME_LASTMOD:
            return _Check.HELD if is_same else _Check.LIED
        if is_same and conditions(fresh.headers) == conditions(page.response.headers):
            return _Check.HELD
        return await self._check_conditionally(fresh, page)

    async def _check_conditionally(self, fresh: Answer, page: StoredPage) -> _Check:
        """See whether the server owns up to a change, as by a 200, or by a new canonical in a 304's `Link`."""
        asked = await self._fetcher.ask(fresh.queued, conditions(page.response.headers))
        headers = updated(page.visit.url, page.response.headers, asked.headers)
        if asked.visit.status != HTTPStatus.NOT_MODIFIED or headers is None:
            return _Check.SHOWED_NOTHING
        return _Check.HELD if self._is_same(fresh, read_again(fresh.queued, page, headers)) else _Check.LIED

    def _is_same(self, fresh: Answer, stored: Answer) -> bool:
        """In all that a row rests on. Other markup may differ, as a nonce does."""
        if not agree_beside_text(fresh, stored):
            return False
        return fresh.html == stored.html or self._reading(fresh) == self._reading(stored)

    def _reading(self, answer: Answer) -> Reading:
        return PageReader(self._stages).read(answer.html or b"", answer.visit.url).reading
