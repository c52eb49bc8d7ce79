"""Reads `live`, `folder` and `start` as a build: what is audited, and where it is fetched from."""

import time
from collections.abc import Sequence
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from dupcrawl.crawling.builds.folder import BuiltSite, Contents
from dupcrawl.crawling.builds.host_choice import choose_host
from dupcrawl.crawling.builds.hosting import Hosting
from dupcrawl.crawling.builds.staging import Staging, folder_of
from dupcrawl.errors import ArgumentError
from dupcrawl.model import Note, Topic
from dupcrawl.options.table import Options
from dupcrawl.run.output_folder import DEFAULT_PARENT
from dupcrawl.shortening import clipped, first_few
from dupcrawl.store.crawl_data import CrawlData

_NAME_LENGTH = 200


class Build(NamedTuple):
    options: Options  # whose `start` now holds live URLs
    notes: list[Note]  # for the store
    staging: Staging | None = None
    built_site: BuiltSite | None = None


def read_build(options: Options, is_start_typed: bool) -> Build:
    """A `start` that was not typed is a resumed audit's, and names the live site already."""
    if not options.live:
        if options.start and options.urls:
            raise ArgumentError("Give either start or urls, not both, unless start is a staging server for live.")
        if options.folder:
            raise ArgumentError("folder needs live, the address that it is built for, like live=https://example.org/.")
        if options.host:
            raise ArgumentError("host says how a folder is served, so give folder and live, or leave it out.")
        return Build(options, [])
    if options.urls and options.folder:
        raise ArgumentError("Give either urls or folder, not both.")
    if not (options.start or options.folder or (options.urls and options.resume)):
        raise ArgumentError("live is the address that a build stands for, so give a staging server's start, or folder.")
    live = folder_of(options.live)
    options = replace(options, live=live)
    if options.folder:
        return _read_folder(options, Path(options.folder).expanduser().absolute(), live)
    options = replace(options, host=None)  # a staging server answers for itself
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
    # A list has the live URLs to audit, and `start` then only says where to ask for them.
    return Build(replace(options, start=() if options.urls else tuple(dict.fromkeys(start))), [note], staging=staging)


def _read_folder(options: Options, folder: Path, live: str) -> Build:
    if not all(f"{url}/".startswith(live) for url in options.start):
        raise ArgumentError("Give either start or folder, not both.")
    if not folder.is_dir():
        raise ArgumentError(f"There is no folder {folder}; build the site first.")
    real_folder = folder.resolve()
    if Path(options.out or DEFAULT_PARENT).expanduser().resolve().is_relative_to(real_folder):
        raise ArgumentError(
            f"The audit would be written inside {folder}, and would ship with the site; set out to a folder outside it."
        )
    choice = choose_host(real_folder, live, options.host)
    hosting = Hosting(real_folder, live, choice)
    built_site = BuiltSite(real_folder, live, hosting)
    if not built_site.contents.pages:
        raise ArgumentError(f"The folder {folder} holds no HTML page; build the site first.")
    warnings = [*filter(None, [choice.doubt]), *_left_out(built_site.contents, hosting)]
    start = [url if url.startswith(live) else live for url in options.start]
    if not start and built_site.route(live).status == HTTPStatus.NOT_FOUND and (top_page := built_site.top_page()):
        start = [top_page]
        warnings.append(f"The folder has no page for {live} itself, so the audit starts at {top_page}.")
    options = options.updated({"start": start or live, "folder": str(folder), "host": choice.host})
    return Build(options, [Note(Topic.WARNING, warning) for warning in warnings], built_site=built_site)


def _left_out(contents: Contents, hosting: Hosting) -> list[str]:
    rules: list[Path | str] = [*dict.fromkeys(hosting.unapplied), *contents.apache_rules]
    names_by_sentence: dict[str, Sequence[Path | str]] = {
        "Some of the host's rules cannot be applied to a folder, so the live site may answer otherwise": rules,
        "Symbolic links lead out of the folder and were not followed": contents.links_out,
        "Symbolic links to a folder above them, or inside a linked folder, were not searched": contents.links_around,
    }
    return [
        f"{sentence}: {first_few([_printable(name) for name in names])}."
        for sentence, names in names_by_sentence.items()
        if names
    ]


def _printable(name: Path | str) -> str:
    """A file's name need not be valid Unicode."""
    text = name.as_posix() if isinstance(name, Path) else name
    return clipped(text.encode(errors="replace").decode(), _NAME_LENGTH)
