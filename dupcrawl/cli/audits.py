"""List the audits in a PostgreSQL database, or delete some.

dupcrawl audits --db postgresql://user@host/database
dupcrawl audits --db postgresql://user@host/database --delete nightly-0601 nightly-0602
"""

import argparse
import os
import sys

from dupcrawl.cli.flags import add_config_flag, given_flags
from dupcrawl.errors import ArgumentError
from dupcrawl.options.config import with_config
from dupcrawl.options.table import Options
from dupcrawl.report.text.terminal import say
from dupcrawl.store.audits import delete_audit, find_audit, list_audits, open_database
from dupcrawl.store.reading import open_to_read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", default=os.environ.get("DUPCRAWL_DB"), help="a PostgreSQL URL (default: $DUPCRAWL_DB)")
    parser.add_argument("--delete", nargs="+", default=[], metavar="NAME", help="delete these audits with their pages")
    parser.add_argument("--upgrade", action="store_true", help="create the tables, or bring them up to this version")
    add_config_flag(parser, "db")


def run(parsed: argparse.Namespace) -> int:
    db = Options().updated({"db": parsed.db or with_config(given_flags(parsed)).get("db")}).db
    if not db:
        raise ArgumentError("Name the database with --db or DUPCRAWL_DB.")
    database = open_database(db) if parsed.delete or parsed.upgrade else open_to_read(db)
    for audit in [find_audit(database, name) for name in parsed.delete]:
        delete_audit(database, audit)
        say([f"Deleted {audit.name}."], sys.stdout)
    if not parsed.delete:
        table = [("NAME", "STARTED", "STATUS", "VERDICT", "PAGES")]
        for audit in list_audits(database) if database.format_number() else ():
            verdict, pages = (
                (audit.summary["verdict"], audit.summary["counts"]["pages"]) if audit.summary else ("-", "-")
            )
            table.append((audit.name, audit.started_at, audit.status, verdict, str(pages)))
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        say(("  ".join(map(str.ljust, row, widths)).rstrip() for row in table), sys.stdout)
    return 0
