"""Check whether an audit's tasks have been carried out.

Asks only for the tasks' URLs, their targets and a sample of what named them, and counts the URLs that are done, open,
broken or unchecked. Exits with 3 if any is open or broken, else with 4 if any is unchecked. DIR is not changed.
Options that are not given are those of the crawl; a login or proxy must be given again.

  dupcrawl verify audit --task task-5d1c0b7e42aa
  dupcrawl verify audit --task task-5d1c0b7e42aa --start https://staging.example.org/
"""

import argparse
import json
import sys
from dataclasses import fields
from functools import partial
from pathlib import Path

from dupcrawl.cli.flags import (
    AUDIT_HELP,
    add_config_flag,
    add_log_level_flag,
    add_option_flags,
    add_store_flags,
    given_flags,
    opened,
)
from dupcrawl.content.stages import FUNCTION_OPTIONS
from dupcrawl.errors import ArgumentError
from dupcrawl.options.config import with_config
from dupcrawl.options.table import Options, given_options
from dupcrawl.report.text.terminal import say
from dupcrawl.run.logins import LOGIN_OPTIONS
from dupcrawl.run.recheck import Recheck
from dupcrawl.verification.results import exit_status, result_lines
from dupcrawl.verification.subjects import read_tickets
from dupcrawl.verification.verify import verify

_OPTIONS = ("start", "live", "folder", "host", "robots", "rate", "user_agent", "insecure", *LOGIN_OPTIONS, "proxy")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("audit", metavar="DIR", help=AUDIT_HELP)
    parser.add_argument(
        "--task", dest="tasks", action="extend", nargs="+", default=[], metavar="ID", help="check only these tasks"
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON, with more examples")
    parser.add_argument(
        "--start", dest="option_start", default=argparse.SUPPRESS, metavar="URL", help="a staging server to ask instead"
    )
    add_option_flags(parser, without=[option.name for option in fields(Options) if option.name not in _OPTIONS[1:]])
    add_store_flags(parser)
    add_config_flag(parser, "db and the options above")
    parser.add_argument(
        "-s", dest="settings", action="append", default=[], metavar="NAME=VALUE", help="a Scrapy setting"
    )
    add_log_level_flag(parser)


def run(parsed: argparse.Namespace) -> int:
    if not all("=" in pair for pair in parsed.settings):
        raise ArgumentError("Write each -s as NAME=VALUE.")
    settings = dict(pair.split("=", 1) for pair in parsed.settings)
    settings |= {"LOG_LEVEL": parsed.log_level} if parsed.log_level else {}
    flags = {name: value for name, value in given_flags(parsed).items() if value is not None}
    flags |= {name: function for name in FUNCTION_OPTIONS if (function := getattr(parsed, name)) is not None}
    given = with_config(given_options(flags, {}))
    given = {name: value for name, value in given.items() if name in (*_OPTIONS, *FUNCTION_OPTIONS)}
    with opened(parsed.audit, parsed) as audit:
        tickets = read_tickets(audit, Path(parsed.audit).expanduser(), parsed.tasks)
        results = verify(audit, tickets, given, partial(_fetch, settings), lambda step: say([step], sys.stderr))
    say(json.dumps(results, indent=2).splitlines() if parsed.json else result_lines(results), sys.stdout)
    return exit_status(results)


def _fetch(settings: dict[str, str], job: Recheck) -> None:
    from dupcrawl.verification.fetching import fetch  # loads Scrapy, which most commands do without

    fetch(job, settings)
