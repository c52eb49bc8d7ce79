"""Map an old site's pages to a new site's, and write the redirects.

Pairs each page of the audit OLD with the page of the audit NEW that holds its text. Writes map.csv, rules for nginx
and Apache, and report.html. Only --check uses the network: it requests each old URL, and exits with 3 if any does not
land where the map says. The options from --start on are for those requests.

  dupcrawl migrate old-audit new-audit --out migration
  dupcrawl migrate old-audit new-audit --out migration --check --start https://staging.example.org/
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from dupcrawl.cli.flags import AUDIT_HELP, given_flags, opened
from dupcrawl.cli.rechecks import REQUEST_OPTIONS, add_recheck_flags, announce, fetcher, recheck_options
from dupcrawl.errors import ArgumentError
from dupcrawl.migration.checking import check
from dupcrawl.migration.matching import match
from dupcrawl.migration.outcome import Migration
from dupcrawl.migration.outputs import check_out, write_outputs
from dupcrawl.migration.pages import AuditedPages
from dupcrawl.migration.server_maps import redirect_table
from dupcrawl.options.table import Options
from dupcrawl.report.file_names import REPORT
from dupcrawl.report.summary import EXIT_FINDINGS
from dupcrawl.report.text.terminal import say
from dupcrawl.report.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help=f"the old site: {AUDIT_HELP}")
    parser.add_argument("new", metavar="NEW", help="the same for the new site")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument("--check", action="store_true", help="request each old URL, and say where it lands")
    add_recheck_flags(parser, REQUEST_OPTIONS)


def run(parsed: argparse.Namespace) -> int:
    out = Path(parsed.out).expanduser()
    check_out(out)
    given, fetch = recheck_options(parsed, REQUEST_OPTIONS), fetcher(parsed)
    # A config file's start is the site that it audits, which may be the old one or the new.
    if start := given_flags(parsed).get("start"):
        if not parsed.check:
            raise ArgumentError("--start names the server that --check asks; add --check, or leave it out.")
        given["start"] = start
    Options().updated(given)  # a bad value is refused before the work
    with opened(parsed.old, parsed) as old_audit, opened(parsed.new, parsed) as new_audit:
        old, new = AuditedPages(old_audit, parsed.old), AuditedPages(new_audit, parsed.new)
        moves = match(old, new, announce)
        migration = Migration(old, new, moves, redirect_table(moves, new.by_url.values()), parsed.check)
        if parsed.check:
            migration.is_on_staging = check(moves, old, new, given, fetch, announce)
        announce("Writing the map, the rules and the report")
        write_outputs(out, migration)
        say((f"Warning: {warning}" for warning in migration.warnings), sys.stderr)
    say(_summary_lines(migration, out), sys.stdout)
    if migration.faults:
        say([f"{counted(migration.faults, 'old URL')} did not answer as the map says."], sys.stderr)
    return EXIT_FINDINGS if migration.faults else 0


def _summary_lines(migration: Migration, out: Path) -> Iterator[str]:
    yield f"{migration.headline}."
    for group in migration.groups:
        if group.moves:
            clicks = f", {counted(group.clicks, 'click')}" if migration.has_clicks else ""
            yield f"  {group.name}: {counted(len(group.moves), 'URL')}{clicks}"
    yield f"Report: {out.resolve() / REPORT}"
