"""Runs `dupcrawl export` in this process, and reads the workbook."""

from python_calamine import CalamineWorkbook

from dupcrawl.cli.main import main


def exported(folder, target, *flags):
    assert main(["export", str(folder), str(target), *flags]) == 0
    return target


def sheets_of(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def records(sheet):
    headings, *lines = sheet
    return [dict(zip(headings, line, strict=True)) for line in lines]
