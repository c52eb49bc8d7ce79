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
from pathlib import Path

from dupcrawl.cli.flags import AUDIT_HELP, opened
from dupcrawl.cli.rechecks import REQUEST_OPTIONS, add_recheck_flags, announce, fetcher, recheck_options
from dupcrawl.content.stages import FUNCTION_OPTIONS
from dupcrawl.report.text.terminal import say
from dupcrawl.verification.results import exit_status, result_lines
from dupcrawl.verification.subjects import read_tickets
from dupcrawl.verification.verify import verify

_OPTIONS = ("live", "folder", "host", *REQUEST_OPTIONS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("audit", metavar="DIR", help=AUDIT_HELP)
    parser.add_argument(
        "--task", dest="tasks", action="extend", nargs="+", default=[], metavar="ID", help="check only these tasks"
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON, with more examples")
    add_recheck_flags(parser, _OPTIONS)


def run(parsed: argparse.Namespace) -> int:
    given, fetch = recheck_options(parsed, ("start", *_OPTIONS, *FUNCTION_OPTIONS)), fetcher(parsed)
    with opened(parsed.audit, parsed) as audit:
        tickets = read_tickets(audit, Path(parsed.audit).expanduser(), parsed.tasks)
        results = verify(audit, tickets, given, fetch, announce)
    say(json.dumps(results, indent=2).splitlines() if parsed.json else result_lines(results), sys.stdout)
    return exit_status(results)
