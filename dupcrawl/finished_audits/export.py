"""Writes an audit's workbook, tickets or baseline."""

import csv
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from dupcrawl.closing.outputs import read_lines
from dupcrawl.closing.replacing import replacing
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.finished_audits.lookup import cut_short, reading_files
from dupcrawl.options.input_files import Acceptance
from dupcrawl.report.exports.cells import cell
from dupcrawl.report.exports.tickets import write_tickets
from dupcrawl.report.exports.workbook import write_workbook
from dupcrawl.report.file_names import TASK_URLS
from dupcrawl.report.formats import Summary

WORKBOOK, TICKETS, BASELINE = ".xlsx", ".md", ".csv"


def check_target(target: Path) -> None:
    if target.suffix.lower() not in (WORKBOOK, TICKETS, BASELINE):
        raise ArgumentError(
            f"{target} must end in {WORKBOOK} for a workbook, {TICKETS} for tickets, or {BASELINE} for a baseline."
        )
    if not target.parent.is_dir():
        raise ArgumentError(f"Cannot write {target}: there is no folder {target.parent}.")
    if target.is_dir():
        raise ArgumentError(f"Cannot write {target}: it is a folder.")


def export(folder: Path, summary: Summary, target: Path) -> None:
    """Write `target` whole or not at all."""
    is_workbook = target.suffix.lower() == WORKBOOK
    with reading_files(folder):
        if is_workbook and not _has_every_url(folder, summary):
            raise cut_short(folder)
        try:
            with replacing(target.parent, target.name) as paths, TemporaryDirectory(prefix="dupcrawl-") as scratch:
                if is_workbook:
                    write_workbook(paths[target.name], summary, read_lines(folder / TASK_URLS), Path(scratch))
                else:
                    write_tickets(paths[target.name], summary)
        except OSError as error:
            places = f"{target} or its temporary files" if is_workbook else target
            raise AuditError(f"Cannot write {places}: {error.strerror}.") from None


def export_baseline(entries: list[Acceptance], target: Path) -> None:
    try:
        with (
            replacing(target.parent, target.name) as paths,
            paths[target.name].open("w", encoding="utf-8", newline="") as file,
        ):
            rows = (map(cell, entry) for entry in entries)
            csv.writer(file, lineterminator="\n").writerows([Acceptance._fields, *rows])
    except OSError as error:
        raise AuditError(f"Cannot write {target}: {error.strerror}.") from None


def _has_every_url(folder: Path, summary: Summary) -> bool:
    found = Counter(line["task_id"] for line in read_lines(folder / TASK_URLS) if not line["is_related"])
    return found == Counter({task["task_id"]: task["urls"] for task in summary["tasks"]})
