"""Chooses the pages to fetch once more, which shows the lines that change by themselves."""

import asyncio
import heapq
import re
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import NamedTuple

from dupcrawl.crawling.responses import Answer
from dupcrawl.model import Reading
from dupcrawl.urls import key_of, site_of

_PAGES_PER_SITE = 8
_PAGES_PER_KIND = 2
_CLOCKS_PER_SITE = 4
_TIME_OF_DAY = re.compile(r":(?<=\d:)\d\d(:\d\d)?")
_TICK = 1.05  # seconds


def choose_pages(readings: Iterable[tuple[str, Reading]]) -> list[str]:
    """For each site, pages of its commonest kinds, by hash so that the order of the crawl does not matter."""
    sites: dict[str, dict[tuple[str, bool], list[str]]] = defaultdict(lambda: defaultdict(list))
    for url, reading in readings:
        # Lists often have the layout of articles.
        sites[site_of(url)][reading.layout, bool(reading.teasers)].append(url)
    return [url for site in sorted(sites) for url in _choose_on_site(sites[site])]


def _choose_on_site(by_kind: dict[tuple[str, bool], list[str]]) -> list[str]:
    if sum(map(len, by_kind.values())) == 1:
        return []
    kinds = heapq.nsmallest(_PAGES_PER_SITE, by_kind, key=lambda kind: (-len(by_kind[kind]), kind))
    chosen = (heapq.nsmallest(_PAGES_PER_KIND, by_kind[kind], key=_rank) for kind in kinds)
    return list(filter(None, chain.from_iterable(zip_longest(*chosen))))[:_PAGES_PER_SITE]


def _rank(url: str) -> tuple[int, str]:
    """Without the host, so that a site gives one choice wherever it is served."""
    return key_of(url.split("/", 3)[3]), url


class _Sighting(NamedTuple):
    url: str
    has_ticked_at: float


class Clocks:
    """The first page of each layout that shows a time of day.

    If that is a clock and has moved during the crawl, even by one minute, it has moved since this page was fetched.
    """

    def __init__(self) -> None:
        self._first: dict[str, dict[str, _Sighting]] = defaultdict(dict)  # by site, then layout

    def notice(self, answer: Answer) -> None:
        url, reading = answer.visit.url, answer.visit.reading
        if not reading or not answer.content:
            return
        seen = self._first[site_of(url)]
        if reading.layout in seen or len(seen) >= _CLOCKS_PER_SITE:
            return
        if seconds := _TIME_OF_DAY.findall(answer.content.raw_text):
            seen[reading.layout] = _Sighting(url, time.monotonic() + (_TICK if any(seconds) else 0))

    @property
    def urls(self) -> list[str]:
        return [sighting.url for sighting in self._sightings()]

    async def until_ticked(self) -> None:
        """Wait for each clock that shows seconds to move, which after all but the shortest crawl it has."""
        latest = max((sighting.has_ticked_at for sighting in self._sightings()), default=0)
        await asyncio.sleep(max(0, latest - time.monotonic()))

    def _sightings(self) -> list[_Sighting]:
        return [sighting for by_layout in self._first.values() for sighting in by_layout.values()]
