"""What is read of past audits: a line for each, and the URLs of their tasks."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import orjson

from dupcrawl.model import GONE, Json, Kind, Outcome
from dupcrawl.store.audits import WITH_RESULTS, AuditRecord, in_utc, list_audits, site_name
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import Database


class Entry(NamedTuple):
    """An audit without its summary. One that failed or is running has no verdict and no counts."""

    name: str
    site: str
    started_at: datetime
    status: str
    verdict: str | None
    counts: Json | None


def list_entries(database: Database) -> list[Entry]:
    """Oldest first. Tables of an earlier format are read as they are."""
    if not database.is_current():
        return list(map(_entry_of, list_audits(database))) if database.format_number() else []
    rows = database.query(
        "SELECT name, site, started_at, status, verdict, counts FROM audits ORDER BY started_at, name"
    )
    return [
        Entry(name, site, in_utc(started), status, verdict, counts and orjson.loads(counts))
        for name, site, started, status, verdict, counts in rows
    ]


def _entry_of(record: AuditRecord) -> Entry:
    summary = record.summary if record.summary and record.status in WITH_RESULTS else {}
    site, started_at = site_name(record.options), in_utc(record.started_at)
    return Entry(record.name, site, started_at, record.status, summary.get("verdict"), summary.get("counts"))


def urls_in_tasks(store: CrawlData) -> Iterator[tuple[str, str, str | None]]:
    """Each task's id with each of its URLs, and the URL to keep in that one's place."""
    statement = "SELECT task_ids, page_url, preferred_url FROM results WHERE audit_id = ? AND task_ids <> '[]'"
    for task_ids, url, preferred_url in store.database.query(statement, store.audit_id):
        for task_id in orjson.loads(task_ids):
            yield task_id, url, preferred_url


def unanswered_keys(store: CrawlData) -> list[int]:
    """The URLs of which an audit cannot tell what they serve: they failed, or were refused or blocked."""
    rows = store.database.query(
        "SELECT key, facts FROM visits WHERE audit_id = ? AND kind = ? AND outcome NOT IN (?, ?, ?) ORDER BY key",
        store.audit_id,
        Kind.PAGE.value,
        *(outcome.value for outcome in (Outcome.PAGE, Outcome.REDIRECT, Outcome.NOT_HTML)),
    )
    return [key for key, facts in rows if orjson.loads(facts).get("status") not in GONE]


def start_of(store: CrawlData) -> datetime:
    return in_utc(store.database.query("SELECT started_at FROM audits WHERE id = ?", store.audit_id)[0][0])
