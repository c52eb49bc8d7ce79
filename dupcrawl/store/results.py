"""An audit's finished rows, for analysts' queries."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from dupcrawl.store.audits import RESULT_TABLES, WITH_RESULTS, now
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.files import add_files
from dupcrawl.store.sqlite import SQLite

Record = Mapping[str, Any]

_RESULT_FIELDS = (
    "page_url",
    "final_url",
    "content_text_length",
    "exact_content_fingerprint",
    "duplicate_cluster_id",
    "duplicate_cluster_size",
    "duplicate_urls",
    "canonical_url",
    "duplicate_content_is_consolidated",
    "near_duplicate_cluster_id",
    "outcome",
    "status",
    "findings",
    "page_type",
    "url_pattern",
    "preferred_url",
    "task_ids",
    "same_body_group_id",
    "rewritten_group_id",
    "clicks",
    "impressions",
)
_CLUSTER_FIELDS = ("cluster_id", "kind", "size", "resolution", "actionable", "preferred_url", "causes", "urls")
_GROUP_FIELDS = ("group_id", "kind", "size", "resolution", "actionable", "preferred_url", "urls")
_TASK_FIELDS = ("task_id", "severity", "cause", "change", "title", "action", "urls", "clicks", "first_seen")
# An escaped backslash is matched too, so that the "u0000" after one is left alone.
_ESCAPED_NUL = re.compile(r"(\\\\)|\\u0000")


def publish(
    pages: CrawlData,
    rows: Callable[[], Iterable[tuple[int | None, Record]]],
    clusters: Sequence[Record],
    groups: Sequence[Record],
    summary: Record,
    files: Sequence[Path],
) -> None:
    """Replace the results in one transaction. `rows` gives each row with its text's id, anew after an outage."""
    database, audit = pages.database, pages.audit_id

    def write() -> None:
        _finish(pages, summary)  # first, since the audit's row keeps two machines from publishing at once
        for table in RESULT_TABLES:
            database.execute(f"DELETE FROM {table} WHERE audit_id = ?", (audit,))
        database.insert(
            f"results (audit_id, text_key, {', '.join(_RESULT_FIELDS)})",
            ((audit, text_id, *(_cell(row[name]) for name in _RESULT_FIELDS)) for text_id, row in rows()),
        )
        for table, fields, records in (("clusters", _CLUSTER_FIELDS, clusters), ("groups", _GROUP_FIELDS, groups)):
            database.insert(
                f"{table} (audit_id, {', '.join(fields)})",
                ((audit, *(_cell(record[name]) for name in fields)) for record in records),
            )
        tasks = orjson.loads(_cell(summary["tasks"]))  # without NUL
        database.insert(
            f"tasks (audit_id, position, {', '.join(_TASK_FIELDS)})",
            ((audit, position, *(task[name] for name in _TASK_FIELDS)) for position, task in enumerate(tasks, 1)),
        )
        if not isinstance(database, SQLite):
            add_files(pages, files)

    database.run(write)


def record_failure(pages: CrawlData, summary: Record) -> None:
    pages.database.run(lambda: _finish(pages, summary))


def _finish(pages: CrawlData, summary: Record) -> None:
    """A failed audit's summary counts nothing, which must not pass for a perfect night."""
    verdict, counts = (summary["verdict"], summary["counts"]) if summary["status"] in WITH_RESULTS else (None, None)
    pages.database.execute(
        "UPDATE audits SET status = ?, finished_at = ?, summary = ?, verdict = ?, counts = ? WHERE id = ?",
        (summary["status"], now(), _cell(summary), verdict, _cell(counts), pages.audit_id),
    )


def _cell(value: Any) -> Any:
    """A value as its column takes it: lists and objects as JSON, without the NUL that JSONB cannot hold."""
    if not isinstance(value, list | dict):
        return value
    encoded = orjson.dumps(value).decode()
    if "\\u0000" not in encoded:
        return encoded
    return _ESCAPED_NUL.sub(lambda found: found[1] or "\ufffd", encoded)
