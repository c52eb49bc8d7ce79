"""Read a list of URLs: one a line, or a column of another tool's export."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.headings import (
    UrlTest,
    count_urls_by_column,
    heading_row,
    name_lines,
    require_even_rows,
)
from dupcrawl.options.input_files.separators import SCHEME
from dupcrawl.options.input_files.tables import Row, Table, read_tables, spelling_warnings
from dupcrawl.options.input_files.url_columns import Choice, choose_column, named_column, url_columns
from dupcrawl.urls import resolve

_BARE_URL = re.compile(r"(?:(?:[\w-]+\.)+[^\W\d_]{2,}|localhost|[0-9]+(?:\.[0-9]+){3})(?::[0-9]+)?(?:[/?]\S*)?")
_SPACE_BEFORE_URL = re.compile(r"(?<!\s)\s++(?=https?://)")


class UrlList(NamedTuple):
    urls: list[str]
    warnings: list[str]


def read_url_list(path: str, url_column: str | None = None) -> UrlList:
    """Read the URLs of one column, in the sheet or member that has most URLs."""
    tables = read_tables(path)
    looks_like_url = _url_test(path, tables)
    tables = _tables_with_urls(tables, looks_like_url)
    if url_column:
        table, choice = _find_named_column(tables, url_column, looks_like_url)
        require_even_rows(table)
    else:
        require_even_rows(tables[0])
        table = _as_column(tables[0], looks_like_url)
        choice = choose_column(table, looks_like_url)
    headings = heading_row(table.rows, looks_like_url)
    urls, skipped = _read_column(_without_titles(table.rows, headings), choice.column)
    if not urls:
        raise ArgumentError(f"{table.name} holds no valid URL.")

    warnings = []
    if skipped:
        warnings.append(
            f"{len(skipped)} rows of the URL list hold no valid URL and were skipped ({name_lines(skipped)})."
        )
    if len(tables) > 1:
        warnings.append(f"The URL list has {len(tables)} tables with URLs; only {table.name} was read.")
    warnings.extend(choice.warnings)
    warnings.extend(_guesses(table, urls, looks_like_url))
    return UrlList(urls, warnings)


def _url_test(path: str, tables: list[Table]) -> UrlTest:
    """How to know a URL in this file: by its scheme or, if no cell has one, by its host."""
    for test in (SCHEME.match, _BARE_URL.fullmatch):
        if any(test(cell) for table in tables for row in table.rows for cell in row.cells):
            return test
    raise ArgumentError(f"{path} holds no URL: each must be whole, like https://example.org/page.")


def _tables_with_urls(tables: list[Table], looks_like_url: UrlTest) -> list[Table]:
    """The tables that hold URLs, the one with the longest column of them first."""
    longest = [max(count_urls_by_column(table.rows, looks_like_url).values(), default=0) for table in tables]
    order = sorted(range(len(tables)), key=lambda at: -longest[at])
    return [tables[at] for at in order if longest[at]]


def _as_column(table: Table, looks_like_url: UrlTest) -> Table:
    """A single row of URLs is a list too."""
    if len(table.rows) > 1:
        return table
    line, cells = table.rows[0]
    return table._replace(rows=[Row(line, [cell]) for cell in cells if looks_like_url(cell)])


def _find_named_column(tables: list[Table], name: str, looks_like_url: UrlTest) -> tuple[Table, Choice]:
    for table in tables:
        column = named_column(table, name)
        if column is not None and any(_url_in(row.cell(column)) for row in table.rows):
            return table, Choice(column, [])
    found = ", ".join(map(str, url_columns(tables[0], looks_like_url)))
    raise ArgumentError(f"url_column names {name!r}, but {tables[0].name} has its URLs in {found}.")


def _without_titles(rows: list[Row], headings: Row) -> list[Row]:
    """Above a row of several headings, even a URL is a title. In a plain list it is not."""
    if sum(map(bool, headings.cells)) > 1:
        return [row for row in rows if row.line > headings.line]
    return rows


def _read_column(rows: list[Row], column: int) -> tuple[list[str], list[int]]:
    """The distinct URLs in a column, in order, and the numbers of the lines that hold something else."""
    urls: list[str] = []
    skipped: list[int] = []
    for row in rows:
        found = [_url_in(part) for part in _SPACE_BEFORE_URL.split(row.cell(column))]
        urls.extend(filter(None, found))
        is_title_or_heading = not urls and not any(map(SCHEME.match, row.cells))
        if not all(found) and not is_title_or_heading:
            skipped.append(row.line)
    return list(dict.fromkeys(urls)), skipped


def _url_in(cell: str) -> str | None:
    if SCHEME.match(cell):
        return resolve(cell)
    if _BARE_URL.fullmatch(cell):
        return resolve(f"https://{cell}")
    return None


def _guesses(table: Table, urls: list[str], looks_like_url: UrlTest) -> Iterator[str]:
    """A warning for each way in which the URLs may differ from those that the user meant."""
    first_cells = table.rows[0].cells
    if table.separator in (",", ";", "|") and len(first_cells) > 1 and looks_like_url(first_cells[0]):
        yield f"The URL list has no heading row, and {table.separator!r} was taken to end each URL."
    yield from spelling_warnings("The URL list", table, urls)
