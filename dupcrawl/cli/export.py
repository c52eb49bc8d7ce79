"""Write an audit's tasks as a workbook or as tickets.

A FILE that ends in .xlsx gets an overview, the tasks and all their URLs. One that ends in .md gets a ticket in
Markdown for each task. No network is used, and DIR is not changed.

  dupcrawl export audit audit.xlsx
  dupcrawl export audit tickets.md
"""

import argparse
import shutil
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from dupcrawl.closing.export import check_target, export, has_tasks, work_out_tasks
from dupcrawl.closing.lookup import read_summary
from dupcrawl.options.table import Options, given_options
from dupcrawl.report.formats import Summary
from dupcrawl.report.text.terminal import say
from dupcrawl.report.wording import counted
from dupcrawl.run.output_folder import SQLITE, OutputFolder
from dupcrawl.run.preflight import check_analysis


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="an audit's output folder")
    parser.add_argument("file", metavar="FILE", help="the .xlsx or .md file to write")
    parser.add_argument("--db", metavar="URL", help="the PostgreSQL URL with its password (or set DUPCRAWL_DB)")


def run(parsed: argparse.Namespace) -> int:
    folder, target = OutputFolder(parsed.folder), Path(parsed.file).expanduser()
    check_target(target)
    summary = read_summary(folder.path)
    with TemporaryDirectory(prefix="dupcrawl-") as name:
        source = scratch = Path(name)
        if has_tasks(folder.path, summary):
            source = folder.path
        else:
            summary = _analyze_aside(folder, summary, parsed.db, scratch)
        export(source, summary, target, scratch)
    say([f"Wrote {counted(len(summary['tasks']), 'task')} to {target.resolve()}"], sys.stdout)
    return 0


def _analyze_aside(folder: OutputFolder, summary: Summary, db: str | None, scratch: Path) -> Summary:
    """Opening a store migrates it, so one in the folder is copied first."""
    say(["The audit's files have no tasks, so they are worked out from its stored pages."], sys.stderr)
    options = replace(Options.restored(summary["options"]), max_pages=summary["options"]["max_pages"])
    check_analysis(options)
    if not folder.pointer() and (folder.path / SQLITE).is_file():
        for path in folder.path.glob(f"{SQLITE}*"):
            shutil.copyfile(path, scratch / path.name)
        folder = OutputFolder(scratch)
    store, record = folder.open_audit(Options().updated({"db": db or given_options({}, {}).get("db")}).db)
    with closing(store.database):
        return work_out_tasks(store, record.name, options, scratch, lambda step: say([step], sys.stderr))
