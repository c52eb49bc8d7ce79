"""robots.txt by RFC 9309, fetched once an origin and always before anything else there."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from dupcrawl import limits
from dupcrawl.content.parsing.robots_txt import GOOGLEBOT, Permissions, RobotsTxt, product_token, robots_text
from dupcrawl.options.table import Options
from dupcrawl.urls import resolve

_STAGING_IS_CLOSED = "robots.txt forbids everything, which was taken as the staging server's own and ignored"
_FOLDER_IS_CLOSED = "robots.txt forbids everything, which would ship and take the site out of search; build it without"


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
