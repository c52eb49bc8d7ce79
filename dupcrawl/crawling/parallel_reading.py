"""Reads pages in other processes, from parsing to hashing, once the crawl is short of CPU."""

import asyncio
import logging
import time
from collections import deque
from concurrent.futures import BrokenExecutor, Future
from functools import lru_cache, partial
from typing import NamedTuple

from dupcrawl.content.page_reader import PageReader
from dupcrawl.content.stages import Stages
from dupcrawl.crawling.nightly.stored_pages import content_to_store
from dupcrawl.crawling.responses import Answer, read_answer
from dupcrawl.model import Outcome, QueuedUrl
from dupcrawl.processes import Processes

logger = logging.getLogger(__name__)

_PAGES_PER_LOOK = 25
_BUSY_SHARE = 0.75  # of one core
_SECONDS_WORTH_A_POOL = 1.5  # of CPU time; starting a process takes about half of that
_TASKS_PER_PROCESS = 2  # so that none waits for the reactor between two
_PAGES_PER_TASK = 12
_BYTES_PER_TASK = 200_000


class Download(NamedTuple):
    queued: QueuedUrl
    status: int
    headers: dict[str, list[bytes]]  # by their names in lower case
    body: bytes

    def header(self, name: str) -> list[bytes]:
        return self.headers.get(name.lower(), [])


_Waiter = asyncio.Future[Answer | None]


class CpuWatch:
    """Tells from this process's CPU time whether others would speed the crawl up."""

    def __init__(self) -> None:
        self._pages = 0
        self._clock = self._cpu = 0.0
        self._busy_seconds = 0.0

    def note_page(self, pages_left: int) -> bool:
        """Count a page, and tell whether the time has come. The first pages, which wait for imports, do not count."""
        self._pages += 1
        if self._pages % _PAGES_PER_LOOK:
            return False
        clock, cpu = time.monotonic(), time.process_time()
        elapsed, spent = clock - self._clock, cpu - self._cpu
        self._clock, self._cpu = clock, cpu
        if self._pages == _PAGES_PER_LOOK or spent < _BUSY_SHARE * elapsed:
            self._busy_seconds = 0.0
            return False
        self._busy_seconds += spent
        seconds_left = spent / _PAGES_PER_LOOK * pages_left
        return max(seconds_left, self._busy_seconds) >= _SECONDS_WORTH_A_POOL


class ParallelReader:
    def __init__(self, processes: Processes, stages: Stages) -> None:
        self._processes, self._stages = processes, stages
        self._watch = CpuWatch()
        self._warming_up: list[Future[None]] = []
        self._is_broken = False
        self._waiting: deque[tuple[Download, _Waiter]] = deque()
        self._running = 0

    @property
    def is_ready(self) -> bool:
        return not self._is_broken and any(future.done() for future in self._warming_up)

    def note_page(self, pages_left: int) -> None:
        """Count a page that the crawl reads itself, and start the processes if they would pay."""
        processes = self._processes
        may_start = processes.count > 1 and not self._warming_up and not self._is_broken
        if may_start and self._watch.note_page(pages_left):
            logger.info("The crawl is short of CPU, so %d more processes read its pages.", processes.count)
            try:
                self._warming_up = [processes.submit(_warm_up, self._stages) for _ in range(processes.count)]
            except (OSError, BrokenExecutor) as error:
                self._give_up(error)

    async def read(self, download: Download) -> Answer | None:
        """None if that failed. The crawl then reads the page itself, and so meets and reports any fault as usual."""
        waiter: _Waiter = asyncio.get_running_loop().create_future()
        self._waiting.append((download, waiter))
        self._send_waiting()
        return await waiter

    def _send_waiting(self) -> None:
        """Pages gather while the processes are busy, and then travel together."""
        while self._waiting and self._running < _TASKS_PER_PROCESS * self._processes.count:
            self._running += 1
            downloads, waiters = self._next_task()
            task = asyncio.create_task(self._run(downloads))
            task.add_done_callback(partial(self._hand_out, waiters))

    def _next_task(self) -> tuple[list[Download], list[_Waiter]]:
        downloads: list[Download] = []
        waiters, size = [], 0
        while self._waiting and len(downloads) < _PAGES_PER_TASK and size < _BYTES_PER_TASK:
            download, waiter = self._waiting.popleft()
            downloads.append(download)
            waiters.append(waiter)
            size += len(download.body)
        return downloads, waiters

    async def _run(self, downloads: list[Download]) -> list[Answer] | None:
        if self._is_broken:
            return None
        try:
            return await asyncio.wrap_future(self._processes.submit(_read_all, self._stages, downloads))
        except BrokenExecutor as error:
            self._give_up(error)
        except Exception as error:
            logger.debug("Another process could not read a page", exc_info=error)
        return None

    def _hand_out(self, waiters: list[_Waiter], task: "asyncio.Task[list[Answer] | None]") -> None:
        self._running -= 1
        if task.cancelled():
            return
        self._send_waiting()
        answers = task.result()
        for number, waiter in enumerate(waiters):
            if not waiter.done():
                waiter.set_result(answers[number] if answers else None)

    def _give_up(self, error: BaseException) -> None:
        if not self._is_broken:
            logger.warning("The processes that read pages are gone, so the crawl goes on with one core.")
            logger.debug("The cause", exc_info=error)
            self._is_broken = True
            self._processes.close()


def _warm_up(stages: Stages) -> None:
    """Load what the stages need."""
    stages.signed("warm")


@lru_cache(maxsize=1)
def _reader(stages: Stages) -> PageReader:
    return PageReader(stages)


def _read_all(stages: Stages, downloads: list[Download]) -> list[Answer]:
    return [_read(download, _reader(stages)) for download in downloads]


def _read(download: Download, reader: PageReader) -> Answer:
    answer = read_answer(download.queued, download.status, download.header, download.body)
    if answer.visit.outcome == Outcome.PAGE and answer.html is not None:
        answer.visit.reading, text, raw_text = reader.read(answer.html, answer.visit.url, answer.tree)
        answer.content = content_to_store(answer, text, raw_text, is_plain=True)
    answer.html = answer.tree = None
    return answer
