"""What a run says in the terminal. Text from a site is never allowed to drive it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from dupcrawl.report.file_names import REPORT, SUMMARY
from dupcrawl.report.formats import Summary
from dupcrawl.report.shortening import clipped
from dupcrawl.report.wording import counted

_CAUSES_SHOWN = 3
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
    counts = summary["counts"]
    for warning in summary["warnings"][:_WARNINGS_SHOWN]:
        yield f"Warning: {clipped(warning, _WARNING_LENGTH)}"
    if len(summary["warnings"]) > _WARNINGS_SHOWN:
        yield f"{counted(len(summary['warnings']) - _WARNINGS_SHOWN, 'more warning')} in {out / SUMMARY}"
    classes = ", ".join(f"{count:,} {name}" for name, count in counts["classes"].items() if count)
    yield f"{counted(counts['pages'], 'page')} of {counted(counts['urls'], 'URL')}: {classes}."
    to_fix = ", ".join(f"{count:,} {severity.lower()}" for severity, count in counts["actionable"].items())
    yield f"Verdict: {summary['verdict'].upper()} ({summary['status']} audit). Findings to act on: {to_fix}."
    for finding in (finding for finding in summary["findings"] if finding["actionable"]):
        yield f"  {finding['evidence']['site']}: {finding['message']}"
    for number, cause in enumerate(summary["causes"][:_CAUSES_SHOWN], 1):
        yield f"  {number}. {cause['title']} ({counted(cause['urls'], 'URL')}). {cause['action']}"
    yield f"Report: {(out / REPORT).resolve()}"
