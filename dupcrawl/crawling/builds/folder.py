"""Serves a built site from its folder, as static hosts do."""

import mimetypes
import os
from collections.abc import Iterable, Iterator
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes

from dupcrawl import limits
from dupcrawl.crawling.responses import is_media, read_answer
from dupcrawl.model import Kind, QueuedUrl
from dupcrawl.urls import resolve, split, without_query

HOST_RULES = ("_redirects", "_headers", ".htaccess")
_INDEX, _ERROR_PAGE = "index.html", "404.html"
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_TYPES = mimetypes.MimeTypes().types_map[True] | {".xhtml": "application/xhtml+xml"}  # Python's, not the machine's


class Served(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes = b""

    def header(self, name: str) -> list[bytes]:
        return [self.headers[name].encode()] if name in self.headers else []


class Contents(NamedTuple):
    """What a folder holds, by paths relative to it."""

    pages: list[Path]
    host_rules: list[Path]
    links_out: list[Path]  # symbolic links to somewhere outside


class BuiltSite:
    def __init__(self, folder: str, live: str) -> None:
        self._root, self._live = Path(os.path.realpath(folder)), live

    def serve(self, url: str) -> Served:
        file = self.file_for(url)
        if file:
            return self._read(file)
        parts = split(url)
        with_slash = parts._replace(path=f"{parts.path}/").url
        if self.file_for(with_slash):
            return Served(HTTPStatus.MOVED_PERMANENTLY, {"Location": with_slash})
        return Served(HTTPStatus.NOT_FOUND, {})

    def file_for(self, url: str) -> Path | None:
        """The file that answers a URL, relative to the folder."""
        if not url.startswith(self._live):
            return None
        steps = without_query(url).removeprefix(self._live).split("/")
        *folders, name = (os.fsdecode(unquote_to_bytes(step)) for step in steps)
        if any(step == ".." or "\0" in step or Path(step).name != step for step in (*folders, name)):
            return None
        for candidate in (name, f"{name}.html") if name else (_INDEX,):
            file = Path(*folders, candidate)
            if candidate != _ERROR_PAGE and os.path.isfile(self._root / file) and self._is_inside(file):
                return file
        return None

    def _is_inside(self, path: Path) -> bool:
        return Path(os.path.realpath(self._root / path)).is_relative_to(self._root)

    def _read(self, file: Path) -> Served:
        media_type = _TYPES.get(file.suffix.lower(), "application/octet-stream" if file.suffix else "")
        headers = {"Content-Type": media_type}
        if is_media(media_type.encode()):
            return Served(HTTPStatus.OK, headers)
        with open(self._root / file, "rb") as opened:
            return Served(HTTPStatus.OK, headers, opened.read(limits.SITEMAP_BYTES + 1))

    def contents(self) -> Contents:
        contents = Contents([], [], [])
        for path in sorted(self._paths()):
            if (self._root / path).is_symlink() and not self._is_inside(path):
                contents.links_out.append(path)
            elif path.name in HOST_RULES:
                contents.host_rules.append(path)
            elif path.suffix.lower() in _PAGE_SUFFIXES and self.file_for(self._url_of(path)) == path:
                contents.pages.append(path)
        return contents

    def _paths(self) -> Iterator[Path]:
        for folder, folders, files in os.walk(self._root):
            folders[:] = [name for name in folders if not name.startswith(".")]
            yield from (Path(folder, name).relative_to(self._root) for name in (*folders, *files))

    def _url_of(self, file: Path) -> str:
        path = file.as_posix().removesuffix(_INDEX) if file.name == _INDEX else file.as_posix()
        url = self._live + quote_from_bytes(os.fsencode(path), safe="/!$&'()*+,;=:@[]")
        return resolve(url) or url

    def unreached(self, found: Iterable[str]) -> list[str]:
        """One URL for each page that none of the found URLs leads to."""
        reached = set(map(self.file_for, found))
        urls = {file: self._url_of(file) for file in self.contents().pages if file not in reached}
        canonicals: dict[Path, str] = {}
        links: set[str] = set()
        for file, url in urls.items():
            try:
                served = self._read(file)
            except OSError:  # its row will say so
                continue
            answer = read_answer(QueuedUrl(url, Kind.PROBE), served.status, served.header, served.body)
            links.update(link for link in answer.metadata.links.values() if "?" not in link)
            if answer.visit.canonical and self.file_for(answer.visit.canonical) == file:
                canonicals[file] = answer.visit.canonical
        # These pages' links will be followed too, and a second spelling would make a page its own copy.
        linked = {self.file_for(link): link for link in sorted(links, reverse=True)}
        return [canonicals.get(file) or linked.get(file) or url for file, url in urls.items()]
