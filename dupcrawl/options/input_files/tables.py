"""Read a file as rows of cells, whatever its separator and line ends."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.files import Sheet, decode, read_bytes, read_parts

SCHEME = re.compile(r"https?://", re.IGNORECASE)
# "Address" in the languages of Screaming Frog, whose exports have other columns of URLs too.
URL_HEADING = re.compile(
    r"(?:top |page |landing )?(?:urls?|pages?|loc|add?ress?e?|dirección|indirizzo|endereço|адрес|アドレス)",
    re.IGNORECASE,
)

_LINES_SEARCHED = 500
_XML_OR_JSON_STARTS = ("<?xml", "<urlset", "[{", '{"', '["')
# Not "#N/A,…" or "#1;…", which are rows.
_COMMENT = re.compile(r"sep=|#(?![\w/!?#]*[,;\t|])")
_URL_OR_PATH = re.compile(r"://|(?:^|[\t;,|])/\S")
# As in /hammer,12.html or ;jsessionid=1.
_REST_OF_URL = re.compile(r"[=?]|\.[a-z]{3,4}$|/$")
_ESCAPED_CELL = re.compile(r'="(.*)"|\'(.*?)\'?|<(.*)>|=HYPERLINK\("([^"]*)".*', re.IGNORECASE)
_PADDING = " \t\xa0\u200b\u200e\u200f\u061c\u202f\ufeff\x1a"
_NO_SEPARATOR = "\x1f"


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """The cell in a column; "" if the row is shorter."""
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    """The rows that hold something."""

    name: str  # for messages: the file, and which of its sheets or members
    rows: list[Row]
    separator: str | None = None
    encoding: str = "utf-8"


def read_table(path: str) -> Table:
    return _text_table(path, read_bytes(path))


def read_tables(path: str) -> list[Table]:
    """A text file's one table, a workbook's sheets, or the text files in a zip file."""
    parts = read_parts(path).items()
    return [_text_table(name, part) if isinstance(part, bytes) else _sheet_table(name, part) for name, part in parts]


def _sheet_table(name: str, sheet: Sheet) -> Table:
    return Table(name, _filled(Row(line, cells) for line, cells in sheet.items()))


def _text_table(name: str, data: bytes) -> Table:
    encoding, text = decode(name, data)
    if text.lstrip().startswith(_XML_OR_JSON_STARTS):
        raise ArgumentError(f"{name} is XML or JSON, not a table: save it as CSV, or give a sitemap's URL as start.")
    lines = ["" if _COMMENT.match(line) else line for line in re.split(r"\r\n?|\n", text)]
    separator = _find_separator(list(filter(str.strip, lines))[:_LINES_SEARCHED])
    try:
        return Table(name, _filled(_split(lines, separator)), separator, encoding)
    except csv.Error as error:
        raise ArgumentError(f"{name} cannot be read as a table: {error}.") from error


def _find_separator(lines: list[str]) -> str | None:
    """The first character that most rows have outside their URLs. `csv.Sniffer` cuts /hammer1,12.html at the comma."""
    lines = [re.sub(r'"[^"]*"', '"://"' if "://" in line else '""', line).strip(" ") for line in lines]
    rows = list(filter(_URL_OR_PATH.search, lines)) or lines
    heading = next((above for above, line in pairwise(lines) if line == rows[0] and lines[0] != line), "")
    common = [char for char in "\t;,|" if 2 * sum(char in row for row in rows) > len(rows)]
    for char in common:
        if char == "\t" or char in heading:
            return char
    for char in common:
        outside_url = re.compile(rf'^[^:]*\{char}|\{char}(?:[ "]|https?://|$)|"\{char}')
        if 2 * sum(bool(outside_url.search(row)) for row in rows) > len(rows):
            return char
    if any("\t" in row for row in rows):
        return "\t"
    if URL_HEADING.fullmatch(heading) or (len(rows) == 1 and " " not in rows[0]):
        return None
    for char in common:
        tails = [row.partition(char)[2] for row in rows]
        if all(tails) and any(" " in tail or not _REST_OF_URL.search(tail) for tail in tails):
            return char
    return " " if all(" " in row and "://" in row for row in rows) else None


def _split(lines: list[str], separator: str | None) -> Iterator[Row]:
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=separator or _NO_SEPARATOR, skipinitialspace=True)
    for cells in reader:
        if any("\n" in cell and SCHEME.match(cell) and cell.count("://") > 1 for cell in cells):
            raise csv.Error(f"a quotation mark before line {reader.line_num} is never closed")
        yield Row(reader.line_num, cells)


def _filled(rows: Iterable[Row]) -> list[Row]:
    unwrapped = (Row(line, list(map(_unwrap, cells))) for line, cells in rows)
    return [row for row in unwrapped if any(row.cells)]


def _unwrap(cell: str) -> str:
    """A cell without its padding, and without what spreadsheets and mail programs put around a URL."""
    cell = cell.strip(_PADDING)
    wrapped = _ESCAPED_CELL.fullmatch(cell)
    return wrapped[wrapped.lastindex or 0] if wrapped else cell
