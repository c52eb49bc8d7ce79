"""robots.txt by RFC 9309: fetched once an origin, before anything else there, and applied to each URL."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from dupcrawl import limits
from dupcrawl.content.parsing.robots_txt import GOOGLEBOT, Permissions, RobotsTxt, product_token, robots_text
from dupcrawl.crawling.frontier import Frontier
from dupcrawl.crawling.responses import Answer, unread
from dupcrawl.model import Note, Outcome, QueuedUrl, Topic
from dupcrawl.options.table import Options
from dupcrawl.urls import resolve, split

_STAGING_IS_CLOSED = "robots.txt forbids everything, which was taken as the staging server's own and ignored"
_FOLDER_IS_CLOSED = "robots.txt forbids everything, which would ship and take the site out of search; build it without"
logger = logging.getLogger(__name__)

_NOTICEABLE_DELAY = 5


class Fetched(NamedTuple):
    status: int | None
    body: bytes = b""
    location: str | None = None
    error: str | None = None


@dataclass
class Robots:
    """With nothing set, everything is allowed."""

    rules: Permissions = field(default_factory=Permissions)
    text: str | None = None  # as it is stored; empty if the origin has no robots.txt
    unreachable: str | None = None
    warning: str | None = None
    gap: str | None = None  # like a warning, but the audit is partial for it
    sitemaps: list[str] = field(default_factory=list)


class RobotsByOrigin:
    def __init__(self, user_agent: str, obey: bool, options: Options) -> None:
        self._token, self._obey = product_token(user_agent), obey
        self._options = options
        self._tasks: dict[str, asyncio.Task[Robots]] = {}

    def of(self, origin: str, fetch: Callable[[str], Awaitable[Fetched]]) -> asyncio.Task[Robots]:
        if origin not in self._tasks:
            self._tasks[origin] = asyncio.create_task(self._load(f"{origin}/robots.txt", fetch))
        return self._tasks[origin]

    def loaded(self, origin: str) -> Robots:
        """The rules of an origin that a request has already gone to."""
        return self._tasks[origin].result()

    async def _load(self, url: str, fetch: Callable[[str], Awaitable[Fetched]]) -> Robots:
        fetched = await fetch(url)
        for _ in range(limits.ROBOTS_HOPS):
            if not fetched.location:
                break
            fetched = await fetch(fetched.location)
        if fetched.status is None or fetched.status >= 500 or fetched.status == 429:
            problem = (
                f"{url} answered {fetched.status}" if fetched.status else f"asking for {url} failed: {fetched.error}"
            )
            return Robots(unreachable=problem if self._obey else None)
        if not 200 <= fetched.status < 300:
            return Robots(text="")
        return self._read(fetched.body, url)

    def _read(self, body: bytes, url: str) -> Robots:
        robots = Robots()
        if len(body) > limits.ROBOTS_BYTES:
            # Half a rule would forbid more than the whole one.
            body = body[: max(body.rfind(end, 0, limits.ROBOTS_BYTES) for end in (b"\n", b"\r")) + 1]
            robots.warning = f"Only the first {limits.ROBOTS_BYTES // limits.MIB} MiB of robots.txt was read"
        robots.text = robots_text(body)
        parsed = RobotsTxt(robots.text)
        robots.sitemaps = [sitemap for href in parsed.sitemaps if (sitemap := resolve(href, url))]
        if self._obey:
            robots.rules = parsed.rules_for(self._token)
        if self._options.live:
            self._open_build(robots, parsed.rules_for(GOOGLEBOT), self._options.live)
        return robots

    def _open_build(self, robots: Robots, for_googlebot: Permissions, live: str) -> None:
        """Set aside the rules of a build that forbid everything, since they would hide every page from the audit."""
        if _forbids_everything(robots.rules, live):
            robots.rules = Permissions()
            robots.warning = _STAGING_IS_CLOSED if self._options.is_staged else robots.warning
        if _forbids_everything(for_googlebot, live):
            robots.text = ""
            if self._options.is_staged:
                robots.warning = _STAGING_IS_CLOSED
            else:
                robots.gap = _FOLDER_IS_CLOSED
        if self._options.folder:
            robots.rules.delay = 0


def _forbids_everything(rules: Permissions, live: str) -> bool:
    return not rules.allows(live) and not rules.allows(f"{live}any-page")


class RobotsGate:
    """Refuses URLs, keeps each host's crawl delay, and puts the file on record."""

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
            self._frontier.warn(robots.gap, f"{origin}/robots.txt", Topic.GAP)
        if robots.text is not None:
            self._frontier.batch.notes.append(Note(Topic.ROBOTS, origin, [time.time(), robots.text]))

    def _adopt_crawl_delay(self, host: str, seconds: float) -> None:
        if seconds <= self.crawl_delay(host):
            return
        self._crawl_delays[host] = seconds
        if seconds >= _NOTICEABLE_DELAY:
            logger.warning("%s asks for %g seconds between requests, so this will be slow.", host, seconds)
