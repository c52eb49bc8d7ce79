"""Looks things up in a finished audit: its summary, a URL's row, and how a page's text was chosen."""

import difflib
import heapq
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import orjson

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.closing.reextract import learn_template
from dupcrawl.content.extraction import Block, explain_blocks
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.stages import Stages
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.options.table import Options
from dupcrawl.report.file_names import PAGES, SUMMARY
from dupcrawl.report.formats import SCHEMA_VERSION, PageRow, Summary
from dupcrawl.report.summary import caveat_row
from dupcrawl.run.output_folder import OutputFolder
from dupcrawl.store.audits import FAILED, RUNNING, AuditRecord, list_audits
from dupcrawl.store.caveats import of_old_sentence
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import Database
from dupcrawl.urls import resolve, split

_CANDIDATES = 200
_SUGGESTED = 3
_NAMED_URL = re.compile(r"(https?://\S+?)[,.]?(?!\S)")


@contextmanager
def reading_files(folder: Path) -> Iterator[None]:
    """Turns a missing or damaged output file into a sentence."""
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        raise ArgumentError(f"{folder} holds no finished audit: it has no {Path(error.filename).name}.") from None
    except (orjson.JSONDecodeError, KeyError, TypeError, AttributeError):
        raise AuditError(f"The files in {folder} are damaged; dupcrawl analyze writes them anew.") from None


def cut_short(folder: Path) -> AuditError:
    return AuditError(f"The files in {folder} lack rows that the audit had; dupcrawl analyze writes them anew.")


def is_name(typed: str) -> bool:
    """Whether, given `db`, a word names an audit there. A folder that holds one comes first."""
    folder = OutputFolder(typed)
    return not folder.holds_audit and not (folder.path / SUMMARY).exists()


def find_by_name(database: Database, name: str) -> AuditRecord:
    for record in list_audits(database, name) if database.format_number() else ():
        return record
    raise ArgumentError(f"There is no audit {name!r}, in a folder or in db; dupcrawl audits lists those in db.")


def stored_summary(record: AuditRecord) -> Summary:
    if record.status == RUNNING or not record.summary:
        raise ArgumentError(f"The audit {record.name!r} is not finished; wait for its jobs, or resume it.")
    if record.status == FAILED:
        raise ArgumentError(f"The audit {record.name!r} failed, so it has no findings.")
    return cast(Summary, record.summary)


def read_summary(folder: Path) -> Summary:
    with reading_files(folder):
        summary: Summary = orjson.loads((folder / SUMMARY).read_bytes())
        if summary["schema_version"] != SCHEMA_VERSION:
            raise AuditError(f"Another version of dupcrawl wrote {folder}; dupcrawl analyze writes its files anew.")
        if summary["status"] == "failed":
            raise ArgumentError(f"The audit in {folder} failed, so it has no findings.")
        if missing := {"options", "counts", "findings"} - summary.keys():
            raise KeyError(missing)
        if "caveats" not in summary:
            _add_records(summary)
    return summary


def _add_records(summary: Summary) -> None:
    """Version 1.1 wrote only sentences. Any URL that one names may be a sitemap."""
    warnings, gaps = summary["warnings"], summary["incomplete_because"]
    summary["caveats"] = [caveat_row(of_old_sentence(warning, is_gap=warning in gaps)) for warning in warnings]
    summary["unread_sitemaps"] = _NAMED_URL.findall(" ".join(warnings))


def read_row(folder: Path, url: str) -> PageRow:
    spelled = orjson.dumps(url)
    with reading_files(folder), (folder / PAGES).open("rb") as lines:
        rows: Iterator[PageRow] = (orjson.loads(line) for line in lines if spelled in line)
        if row := next((row for row in rows if row["page_url"] == url), None):
            return row
    raise AuditError(f"{folder / PAGES} is older than the crawl and lacks {url}; dupcrawl analyze writes it anew.")


def find_url(typed: str, urls: Collection[str], starts: Collection[str]) -> str:
    """The audited URL that a whole URL, one without its scheme, or a path stands for."""
    origins = dict.fromkeys(split(url).origin for url in (*starts, *urls))
    spellings = [resolve(typed), *(resolve(f"{scheme}://{typed}") for scheme in ("https", "http") if typed[:1] != "/")]
    spellings += [resolve(typed, f"{origin}/") for origin in origins]
    if found := next((url for url in spellings if url in urls), None):
        return found
    close = _closest(spellings[0] or spellings[-1] or typed, urls)
    raise ArgumentError(f"The audit has no URL {typed}" + (f"; did you mean {' or '.join(close)}?" if close else "."))


def _closest(wanted: str, urls: Collection[str]) -> list[str]:
    """Paths are compared, since the host that all URLs share would make any two look alike."""
    path = wanted.split("/", 3)[-1].lower()[:200]
    by_path: dict[str, list[str]] = {}
    for url in urls:
        by_path.setdefault(url.split("/", 3)[3].lower()[:200], []).append(url)
    triples = {path[at : at + 3] for at in range(len(path) or 1)}
    likely = heapq.nlargest(_CANDIDATES, by_path, lambda other: (sum(part in other for part in triples), -len(other)))
    return [url for close in difflib.get_close_matches(path, likely, _SUGGESTED) for url in by_path[close]][:_SUGGESTED]


def blocks_of(url: str, site: Site, store: CrawlData, options: Options) -> list[Block]:
    """The page's blocks as the built-in extractor judges them, knowing the site's template."""
    stages = Stages.of(Options(content=options.content, ignore=options.ignore))
    hints = stages.knowing(learn_template(site, store, stages)).hints
    return explain_blocks(parse(store.html(site.visits[url].key)), url, hints)
