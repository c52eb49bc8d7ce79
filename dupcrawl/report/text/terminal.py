"""What a run says in the terminal. Text from a site is never allowed to drive it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from dupcrawl.report.file_names import REPORT, SUMMARY
from dupcrawl.report.formats import Summary, TaskRow
from dupcrawl.report.shortening import clipped
from dupcrawl.report.wording import counted, describe_left_out
from dupcrawl.tasks.plan import FIRST_TASKS

_WARNINGS_SHOWN = 5
_WARNING_LENGTH = 300


def printable(text: str) -> str:
    """Control and format characters, such as an escape or a change of direction, as their escaped names."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def say(lines: Iterable[str], stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    for line in map(printable, lines):
        print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def summary_lines(summary: Summary, out: Path) -> Iterator[str]:
    warnings, counts, tasks = summary["warnings"], summary["counts"], summary["tasks"]
    for warning in warnings[:_WARNINGS_SHOWN]:
        yield f"Warning: {clipped(warning, _WARNING_LENGTH)}"
    if len(warnings) > _WARNINGS_SHOWN:
        yield f"{counted(len(warnings) - _WARNINGS_SHOWN, 'more warning')} in {out / SUMMARY}"
    classes = ", ".join(f"{count:,} {name}" for name, count in counts["classes"].items() if count)
    yield f"{counted(counts['pages'], 'page')} of {counted(counts['urls'], 'URL')}: {classes}."
    extent = "; ".join(filter(None, [f"{summary['status']} audit", describe_left_out(summary["left_out"])]))
    to_fix = ", ".join(f"{count:,} {severity.lower()}" for severity, count in counts["actionable"].items())
    yield f"Verdict: {summary['verdict'].upper()} ({extent}). Findings to act on: {to_fix}."
    for number, task in enumerate(tasks[:FIRST_TASKS], 1):
        yield f"  {number}. {task_headline(task)}"
        yield f"     {task['action']}"
    if len(tasks) > FIRST_TASKS:
        yield f"  The report has {counted(len(tasks) - FIRST_TASKS, 'more task')}."
    yield f"Report: {(out / REPORT).resolve()}"


def task_headline(task: TaskRow) -> str:
    extent = [counted(task["urls"], "URL") if task["urls"] else "the whole site"]
    if task["clicks"] is not None:
        extent.append(counted(task["clicks"], "click"))
    return f"{task['severity']}: {task['title']} ({', '.join(extent)})"
