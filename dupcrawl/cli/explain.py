"""Show why a page got its verdict, or how two pages differ.

With one URL: its fate, findings and tasks, then each block of its text, kept (+) or dropped (-), with the reason.
With two: their similarity and a word diff. A path will do for a URL, and redirects are followed. No network is used.

  dupcrawl explain audit /tea/assam/
  dupcrawl explain audit /delivery/bath/ /delivery/york/
"""

import argparse
import sys
from collections.abc import Iterator

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.cli.flags import AUDIT_HELP, add_config_flag, add_store_flags, opened
from dupcrawl.closing.load import load_site
from dupcrawl.errors import ArgumentError
from dupcrawl.finished_audits.fates import read_fate
from dupcrawl.finished_audits.lookup import blocks_of, find_url, read_row
from dupcrawl.finished_audits.opening import FinishedAudit
from dupcrawl.model import Outcome
from dupcrawl.options.table import Options
from dupcrawl.report.formats import PageRow
from dupcrawl.report.text.one_page import block_lines, verdict_lines
from dupcrawl.report.text.terminal import say
from dupcrawl.report.text.two_pages import comparison_lines
from dupcrawl.report.unchecked import unchecked_urls
from dupcrawl.run.stored_options import restore
from dupcrawl.store.crawl_data import CrawlData


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help=AUDIT_HELP)
    parser.add_argument("url", metavar="URL", help="the page to explain")
    parser.add_argument("other", metavar="URL", nargs="?", help="a page to compare it with")
    parser.add_argument("--full", action="store_true", help="do not abridge dropped text or long stretches of a diff")
    add_store_flags(parser)
    add_config_flag(parser, "db")


def run(parsed: argparse.Namespace) -> int:
    with opened(parsed.folder, parsed) as audit:
        tasks, options = audit.summary["tasks"], restore(audit.summary["options"])
        site, _ = load_site(audit.store, options)
        row = _find_row(parsed.url, audit, site)
        if parsed.other is not None:
            other = _find_row(parsed.other, audit, site)
            say(comparison_lines(row, other, options, parsed.full), sys.stdout)
            return 0
        final_url = row["final_url"]
        if row["outcome"] == Outcome.REDIRECT and final_url in site.visits:
            say([*verdict_lines(row, read_fate(audit.files, row, site), tasks), ""], sys.stdout)
            row = read_row(audit.files, final_url)
        say(verdict_lines(row, read_fate(audit.files, row, site), tasks), sys.stdout)
        if row["outcome"] == Outcome.PAGE:
            say(_text_lines(row, site, audit.store, options, parsed.full), sys.stdout)
    return 0


def _find_row(typed: str, audit: FinishedAudit, site: Site) -> PageRow:
    try:
        return read_row(audit.files, find_url(typed, site.visits, site.starts))
    except ArgumentError as unknown:
        reasons = dict(unchecked_urls(audit.summary, audit.store))
        try:
            url = find_url(typed, reasons, site.starts)
        except ArgumentError:
            raise unknown from None
        raise ArgumentError(f"{url} was not checked. {reasons[url]}") from None


def _text_lines(row: PageRow, site: Site, store: CrawlData, options: Options, full: bool) -> Iterator[str]:
    yield ""
    if options.extractor == Options.extractor:
        yield from block_lines(blocks_of(row["page_url"], site, store, options), full)
    else:
        yield f"Text, as {options.extractor} extracted it:"
        yield row["extracted_content_text"] or ""
