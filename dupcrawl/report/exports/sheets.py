"""Tables in a workbook, written a row at a time. Text is never taken for a formula, a number or a link."""

from collections.abc import Callable, Iterable, Sequence
from textwrap import wrap
from typing import Any, Generic, NamedTuple, TypeVar

from dupcrawl.shortening import clipped

T = TypeVar("T")

ROWS_IN_A_SHEET = 1_048_576
_LONGEST_CELL = 32_766  # with the mark of a cut, what Excel holds
_LINE_HEIGHT, _ROW_PADDING, _HIGHEST_ROW = 15, 4, 409  # in points
_USABLE_WIDTH = 0.95  # of a column, as fonts differ
_WIDEST_COLUMN = 90
_FORMULA_STARTS = tuple("=+-@")


class Link(NamedTuple):
    """A count that leads to the first of the rows which it counts."""

    count_shown: int
    sheet: str
    row: int


Value = str | int | Link | None


class Column(NamedTuple, Generic[T]):
    heading: str
    width: int  # in characters; a column that does not wrap grows with its cells
    value: Callable[[T], Value]


class Styles:
    """Rows that wrap get their height set, which takes memory for each, so long tables must not."""

    def __init__(self, book: Any, wraps: bool) -> None:
        self.wraps = wraps
        top = {"valign": "top"}
        wrapped = top | {"text_wrap": wraps, "align": "left", "indent": 1}  # or a full line runs into the next cell
        self.title = book.add_format({"bold": True, "font_size": 15})
        self.heading = book.add_format(wrapped | {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F"})
        self.label = book.add_format(wrapped | {"bold": True})
        self.text = book.add_format(wrapped)
        # Stays text when someone edits the cell, too.
        self.quoted = book.add_format(wrapped | {"quote_prefix": True})
        self.number = book.add_format(top | {"num_format": "#,##0", "align": "center"})
        self.link = book.add_format(
            top | {"num_format": "#,##0", "align": "center", "font_color": "#1558A8", "underline": True}
        )


def fit_height(sheet: Any, row: int, cells: Iterable[tuple[Value, int]]) -> None:
    """Make a row as high as its cells, each given with its width. Not every program does that on opening."""
    lines = [
        sum(len(wrap(line, int(width * _USABLE_WIDTH))) for line in value.split("\n"))
        for value, width in cells
        if isinstance(value, str)
    ]
    sheet.set_row(row, min(_LINE_HEIGHT * max([1, *lines]) + _ROW_PADDING, _HIGHEST_ROW))


def write_cell(sheet: Any, row: int, column: int, value: Value, styles: Styles) -> None:
    if isinstance(value, Link):
        sheet.write_url(row, column, f"internal:'{value.sheet}'!A{value.row + 1}")
        sheet.write_number(row, column, value.count_shown, styles.link)
    elif isinstance(value, int):
        sheet.write_number(row, column, value, styles.number)
    elif value:
        style = styles.quoted if value.startswith(_FORMULA_STARTS) else styles.text
        # XlsxWriter copies a string between these tags into the file as XML.
        is_taken_for_markup = value.startswith("<r>") and value.endswith("</r>")
        sheet.write_string(row, column, clipped(f"{value} " if is_taken_for_markup else value, _LONGEST_CELL), style)


class Table(Generic[T]):
    """Has frozen headings and filters. Rows past a sheet's limit go on a further one, numbered from 2."""

    def __init__(self, book: Any, styles: Styles, name: str, columns: Sequence[Column[T]]) -> None:
        self._book, self._styles, self._name, self._columns = book, styles, name, columns
        self._sheets: list[Any] = []
        self._widths = [column.width for column in columns]
        self._row = 0
        self._add_sheet()

    def add(self, item: T) -> tuple[str, int]:
        """Write a row, and return its sheet and number."""
        if self._row + 1 == ROWS_IN_A_SHEET:
            self.finish()
            self._add_sheet()
        self._row += 1
        sheet = self._sheets[-1]
        if self._styles.wraps:
            fit_height(sheet, self._row, ((column.value(item), column.width) for column in self._columns))
        for number, column in enumerate(self._columns):
            value = column.value(item)
            write_cell(sheet, self._row, number, value, self._styles)
            if isinstance(value, str) and not self._styles.wraps:
                self._widths[number] = max(self._widths[number], min(len(value) + 1, _WIDEST_COLUMN))
        return sheet.name, self._row

    def finish(self) -> None:
        sheet = self._sheets[-1]
        sheet.autofilter(0, 0, self._row, len(self._columns) - 1)
        for number, width in enumerate(self._widths):
            sheet.set_column(number, number, width)

    def _add_sheet(self) -> None:
        sheet = self._book.add_worksheet(f"{self._name} {len(self._sheets) + 1}" if self._sheets else self._name)
        self._sheets.append(sheet)
        self._row = 0
        sheet.freeze_panes(1, 0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        for number, column in enumerate(self._columns):
            sheet.write_string(0, number, column.heading, self._styles.heading)
