"""Write an audit's tasks as a workbook or as tickets, or its findings as a baseline.

A FILE that ends in .xlsx gets an overview, the tasks and all their URLs. One that ends in .md gets a ticket in
Markdown for each task. One that ends in .csv is for --accept: with it, only later faults count. No network is used,
and DIR is not changed.

  dupcrawl export audit audit.xlsx
  dupcrawl export audit tickets.md
  dupcrawl export audit accepted.csv
"""

import argparse
import sys
from pathlib import Path

from dupcrawl.cli.flags import add_config_flag, add_store_flags, opened
from dupcrawl.content.stages import FUNCTION_OPTIONS
from dupcrawl.finished_audits.baseline import baseline_of
from dupcrawl.finished_audits.export import BASELINE, check_target, export, export_baseline
from dupcrawl.finished_audits.opening import FinishedAudit
from dupcrawl.report.text.terminal import say
from dupcrawl.report.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="an audit's output folder")
    parser.add_argument("file", metavar="FILE", help="the .xlsx, .md or .csv file to write")
    add_store_flags(parser)
    add_config_flag(parser, "db")


def run(parsed: argparse.Namespace) -> int:
    target = Path(parsed.file).expanduser()
    check_target(target)
    with opened(parsed.folder, parsed) as audit:
        if target.suffix.lower() == BASELINE:
            written = counted(_write_baseline(audit, parsed, target), "accepted finding")
        else:
            export(audit.files, audit.summary, target)
            written = counted(len(audit.summary["tasks"]), "task")
    say([f"Wrote {written} to {target.resolve()}"], sys.stdout)
    return 0


def _write_baseline(audit: FinishedAudit, parsed: argparse.Namespace, target: Path) -> int:
    functions = {option: name for option in FUNCTION_OPTIONS if (name := getattr(parsed, option)) is not None}
    entries = baseline_of(audit, functions, lambda step: say([step], sys.stderr))
    export_baseline(entries, target)
    if audit.summary["status"] != "complete":
        say(["Warning: The audit is partial, so the baseline lacks what it did not reach."], sys.stderr)
    return len(entries)
