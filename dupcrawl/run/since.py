"""Finds the earlier audit that `since` names. It is only read, and keeps its format."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import orjson

from dupcrawl.crawling.nightly.earlier_audit import UNREADABLE, EarlierAudit
from dupcrawl.errors import ArgumentError
from dupcrawl.model import Json, Note, Topic
from dupcrawl.options.table import Options
from dupcrawl.report.file_names import SUMMARY
from dupcrawl.run.output_folder import DEFAULT_PARENT, SQLITE, OutputFolder
from dupcrawl.run.past import StoredAudit, read_past
from dupcrawl.shortening import first_few
from dupcrawl.store.audits import COMPLETE, in_utc, list_audits, open_database, site_name
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.history import list_entries
from dupcrawl.store.responses import StoredResponses
from dupcrawl.store.sqlite import open_without_writing
from dupcrawl.urls import site_of

LATEST = "latest"


class Since(NamedTuple):
    earlier: EarlierAudit | None
    notes: list[Note]  # for tonight's store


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
    try:
        return _open(options, options.since, seeds, seeds_digest)
    except ArgumentError:
        if is_typed and not options.folder:
            raise
        return _full_crawl(f"the earlier audit {options.since} can no longer be read", [])


def _open(options: Options, since: str, seeds: list[str], seeds_digest: Note) -> Since:
    alike = _alike(options, seeds, seeds_digest)
    found = next(alike, None) if since == LATEST else _named(since, options.db)
    if not found:
        return _full_crawl("there is no earlier complete audit with this start", [_past([])])
    try:
        sites = [note.subject for note in found.data.notes(Topic.SITE)]
        has_validators = not StoredResponses(found.data).is_empty()
        started_at = in_utc(found.record.started_at)
        older = (audit for audit in alike if _order(audit) < _order(found))
        past = _past(chain([found], older))
    except UNREADABLE:
        raise _damaged(since) from None
    if sites and set(sites).isdisjoint(map(site_of, seeds)):
        raise ArgumentError(f"The earlier audit {since} is of another site, {first_few(sites)}.")
    name = found.record.name
    if options.folder:
        return _full_crawl("a folder has no validators", [past])
    if not has_validators:
        reason = f"the earlier audit {name!r} has no validators, as none has that an older dupcrawl stored"
        return _full_crawl(reason, [past])
    return Since(EarlierAudit(found.data, name, started_at), [Note(Topic.SINCE, name), past])


def _past(newest_first: Iterable[StoredAudit]) -> Note:
    return Note(Topic.PAST, "", read_past(newest_first))


def _order(audit: StoredAudit) -> tuple[datetime, str]:
    return in_utc(audit.record.started_at), audit.record.name


def _full_crawl(reason: str, notes: list[Note]) -> Since:
    return Since(None, [Note(Topic.WARNING, f"The crawl was a full one, since {reason}."), *notes])


def _damaged(since: str) -> ArgumentError:
    return ArgumentError(f"The earlier audit {since} is damaged; name another, or leave out since.")


def _named(since: str, db: str | None) -> StoredAudit:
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
        return StoredAudit(CrawlData(database, record.id), record)
    raise ArgumentError(f"There is no earlier audit {name!r}, in a folder or in db.")


def _in_file(path: Path) -> StoredAudit:
    database = open_without_writing(path.resolve())
    (record,) = list_audits(database)
    return StoredAudit(CrawlData(database, record.id), record)


def _alike(options: Options, seeds: list[str], seeds_digest: Note) -> Iterator[StoredAudit]:
    """The complete audits with this start, newest first."""
    for found in _newest_in_db(options, options.db, seeds) if options.db else _newest_beside_out(options):
        if found.data.notes(Topic.SEEDS) == [seeds_digest]:
            yield found


def _is_alike(status: str, shown: Json, options: Options) -> bool:
    """A build has the start of the live site, but not its validators."""
    is_same_source = shown.get("live") == options.live and bool(shown.get("folder")) == bool(options.folder)
    return status == COMPLETE and is_same_source and set(shown["start"]) == set(options.start)


def _newest_in_db(options: Options, db: str, seeds: list[str]) -> Iterator[StoredAudit]:
    database, site = open_database(db), site_name(options.shown(), seeds)
    names = [entry.name for entry in list_entries(database) if entry.site == site and entry.name != options.audit]
    for name in reversed(names):
        for record in list_audits(database, name):  # unless it was deleted meanwhile
            if _is_alike(record.status, record.options, options):
                yield StoredAudit(CrawlData(database, record.id), record)


def _newest_beside_out(options: Options) -> Iterator[StoredAudit]:
    """Whatever else lies there is passed over, a damaged audit too."""
    out = Path(options.out).expanduser().resolve() if options.out else None
    found: dict[tuple[str, float], StoredAudit] = {}
    for store in (out.parent if out else Path(DEFAULT_PARENT)).glob(f"*/{SQLITE}"):
        with suppress(OSError, *UNREADABLE):
            summary = orjson.loads(store.with_name(SUMMARY).read_bytes())
            if store.parent.resolve() != out and _is_alike(summary["status"], summary["options"], options):
                audit = _in_file(store)
                audit.data.database.close()  # there may be more than a process can keep open
                found[audit.record.started_at, store.stat().st_mtime] = audit
    return (found[time] for time in sorted(found, reverse=True))
