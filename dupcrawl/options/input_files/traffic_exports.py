"""Read clicks and impressions from Search Console's export of pages, or any table like it."""

from collections import Counter
from typing import NamedTuple

from dupcrawl.errors import ArgumentError
from dupcrawl.model import Traffic
from dupcrawl.options.input_files.figure_columns import find_figure_columns, read_count
from dupcrawl.options.input_files.headings import count_urls_by_column, heading_row, name_lines, require_even_rows
from dupcrawl.options.input_files.separators import SCHEME
from dupcrawl.options.input_files.tables import Row, Table, read_tables, spelling_warnings
from dupcrawl.urls import resolve

# Each warning about traffic begins so, by which a stored one is known when the figures are replaced.
WARNING_OPENING = "The traffic file"
_SEARCH_CONSOLE_ROWS = 1_000


class TrafficExport(NamedTuple):
    path: str
    figures: dict[str, Traffic]
    warnings: list[str]


class _Pages(NamedTuple):
    """The part of a table below its headings."""

    table: Table
    headings: Row
    url_column: int
    rows: list[Row]
    lines_without_url: list[int]


def read_traffic(path: str) -> TrafficExport:
    """Read each URL's figures, adding up the rows that differ only in a fragment, a query or a date."""
    candidates = [pages for pages in map(_pages_in, read_tables(path)) if pages]
    if not candidates:
        raise ArgumentError(
            f"{path} is no table of pages for traffic: export Search Console's Pages tab, or give whole URLs, "
            "like https://example.org/page, each with its clicks."
        )
    candidates.sort(key=lambda pages: -len(pages.rows))
    pages, others = candidates[0], candidates[1:]
    require_even_rows(pages.table)
    figures, invalid_lines = _add_up(pages)
    if not figures:
        raise ArgumentError(f"{pages.table.name} holds no valid URL.")

    warnings = list(spelling_warnings(WARNING_OPENING, pages.table, figures))
    skipped = sorted(pages.lines_without_url + invalid_lines)
    if skipped:
        warnings.append(f"{WARNING_OPENING} has rows without a valid URL, which were skipped ({name_lines(skipped)}).")
    if len(pages.rows) == _SEARCH_CONSOLE_ROWS:
        warnings.append(
            f"{WARNING_OPENING} has exactly {_SEARCH_CONSOLE_ROWS:,} rows, where Search Console cuts its exports, so "
            "other pages may have clicks too; its API gives more."
        )
    if any(len(other.rows) > 1 for other in others):  # a single URL is the export's filter
        warnings.append(f"{WARNING_OPENING} has several tables of URLs; only {pages.table.name} was read.")
    return TrafficExport(path, figures, warnings)


def _pages_in(table: Table) -> _Pages | None:
    """The table's rows of pages, unless it is one of something else, like queries, of which a few are URLs."""
    headings = heading_row(table.rows, SCHEME.match)
    body = [row for row in table.rows if row.line > headings.line]
    urls_by_column = count_urls_by_column(body, SCHEME.match)
    if not urls_by_column:
        return None
    column, urls = urls_by_column.most_common(1)[0]
    if 2 * urls < len(body):
        return None
    rows = [row for row in body if SCHEME.match(row.cell(column))]
    lines_without_url = [row.line for row in body if not SCHEME.match(row.cell(column))]
    return _Pages(table, headings, column, rows, lines_without_url)


def _add_up(pages: _Pages) -> tuple[dict[str, Traffic], list[int]]:
    """The figures by URL, and the lines whose URL is not valid."""
    columns = find_figure_columns(pages.table.name, pages.headings, pages.rows, pages.url_column)
    clicks: Counter[str] = Counter()
    impressions: Counter[str] = Counter()
    invalid_lines = []
    for row in pages.rows:
        url = resolve(row.cell(pages.url_column))
        if url is None:
            invalid_lines.append(row.line)
            continue
        clicks[url] += _figure(pages.table, row, columns.clicks, "clicks")
        if columns.impressions is not None:
            impressions[url] += _figure(pages.table, row, columns.impressions, "impressions")
    return {url: Traffic(clicks=clicks[url], impressions=impressions[url]) for url in clicks}, invalid_lines


def _figure(table: Table, row: Row, column: int, what: str) -> int:
    count = read_count(row.cell(column))
    if count is None:
        raise ArgumentError(
            f"Line {row.line} of {table.name} has {row.cell(column)!r} as its {what}, which is no whole number."
        )
    return count
