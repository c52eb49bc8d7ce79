"""Reads `live`, `folder` and `start` as a build: what is audited, and where it is fetched from."""

import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dupcrawl.crawling.builds.folder import BuiltSite, Contents
from dupcrawl.crawling.builds.staging import Staging, folder_of
from dupcrawl.errors import ArgumentError
from dupcrawl.model import Note, Topic
from dupcrawl.options.table import Options
from dupcrawl.shortening import first_few
from dupcrawl.store.crawl_data import CrawlData


class Build(NamedTuple):
    options: Options  # whose `start` now holds live URLs
    notes: list[Note]  # for the store
    staging: Staging | None = None
    built_site: BuiltSite | None = None


def read_build(options: Options, is_start_typed: bool) -> Build:
    """A `start` that was not typed is a resumed audit's, and names the live site already."""
    if not options.live:
        if options.folder:
            raise ArgumentError("folder needs live, the address that it is built for, like live=https://example.org/.")
        return Build(options, [])
    if options.urls or not (options.start or options.folder):
        raise ArgumentError("live is the address that a build stands for, so give a staging server's start, or folder.")
    live = folder_of(options.live)
    options = replace(options, live=live)
    if options.folder:
        return _read_folder(options, Path(options.folder).expanduser().absolute(), live)
    return _read_staging(options, live) if is_start_typed else Build(options, [])


def stored_staging(store: CrawlData, live: str) -> Staging:
    """The staging server that a resumed audit was last fetched from."""
    notes = store.notes(Topic.STAGING)
    if not notes:
        raise ArgumentError("This audit does not say where its staging server is; give start again.")
    return Staging(max(notes, key=lambda note: note.detail).subject, live)


def _read_staging(options: Options, live: str) -> Build:
    staging = Staging(folder_of(options.start[0]), live)
    if staging.base == live:
        raise ArgumentError("start is the live address itself; leave out live, or start at the staging server.")
    for url in options.start:
        if not f"{url}/".startswith(staging.base):
            raise ArgumentError(f"With live, every start URL must lie under {staging.base}, and {url} does not.")
    start = [live + url.removeprefix(staging.base) if url.startswith(staging.base) else live for url in options.start]
    note = Note(Topic.STAGING, staging.base, time.time())
    return Build(replace(options, start=tuple(dict.fromkeys(start))), [note], staging=staging)


def _read_folder(options: Options, folder: Path, live: str) -> Build:
    if not all(f"{url}/".startswith(live) for url in options.start):
        raise ArgumentError("Give either start or folder, not both.")
    if not folder.is_dir():
        raise ArgumentError(f"There is no folder {folder}; build the site first.")
    if options.out and Path(options.out).expanduser().resolve().is_relative_to(folder.resolve()):
        raise ArgumentError(f"out lies inside {folder}, and would ship with the site; choose another.")
    built_site = BuiltSite(str(folder), live)
    contents = built_site.contents()
    if not contents.pages:
        raise ArgumentError(f"The folder {folder} holds no HTML page; build the site first.")
    notes = [Note(Topic.WARNING, warning) for warning in _warnings(contents)]
    return Build(replace(options, start=(live,), folder=str(folder)), notes, built_site=built_site)


def _warnings(contents: Contents) -> list[str]:
    paths_by_sentence = {
        "A host's own rules are not applied to a folder, so the live site may answer otherwise": contents.host_rules,
        "Symbolic links lead out of the folder and were not followed": contents.links_out,
    }
    return [
        f"{sentence}: {first_few([_printable(path) for path in paths])}."
        for sentence, paths in paths_by_sentence.items()
        if paths
    ]


def _printable(path: Path) -> str:
    """A file's name need not be valid Unicode."""
    return path.as_posix().encode(errors="replace").decode()
