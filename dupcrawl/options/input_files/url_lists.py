"""Read a list of URLs: one a line, or a column of another tool's export."""

import re
from typing import NamedTuple

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.files import column_number
from dupcrawl.options.input_files.tables import SCHEME, Row, read_tables
from dupcrawl.options.input_files.url_tables import UrlColumn, UrlTable, name_lines, url_tables
from dupcrawl.urls import resolve, site_of

_BARE_URL = re.compile(r"(?:(?:[\w-]+\.)+[^\W\d_]{2,}|localhost|[0-9]+(?:\.[0-9]+){3})(?::[0-9]+)?(?:[/?]\S*)?")
_SPACE_BEFORE_URL = re.compile(r"(?<!\s)\s++(?=https?://)")
# As Screaming Frog, Ahrefs, Semrush, Majestic and Search Console head them. A "Redirect target" is something else.
_SOURCE = re.compile(r"source|from|referr?|linking|quell|orige[nm]|origine|fuente|источник", re.IGNORECASE)
_TARGET = re.compile(
    r"(?:(?:url|page|link)[ _-]?(?:d[ei] )?)?(?:target|destin[a-z]+|to|linked|ziel|zielseite|cible|назначение)"
    r"[ _-]?(?:ur[li]s?|pages?|links?|address)?|link url",
    re.IGNORECASE,
)
_ANCHOR = re.compile(r"\b(?:[aâ]nc[hlro]|anker|анкор)", re.IGNORECASE)


class UrlList(NamedTuple):
    urls: list[str]
    warnings: list[str]


def read_url_list(path: str, url_column: str | None = None) -> UrlList:
    """Read the URLs of one column, in the sheet or member that has most URLs."""
    tables = read_tables(path)
    candidates = url_tables(tables) or url_tables(tables, _BARE_URL.fullmatch)
    if not candidates:
        raise ArgumentError(f"{path} holds no URL: each must be whole, like https://example.org/page.")
    listed, column = _named_column(candidates, url_column) if url_column else _default_column(candidates[0])
    listed.require_even_rows()
    urls, skipped = _read_column(listed, column)
    if not urls:
        raise ArgumentError(f"{listed.table.name} holds no valid URL.")

    warnings = []
    if skipped:
        warnings.append(
            f"{len(skipped)} rows of the URL list hold no valid URL and were skipped ({name_lines(skipped)})."
        )
    if len(candidates) > 1:
        warnings.append(f"The URL list has {len(candidates)} tables with URLs; only {listed.table.name} was read.")
    if not url_column and (others := ", ".join(str(other) for other in listed.columns if other is not column)):
        warnings.append(f"The URL list was read by its {column}, not by {others}; url_column names another.")
    may_be_cut = listed.table.separator in (",", ";", "|", " ") and any(listed.rows[0].cells[column.at + 1 :])
    if may_be_cut and not listed.headings.cells:
        warnings.append(f"The URL list has no heading row, and {listed.table.separator!r} was taken to end each URL.")
    return UrlList(urls, [*warnings, *listed.spelling_warnings("The URL list", urls)])


def _named_column(candidates: list[UrlTable], name: str) -> tuple[UrlTable, UrlColumn]:
    """The column with this heading, or else with this number or letter."""
    columns = [(listed, column) for listed in candidates for column in listed.columns]
    headed = [pair for pair in columns if pair[1].heading.casefold().split() == name.casefold().split()]
    number = str(column_number(name.upper())) if re.fullmatch("[A-Za-z]{1,3}", name) else name
    placed = [pair for pair in columns if number == str(pair[1].at + 1)]
    if not headed and not placed:
        found = ", ".join(map(str, candidates[0].columns))
        raise ArgumentError(f"url_column names {name!r}, but {candidates[0].table.name} has its URLs in {found}.")
    return (headed or placed)[0]


def _default_column(listed: UrlTable) -> tuple[UrlTable, UrlColumn]:
    """The one column that is likely to be meant. A single row of URLs is a list too."""
    if len(listed.table.rows) == 1:
        column = UrlColumn(0, "", [each.urls[0] for each in listed.columns])
        rows = [Row(listed.rows[0].line, [url]) for url in column.urls]
        return listed._replace(rows=rows, columns=[column]), column
    chosen, *rivals = _likely_columns(listed)
    if rivals:
        raise ArgumentError(
            f"Both {chosen} and {rivals[0]} of {listed.table.name} may be the URLs to audit: name one with url_column."
        )
    if _SOURCE.search(chosen.heading) and _spans_sites(chosen):
        raise ArgumentError(
            f"{listed.table.name} names the pages of several sites that links come from, and not where the links "
            f"lead: export the target pages, or set url_column={chosen.at + 1} to audit the linking ones."
        )
    return listed, chosen


def _likely_columns(listed: UrlTable) -> list[UrlColumn]:
    """A link export's targets, or else the columns headed as URLs, as targets, or the fullest."""
    sources = [column for column in listed.columns if _SOURCE.search(column.heading)]
    targets = [column for column in listed.columns if _TARGET.fullmatch(column.heading)]
    headed = [column for column in listed.columns if column.is_headed_as_urls]
    if sources and targets:
        return sources + targets if _may_be_redirects(listed, sources[0]) else targets
    if any(map(_spans_sites, headed)):  # perhaps other people's pages, which link to the targets
        return headed + targets
    return headed or targets or [column for column in listed.columns if len(column.urls) == listed.longest_column]


def _may_be_redirects(listed: UrlTable, source: UrlColumn) -> bool:
    """A redirect map has a link export's headings. But it names each source once, on one site, and no anchor text."""
    is_each_once = len(set(source.urls)) == len(source.urls)
    return is_each_once and not _spans_sites(source) and not any(map(_ANCHOR.search, listed.headings.cells))


def _spans_sites(column: UrlColumn) -> bool:
    return len({site_of(url) for url in map(_url_in, column.urls) if url}) > 1


def _read_column(listed: UrlTable, column: UrlColumn) -> tuple[list[str], list[int]]:
    """The distinct URLs in a column, in order, and the numbers of the lines that hold something else."""
    urls: list[str] = []
    skipped: list[int] = []
    # What seems to head a plain list may be a URL without its scheme.
    for row in listed.table.rows if len(listed.headings.cells) == 1 else listed.rows:
        found = [_url_in(part) for part in _SPACE_BEFORE_URL.split(row.cell(column.at))]
        urls.extend(filter(None, found))
        if not all(found) and row.line > listed.headings.line:
            skipped.append(row.line)
    return list(dict.fromkeys(urls)), skipped


def _url_in(cell: str) -> str | None:
    if SCHEME.match(cell):
        return resolve(cell)
    return resolve(f"https://{cell}") if _BARE_URL.fullmatch(cell) else None
