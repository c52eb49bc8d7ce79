"""Redo an audit from its stored pages, without the network.

Options that are not given are those of the crawl. Without --out the files in DIR are replaced; an audit that
is given by its name is replaced in db, and its files go to a new folder under audits/.

  dupcrawl analyze audit --threshold 0.9 --ignore .promo --out audit-strict
"""

import argparse
import logging
import sys
from dataclasses import replace
from pathlib import Path
from typing import cast

from dupcrawl.cli.flags import AUDIT_HELP, add_log_level_flag, add_option_flags, given_flags
from dupcrawl.closing.close_audit import close_audit
from dupcrawl.closing.replacing import check_replaceable, replacing
from dupcrawl.errors import ArgumentError
from dupcrawl.finished_audits.lookup import find_by_name, is_name
from dupcrawl.options.config import with_config
from dupcrawl.options.input_files import read_traffic
from dupcrawl.options.table import Options, Use, given_options, options_for
from dupcrawl.report.file_names import FILES
from dupcrawl.report.gate import exit_status
from dupcrawl.report.text.terminal import say, summary_lines
from dupcrawl.run.output_folder import SQLITE, OutputFolder
from dupcrawl.run.preflight import check_analysis, check_dask
from dupcrawl.run.stored_options import restore_to_run
from dupcrawl.store.audits import AuditRecord, copy_audit, new_name, open_database
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import StoredFrontier
from dupcrawl.store.sqlite import SQLite
from dupcrawl.store.traffic import replace_traffic, traffic_source

_USE = Use.ANALYSIS | Use.OFFLINE
_LOG_FORMAT = "%(asctime)s [%(name)s] %(levelname)s: %(message)s"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help=AUDIT_HELP)
    add_option_flags(parser, _USE)
    add_log_level_flag(parser)


def run(parsed: argparse.Namespace) -> int:
    if parsed.log_level:
        logging.basicConfig(level=parsed.log_level, format=_LOG_FORMAT)
    allowed = {option.name for option in options_for(_USE)}
    given = {
        name: value for name, value in with_config(given_options(given_flags(parsed), {})).items() if name in allowed
    }
    asked = Options().updated(given)
    store, record, folder = _open(parsed.folder, asked)
    db = None if isinstance(store.database, SQLite) else store.database.address
    options = restore_to_run(record.options, given).updated(given)
    max_pages = record.options.get("max_pages", options.max_pages)
    options = replace(options, max_pages=max_pages, db=db)
    check_analysis(options)
    check_dask(options, store.database)
    if StoredFrontier(store).has_workers():
        raise ArgumentError(f"The audit {record.name!r} is still running; analyze it when its jobs have ended.")
    replaces_traffic = "traffic" in given and not _is_only_stored(options.traffic, store)
    traffic = read_traffic(options.traffic) if replaces_traffic and options.traffic else None
    name = record.name
    if asked.out and not (folder and _is_in_place(folder, asked)):
        folder = OutputFolder(asked.out)
        store, name = _copy(store, record, folder, db)
    elif folder:
        check_replaceable(folder.path, FILES)
    else:
        folder = OutputFolder.fresh(name, None)
        folder.hold()
        folder.point_to(store.database.address, name)
    if replaces_traffic:
        replace_traffic(store, traffic)
    options = replace(options, traffic=traffic_source(store))
    summary = close_audit(store, name, options, folder.path, folder.guarding(lambda step: say([step], sys.stderr)))
    store.database.close()
    say(summary_lines(summary, folder.path), sys.stdout)
    status, reason = exit_status(summary, options.fail_on)
    say(filter(None, [reason]), sys.stderr)
    return status


def _open(typed: str, asked: Options) -> tuple[CrawlData, AuditRecord, OutputFolder | None]:
    """An audit that is given by its name has no folder here."""
    if asked.db and is_name(typed):
        database = open_database(asked.db)
        record = find_by_name(database, typed)
        return CrawlData(database, record.id), record, None
    folder = OutputFolder(typed)
    is_in_place = _is_in_place(folder, asked)
    # A copy in PostgreSQL is made in the same database.
    store, record = folder.open_audit(asked.db, to_read=not is_in_place and not folder.pointer())
    if is_in_place or folder.is_writable:
        folder.hold()
    return store, record, folder


def _is_in_place(folder: OutputFolder, asked: Options) -> bool:
    return not asked.out or OutputFolder(asked.out).path.resolve() == folder.path.resolve()


def _is_only_stored(traffic: str | None, store: CrawlData) -> bool:
    """Whether the file is gone, and the audit has its figures."""
    return traffic is not None and traffic == traffic_source(store) and not Path(traffic).expanduser().exists()


def _copy(store: CrawlData, record: AuditRecord, target: OutputFolder, db: str | None) -> tuple[CrawlData, str]:
    """The new folder gets a crawl of its own, so that every command works on it too."""
    target.hold()
    if target.holds_audit:
        raise ArgumentError(f"{target.path} already holds an audit; choose another out.")
    if db:
        copy = copy_audit(store.database, record, new_name(record.name))
        target.point_to(db, copy.name)
        return CrawlData(store.database, copy.id), copy.name
    with replacing(target.path, SQLITE) as paths:
        cast(SQLite, store.database).copy_to(paths[SQLITE])
    return target.open_audit(None)[0], record.name
