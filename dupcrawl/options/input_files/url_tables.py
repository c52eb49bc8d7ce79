"""Find the headings of a table of URLs, and the columns that hold them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.tables import SCHEME, URL_HEADING, Row, Table

_TITLE_ROWS = 20
_LINES_NAMED = 10
_KNOWN_HEADING = re.compile(rf"{URL_HEADING.pattern}|.*[ _]url|source|target|destination|clicks", re.IGNORECASE)


class UrlColumn(NamedTuple):
    at: int
    heading: str
    urls: list[str]

    def __str__(self) -> str:
        return f"column {self.at + 1} ({self.heading!r})" if self.heading else f"column {self.at + 1}"

    @property
    def is_headed_as_urls(self) -> bool:
        return URL_HEADING.fullmatch(self.heading) is not None


class UrlTable(NamedTuple):
    """A table below its titles and headings."""

    table: Table
    headings: Row  # empty, on line 0, if there are none
    rows: list[Row]
    columns: list[UrlColumn]

    @property
    def longest_column(self) -> int:
        return max(len(column.urls) for column in self.columns)

    def require_even_rows(self) -> None:
        """Refuse a row in which a separator without quotation marks may have cut a URL or a number short."""
        if self.table.separator not in (",", ";"):
            return
        usual_width = Counter(len(row.cells) for row in self.rows).most_common(1)[0][0]
        width = len(self.headings.cells) if len(self.headings.cells) > 1 else usual_width
        for line, cells in self.rows:
            after_urls = (following for cell, following in pairwise(cells) if SCHEME.match(cell))
            if any(cells[width:]) and any(cell and " " not in cell and "://" not in cell for cell in after_urls):
                raise ArgumentError(
                    f"Line {line} of {self.table.name} has more columns than the others: if a URL or a number in it "
                    f"holds {self.table.separator!r}, put that in quotation marks."
                )

    def spelling_warnings(self, subject: str, urls: Collection[str]) -> Iterator[str]:
        """A warning for each way in which the file may spell its URLs otherwise than the site does."""
        is_ascii = all(url.isascii() for column in self.columns for url in column.urls)
        if not is_ascii and not self.table.encoding.startswith("utf"):
            yield f"{subject} is not in UTF-8 and was read as {self.table.encoding}; check URLs with accents."
        if not all(unicodedata.is_normalized("NFC", unquote(url)) for url in urls):
            yield f"{subject} has URLs with accents as separate characters (NFD), which were taken that way."


def url_tables(tables: list[Table], is_url: Callable[[str], object] = SCHEME.match) -> list[UrlTable]:
    """Those that hold URLs, the one with the longest column of them first."""
    found = []
    for table in tables:
        headings = _heading_row(table.rows[:_TITLE_ROWS], is_url)
        rows = [row for row in table.rows if row.line > headings.line]
        urls = defaultdict(list)
        for row in rows:
            for at, cell in enumerate(row.cells):
                if is_url(cell):
                    urls[at].append(cell)
        if columns := [UrlColumn(at, headings.cell(at), urls[at]) for at in sorted(urls)]:
            found.append(UrlTable(table, headings, rows, columns))
    return sorted(found, key=lambda each: -each.longest_column)


def name_lines(lines: list[int]) -> str:
    return "lines " + ", ".join(map(str, lines[:_LINES_NAMED]))


def _heading_row(top: list[Row], is_url: Callable[[str], object]) -> Row:
    """The fullest row above the first URL. That URL is only a title, like the site's, if known headings follow."""
    first, second, *_ = [at for at, row in enumerate(top) if any(map(is_url, row.cells))] + [len(top), 0]
    known_above = max(map(_count_known_headings, top[:first]), default=0)
    candidates = top[:first] + [row for row in top[first + 1 : second] if _count_known_headings(row) > known_above]
    return max(
        candidates,
        key=lambda row: (_count_known_headings(row), sum(any(map(str.isalpha, cell)) for cell in row.cells), row.line),
        default=Row(0, []),
    )


def _count_known_headings(row: Row) -> int:
    """0 for a cell on its own, which may be a title like "Top pages"."""
    filled = list(filter(None, row.cells))
    return sum(bool(_KNOWN_HEADING.fullmatch(cell)) for cell in filled) if len(filled) > 1 else 0
