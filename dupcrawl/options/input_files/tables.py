"""Read a text file as rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.separators import SCHEME, find_separator

# How .xlsx (a zip file), .xls and gzip files begin.
_BINARY_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
_XML_OR_JSON_STARTS = ("<?xml", "<urlset", "[{", '{"', '["')
_OPENING = 200
# Latin letters in UTF-16 have a zero as every other byte.
_UTF_16_ZERO_SHARE = 0.25
# Not "#N/A,…" or "#1;…", which are rows.
_COMMENT = re.compile(r"sep=|```|#(?![\w/!?#]*[,;\t|])")
_ESCAPED_CELL = re.compile(r'="(.*)"|\'(.*?)\'?|<(.*)>|=HYPERLINK\("([^"]*)".*', re.IGNORECASE)
_PADDING = " \t\xa0\u200b\u202f\ufeff\x1a"
_UNUSED_CHARACTER = "\x1f"


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """The cell in a column; "" if the row is shorter."""
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    """The rows that hold something. A file of one column has no separator."""

    rows: list[Row]
    separator: str | None
    encoding: str


def read_table(path: str) -> Table:
    """Read a file, whatever its encoding, separator and line ends. Comments and empty rows are left out."""
    encoding, text = _read_text(path)
    lines = ["" if _COMMENT.match(line) else line for line in re.split(r"\r\n?|\n", text)]
    separator = find_separator(lines)
    try:
        rows = [Row(line, list(map(_unwrap, cells))) for line, cells in _split(lines, separator)]
    except csv.Error as error:
        raise ArgumentError(f"{path} cannot be read as a table: {error}.") from error
    return Table([row for row in rows if any(row.cells)], separator, encoding)


def _read_text(path: str) -> tuple[str, str]:
    """The file's encoding and its text. A file of another kind gets a message that names the kind."""
    try:
        data = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise ArgumentError(f"Cannot read {path}: {error.strerror}.") from error
    if data.startswith(_BINARY_STARTS):
        raise ArgumentError(f"{path} is a workbook or an archive: save it as CSV or plain text.")
    encoding, text = html_to_unicode(None, data)
    opening = text[:_OPENING]
    if opening.count("\0") > _UTF_16_ZERO_SHARE * len(opening):
        raise ArgumentError(f"{path} seems to be in UTF-16 without a byte order mark (BOM): save it in UTF-8 encoding.")
    if text.lstrip().startswith(_XML_OR_JSON_STARTS):
        raise ArgumentError(f"{path} is XML or JSON, not a list: give a sitemap's URL as start, or one URL a line.")
    return encoding, text.replace("\0", "")


def _split(lines: list[str], separator: str | None) -> Iterator[Row]:
    if separator == " ":
        for number, line in enumerate(lines, 1):
            yield Row(number, line.split())
        return
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=separator or _UNUSED_CHARACTER, skipinitialspace=True)
    for cells in reader:
        if any(map(_has_swallowed_rows, cells)):
            raise csv.Error(f"a quotation mark before line {reader.line_num} is never closed")
        yield Row(reader.line_num, cells)


def _has_swallowed_rows(cell: str) -> bool:
    """Whether a cell is a URL that runs on into the URLs of later lines."""
    return "\n" in cell and SCHEME.match(cell) is not None and len(SCHEME.findall(cell)) > 1


def _unwrap(cell: str) -> str:
    """A cell without its padding, and without what spreadsheets and mail programs put around a URL."""
    cell = cell.strip(_PADDING)
    wrapped = _ESCAPED_CELL.fullmatch(cell)
    return wrapped[wrapped.lastindex or 0] if wrapped else cell
