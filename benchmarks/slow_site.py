"""A shop whose server takes 100 ms for each page, and notes when it was asked."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tests.support import farms
from tests.support.audits import with_home
from tests.support.sites import page, serving

LATENCY = 0.1
PAGES = 1_500


class SlowSite(NamedTuple):
    origin: str
    arrivals: list[float]

    def requests_at_once(self) -> float:
        """On average, from the first request to the last answer."""
        seconds = self.arrivals[-1] + LATENCY - self.arrivals[0]
        return len(self.arrivals) * LATENCY / seconds


@contextmanager
def slow_site() -> Iterator[SlowSite]:
    arrivals = []

    def slowly(path: str) -> str:
        arrivals.append(time.monotonic())
        time.sleep(LATENCY)
        return page(farms.shop(int(path[1:])))

    with serving(with_home({f"/{n}": slowly for n in range(PAGES)})) as server:
        yield SlowSite(server.origin, arrivals)
