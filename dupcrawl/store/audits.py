"""The audits in a database: creating, finding, copying and deleting them."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import orjson

from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.model import Json
from dupcrawl.store.database import Database
from dupcrawl.store.sqlite import SQLite
from dupcrawl.urls import site_of

RUNNING, COMPLETE, PARTIAL, FAILED = "running", "complete", "partial", "failed"
WITH_RESULTS = (COMPLETE, PARTIAL)
RESULT_TABLES = ("results", "clusters", "groups", "tasks", "files")
_REANALYZED = " (reanalyzed)"
_CRAWL_TABLES = {
    "frontier": "key, state, worker, reason, url, kind, depth, hops, listed, stale, root",
    "counters": "key, value",
    "notes": "topic, key, note",
    "visits": "key, url, kind, outcome, unanswered, facts, reading, links",
    "bodies": "key, html",
    "responses": "key, client, reuse, headers, parsed",
    "lastmods": "key, lastmod",
    "texts": "key, fingerprint, length, word_count, shingle_count, signature, shingles, text",
}


class StillRunningError(AuditError):
    """A job is at work on the audit."""


class AuditRecord(NamedTuple):
    id: int
    name: str
    status: str
    started_at: str
    options: Json
    summary: Json | None


def open_database(address: str | Path) -> Database:
    """A PostgreSQL URL or a SQLite file's path, brought to the current format."""
    if isinstance(address, Path):
        database: Database = SQLite(str(address.resolve()))
    else:
        from dupcrawl.store.postgresql import PostgreSQL

        database = PostgreSQL(address)
    database.migrate()
    return database


def list_audits(database: Database, name: str | None = None) -> list[AuditRecord]:
    rows = database.query(
        "SELECT id, name, status, started_at, options, summary FROM audits"
        " WHERE name = coalesce(?, name) ORDER BY started_at, name",
        name,
    )
    return [
        AuditRecord(id, name, status, str(started), orjson.loads(options), summary and orjson.loads(summary))
        for id, name, status, started, options, summary in rows
    ]


def find_audit(database: Database, name: str | None) -> AuditRecord:
    """The audit of that name, or without one the only audit of a SQLite file."""
    found = list_audits(database, name)
    if found:
        return found[0]
    if name:
        raise ArgumentError(f"The store holds no audit named {name!r}.")
    raise ArgumentError("The store holds no audit.")


def site_name(options: Json, seeds: Iterable[str] = ()) -> str:
    """What an audit's history goes by. A build or a list of URLs has its own, apart from the live site's."""
    if live := options.get("live"):
        return f"{site_of(live)}/{live.split('/', 3)[3]}".rstrip("/") + " (build)"
    start = options.get("start")
    sites = sorted(set(map(site_of, start or seeds)))
    return " ".join(sites if start else [*sites, "(list)"])


def ensure_audit(database: Database, name: str, options: Json, seeds: Iterable[str] = ()) -> AuditRecord:
    """Create the audit, unless another job has."""
    # Random, because the id also names advisory locks, which all schemas of a database share.
    row = (new_id(), name, RUNNING, now(), orjson.dumps(options), site_name(options, seeds))
    into = "audits (id, name, status, started_at, options, site)"
    database.run(lambda: database.insert(into, [row], "ON CONFLICT (name) DO NOTHING"))
    return find_audit(database, name)


def copy_audit(database: Database, source: AuditRecord, name: str) -> AuditRecord:
    """A new audit with the same crawl and no results. Made to try other options, it stays out of the site's history."""
    copy = ensure_audit(database, name, source.options)

    def copy_tables() -> None:
        for table, columns in _CRAWL_TABLES.items():
            database.execute(
                f"INSERT INTO {table} (audit_id, {columns}) SELECT ?, {columns} FROM {table} WHERE audit_id = ?"
                " ON CONFLICT DO NOTHING",
                (copy.id, source.id),
            )
        database.execute(
            "UPDATE audits SET (spent, started_at, site) ="
            " (SELECT spent, started_at, replace(site, ?, '') || ? FROM audits WHERE id = ?) WHERE id = ?",
            (_REANALYZED, _REANALYZED, source.id, copy.id),
        )

    database.run(copy_tables)
    return copy


def delete_audit(database: Database, audit: AuditRecord) -> None:
    def delete() -> None:
        if database.lock_holders(audit.id):
            raise StillRunningError(f"The audit {audit.name!r} is still running; stop its jobs first.")
        for table in (*_CRAWL_TABLES, *RESULT_TABLES):
            database.execute(f"DELETE FROM {table} WHERE audit_id = ?", (audit.id,))
        database.execute("DELETE FROM audits WHERE id = ?", (audit.id,))

    database.run(delete)


def new_name(stem: str) -> str:
    return f"{stem}-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def new_id() -> int:
    """A positive 32-bit number, as advisory locks take. Never 0, which is the closer's."""
    return 1 + secrets.randbelow(2**31 - 1)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def in_utc(stored: str | datetime) -> datetime:
    """PostgreSQL gives a time in its session's zone, and SQLite as text."""
    return datetime.fromisoformat(str(stored)).astimezone(UTC)
