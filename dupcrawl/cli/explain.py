"""Show why a page got its verdict, or how two pages differ.

With one URL: its findings and their evidence, then each block of its text, kept (+) or dropped (-), with the reason.
With two: their similarity and a word diff. A path will do for a URL, and redirects are followed. No network is used.

  dupcrawl explain audit /tea/assam/
  dupcrawl explain audit /delivery/bath/ /delivery/york/
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.cli.flags import add_config_flag, given_flags
from dupcrawl.closing.load import load_site
from dupcrawl.closing.lookup import blocks_of, find_url, read_row, read_summary
from dupcrawl.model import Outcome
from dupcrawl.options.config import with_config
from dupcrawl.options.table import Options, given_options
from dupcrawl.report.formats import PageRow
from dupcrawl.report.text.one_page import block_lines, verdict_lines
from dupcrawl.report.text.terminal import say
from dupcrawl.report.text.two_pages import comparison_lines
from dupcrawl.run.output_folder import OutputFolder
from dupcrawl.run.stored_options import restore
from dupcrawl.store.crawl_data import CrawlData


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="an audit's output folder")
    parser.add_argument("url", metavar="URL", help="the page to explain")
    parser.add_argument("other", metavar="URL", nargs="?", help="a page to compare it with")
    parser.add_argument("--full", action="store_true", help="do not abridge dropped text or long stretches of a diff")
    parser.add_argument("--db", metavar="URL", help="the PostgreSQL URL, if it needs a password (or set DUPCRAWL_DB)")
    add_config_flag(parser, "db")


def run(parsed: argparse.Namespace) -> int:
    folder = OutputFolder(parsed.folder)
    summary = read_summary(folder.path)
    tasks = summary.get("tasks", [])  # the first release had none
    options = restore(summary["options"])
    given = with_config(given_flags(parsed)) | given_options({}, {})
    db = Options().updated({"db": parsed.db or given.get("db")}).db
    store, _ = folder.open_audit(db, to_read=True)
    with closing(store.database):
        site, _ = load_site(store, options)
        row = read_row(folder.path, find_url(parsed.url, site.visits, options.start))
        if parsed.other is not None:
            other = read_row(folder.path, find_url(parsed.other, site.visits, options.start))
            say(comparison_lines(row, other, options, parsed.full), sys.stdout)
            return 0
        final_url = row["final_url"]
        if row["outcome"] == Outcome.REDIRECT and final_url in site.visits:
            say([*verdict_lines(row, tasks), ""], sys.stdout)
            row = read_row(folder.path, final_url)
        say(verdict_lines(row, tasks), sys.stdout)
        if row["outcome"] == Outcome.PAGE:
            say(_text_lines(row, site, store, options, parsed.full), sys.stdout)
    return 0


def _text_lines(row: PageRow, site: Site, store: CrawlData, options: Options, full: bool) -> Iterator[str]:
    yield ""
    if options.extractor == Options.extractor:
        yield from block_lines(blocks_of(row["page_url"], site, store, options), full)
    else:
        yield f"Text, as {options.extractor} extracted it:"
        yield row["extracted_content_text"] or ""
