"""The past that an audit carries with it, and how its tasks have changed since."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, TypedDict

from dupcrawl.model import Severity
from dupcrawl.report.formats import Changes, Counts, HistoryRow, Summary, TaskChangeRow, TaskRow
from dupcrawl.rules.judging import DUPLICATED_CLASSES
from dupcrawl.urls import key_of

MOST_AUDITS = 90
NEW, GROWN, SHRUNK, GONE = "new", "grown", "shrunk", "gone"


class TaskState(TypedDict):
    title: str
    severity: str
    urls: list[tuple[int, int]]  # the keys of each URL and of the one to keep


class TaskList(TypedDict):
    tasks: dict[str, TaskState]  # by id
    unanswered: list[int]  # the keys of URLs that failed, or were refused or blocked


class Past(TypedDict):
    """It is stored among an audit's notes, so that the earlier audits may be deleted."""

    audits: list[HistoryRow]  # the complete ones, oldest first
    first_seen: dict[str, str]  # of the newest one's tasks
    last: TaskList | None  # the newest one's, unless an earlier version made them


class Tonight(NamedTuple):
    """What an audit with `since` knows of its past, and of itself."""

    past: Past
    started_at: datetime
    unanswered: list[int]


def duplicated(counts: Counts) -> int:
    return sum(counts["classes"][name] for name in DUPLICATED_CLASSES)


def has_plan(summary: Summary) -> bool:
    """The tasks of a version without one had other ids and other URLs."""
    return "forecast" in summary


def task_list(tasks: Sequence[TaskRow], urls: Iterable[tuple[str, str, str | None]], unanswered: list[int]) -> TaskList:
    """`urls` has each task's id with each of its URLs, and the URL to keep."""
    keys: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for task_id, url, kept in urls:
        keys[task_id].append((key_of(url), key_of(kept or url)))
    states = {
        task["task_id"]: TaskState(title=task["title"], severity=task["severity"], urls=sorted(keys[task["task_id"]]))
        for task in tasks
    }
    return TaskList(tasks=states, unanswered=unanswered)


def followed_by(past: Past, summary: Summary, started_at: datetime) -> Past:
    """The past with one more complete audit, whose list of tasks is left to the caller."""
    row = _history_row(summary, started_at)
    audits = [*(audit for audit in past["audits"] if audit["audit"] != row["audit"]), row]
    first_seen = _first_seen(past, summary["tasks"] if has_plan(summary) else [], started_at)
    return Past(audits=audits[-MOST_AUDITS:], first_seen=first_seen, last=None)


def add_history(summary: Summary, tonight: Tonight, urls: Iterable[tuple[str, str, str | None]]) -> None:
    past = tonight.past
    first_seen = _first_seen(past, summary["tasks"], tonight.started_at)
    for task in summary["tasks"]:
        task["first_seen"] = first_seen[task["task_id"]]
    summary["history"] = past["audits"]
    if past["audits"]:
        now, is_whole = task_list(summary["tasks"], urls, tonight.unanswered), summary["status"] == "complete"
        summary["changes"] = Changes(
            now=_history_row(summary, tonight.started_at),
            tasks=task_changes(past["last"], now, is_whole) if past["last"] else None,
        )


def _history_row(summary: Summary, started_at: datetime) -> HistoryRow:
    name, verdict = str(summary["audit"]), summary["verdict"]
    return HistoryRow(audit=name, started_at=started_at.isoformat(), verdict=verdict, counts=summary["counts"])


def _first_seen(past: Past, tasks: Sequence[TaskRow], started_at: datetime) -> dict[str, str]:
    return {task["task_id"]: past["first_seen"].get(task["task_id"], started_at.isoformat()) for task in tasks}


def task_changes(before: TaskList, now: TaskList, is_whole: bool) -> list[TaskChangeRow]:
    """New and grown tasks first, and the gravest first among those. A partial audit shows nothing to be resolved."""
    added = _only_in(now, before)
    resolved = _only_in(before, now) if is_whole else {}
    rows = []
    for task_id, task in (now["tasks"] | before["tasks"] | now["tasks"]).items():
        urls = len(task["urls"]) if task_id in now["tasks"] else 0
        if task_id in added:
            trend = NEW if task_id not in before["tasks"] and added[task_id] == urls else GROWN
        elif task_id in resolved:
            trend = GONE if task_id not in now["tasks"] and resolved[task_id] == len(task["urls"]) else SHRUNK
        else:
            continue
        rows.append(
            TaskChangeRow(
                task_id=task_id,
                title=task["title"],
                severity=task["severity"],
                trend=trend,
                urls=urls,
                added=added.get(task_id, 0),
                resolved=resolved.get(task_id, 0),
            )
        )
    return sorted(rows, key=lambda row: (row["trend"] not in (NEW, GROWN), _rank(row["severity"])))


def _only_in(one: TaskList, other: TaskList) -> dict[str, int]:
    """For each task, how many URLs it has in `one` alone; 0 for a task of the whole site that `other` lacks.

    A URL does not count if it only changed places with a task as grave or with the page that it repeats, or if `other`
    had no answer for either.
    """
    unanswered = set(other["unanswered"])
    elsewhere: dict[int, set[int]] = defaultdict(set)  # by rank
    for task_id, task in other["tasks"].items():
        elsewhere[_rank(task["severity"])] |= _keys(other, task_id) - _keys(one, task_id)
    counts = {}
    for task_id, task in one["tasks"].items():
        known = [_keys(other, task_id), unanswered, *(elsewhere[rank] for rank in range(_rank(task["severity"]) + 1))]
        swapped = {(kept, key) for key, kept in other["tasks"][task_id]["urls"]} if task_id in other["tasks"] else set()
        count = sum(
            kept not in unanswered and (key, kept) not in swapped and not any(key in keys for keys in known)
            for key, kept in task["urls"]
        )
        if count or not (task["urls"] or task_id in other["tasks"]):
            counts[task_id] = count
    return counts


def _keys(listed: TaskList, task_id: str) -> set[int]:
    return {key for key, _ in listed["tasks"][task_id]["urls"]} if task_id in listed["tasks"] else set()


def _rank(severity: str) -> int:
    """The gravest is 0."""
    return list(Severity).index(Severity(severity))
