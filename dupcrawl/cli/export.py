"""Write an audit's tasks as a workbook or as tickets.

A FILE that ends in .xlsx gets an overview, the tasks and all their URLs. One that ends in .md gets a ticket in
Markdown for each task. No network is used, and DIR is not changed.

  dupcrawl export audit audit.xlsx
  dupcrawl export audit tickets.md
"""

import argparse
import sys
from pathlib import Path

from dupcrawl.cli.flags import add_config_flag, add_store_flags, opened
from dupcrawl.finished_audits.export import check_target, export
from dupcrawl.report.text.terminal import say
from dupcrawl.report.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="an audit's output folder")
    parser.add_argument("file", metavar="FILE", help="the .xlsx or .md file to write")
    add_store_flags(parser)
    add_config_flag(parser, "db")


def run(parsed: argparse.Namespace) -> int:
    target = Path(parsed.file).expanduser()
    check_target(target)
    with opened(parsed.folder, parsed) as audit:
        export(audit.files, audit.summary, target)
    say([f"Wrote {counted(len(audit.summary['tasks']), 'task')} to {target.resolve()}"], sys.stdout)
    return 0
