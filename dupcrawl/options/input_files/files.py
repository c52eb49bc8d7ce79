"""Open a text file, an xlsx workbook or a zip of text files."""

import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from w3lib.encoding import html_to_unicode

from dupcrawl.errors import ArgumentError
from dupcrawl.limits import MIB

UNPACKED_BYTES = 1024 * MIB

_OPENING = 16
_ZIP_START = b"PK\x03\x04"
# Not the "._Pages.csv" that macOS packs beside each file.
_TEXT_MEMBER = re.compile(r"(?:.*/)?[^./][^/]*\.(?:csv|tsv|txt)", re.IGNORECASE)
_FILLED_CELL = re.compile(rb"""<(?:\w++:)?c\s(?>[^<>]*?\br=["'])([A-Z]{1,7}+)([0-9]{1,10}+)[^<>]*+(?<!/)>\s*+<(?!/)""")
_CELL_BYTES = 32  # calamine holds this much for each cell up to the last filled one, even if it is empty

Sheet = dict[int, list[str]]  # the rows that hold something, by their numbers


def read_parts(path: str) -> dict[str, bytes | Sheet]:
    """The file itself, a workbook's visible sheets or a zip file's members, each by its name for messages."""
    data = read_bytes(path)
    if not data.startswith(_ZIP_START):
        return {path: data}
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _require_within_limit(path, sum(member.file_size for member in archive.infolist()))
            if "xl/workbook.xml" in archive.namelist():
                _require_no_stray_cell(path, archive)
                return {f"the sheet {name!r} of {path}": sheet for name, sheet in _visible_sheets(data)}
            if members := list(filter(_TEXT_MEMBER.fullmatch, archive.namelist())):
                return {f"{name} in {path}": archive.read(name) for name in members}
    except (BadZipFile, CalamineError, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise ArgumentError(f"{path} is a workbook or zip file that is damaged or has a password.") from None
    raise ArgumentError(f"{path} is neither an xlsx workbook nor a zip of CSV files: save it as xlsx or CSV.")


def read_bytes(path: str) -> bytes:
    try:
        file = Path(path).expanduser()
        _require_within_limit(path, file.stat().st_size)
        return file.read_bytes()
    except OSError as error:
        raise ArgumentError(f"Cannot read {path}: {error.strerror}.") from error


def decode(name: str, data: bytes) -> tuple[str, str]:
    """A file's encoding and its text."""
    encoding, text = html_to_unicode(None, data)
    if "\0" in text[:_OPENING]:
        raise ArgumentError(
            f"{name} is no text, like an xls workbook or an archive, or is in UTF-16 without a byte order mark (BOM): "
            "save it as text or CSV in UTF-8 encoding."
        )
    return encoding, text.replace("\0", "")


def _require_within_limit(path: str, size: int) -> None:
    if size > UNPACKED_BYTES:
        limit = f"{UNPACKED_BYTES // MIB:,} MiB"
        raise ArgumentError(f"{path} is over {limit} unpacked: keep only the columns and rows that count.")


def _require_no_stray_cell(path: str, archive: ZipFile) -> None:
    for name in archive.namelist():
        rows, columns = 0, set()
        for cell in _FILLED_CELL.finditer(archive.read(name)):
            rows = max(rows, int(cell[2]))
            columns.add(cell[1].decode())
        last = max(columns, key=column_number, default="")
        if rows * column_number(last) * _CELL_BYTES > UNPACKED_BYTES:
            raise ArgumentError(
                f"A sheet of {path} reaches row {rows:,} and column {last}, which is over "
                f"{UNPACKED_BYTES // _CELL_BYTES:,} cells: delete the stray cells beyond its table."
            )


def column_number(letters: str) -> int:
    """1 for A, 27 for AA."""
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _visible_sheets(data: bytes) -> Iterator[tuple[str, Sheet]]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            cells = workbook.get_sheet_by_name(sheet.name)
            _, first_column = cells.start or (0, 0)
            rows = ((line, row) for line, row in enumerate(cells.iter_rows(), 1) if row.count("") < len(row))
            yield sheet.name, {line: [""] * first_column + list(map(_as_text, row)) for line, row in rows}


def _as_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
