"""Compare two audits: what is fixed, new, still open or not rechecked.

Only actionable findings count. One is fixed only if NEW_DIR fetched its page again, and the pages it depended on.

  dupcrawl diff audit-march audit-april --fail-on critical
  dupcrawl diff audit-march audit-april --tasks
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterator

from dupcrawl.cli.flags import add_config_flag, add_store_flags, given_flags, opened
from dupcrawl.closing.outputs import read_lines
from dupcrawl.finished_audits.lookup import cut_short, reading_files
from dupcrawl.model import Json, Severity
from dupcrawl.options.config import with_config
from dupcrawl.options.table import Options
from dupcrawl.report.audit_diff import Changes, Key, Snapshot, TaskChange, cautions, compare, compare_tasks
from dupcrawl.report.file_names import CLUSTERS, GROUPS, PAGES
from dupcrawl.report.gate import diff_exit_status
from dupcrawl.report.text.terminal import say
from dupcrawl.run.preflight import check_fail_on

_LABELS = {"fixed": "fixed", "new": "new", "open": "still open", "not_rechecked": "not rechecked"}
_TASK_LINE = "{old:>9}  {new:>9}  {trend:>8}  {title}"
_URLS_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD_DIR", help="the earlier audit's output folder")
    parser.add_argument("new", metavar="NEW_DIR", help="the later audit's output folder")
    parser.add_argument(
        "--json", action="store_true", help="print every finding, under fixed, new, open, not_rechecked"
    )
    parser.add_argument("--tasks", action="store_true", help="list the tasks instead, with their URLs in each audit")
    parser.add_argument(
        "--fail-on",
        "--fail_on",
        metavar="VALUE",
        help="critical, warning, notice or codes: exit with 3 on such a new finding, or with 4 if NEW_DIR lacks pages",
    )
    add_store_flags(parser)
    add_config_flag(parser, "fail_on and db")


def run(parsed: argparse.Namespace) -> int:
    configured = with_config(given_flags(parsed)).get("fail_on")
    fail_on = Options().updated({"fail_on": configured if parsed.fail_on is None else parsed.fail_on}).fail_on
    check_fail_on(fail_on)
    old, new = (_snapshot(folder, parsed) for folder in (parsed.old, parsed.new))
    changes = compare(old, new)
    say((f"Warning: {caution}" for caution in cautions(old, new)), sys.stderr)
    if parsed.tasks:
        _show_tasks(compare_tasks(old, new), parsed.json)
    else:
        _show_findings(changes, old, new, parsed.json)
    status, reason = diff_exit_status(old, new, changes.new, fail_on)
    say(filter(None, [reason]), sys.stderr)
    return status


def _snapshot(folder: str, parsed: argparse.Namespace) -> Snapshot:
    with opened(folder, parsed) as audit, reading_files(audit.files):
        snapshot = Snapshot(audit.summary, *(read_lines(audit.files / name) for name in (PAGES, CLUSTERS, GROUPS)))
        if not snapshot.is_whole():
            raise cut_short(audit.files)
    return snapshot


def _show_json(value: object) -> None:
    """In ASCII, which means the same under every console's encoding and through every shell's redirection."""
    say(json.dumps(value, indent=2).splitlines(), sys.stdout)


def _show_findings(changes: Changes, old: Snapshot, new: Snapshot, as_json: bool) -> None:
    listed = {
        "fixed": _entries(changes.fixed, old),
        "new": _entries(changes.new, new),
        "open": _entries(changes.open, new),
        "not_rechecked": _entries(changes.not_rechecked, old),
    }
    if as_json:
        _show_json(listed)
    else:
        say(_finding_lines(listed), sys.stdout)


def _entries(keys: list[Key], audit: Snapshot) -> list[Json]:
    return [
        {**key._asdict(), "severity": audit.severities[key.code], "preferred_url": audit.preferred_url(key.page_url)}
        for key in keys
    ]


def _finding_lines(listed: dict[str, list[Json]]) -> Iterator[str]:
    for name, entries in listed.items():
        if entries:
            yield from (f"{_LABELS[name].capitalize()}:", *_by_code(entries), "")
    counts = [f"{len(entries):,} {_LABELS[name]}" for name, entries in listed.items()]
    yield f"Findings: {', '.join(counts)}."


def _by_code(entries: list[Json]) -> Iterator[str]:
    urls_by_kind: dict[tuple[str, str], list[str]] = defaultdict(list)
    for entry in entries:
        urls_by_kind[entry["severity"], entry["code"]].append(entry["page_url"])
    for severity, code in sorted(urls_by_kind, key=lambda kind: (list(Severity).index(Severity(kind[0])), kind[1])):
        urls = urls_by_kind[severity, code]
        yield f"  {severity} {code} ({len(urls):,})"
        yield from (f"    {url}" for url in urls[:_URLS_SHOWN])
        if len(urls) > _URLS_SHOWN:
            yield f"    and {len(urls) - _URLS_SHOWN:,} more; --json lists all"


def _show_tasks(tasks: list[TaskChange], as_json: bool) -> None:
    if as_json:
        _show_json([task._asdict() for task in tasks])
    else:
        say(_task_lines(tasks), sys.stdout)


def _task_lines(tasks: list[TaskChange]) -> Iterator[str]:
    if not tasks:
        yield "Neither audit lists a task."
        return
    yield _TASK_LINE.format(old="OLD URLS", new="NEW URLS", trend="", title="TASK")
    for task in tasks:
        yield _TASK_LINE.format(old=f"{task.old:,}", new=f"{task.new:,}", trend=_trend(task), title=task.title)


def _trend(task: TaskChange) -> str:
    if task.old == task.new:
        return ""
    if not task.old:
        return "new"
    if not task.new:
        return "gone"
    return f"{task.new - task.old:+,}"
