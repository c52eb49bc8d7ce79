"""Find the columns of a table that hold URLs, and the row that heads them."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.separators import SCHEME, URL_HEADING
from dupcrawl.options.input_files.tables import Row, Table

HEADING_ROWS = 20
_LINES_NAMED = 10
_HEADING_WORD = re.compile(r"^(?:top )?(?:urls?|address|pages?|source|target|destination|clicks)$| url$", re.IGNORECASE)

UrlTest = Callable[[str], object]


def count_urls_by_column(rows: list[Row], looks_like_url: UrlTest) -> Counter[int]:
    return Counter(at for row in rows for at, cell in enumerate(row.cells) if looks_like_url(cell))


def heading_row(rows: list[Row], looks_like_url: UrlTest) -> Row:
    """The row of headings, below any titles; an empty row on line 0 if there is none."""
    has_url = [any(map(looks_like_url, row.cells)) for row in rows[: HEADING_ROWS + 1]]
    # A title may name the site, but two rows of URLs are the table itself.
    table_start = next((at for at, both in enumerate(pairwise(has_url)) if all(both)), len(has_url) - 1)

    def is_below_titles_only(at: int) -> bool:
        """False for a row that merely lacks its URL, among others like it."""
        return not any(has_url[:at]) or any(map(_HEADING_WORD.search, rows[at].cells))

    def likelihood(at: int) -> tuple[bool, bool, int]:
        row = rows[at]
        is_all_words = _count_worded(row) == _count_filled(row)
        return _names_urls(row), is_all_words and has_url[at + 1], _count_worded(row)

    above_urls = [at for at in range(table_start) if not has_url[at] and any(has_url[at:])]
    candidates = list(filter(is_below_titles_only, above_urls))
    if not candidates:
        return Row(0, [])
    return rows[max(candidates, key=likelihood)]


def require_even_rows(table: Table) -> None:
    """Refuse a table in which a separator inside a cell, without quotation marks, has cut that cell short."""
    if table.separator not in (",", ";"):
        return
    width = _usual_width(table.rows)
    if width <= 1:
        return
    for line, cells in table.rows:
        after_urls = [following for cell, following in pairwise(cells) if SCHEME.match(cell)]
        if any(cells[width:]) and any(map(_may_be_rest_of_url, after_urls)):
            raise ArgumentError(
                f"Line {line} of {table.name} has more columns than the others: if a URL or a number in it holds "
                f"{table.separator!r}, put that in quotation marks."
            )


def name_lines(lines: list[int]) -> str:
    return "lines " + ", ".join(map(str, lines[:_LINES_NAMED]))


def words_of(heading: str) -> set[str]:
    """The words of `Target URL`, `target_url` or `TargetURL`, in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return set(re.findall(r"[^\W_]+", spaced.lower()))


def _names_urls(row: Row) -> bool:
    return any(map(URL_HEADING.fullmatch, row.cells))


def _count_filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _count_worded(row: Row) -> int:
    return sum(any(map(str.isalpha, cell)) for cell in row.cells)


def _usual_width(rows: list[Row]) -> int:
    """The number of columns in the headings; without headings, the commonest number."""
    headings = heading_row(rows, SCHEME.match)
    if headings.cells:
        return max(len(row.cells) for row in rows if row.line <= headings.line)
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], -width))


def _may_be_rest_of_url(cell: str) -> bool:
    return bool(cell) and " " not in cell and "://" not in cell
