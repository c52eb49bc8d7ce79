"""Resolves the references of one page, sitemap or feed.

Each relative reference repeats its base, so a small document with a long base can name gigabytes of URLs.
"""

from functools import lru_cache

from dupcrawl import limits
from dupcrawl.content.parsing.cost import TooCostly
from dupcrawl.urls import key_of, resolve, split

SPACES = " \t\n\f\r"  # that HTML allows around a URL
_LONGEST_CACHED = 500
Link = tuple[int, str]  # a URL's key, and the URL


def _link(href: str, base: str, encoding: str) -> Link | None:
    url = resolve(href, base, encoding)
    return (key_of(url), url) if url else None


_cached_link = lru_cache(maxsize=1 << 15)(_link)


class Base:
    """A URL that references are relative to. One that would repeat too much of it raises `TooCostly`."""

    def __init__(self, url: str) -> None:
        parts = split(url)
        self._url = url
        self._without_query = parts.origin + parts.path
        self._root = f"{parts.origin}/"
        self._folder = parts.origin + parts.path[: parts.path.rfind("/") + 1]

    def resolve(self, href: str, encoding: str = "utf-8") -> str | None:
        link = self.link(href, encoding)
        return link[1] if link else None

    def link(self, href: str, encoding: str) -> Link | None:
        """None if it is not valid. A menu's links are worked out on the first page, and looked up on the others."""
        needed = self._needed_for(href.lstrip(SPACES))
        if href and len(needed) > limits.BASE_LENGTH:  # a page has only one empty link, which leads to itself
            raise TooCostly(f"relative URLs on a base of over {limits.BASE_LENGTH:,} characters")
        is_short = len(href) + len(needed) <= _LONGEST_CACHED
        return (_cached_link if is_short else _link)(href, needed, encoding)

    def _needed_for(self, href: str) -> str:
        """No more of the base than a reference needs, so that navigation links are alike on every page."""
        if href.startswith(("http://", "https://")):
            return ""
        if href.startswith("/"):
            return self._root
        if href.startswith("?"):
            return self._without_query
        if href[:1] > " " and href[0] != "#":
            return self._folder
        return self._url
