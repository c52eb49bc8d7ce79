"""Workbooks and zip files, as other programs write them."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook


def workbook(hidden=(), **sheets):
    saved = io.BytesIO()
    with Workbook(saved, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
            if name in hidden:
                sheet.hide()
    return saved.getvalue()


def zipped(members):
    saved = io.BytesIO()
    with ZipFile(saved, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()
