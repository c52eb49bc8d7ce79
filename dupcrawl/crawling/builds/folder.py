"""Serves a built site from its folder, as its host would."""

import mimetypes
import os
from collections.abc import Iterable
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes

from dupcrawl import limits
from dupcrawl.content.parsing.sitemaps import starts_as_sitemap_or_feed
from dupcrawl.crawling.builds.hosting import Hosting
from dupcrawl.crawling.responses import REDIRECT_STATUSES, read_answer
from dupcrawl.model import Kind, Outcome, QueuedUrl
from dupcrawl.urls import resolve, split, without_query

_INDEX, _ERROR_PAGE = "index.html", "404.html"
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_ENDINGS = ("/index.html", "/index", ".html", "/", "")
_TYPES = mimetypes.MimeTypes().types_map[True] | {".xhtml": "application/xhtml+xml"}  # Python's, not the machine's
_BYTES_THAT_TELL_THE_KIND = 64 * 1024


class Served(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes = b""

    def header(self, name: str) -> list[bytes]:
        return [self.headers[name].encode()] if name in self.headers else []


class Route(NamedTuple):
    status: int
    file: Path | None = None  # relative to the folder
    location: str | None = None


class Contents(NamedTuple):
    """What a folder holds, by paths relative to it."""

    pages: list[Path]
    apache_rules: list[Path]
    links_out: list[Path]  # symbolic links to somewhere outside
    links_around: list[Path]  # to a folder above themselves, or within a linked folder: there may be no end to those


class BuiltSite:
    def __init__(self, folder: Path, live: str, hosting: Hosting) -> None:
        self._root, self._live, self._hosting = folder.resolve(), live, hosting

    def serve(self, url: str, is_needed_whole: bool = False) -> Served:
        """Of a download, which is no page, sitemap or feed, the body is only the start."""
        status, file, location = self.route(url)
        if not file:
            return Served(status, {"Location": location} if location else {})
        media_type = _TYPES.get(file.suffix.lower(), "application/octet-stream" if file.suffix else "")
        with open(self._root / file, "rb") as opened:
            body = opened.read(_BYTES_THAT_TELL_THE_KIND)
            if is_needed_whole or _is_worth_reading(file, body):
                body += opened.read(limits.SITEMAP_BYTES + 1 - len(body))
        return Served(status, {"Content-Type": media_type} | self._headers(url), body)

    def route(self, url: str) -> Route:
        if not url.startswith(self._live):
            return Route(HTTPStatus.NOT_FOUND)
        path = self._path_of(url)
        file, address = self._find(path)
        move, match = next(self._hosting.moves.matching(path), (None, None))
        if move and match and (move.is_forced or not file):
            target = match.fill(move.target)
            if move.status in REDIRECT_STATUSES:
                return self._redirect(url, target, move.status)
            if move.status != HTTPStatus.OK:
                return Route(move.status)
            file, address = self._find(without_query(target))[0], path
        if not file:
            return Route(HTTPStatus.NOT_FOUND)
        if address != path:
            return self._redirect(url, address, self._hosting.host.redirect_status)
        return Route(HTTPStatus.OK, file)

    def _path_of(self, url: str) -> str:
        return "/" + without_query(url).removeprefix(self._live)

    def _redirect(self, url: str, target: str, status: int) -> Route:
        location = resolve(self._live + target[1:] if target.startswith("/") else target, url)
        query = split(url).query
        return Route(status, location=f"{location}?{query}" if location and query and "?" not in location else location)

    def _find(self, path: str) -> tuple[Path | None, str]:
        """The file that a path means, and the path that the host serves it under."""
        if not path.endswith(".html") and (file := self._file_at(path)):
            return file, path
        host = self._hosting.host
        for ending in filter(path.endswith, _ENDINGS):
            stem = path.removesuffix(ending)
            pages = [(f"{stem}.html", host.file), (f"{stem}/{_INDEX}", host.folder)]
            for name, endings in reversed(pages) if ending == "/" and not host.prefers_file else pages:
                if ending in endings and (file := self._file_at(name)):
                    return file, stem + endings[ending] or "/"
        return None, path

    def _file_at(self, path: str) -> Path | None:
        steps = [os.fsdecode(unquote_to_bytes(step)) for step in path.split("/")]
        if steps[-1] in ("", _ERROR_PAGE) or any(
            step == ".." or "\0" in step or Path(step).name != step for step in steps
        ):
            return None
        file = Path(*steps)
        return file if os.path.isfile(self._root / file) and self._is_inside(file) else None

    def _is_inside(self, path: Path) -> bool:
        return self._real(path).is_relative_to(self._root)

    def _real(self, path: Path) -> Path:
        return Path(os.path.realpath(self._root / path))

    def _headers(self, url: str) -> dict[str, str]:
        values: dict[str, list[str]] = {}
        for (name, value), match in self._hosting.headers.matching(self._path_of(url)):
            values[name] = [] if value is None else [*values.get(name, ()), match.fill(value)]
        return {name: ", ".join(parts) for name, parts in values.items() if parts}

    @cached_property
    def contents(self) -> Contents:
        contents = Contents([], [], [], [])
        folders = [(Path(), False)]
        while folders:
            folder, is_linked = folders.pop()
            _, inner, files = next(os.walk(self._root / folder), ("", [], []))
            inner = [name for name in inner if not name.startswith(".")]
            for name, is_folder in (dict.fromkeys(files, False) | dict.fromkeys(inner, True)).items():
                path = folder / name
                is_link = (self._root / path).is_symlink()
                if is_link and not self._is_inside(path):
                    contents.links_out.append(path)
                elif is_link and is_folder and (is_linked or self._real(folder).is_relative_to(self._real(path))):
                    contents.links_around.append(path)
                elif is_folder:
                    folders.append((path, is_linked or is_link))
                elif name == ".htaccess":
                    contents.apache_rules.append(path)
                elif path.suffix.lower() in _PAGE_SUFFIXES and self._file_at(_escaped(path)) == path:
                    contents.pages.append(path)
        return Contents(*map(sorted, contents))

    def _url_of(self, file: Path) -> str | None:
        """Where the host serves a file, unless a rule sends that address elsewhere."""
        url = resolve(self._live + _escaped(file)[1:]) or self._live
        if file.name == _INDEX and "/" in self._hosting.host.folder:
            url = url.removesuffix(_INDEX)
        url, served = self._landing(url)
        return url if served == file else None

    def _landing(self, url: str) -> tuple[str, Path | None]:
        """Where a URL's redirects end, and the file that answers there."""
        for _ in range(limits.REDIRECT_HOPS):
            _status, file, location = self.route(url)
            if not location:
                return url, file
            url = location
        return url, None

    def unreached(self, found: Iterable[str]) -> list[str]:
        """One URL for each page that none of the found URLs leads to."""
        reached = {self.route(url).file for url in found}
        return [url for url, _ in self._addresses(file for file in self.contents.pages if file not in reached)]

    def top_page(self) -> str | None:
        """The URL of the page nearest to the root, and of such an index."""
        files = sorted(self.contents.pages, key=lambda file: (file.name != _INDEX, len(file.parts)))
        return next((url for url, is_page in self._addresses(files) if is_page), None)

    def _addresses(self, files: Iterable[Path]) -> list[tuple[str, bool]]:
        """The URL to audit each file under, and whether it is a page rather than, say, a redirect in HTML."""
        urls = {file: url for file in files if (url := self._url_of(file))}
        canonicals: dict[Path, str] = {}
        links: set[str] = set()
        pages: set[Path] = set()
        for file, url in urls.items():
            try:
                served = self.serve(url)
            except OSError:  # its row will say so
                continue
            answer = read_answer(QueuedUrl(url, Kind.PROBE), served.status, served.header, served.body)
            links.update(link for link in answer.metadata.links.values() if "?" not in link)
            if answer.visit.outcome == Outcome.PAGE:
                pages.add(file)
            if answer.visit.canonical and (named := self._landing(answer.visit.canonical))[1] == file:
                canonicals[file] = named[0]
        # These pages' links will be followed too, and a second spelling would make a page its own copy.
        linked = {file: url for url, file in map(self._landing, sorted(links, reverse=True))}
        return [(canonicals.get(file) or linked.get(file) or url, file in pages) for file, url in urls.items()]


def _escaped(file: Path) -> str:
    return "/" + quote_from_bytes(os.fsencode(file.as_posix()), safe="/!$&'()*+,;=:@[]")


def _is_worth_reading(file: Path, start: bytes) -> bool:
    if file.suffix.lower() in _PAGE_SUFFIXES or file.name == "robots.txt" or starts_as_sitemap_or_feed(start):
        return True
    is_markup_without_a_type = not file.suffix and start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
    return is_markup_without_a_type or "sitemap" in file.name
