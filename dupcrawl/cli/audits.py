"""List the audits in a PostgreSQL database, follow its sites over time, or delete audits.

An AGE is a number of hours, days or weeks, like 12h, 7d or 8w. Times are in UTC.

  dupcrawl audits --db postgresql://user@host/database
  dupcrawl audits --site example.org
  dupcrawl audits --new-since 7d
  dupcrawl audits --worst
  dupcrawl audits --delete nightly-0601 nightly-0602
  dupcrawl audits --delete 90d
"""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from dupcrawl.cli.flags import add_config_flag, given_flags
from dupcrawl.errors import ArgumentError
from dupcrawl.finished_audits.history_lines import audit_lines, news_lines, ranking_lines, trend_lines
from dupcrawl.finished_audits.site_history import SiteHistory, by_site
from dupcrawl.options.config import with_config
from dupcrawl.options.table import Options
from dupcrawl.report.text.terminal import say
from dupcrawl.shortening import listed
from dupcrawl.store.audits import StillRunningError, delete_audit, find_audit, open_database
from dupcrawl.store.database import Database
from dupcrawl.store.history import list_entries
from dupcrawl.store.reading import open_to_read
from dupcrawl.urls import resolve, site_of

_AGE = re.compile(r"([0-9]{1,5})([hdw])")
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_SITES_NAMED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", default=os.environ.get("DUPCRAWL_DB"), help="a PostgreSQL URL (default: $DUPCRAWL_DB)")
    parser.add_argument("--site", help="only this site's audits; by itself, also whether it is getting better")
    one_of = parser.add_mutually_exclusive_group()
    one_of.add_argument("--new-since", metavar="AGE", help="each site's new and grown tasks since then")
    one_of.add_argument("--worst", action="store_true", help="the sites by their newest complete audit, worst first")
    one_of.add_argument(
        "--delete",
        nargs="+",
        metavar="NAME|AGE",
        help="delete these audits, or those that are older, except each site's newest complete one",
    )
    parser.add_argument("--upgrade", action="store_true", help="create the tables, or bring them up to this version")
    add_config_flag(parser, "db")


def run(parsed: argparse.Namespace) -> int:
    db = Options().updated({"db": parsed.db or with_config(given_flags(parsed)).get("db")}).db
    if not db:
        raise ArgumentError("Name the database with --db or DUPCRAWL_DB.")
    since = None if parsed.new_since is None else _time_ago(parsed.new_since)
    if parsed.new_since is not None and not since:
        raise ArgumentError(f"--new-since takes an age like 12h, 7d or 8w, not {parsed.new_since!r}.")
    database = open_database(db) if parsed.delete or parsed.upgrade else open_to_read(db)
    audits = list_entries(database)
    histories = by_site(audits) if parsed.site is None else [_history_of(parsed.site, by_site(audits))]
    if parsed.delete:
        say(_delete(database, parsed.delete, histories), sys.stdout)
    elif since:
        lines = [line for history in histories for line in news_lines(database, history, since)]
        say(lines or ["The database holds no audit."], sys.stdout)
    elif parsed.worst:
        say(ranking_lines(histories), sys.stdout)
    elif parsed.site:
        say([*audit_lines(histories[0].audits), "", *trend_lines(histories[0])], sys.stdout)
    else:
        say(audit_lines(audits), sys.stdout)
    return 0


def _time_ago(word: str) -> datetime | None:
    age = _AGE.fullmatch(word)
    return datetime.now(UTC) - int(age[1]) * _UNITS[age[2]] if age else None


def _history_of(typed: str, histories: list[SiteHistory]) -> SiteHistory:
    """A site as it is listed, or any URL on it."""
    by_name = {history.site: history for history in histories}
    url = resolve(typed if "://" in typed else f"https://{typed}")
    if history := by_name.get(typed) or (by_name.get(site_of(url)) if url else None):
        return history
    known = f"; it has {listed(list(by_name), _SITES_NAMED)}" if by_name else ""
    raise ArgumentError(f"The database has no audit of the site {typed!r}{known}.")


def _delete(database: Database, words: list[str], histories: list[SiteHistory]) -> Iterator[str]:
    """Nothing is deleted unless every word is understood. A name that looks like an age is a name."""
    known = {audit.name for history in histories for audit in history.audits}
    names: list[str] = []
    for word in words:
        if word in known:
            names.append(word)
        elif time := _time_ago(word):
            names += [audit.name for history in histories for audit in history.expired(time)]
        else:
            raise ArgumentError(f"There is no audit named {word!r} to delete, and it is no age like 12h, 90d or 8w.")
    if not names:
        yield "No audit is that old, except those that are kept as a site's newest."
    for name in dict.fromkeys(names):
        try:
            delete_audit(database, find_audit(database, name))
        except StillRunningError:
            if name in words:
                raise
            yield f"Kept {name}, which is still running."
        else:
            yield f"Deleted {name}."
