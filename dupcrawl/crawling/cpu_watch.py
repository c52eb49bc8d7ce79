"""Tells from the crawl's CPU time whether more processes would speed it up."""

import time

_UNCOUNTED_PAGES = 3  # the first ones wait for imports
_PAGES_PER_LOOK = 25
_BUSY_SHARE = 0.75  # of one core
_SECONDS_WORTH_A_POOL = 1.5  # of CPU time; starting a process takes about half of that


class CpuWatch:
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
