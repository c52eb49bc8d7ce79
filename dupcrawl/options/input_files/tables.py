"""Read a text file, a workbook's sheets or a zip file's members as rows of cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from w3lib.encoding import html_to_unicode

from dupcrawl.errors import ArgumentError
from dupcrawl.limits import MIB
from dupcrawl.options.input_files.archives import ZIP_START, is_workbook, read_sheets, text_members, unpack
from dupcrawl.options.input_files.separators import SCHEME, find_separator

FILE_BYTES = 1024 * MIB

# How .xlsx (a zip file), .xls and gzip files begin.
_BINARY_STARTS = (ZIP_START, b"\xd0\xcf\x11\xe0", b"\x1f\x8b")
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

    name: str  # for messages: the file, and which of its sheets or members
    rows: list[Row]
    separator: str | None
    encoding: str


def read_table(path: str) -> Table:
    """Read a text file, whatever its encoding, separator and line ends. Comments and empty rows are left out."""
    return _text_table(path, read_bytes(path))


def read_tables(path: str) -> list[Table]:
    """Read a text file's one table, a workbook's sheets, or the text files in a zip file."""
    data = read_bytes(path)
    if not data.startswith(ZIP_START):
        return [_text_table(path, data)]
    members = unpack(path, data)
    if is_workbook(members):
        sheets = read_sheets(path, data, members)
        return [_sheet_table(f"the sheet {sheet.name!r} of {path}", sheet.rows) for sheet in sheets]
    return [_text_table(f"{name} in {path}", content) for name, content in text_members(path, members).items()]


def spelling_warnings(subject: str, table: Table, urls: Collection[str]) -> Iterator[str]:
    """A warning for each way in which the file may spell its URLs otherwise than the site does."""
    if not table.encoding.startswith("utf") and _has_accented_url(table):
        yield f"{subject} is not in UTF-8 and was read as {table.encoding}; check URLs with accents."
    if not all(unicodedata.is_normalized("NFC", unquote(url)) for url in urls):
        yield f"{subject} has URLs with accents as separate characters (NFD), which were taken that way."


def _has_accented_url(table: Table) -> bool:
    return any(not cell.isascii() and "/" in cell for row in table.rows for cell in row.cells)


def read_bytes(path: str) -> bytes:
    try:
        file = Path(path).expanduser()
        if file.stat().st_size > FILE_BYTES:
            raise ArgumentError(f"{path} is over {FILE_BYTES // MIB:,} MiB: keep only the columns and rows that count.")
        return file.read_bytes()
    except OSError as error:
        raise ArgumentError(f"Cannot read {path}: {error.strerror}.") from error


def decode(name: str, data: bytes) -> tuple[str, str]:
    """A file's encoding and its text."""
    if data.startswith(_BINARY_STARTS):
        raise ArgumentError(f"{name} is a workbook or an archive that cannot be read here: save it as CSV or text.")
    encoding, text = html_to_unicode(None, data)
    opening = text[:_OPENING]
    if opening.count("\0") > _UTF_16_ZERO_SHARE * len(opening):
        raise ArgumentError(f"{name} seems to be in UTF-16 without a byte order mark (BOM): save it in UTF-8 encoding.")
    return encoding, text.replace("\0", "")


def _text_table(name: str, data: bytes) -> Table:
    encoding, text = decode(name, data)
    if text.lstrip().startswith(_XML_OR_JSON_STARTS):
        raise ArgumentError(f"{name} is XML or JSON, not a table: save it as CSV, or give a sitemap's URL as start.")
    lines = ["" if _COMMENT.match(line) else line for line in re.split(r"\r\n?|\n", text)]
    separator = find_separator(lines)
    try:
        return Table(name, _filled(_split(lines, separator)), separator, encoding)
    except csv.Error as error:
        raise ArgumentError(f"{name} cannot be read as a table: {error}.") from error


def _sheet_table(name: str, cells: list[list[str]]) -> Table:
    rows = (Row(line, row) for line, row in enumerate(cells, 1))
    return Table(name, _filled(rows), separator=None, encoding="utf-8")


def _filled(rows: Iterator[Row]) -> list[Row]:
    unwrapped = (Row(line, list(map(_unwrap, cells))) for line, cells in rows)
    return [row for row in unwrapped if any(row.cells)]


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
