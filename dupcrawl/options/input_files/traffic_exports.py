"""Read clicks and impressions from Search Console's export of pages, or any table like it."""

import re
from collections import Counter
from typing import NamedTuple

from dupcrawl.errors import ArgumentError
from dupcrawl.model import Traffic
from dupcrawl.options.input_files.tables import SCHEME, Row, read_tables
from dupcrawl.options.input_files.url_tables import UrlTable, name_lines, url_tables
from dupcrawl.urls import resolve

_SEARCH_CONSOLE_ROWS = 1_000

# The bulk export names the property in every row, and its table of sites has no other URL.
_PROPERTY = re.compile(r"site[ _]?url|property", re.IGNORECASE)
_CLICKS = re.compile(r"cli[cq]|kli[ck]", re.IGNORECASE)
_IMPRESSIONS = re.compile(r"impres", re.IGNORECASE)
# Search Console's other columns, and what crawlers and link tools put after a URL.
_OTHER_FIGURE = re.compile(
    r"%|ctr\b|rate\b|through|taux|posi[tcz]|status|\bcode|link|depth|size|length|word|rank|rating|score|priority"
    r"|domains|sites",
    re.IGNORECASE,
)
_STATUSES = {"200", "301", "302", "307", "308", "403", "404", "410", "500", "503"}
_NUMBER = re.compile(r"[-+<]?[\d,.'’٬٫\s]*\d(?:E[-+]?\d+|\s*[%٪KM])?", re.IGNORECASE)
_DATE = re.compile(r"\d\d?\.\d\d?\.\d{2,4}")
# Groups of two are India's. A decimal part of zeros is what a spreadsheet's number format adds.
_COUNT = re.compile(r"(\d{1,12}|(?!0)\d{1,3}(?P<mark>[,.'’٬\s])(?:\d{2,3}(?P=mark)){0,3}\d{3})(?:[.,٫]00?)?")


class TrafficExport(NamedTuple):
    path: str
    figures: dict[str, Traffic]
    warnings: list[str]


def read_traffic(path: str) -> TrafficExport:
    """Read each URL's figures, adding up the rows that differ only in a fragment, a query or a date."""
    # In a table of something else, like queries, a few rows may be URLs.
    candidates = [each for each in url_tables(read_tables(path)) if 2 * each.longest_column >= len(each.rows)]
    if not candidates:
        raise ArgumentError(
            f"{path} is no table of pages for traffic: export Search Console's Pages tab, or give whole URLs, "
            "like https://example.org/page, each with its clicks."
        )
    pages, *others = candidates
    pages.require_even_rows()
    figures, skipped = _add_up(pages)

    warnings = list(pages.spelling_warnings("The traffic file", figures))
    if skipped:
        warnings.append(f"The traffic file has rows without a valid URL, which were skipped ({name_lines(skipped)}).")
    if pages.longest_column == _SEARCH_CONSOLE_ROWS:
        warnings.append(
            f"The traffic file has exactly {_SEARCH_CONSOLE_ROWS:,} rows, where Search Console cuts its exports, so "
            "other pages may have clicks too; its API gives more."
        )
    if any(other.longest_column > 1 for other in others):  # a single URL is the export's filter
        warnings.append(f"The traffic file has several tables of URLs; only {pages.table.name} was read.")
    return TrafficExport(path, figures, warnings)


def _add_up(pages: UrlTable) -> tuple[dict[str, Traffic], list[int]]:
    """The figures by URL, and the lines without a valid URL."""
    url_at = _page_column(pages)
    clicks_at, impressions_at = _figure_columns(pages, url_at)
    clicks: Counter[str] = Counter()
    impressions: Counter[str] = Counter()
    skipped = []
    for row in pages.rows:
        if SCHEME.match(row.cell(url_at)) and (url := resolve(row.cell(url_at))):
            clicks[url] += _count(pages, row, clicks_at)
            impressions[url] += 0 if impressions_at is None else _count(pages, row, impressions_at)
        else:
            skipped.append(row.line)
    if not clicks:
        raise ArgumentError(f"{pages.table.name} holds no valid URL.")
    exceeds_impressions = impressions_at is not None and clicks.total() > impressions.total()
    are_statuses = len(clicks) > 1 and all(row.cell(clicks_at) in _STATUSES for row in pages.rows)
    if (exceeds_impressions or are_statuses) and not _CLICKS.search(pages.headings.cell(clicks_at)):
        raise _no_clicks(pages, clicks_at)
    return {url: Traffic(clicks=clicks[url], impressions=impressions[url]) for url in clicks}, skipped


def _page_column(pages: UrlTable) -> int:
    columns = [column for column in pages.columns if not _PROPERTY.fullmatch(column.heading)]
    headed = [column for column in columns if column.is_headed_as_urls]
    fullest = [column for column in columns if 2 * len(column.urls) > pages.longest_column]
    if len(headed or fullest) != 1:
        raise ArgumentError(
            f"{pages.table.name} has URLs in {', '.join(map(str, pages.columns))}, and does not say that one holds the "
            "pages that were clicked: export the figures by page, and head that column URL."
        )
    return (headed or fullest)[0].at


def _figure_columns(pages: UrlTable, url_at: int) -> tuple[int, int | None]:
    """Those headed as clicks and impressions, or else, in any language, the first two numbers after the URL."""
    heading = pages.headings.cell
    numbers = _number_columns(pages.rows[:_SEARCH_CONSOLE_ROWS])
    counts = [at for at in numbers if not _OTHER_FIGURE.search(heading(at))]
    headed_clicks = [at for at in counts if _CLICKS.search(heading(at))]
    headed_impressions = [at for at in counts if _IMPRESSIONS.search(heading(at))]
    clicks = next(iter(headed_clicks or [at for at in numbers if at > url_at]), None)
    if clicks is None or clicks not in counts or clicks in headed_impressions:
        raise _no_clicks(pages, clicks)
    following = [at for at in numbers if at > clicks and at not in headed_clicks]
    if not headed_clicks and _compares_periods([heading(at) for at in numbers if at >= clicks]):
        del following[0]
    return clicks, next(iter(headed_impressions or [at for at in following[:1] if at in counts]), None)


def _compares_periods(headings: list[str]) -> bool:
    """Whether the first heading shares its figure with the second, and its period with the third."""
    first, second, third, *_ = [set(heading.split()) for heading in [*headings, "", ""]]
    return bool(first & second - third and first & third - second)


def _number_columns(rows: list[Row]) -> list[int]:
    """The columns in which most cells that hold something hold a number."""
    cells = [(at, cell) for row in rows for at, cell in enumerate(row.cells) if any(map(str.isalnum, cell))]
    filled = Counter(at for at, _ in cells)
    numbers = Counter(at for at, cell in cells if _NUMBER.fullmatch(cell) and not _DATE.fullmatch(cell))
    return sorted(at for at in numbers if 2 * numbers[at] >= filled[at])


def _count(pages: UrlTable, row: Row, column: int) -> int:
    """A whole number with any thousands separator; 0 for a cell without digits, like a dash."""
    cell = row.cell(column)
    if count := _COUNT.fullmatch(cell):
        return int(re.sub(r"\D", "", count[1]))
    if any(map(str.isdecimal, cell)):
        raise ArgumentError(
            f"Line {row.line} of {pages.table.name} has {cell!r} in column {column + 1}, where clicks or impressions "
            "should be a whole number."
        )
    return 0


def _no_clicks(pages: UrlTable, column: int | None) -> ArgumentError:
    found = "no number follows its URLs"
    if column is not None:
        label = repr(heading) if (heading := pages.headings.cell(column)) else f"column {column + 1}"
        found = f"the first number after its URLs, {label}, is something else"
    return ArgumentError(
        f"{pages.table.name} has no clicks for traffic: {found}; export Search Console's performance report with "
        "clicks, or head their column Clicks."
    )
