"""Resolves the references of one page, sitemap or feed.

Each relative reference repeats its base, so a small document with a long base can name gigabytes of URLs.
"""

from functools import lru_cache

from dupcrawl import limits
from dupcrawl.urls import resolve, split

_LONGEST_CACHED = 500
_resolve_cached = lru_cache(maxsize=1 << 15)(resolve)


class Base:
    """A URL that references are relative to."""

    def __init__(self, url: str) -> None:
        parts = split(url)
        self.url = url
        self._root = f"{parts.origin}/"
        self._folder = parts.origin + parts.path[: parts.path.rfind("/") + 1]

    def needed_for(self, href: str) -> str:
        """No more of the base than a reference needs, so that navigation links are alike on every page."""
        if href.startswith(("http://", "https://")):
            return ""
        if href.startswith("/"):
            return self._root
        if href[:1] > " " and href[0] not in "?#":
            return self._folder
        return self.url


class Resolver:
    """Resolves references until their bases come to `limits.BASE_CHARACTERS` together."""

    def __init__(self) -> None:
        self.left_out = 0
        self._room = limits.BASE_CHARACTERS

    def resolve(self, href: str, base: Base, encoding: str = "utf-8") -> str | None:
        """The URL, or None if it is not valid or was left out."""
        needed = base.needed_for(href)
        if len(needed) > self._room:
            self.left_out += 1
            return None
        self._room -= len(needed)
        if len(href) + len(needed) > _LONGEST_CACHED:
            return resolve(href, needed, encoding)
        return _resolve_cached(href, needed, encoding)
