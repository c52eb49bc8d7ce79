"""Resolves the references of one page, sitemap or feed.

Each relative reference repeats its base, so a small document with a long base can name gigabytes of URLs.
"""

from collections.abc import Iterable
from functools import lru_cache

from dupcrawl import limits
from dupcrawl.urls import key_of, resolve, split

_LONGEST_CACHED = 500
Link = tuple[int, str]  # a URL's key, and the URL


def _link(href: str, base: str, encoding: str) -> Link | None:
    url = resolve(href, base, encoding)
    return (key_of(url), url) if url else None


_cached_link = lru_cache(maxsize=1 << 15)(_link)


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
        return next(iter(self.resolve_all([href], base, encoding).values()), None)

    def resolve_all(self, hrefs: Iterable[str], base: Base, encoding: str) -> dict[int, str]:
        """The valid URLs, by key. A menu's are worked out on the first page, and looked up on the others."""
        urls = {}
        for href in hrefs:
            needed = base.needed_for(href)
            if len(needed) > self._room:
                self.left_out += 1
                continue
            self._room -= len(needed)
            is_short = len(href) + len(needed) <= _LONGEST_CACHED
            link = (_cached_link if is_short else _link)(href, needed, encoding)
            if link:
                urls[link[0]] = link[1]
        return urls
