"""Reads pages in other processes, from parsing to hashing, once the crawl is short of CPU."""

import asyncio
import logging
import time
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from dupcrawl.content.page_reader import PageReader
from dupcrawl.content.stages import Stages
from dupcrawl.crawling.nightly.stored_pages import content_to_store
from dupcrawl.crawling.responses import Answer, read_answer
from dupcrawl.model import Outcome, QueuedUrl
from dupcrawl.processes import Processes

logger = logging.getLogger(__name__)

_PAGES_PER_TRIP = 16
_BYTES_PER_TRIP = 400_000
_SECONDS_TO_GATHER = 0.02
_UNCOUNTED_PAGES = 3  # the first ones wait for imports
_PAGES_PER_LOOK = 10
_BUSY_SHARE = 0.75  # of one core
_SECONDS_WORTH_A_POOL = 1.0  # of CPU time; starting the first processes takes about half of that
_FIRST_PROCESSES = 2


class CpuWatch:
    """Tells from the crawl's CPU time whether more processes would speed it up."""

    def __init__(self) -> None:
        self.is_short_of_cpu = False
        self._pages = -_UNCOUNTED_PAGES
        self._clock = self._cpu = 0.0
        self._busy_seconds = 0.0

    def note_page(self, pages_left: int) -> None:
        """The crawl is short of CPU if it is busy now, and either has been for long or has much before it."""
        self._pages += 1
        if self._pages % _PAGES_PER_LOOK:
            return
        clock, cpu = time.monotonic(), time.process_time()
        elapsed, spent = clock - self._clock, cpu - self._cpu
        self._clock, self._cpu = clock, cpu
        if not self._pages or spent < _BUSY_SHARE * elapsed:
            self._busy_seconds = 0.0
            return
        self._busy_seconds += spent
        seconds_left = spent / _PAGES_PER_LOOK * pages_left
        self.is_short_of_cpu = max(seconds_left, self._busy_seconds) >= _SECONDS_WORTH_A_POOL


class Download(NamedTuple):
    queued: QueuedUrl
    status: int
    headers: dict[str, list[bytes]]  # by their names in lower case
    body: bytes

    def header(self, name: str) -> list[bytes]:
        return self.headers.get(name.lower(), [])


class _Trip:
    """Downloads that travel to another process together, since each trip costs the reactor time too."""

    def __init__(self, processes: Processes, stages: Stages) -> None:
        self.downloads: list[Download] = []
        self._departure = asyncio.Event()
        asyncio.get_running_loop().call_later(_SECONDS_TO_GATHER, self._departure.set)
        self.answers = asyncio.create_task(self._travel(processes, stages))

    @property
    def has_left(self) -> bool:
        return self._departure.is_set()

    def add(self, download: Download) -> None:
        self.downloads.append(download)
        size = sum(len(download.body) for download in self.downloads)
        if len(self.downloads) >= _PAGES_PER_TRIP or size >= _BYTES_PER_TRIP:
            self._departure.set()

    async def _travel(self, processes: Processes, stages: Stages) -> list[Answer | None]:
        await self._departure.wait()
        return await asyncio.wrap_future(processes.submit(_read_all, stages, self.downloads))


class ParallelReader:
    def __init__(self, processes: Processes, stages: Stages) -> None:
        self._processes, self._stages = processes, stages
        self._watch = CpuWatch()
        self.is_on = False
        self._may_start = processes.count > 1
        self._trip: _Trip | None = None

    def note_page(self, pages_left: int) -> None:
        """Count a page, and start the processes once they would pay."""
        if not self._may_start:
            return
        self._watch.note_page(pages_left)
        if self._watch.is_short_of_cpu:
            self._start()

    def _start(self) -> None:
        processes, self._may_start = self._processes, False
        if not processes.start():
            return
        logger.info("The crawl is short of CPU, so up to %d more processes read its pages.", processes.count)
        try:
            for _ in range(_FIRST_PROCESSES):
                processes.submit(_warm_up, self._stages)
            self.is_on = True
        except (OSError, BrokenExecutor) as error:
            self._give_up(error)

    async def read(self, download: Download) -> Answer | None:
        """None if that failed. The crawl then reads the page itself, and so meets and reports any fault as usual."""
        if not self._trip or self._trip.has_left:
            self._trip = _Trip(self._processes, self._stages)
        trip, place = self._trip, len(self._trip.downloads)
        trip.add(download)
        try:
            answer = (await trip.answers)[place]
        except BrokenExecutor as error:
            if self.is_on:
                self._give_up(error)
            return None
        if answer:
            answer.queued = download.queued  # the crawl knows a lease by this very object, and not by a copy
        return answer

    def _give_up(self, error: BaseException) -> None:
        logger.warning("A process that reads pages died or did not start, so the crawl goes on with one core.")
        logger.debug("The cause", exc_info=error)
        self.is_on = False
        self._processes.close()


def _warm_up(stages: Stages) -> None:
    """Load what the stages need."""
    stages.signed("warm")


@lru_cache(maxsize=1)
def _reader(stages: Stages) -> PageReader:
    return PageReader(stages)


def _read_all(stages: Stages, downloads: list[Download]) -> list[Answer | None]:
    answers: list[Answer | None] = [None] * len(downloads)
    for place, download in enumerate(downloads):
        with suppress(Exception):
            answers[place] = _read(download, _reader(stages))
    return answers


def _read(download: Download, reader: PageReader) -> Answer:
    answer = read_answer(download.queued, download.status, download.header, download.body)
    if answer.visit.outcome == Outcome.PAGE and answer.html is not None:
        answer.visit.reading, text, raw_text = reader.read(answer.html, answer.visit.url, answer.tree)
        answer.content = content_to_store(answer, text, raw_text, is_plain=True)
    answer.html = answer.tree = None
    return answer
