"""Finds the earlier audit that `since` names. It is only read, and keeps its format."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import orjson

from dupcrawl.crawling.nightly.earlier_audit import UNREADABLE, EarlierAudit
from dupcrawl.errors import ArgumentError
from dupcrawl.model import Json, Note, Topic
from dupcrawl.options.table import Options
from dupcrawl.report.file_names import SUMMARY
from dupcrawl.run.output_folder import DEFAULT_PARENT, SQLITE, OutputFolder
from dupcrawl.shortening import first_few
from dupcrawl.store.audits import AuditRecord, list_audits, open_database
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.responses import StoredResponses
from dupcrawl.store.sqlite import open_without_writing
from dupcrawl.urls import site_of

LATEST = "latest"
_COMPLETE = "complete"


class Since(NamedTuple):
    earlier: EarlierAudit | None
    notes: list[Note]  # for tonight's store


class _Found(NamedTuple):
    data: CrawlData
    record: AuditRecord


def settled_since(options: Options, is_from_config: bool) -> str | None:
    """A folder's absolute path, which a resumed run finds from anywhere; else `latest` or the name in `db`."""
    if not options.since or options.since == LATEST:
        return options.since
    path = Path(options.since).expanduser()
    if is_from_config and (path.name == LATEST or (options.db and not path.exists())):
        return path.name  # the config file's reader took it for a path
    return str(path.absolute()) if path.exists() else options.since


def open_since(options: Options, seeds: list[str], seeds_digest: Note, is_typed: bool) -> Since:
    """A resumed audit goes on without an earlier one that has gone since."""
    if not options.since:
        if options.trust_sitemap and not options.resume:
            raise ArgumentError("trust_sitemap needs since, the earlier audit to compare the sitemap with.")
        return Since(None, [])
    if options.folder:
        return _full_crawl("a folder has no validators")
    try:
        return _open(options, options.since, seeds, seeds_digest)
    except ArgumentError:
        if is_typed:
            raise
        return _full_crawl(f"the earlier audit {options.since} can no longer be read")


def _open(options: Options, since: str, seeds: list[str], seeds_digest: Note) -> Since:
    found = _latest(options, seeds_digest) if since == LATEST else _named(since, options.db)
    if not found:
        return _full_crawl("there is no earlier complete audit with this start")
    try:
        sites = [note.subject for note in found.data.notes(Topic.SITE)]
        has_validators = not StoredResponses(found.data).is_empty()
        started_at = datetime.fromisoformat(found.record.started_at)
    except UNREADABLE:
        raise _damaged(since) from None
    if sites and set(sites).isdisjoint(map(site_of, seeds)):
        raise ArgumentError(f"The earlier audit {since} is of another site, {first_few(sites)}.")
    name = found.record.name
    if not has_validators:
        return _full_crawl(f"the earlier audit {name!r} has no validators, as none has that an older dupcrawl stored")
    return Since(EarlierAudit(found.data, name, started_at), [Note(Topic.SINCE, name)])


def _full_crawl(reason: str) -> Since:
    return Since(None, [Note(Topic.WARNING, f"The crawl was a full one, since {reason}.")])


def _damaged(since: str) -> ArgumentError:
    return ArgumentError(f"The earlier audit {since} is damaged; name another, or leave out since.")


def _named(since: str, db: str | None) -> _Found:
    folder = OutputFolder(since)
    if (folder.path / SQLITE).is_file():
        try:
            return _in_file(folder.path / SQLITE)
        except UNREADABLE:
            raise _damaged(since) from None
    # Only the db of this run is asked, never one that a folder names.
    pointer = folder.pointer()
    if not db:
        if pointer:
            raise ArgumentError(f"The earlier audit {since} is kept in PostgreSQL, so give its db too.")
        raise ArgumentError(f"There is no earlier audit in {since}; since takes an audit's folder, or latest.")
    database = open_database(db)
    name = pointer.audit if pointer else since
    for record in list_audits(database, name):
        return _Found(CrawlData(database, record.id), record)
    raise ArgumentError(f"There is no earlier audit {name!r}, in a folder or in db.")


def _in_file(path: Path) -> _Found:
    database = open_without_writing(path.resolve())
    (record,) = list_audits(database)
    return _Found(CrawlData(database, record.id), record)


def _latest(options: Options, seeds_digest: Note) -> _Found | None:
    for found in _newest_in_db(options, options.db) if options.db else _newest_beside_out(options):
        if found.data.notes(Topic.SEEDS) == [seeds_digest]:
            return found
    return None


def _is_alike(status: str, shown: Json, options: Options) -> bool:
    """A build has the start of the live site, but not its validators."""
    is_same_source = shown.get("live") == options.live and not shown.get("folder")
    return status == _COMPLETE and is_same_source and set(shown["start"]) == set(options.start)


def _newest_in_db(options: Options, db: str) -> Iterator[_Found]:
    database = open_database(db)
    for record in reversed(list_audits(database)):
        if record.name != options.audit and _is_alike(record.status, record.options, options):
            yield _Found(CrawlData(database, record.id), record)


def _newest_beside_out(options: Options) -> Iterator[_Found]:
    """Whatever else lies there is passed over, a damaged audit too."""
    out = Path(options.out).expanduser().resolve() if options.out else None
    found: dict[tuple[str, float], _Found] = {}
    for store in (out.parent if out else Path(DEFAULT_PARENT)).glob(f"*/{SQLITE}"):
        with suppress(OSError, *UNREADABLE):
            summary = orjson.loads(store.with_name(SUMMARY).read_bytes())
            if store.parent.resolve() != out and _is_alike(summary["status"], summary["options"], options):
                audit = _in_file(store)
                audit.data.database.close()  # there may be more than a process can keep open
                found[audit.record.started_at, store.stat().st_mtime] = audit
    return (found[time] for time in sorted(found, reverse=True))
