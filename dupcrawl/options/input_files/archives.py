"""Unpack zip files and xlsx workbooks, which are zip files too, within limits."""

import io
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dupcrawl.errors import ArgumentError
from dupcrawl.limits import MIB

ZIP_START = b"PK\x03\x04"
UNPACKED_BYTES = 256 * MIB
ROWS = 2_000_000
CELLS = 10_000_000

_WORKBOOK_MEMBER = "xl/workbook.xml"
_CELL_NAME = re.compile(rb"""\sr=["']([A-Za-z]{0,9})([0-9]{1,18})["']""")
_SHARED_TEXTS_MEMBER = "xl/sharedStrings.xml"
_SHARED_TEXT_START = re.compile(rb"<(?:\w+:)?si\b")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]{0,99}>\s*<(?:\w+:)?v>([0-9]{1,9})<""")
# Not the "._Pages.csv" that macOS packs beside each file.
_TEXT_MEMBER = re.compile(r"(?:.*/)?[^./][^/]*\.(?:csv|tsv|txt)", re.IGNORECASE)
_LETTERS = 26


class Sheet(NamedTuple):
    name: str
    rows: list[list[str]]


class _Extent(NamedTuple):
    rows: int
    cells: int


def unpack(path: str, data: bytes) -> dict[str, bytes]:
    """The members of a zip file, by name."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > UNPACKED_BYTES:
                raise _too_large(path)
            # Only with these methods does zipfile stop unpacking at the size that is asked for.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
                raise ArgumentError(f"{path} is compressed in an unusual way: unpack it first.")
            return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise ArgumentError(f"{path} is a workbook or zip file that is damaged or has a password.") from None


def is_workbook(members: dict[str, bytes]) -> bool:
    return _WORKBOOK_MEMBER in members


def text_members(path: str, members: dict[str, bytes]) -> dict[str, bytes]:
    texts = {name: content for name, content in members.items() if _TEXT_MEMBER.fullmatch(name)}
    if not texts:
        raise ArgumentError(f"{path} is neither an xlsx workbook nor a zip of CSV files: save it as xlsx or CSV.")
    _require_few_cells(path, list(map(_text_extent, texts.values())))
    return texts


def read_sheets(path: str, data: bytes, members: dict[str, bytes]) -> Iterator[Sheet]:
    """The visible sheets of a workbook, with each cell as text."""
    sheets = [content for name, content in members.items() if not name.endswith("calcChain.xml")]
    _require_few_cells(path, list(map(_sheet_extent, sheets)))
    if _repeated_bytes(members) > UNPACKED_BYTES:
        raise _too_large(path)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                yield Sheet(sheet.name, [list(map(_as_text, row)) for row in rows])
    except CalamineError:
        raise ArgumentError(f"{path} is a damaged workbook: save it again, as xlsx or CSV.") from None


def column_number(letters: str) -> int:
    """1 for A, 27 for AA."""
    number = 0
    for letter in letters.upper():
        number = number * _LETTERS + ord(letter) - ord("A") + 1
    return number


def _too_large(path: str) -> ArgumentError:
    return ArgumentError(f"{path} unpacks to over {UNPACKED_BYTES // MIB} MiB: give its table as a CSV file.")


def _require_few_cells(path: str, extents: list[_Extent]) -> None:
    if sum(extent.rows for extent in extents) > ROWS or sum(extent.cells for extent in extents) > CELLS:
        raise ArgumentError(f"{path} spans over {ROWS:,} rows or {CELLS:,} cells: give its table as a CSV file.")


def _text_extent(text: bytes) -> _Extent:
    rows = max(text.count(b"\n"), text.count(b"\r"))
    return _Extent(rows, cells=rows + max(map(text.count, b"\t;,| ")))


def _repeated_bytes(members: dict[str, bytes]) -> int:
    """The size of a workbook's texts once read. It stores each once, however many cells hold it."""
    texts = _SHARED_TEXT_START.split(members.get(_SHARED_TEXTS_MEMBER, b""))[1:]
    uses = (int(use[1]) for content in members.values() for use in _SHARED_TEXT_USE.finditer(content))
    return sum(len(texts[number]) for number in uses if number < len(texts))


def _sheet_extent(sheet: bytes) -> _Extent:
    """The cells up to a sheet's last row and column. Each takes memory, even if it is empty."""
    columns = {b"A"}
    last_row = 0
    for name in _CELL_NAME.finditer(sheet):
        columns.add(name[1])
        last_row = max(last_row, int(name[2]))
    return _Extent(last_row, cells=last_row * max(column_number(letters.decode()) for letters in columns))


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
