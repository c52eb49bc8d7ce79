"""robots.txt by RFC 9309, fetched once an origin and always before anything else there."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from protego import Protego
from w3lib.encoding import html_to_unicode

from dupcrawl import limits
from dupcrawl.urls import Scope, resolve


class Fetched(NamedTuple):
    status: int | None
    body: bytes = b""
    location: str | None = None
    error: str | None = None


@dataclass
class Robots:
    """With nothing set, everything is allowed."""

    parser: Protego | None = None
    agent: str = ""
    unreachable: str | None = None
    warning: str | None = None
    sitemaps: list[str] = field(default_factory=list)

    def allows(self, url: str) -> bool:
        return not self.parser or self.parser.can_fetch(url, self.agent)

    @property
    def delay(self) -> float:
        return (self.parser and self.parser.crawl_delay(self.agent)) or 0.0


class RobotsByOrigin:
    def __init__(self, agent: str, obey: bool, scope: Scope) -> None:
        self._agent, self._obey, self._scope = agent, obey, scope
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
            if fetched.location not in self._scope:
                return Robots(warning="robots.txt redirects to another site, which was not asked, so no rule applied")
            fetched = await fetch(fetched.location)
        if fetched.status is None or fetched.status >= 500 or fetched.status == 429:
            problem = (
                f"{url} answered {fetched.status}" if fetched.status else f"asking for {url} failed: {fetched.error}"
            )
            return Robots(unreachable=problem if self._obey else None)
        if not 200 <= fetched.status < 300:
            return Robots()
        parser = Protego.parse(html_to_unicode("text/plain; charset=utf-8", fetched.body[: limits.ROBOTS_BYTES])[1])
        is_cut = len(fetched.body) > limits.ROBOTS_BYTES
        return Robots(
            parser if self._obey else None,
            self._agent,
            warning=f"Only the first {limits.ROBOTS_BYTES // limits.MIB} MiB of robots.txt was read"
            if is_cut
            else None,
            sitemaps=[sitemap for href in parser.sitemaps if (sitemap := resolve(href, url))],
        )
