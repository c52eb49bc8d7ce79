"""What a run says in the terminal. Every way there leads through `printable`, so that no site can drive it."""

import codecs
import errno
import io
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from dupcrawl.errors import AuditError
from dupcrawl.options.static_hosts import HOSTS
from dupcrawl.report.file_names import REPORT, SUMMARY
from dupcrawl.report.formats import Summary, TaskRow
from dupcrawl.report.wording import counted, describe_left_out, forecast_sentence
from dupcrawl.shortening import clipped
from dupcrawl.tasks.grouping import FIRST_TASKS

_WARNINGS_SHOWN = 5
_WARNING_LENGTH = 300
# Where the reader of a pipe has left, Windows says EINVAL.
_READER_LEFT = (errno.EPIPE, errno.EINVAL)


def printable(text: str) -> str:
    """Control and format characters, such as an escape or a change of direction, as their escaped names."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))


def say(lines: Iterable[str], stream: TextIO) -> None:
    encoding = getattr(stream, "encoding", None) or "utf-8"  # with LOG_STDOUT, Scrapy's stand-in has none
    for line in map(printable, lines):
        with _writing_to(stream):
            print(line.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


class StandardOutput(io.RawIOBase):
    """For rows, which reach a pipe or a file as they are, and a terminal made printable."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        shown = printable_lines(self._decoder.decode(content)).encode() if sys.stdout.isatty() else content
        with _writing_to(sys.stdout):
            sys.stdout.buffer.write(shown)
            sys.stdout.buffer.flush()
        return len(content)


@contextmanager
def _writing_to(stream: TextIO) -> Iterator[None]:
    """A reader that has seen enough, as `head` has, changes nothing about how the run ends."""
    try:
        yield
    except OSError as error:
        # Python would otherwise try the buffered text again at its exit, and change the status to 120.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if error.errno not in _READER_LEFT and stream is not sys.stderr:
            raise AuditError(f"Cannot write to standard output: {error.strerror}.") from None


class _PrintableRecord(logging.LogRecord):
    def getMessage(self) -> str:
        return printable_lines(super().getMessage())

    @property
    def exc_text(self) -> str | None:
        """The traceback, which a formatter takes from here if it is there."""
        if self.exc_info:
            return printable_lines(logging.Formatter().formatException(self.exc_info))
        return self._exc_text

    @exc_text.setter
    def exc_text(self, text: str | None) -> None:
        self._exc_text = text


def make_log_printable() -> None:
    """Holds for every logger and handler of this process, Scrapy's and a plug-in's too."""
    logging.setLogRecordFactory(_PrintableRecord)


def summary_lines(summary: Summary, out: Path) -> Iterator[str]:
    warnings, counts, tasks = summary["warnings"], summary["counts"], summary["tasks"]
    for warning in warnings[:_WARNINGS_SHOWN]:
        yield f"Warning: {clipped(warning, _WARNING_LENGTH)}"
    if len(warnings) > _WARNINGS_SHOWN:
        yield f"{counted(len(warnings) - _WARNINGS_SHOWN, 'more warning')} in {out / SUMMARY}"
    if host := summary["options"].get("host"):
        yield f"The folder was served as on {HOSTS[host].label} (host={host})."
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
    if forecast := forecast_sentence(summary):
        yield forecast
    yield f"Report: {(out / REPORT).resolve()}"


def task_headline(task: TaskRow) -> str:
    extent = [counted(task["urls"], "URL") if task["urls"] else "the whole site"]
    if task["clicks"] is not None:
        extent.append(counted(task["clicks"], "click"))
    return f"{task['severity']}: {task['title']} ({', '.join(extent)})"
