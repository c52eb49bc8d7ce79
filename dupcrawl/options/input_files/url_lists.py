"""Read a list of URLs: one a line, or a column of another tool's export."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.separators import SCHEME, URL_HEADING
from dupcrawl.options.input_files.tables import Row, Table, read_table
from dupcrawl.urls import resolve

_BARE_URL = re.compile(r"(?:(?:[\w-]+\.)+[^\W\d_]{2,}|localhost|[0-9]+(?:\.[0-9]+){3})(?::[0-9]+)?(?:[/?]\S*)?")
_SPACE_BEFORE_URL = re.compile(r"\s+(?=https?://)")
_HEADING_ROWS = 10
_LINES_NAMED = 10

_UrlTest = Callable[[str], object]


class UrlList(NamedTuple):
    urls: list[str]
    warnings: list[str]


def read_url_list(path: str) -> UrlList:
    """Read the URLs in the column that is headed as theirs, or else holds most of them."""
    table = read_table(path)
    looks_like_url = _url_test(path, table.rows)
    _require_even_rows(path, table)
    rows = table.rows
    if len(rows) == 1:
        # A single row of URLs is a list too.
        rows = [Row(rows[0].line, [cell]) for cell in rows[0].cells if looks_like_url(cell)]
    urls_by_column = Counter(at for row in rows for at, cell in enumerate(row.cells) if looks_like_url(cell))
    column = _url_column(rows, urls_by_column)
    urls, skipped = _read_column(rows, column)
    if not urls:
        raise ArgumentError(f"{path} holds no valid URL.")

    warnings = []
    if skipped:
        lines = ", ".join(map(str, skipped[:_LINES_NAMED]))
        warnings.append(f"{len(skipped)} rows of the URL list hold no valid URL and were skipped (lines {lines}).")
    if len(urls_by_column) > 1:
        warnings.append(f"The URL list has URLs in {len(urls_by_column)} columns; only column {column + 1} was read.")
    warnings.extend(_guesses(table, urls, looks_like_url))
    return UrlList(urls, warnings)


def _url_test(path: str, rows: list[Row]) -> _UrlTest:
    """How to know a URL in this file: by its scheme or, if no cell has one, by its host."""
    for test in (SCHEME.match, _BARE_URL.fullmatch):
        if any(test(cell) for row in rows for cell in row.cells):
            return test
    raise ArgumentError(f"{path} holds no URL: each must be whole, like https://example.org/page.")


def _require_even_rows(path: str, table: Table) -> None:
    """Refuse a table in which a separator inside a URL, without quotation marks, has cut that URL short."""
    if table.separator not in (",", ";"):
        return
    width = _usual_width(table.rows)
    if width <= 1:
        return
    for line, cells in table.rows:
        after_urls = [following for cell, following in pairwise(cells) if SCHEME.match(cell)]
        if any(cells[width:]) and any(map(_may_be_rest_of_url, after_urls)):
            raise ArgumentError(
                f"Line {line} of {path} has more columns than the others: if its URL holds {table.separator!r}, "
                "put the URL in quotation marks."
            )


def _usual_width(rows: list[Row]) -> int:
    """The number of columns in the headings; without headings, the commonest number."""
    first_url_row = next((at for at, row in enumerate(rows) if any(map(SCHEME.match, row.cells))), 0)
    headings = rows[:first_url_row]
    if headings:
        return max(len(row.cells) for row in headings)
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], -width))


def _may_be_rest_of_url(cell: str) -> bool:
    return bool(cell) and " " not in cell and "://" not in cell


def _url_column(rows: list[Row], urls_by_column: Counter[int]) -> int:
    """The column to read: one that is headed as URLs, then the fullest, then the first."""
    headed = {at for row in rows[:_HEADING_ROWS] for at, cell in enumerate(row.cells) if URL_HEADING.fullmatch(cell)}
    return min(urls_by_column, key=lambda at: (at not in headed, -urls_by_column[at], at))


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


def _guesses(table: Table, urls: list[str], looks_like_url: _UrlTest) -> Iterator[str]:
    """A warning for each way in which the URLs may differ from those that the user meant."""
    first_cells = table.rows[0].cells
    if table.separator in (",", ";", "|") and len(first_cells) > 1 and looks_like_url(first_cells[0]):
        yield f"The URL list has no heading row, and {table.separator!r} was taken to end each URL."
    if not table.encoding.startswith("utf") and any("%" in url for url in urls):
        yield f"The URL list is not in UTF-8 and was read as {table.encoding}; check URLs with accents."
    if not all(unicodedata.is_normalized("NFC", unquote(url)) for url in urls):
        yield "URLs in the list have accents as separate characters (NFD), and were requested that way."
