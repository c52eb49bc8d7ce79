"""What `explain`, `export` and `diff` share: the flags that reach an audit's store, and opening it by them."""

import argparse
import sys
from contextlib import AbstractContextManager

from dupcrawl.cli.flags import given_flags
from dupcrawl.content.stages import FUNCTION_OPTIONS
from dupcrawl.options.config import with_config
from dupcrawl.options.table import given_options
from dupcrawl.report.text.terminal import say
from dupcrawl.run.finished_audit import FinishedAudit, open_finished


def add_store_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", metavar="URL", help="the PostgreSQL URL, if it needs a password (or set DUPCRAWL_DB)")
    for option in FUNCTION_OPTIONS:
        parser.add_argument(f"--{option}", metavar="FUNCTION", help="as for analyze, for an earlier version's audit")


def opened(folder: str, parsed: argparse.Namespace) -> AbstractContextManager[FinishedAudit]:
    db = parsed.db or (with_config(given_flags(parsed)) | given_options({}, {})).get("db")
    functions = {option: name for option in FUNCTION_OPTIONS if (name := getattr(parsed, option)) is not None}
    return open_finished(folder, db, functions, lambda step: say([step], sys.stderr))
