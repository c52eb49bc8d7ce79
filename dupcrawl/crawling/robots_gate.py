"""Applies robots.txt to a crawl: refuses URLs, keeps each host's crawl delay, and puts the file on record."""

import logging
import time

from dupcrawl.crawling.frontier import Frontier
from dupcrawl.crawling.responses import Answer, unread
from dupcrawl.crawling.robots import Robots
from dupcrawl.model import Note, Outcome, QueuedUrl, Topic
from dupcrawl.urls import split

logger = logging.getLogger(__name__)

_NOTICEABLE_DELAY = 5


class RobotsGate:
    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier
        self._crawl_delays: dict[str, float] = {}
        self._noted_origins: set[str] = set()

    def crawl_delay(self, host: str) -> float:
        return self._crawl_delays.get(host, 0)

    def apply(self, queued: QueuedUrl, robots: Robots) -> Answer | None:
        """Take note of the file and its crawl delay. Returns an answer if the URL must not be fetched."""
        parts = split(queued.url)
        if parts.origin not in self._noted_origins:
            self._note(parts.origin, robots)
        if robots.unreachable:
            return unread(queued, Outcome.FAILED, robots.unreachable)
        self._adopt_crawl_delay(parts.host, robots.rules.delay)
        if robots.rules.allows(queued.url):
            return None
        return unread(queued, Outcome.BLOCKED, "forbidden by robots.txt")

    def _note(self, origin: str, robots: Robots) -> None:
        self._noted_origins.add(origin)
        if robots.warning:
            self._frontier.warn(robots.warning, f"{origin}/robots.txt")
        if robots.gap:
            self._frontier.batch.notes.append(Note(Topic.GAP, robots.gap, f"{origin}/robots.txt"))
        if robots.text is not None:
            self._frontier.batch.notes.append(Note(Topic.ROBOTS, origin, [time.time(), robots.text]))

    def _adopt_crawl_delay(self, host: str, seconds: float) -> None:
        if seconds <= self.crawl_delay(host):
            return
        self._crawl_delays[host] = seconds
        if seconds >= _NOTICEABLE_DELAY:
            logger.warning("%s asks for %g seconds between requests, so this will be slow.", host, seconds)
