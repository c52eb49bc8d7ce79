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
SHEET_CELLS = 20_000_000

_WORKBOOK_MEMBER = "xl/workbook.xml"
_CELL_NAME = re.compile(rb"""\sr=["']([A-Za-z]*)([0-9]{1,18})["']""")
_LETTERS = 26


class Sheet(NamedTuple):
    name: str
    rows: list[list[str]]


def unpack(path: str, data: bytes) -> dict[str, bytes]:
    """The members of a zip file, by name."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > UNPACKED_BYTES:
                raise ArgumentError(f"{path} unpacks to over {UNPACKED_BYTES // MIB} MiB: save its table as CSV.")
            # Only with these methods does zipfile stop unpacking at the size that is asked for.
            if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
                raise ArgumentError(f"{path} is compressed in an unusual way: unpack it first.")
            return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise ArgumentError(f"{path} is a workbook or zip file that is damaged or has a password.") from None


def is_workbook(members: dict[str, bytes]) -> bool:
    return _WORKBOOK_MEMBER in members


def read_sheets(path: str, data: bytes, members: dict[str, bytes]) -> Iterator[Sheet]:
    """The visible sheets of a workbook, with each cell as text."""
    if any(_count_cells(member) > SHEET_CELLS for member in members.values()):
        raise ArgumentError(f"A sheet of {path} spans over {SHEET_CELLS:,} cells: save its table as CSV.")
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


def _count_cells(sheet: bytes) -> int:
    """The cells up to a sheet's last row and column. Each takes memory, even if it is empty."""
    columns = {b"A"}
    last_row = 0
    for name in _CELL_NAME.finditer(sheet):
        columns.add(name[1])
        last_row = max(last_row, int(name[2]))
    return last_row * max(column_number(letters.decode()) for letters in columns)


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
