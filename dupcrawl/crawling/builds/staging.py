"""Translates between the live site's addresses and those of the staging server that stands for it."""

import re
from urllib.parse import urljoin

from dupcrawl import limits
from dupcrawl.content.parsing.gzip_streams import GZIP_START, gunzip
from dupcrawl.urls import resolve, split

_END_OF_NAME = r"(?:/|(?![\w.:%~-]))"
# A dot alone makes no file: projects are named three.js or Plots.jl.
_PAGE_OR_SITEMAP = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|cfm|cgi|xml|gz|txt|rss|atom|rdf)$", re.IGNORECASE)
_LINK_TAG = re.compile(rb"<link\s[^<>]*>", re.IGNORECASE)


def folder_of(url: str) -> str:
    """The folder that a typed address means: itself, or the one that holds it if it names a file."""
    parts = split(url)
    above, _, name = parts.path.rpartition("/")
    is_file = not name or _PAGE_OR_SITEMAP.search(name) is not None
    return f"{parts.origin}{above if is_file else parts.path}/"


class Staging:
    """`base` and `live` both end in a slash."""

    def __init__(self, base: str, live: str) -> None:
        self.base, self.live = base, live
        self._own, self._live = split(base), split(live)
        address = re.escape(f"{self._own.authority}{self._own.path}".removesuffix("/"))
        self._address = re.compile(rf"(?:https?:|(?<!:))//{address}{_END_OF_NAME}".encode())
        self._own_path = re.compile(rf"""(\b(?:href|src)=["']?){re.escape(self._own.path)}""".encode())

    def staging_url(self, url: str) -> str | None:
        """Where a live URL is fetched from, if the staging server has it."""
        if url.startswith(self.live):
            return self.base + url.removeprefix(self.live)
        # The rules are written for live paths, so they hold only where the paths are the same.
        if url == f"{self._live.origin}/robots.txt" and self._own.path == self._live.path:
            return f"{self._own.origin}/robots.txt"
        return None

    def live_url(self, url: str) -> str:
        return self._with_live_address(url.encode("latin-1")).decode("latin-1")

    def live_location(self, location: bytes, live_url: str) -> bytes:
        """A redirect's target as the live site would send it."""
        asked = self.staging_url(live_url) or live_url
        try:
            target = urljoin(asked, location.decode("latin-1").strip())
        except ValueError:
            return location
        only_changes_scheme = target != asked and target.partition(":")[2] == asked.partition(":")[2]
        if only_changes_scheme or not resolve(target):  # translated, it would seem to be a loop
            return location
        if self._own.path == self._live.path and target.startswith(f"{self._own.origin}/"):
            return (self._live.origin + target.removeprefix(self._own.origin)).encode("latin-1")
        return self.live_url(target).encode("latin-1")

    def as_live(self, content: bytes) -> bytes:
        """A body or a header with the live address wherever it names the staging server's."""
        if content.startswith(GZIP_START):
            unpacked = gunzip(content, limits.SITEMAP_BYTES)
            if not unpacked.is_whole or self._own.authority.encode() not in unpacked.data:
                return content
            content = unpacked.data
        if self._own.authority.encode() in content:
            content = self._with_live_address(_LINK_TAG.sub(self._with_stated_scheme, content))
        if not self._live.path.startswith(self._own.path):  # a preview in a folder of its own
            content = self._own_path.sub(lambda found: found[1] + self._live.path.encode(), content)
        return content

    def _with_stated_scheme(self, tag: re.Match[bytes]) -> bytes:
        """A canonical's scheme that is not the server's own is the site's choice, and will ship as it is."""
        scheme = b"http:" if self._own.scheme == "https" else b"https:"
        if b"canonical" not in tag[0].lower() or scheme + b"//" + self._own.authority.encode() not in tag[0]:
            return tag[0]
        return self._with_live_address(tag[0]).replace(f"{self._live.scheme}:".encode(), scheme, 1)

    def _with_live_address(self, content: bytes) -> bytes:
        def live_address(found: re.Match[bytes]) -> bytes:
            return (self.live if found[0].endswith(b"/") else self.live.removesuffix("/")).encode()

        return self._address.sub(live_address, content)
