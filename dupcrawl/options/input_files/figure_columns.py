"""Tell which columns of a table hold clicks and impressions, in any language, and read their numbers.

They are the first two numbers after the URL, unless the headings say otherwise or two periods are compared.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.tables import Row

_CLICKS = re.compile(r"cli[cq]|klik|klic|kattint|tıklama|клик|клік|κλικ|クリック|点击|點擊|클릭", re.IGNORECASE)
_IMPRESSIONS = re.compile(r"impres|vertoning|weergave|wyświetl|gösterim|показ|表示回数|展示|曝光|노출", re.IGNORECASE)
_RATE = re.compile(r"%|ctr\b|rate\b|through|taux|frekvens|率|률", re.IGNORECASE)
# Numbers that crawlers and link tools put after a URL, and Search Console's last column.
_OTHER_FIGURE = re.compile(
    r"posi[tcz]|status|\bcode|link|depth|size|length|word|rank|rating|score|priority|domains|sites", re.IGNORECASE
)
_COMMON_STATUSES = {200, 301, 302, 307, 308, 403, 404, 410, 500, 503}

# Groups of two are India's. A decimal part of zeros is what a spreadsheet's number format adds.
_COUNT = re.compile(r"(\d{1,12}|(?!0)\d{1,3}(?P<mark>[,.'’٬\s])(?:\d{2,3}(?P=mark)){0,3}\d{3})(?:[.,٫]00?)?")
_NUMBER = re.compile(r"[-+<]?[\d,.'’٬٫\s]*\d\s*[%٪KkM]?|%[\d,.]+")
_DATE = re.compile(r"\d\d?\.\d\d?\.\d{2,4}")
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u061c"))
_COLUMNS_OF_A_COMPARISON = 4
_ROWS_SAMPLED = 5_000


class FigureColumns(NamedTuple):
    clicks: int
    impressions: int | None


class _Column(NamedTuple):
    at: int
    heading: str
    counts: list[int]  # of the cells that hold one
    is_whole: bool

    def is_headed(self, words: re.Pattern[str]) -> bool:
        return words.search(self.heading) is not None

    @property
    def holds_counts(self) -> bool:
        return bool(self.counts) and not self.is_headed(_RATE)


def read_count(cell: str) -> int | None:
    """A whole number with any thousands separator; 0 for a cell without digits, like a dash; else None."""
    if not _has_digit(cell):
        return 0
    count = _COUNT.fullmatch(cell.translate(_DIRECTION_MARKS))
    return int(re.sub(r"\D", "", count[1])) if count else None


def find_figure_columns(name: str, headings: Row, rows: list[Row], url_column: int) -> FigureColumns:
    step = 1 + len(rows) // _ROWS_SAMPLED
    numbers = _number_columns(headings, rows[::step])
    after_url = [column for column in numbers if column.at > url_column]
    headed = [column for column in numbers if column.is_headed(_CLICKS) and not column.is_headed(_RATE)]
    headed = [column for column in headed if not column.is_headed(_OTHER_FIGURE)]
    if headed:
        return FigureColumns(headed[0].at, _impressions_beside(headed, numbers))
    if not after_url or not _may_be_clicks(after_url[0]):
        raise _no_clicks(name, after_url[:1])

    clicks = after_url[0]
    following = after_url[2:] if _compares_periods(after_url) else after_url[1:]
    if not following or not _may_be_impressions(following[0]):
        return FigureColumns(clicks.at, None)
    if sum(clicks.counts) > sum(following[0].counts):
        raise _no_clicks(name, [clicks])
    return FigureColumns(clicks.at, following[0].at)


def _number_columns(headings: Row, rows: list[Row]) -> list[_Column]:
    """The columns in which most cells that hold something hold a number."""
    width = max(len(headings.cells), len(rows[0].cells))
    filled = defaultdict(list)
    for row in rows:
        for at, cell in enumerate(row.cells[:width]):
            if any(map(str.isalnum, cell)):
                filled[at].append(cell)
    columns = []
    for at, cells in sorted(filled.items()):
        numbers = [cell for cell in cells if _is_number(cell)]
        if numbers and 2 * len(numbers) >= len(cells):
            counts = [count for count in map(read_count, numbers) if count is not None]
            columns.append(_Column(at, headings.cell(at), counts, is_whole=len(counts) == len(numbers)))
    return columns


def _impressions_beside(clicks: list[_Column], numbers: list[_Column]) -> int | None:
    """The column headed as impressions, or else the first after those of the clicks."""
    for column in numbers:
        if column.is_headed(_IMPRESSIONS) and not column.is_headed(_RATE):
            return column.at
    taken = {column.at for column in clicks}
    following = [column for column in numbers if column.at > clicks[0].at and column.at not in taken]
    if following and _may_be_impressions(following[0]):
        return following[0].at
    return None


def _may_be_clicks(column: _Column) -> bool:
    if not _may_be_impressions(column) or column.is_headed(_IMPRESSIONS):
        return False
    are_statuses = len(column.counts) > 1 and set(column.counts) <= _COMMON_STATUSES
    return not are_statuses


def _may_be_impressions(column: _Column) -> bool:
    return column.holds_counts and not column.is_headed(_OTHER_FIGURE)


def _compares_periods(columns: list[_Column]) -> bool:
    """Whether clicks and impressions come twice each, where one period has them once, then a rate and a position."""
    first_four = columns[:_COLUMNS_OF_A_COMPARISON]
    if len(first_four) < _COLUMNS_OF_A_COMPARISON:
        return False
    if not all(column.is_whole and _may_be_impressions(column) for column in first_four):
        return False
    clicks, earlier_clicks, impressions, earlier_impressions = (sum(column.counts) for column in first_four)
    may_be_rates = max(first_four[2].counts) <= 1
    return clicks <= impressions and earlier_clicks <= earlier_impressions and not may_be_rates


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.translate(_DIRECTION_MARKS))) and not _DATE.fullmatch(cell)


def _has_digit(cell: str) -> bool:
    return any(map(str.isdecimal, cell))


def _no_clicks(name: str, first_numbers: list[_Column]) -> ArgumentError:
    found = "no number follows its URLs"
    for column in first_numbers:
        label = repr(column.heading) if column.heading else f"column {column.at + 1}"
        found = f"the first number after its URLs, {label}, is something else"
    return ArgumentError(
        f"{name} has no clicks for traffic: {found}; export Search Console's performance report with clicks, or head "
        "their column Clicks."
    )
