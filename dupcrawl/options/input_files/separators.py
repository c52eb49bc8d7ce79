"""Tell the character that parts a file's columns from one that is part of its URLs.

`csv.Sniffer` cannot: it cuts /hammer1,12.html at the comma.
"""

import re
from enum import IntEnum

SCHEME = re.compile(r"https?://", re.IGNORECASE)
URL_HEADING = re.compile(r"(?:top |page |landing )?(?:urls?|address|pages?|loc)", re.IGNORECASE)

_SEPARATORS = "\t;,|"
_LINES_SEARCHED = 500
_QUOTED = re.compile(r'"[^"]*"')
_PATH_CELL = re.compile(r"(?:^|[\t;,|])/\S")
# As in /hammer,12.html or ;jsessionid=1.
_REST_OF_URL = re.compile(r"[=?]|\.[a-z]{3,4}$|/$")


class _Evidence(IntEnum):
    """Why a character seems to be the separator, from the weakest reason to the strongest."""

    NONE = 0
    IN_EVERY_ROW = 1
    OUTSIDE_URLS = 2
    TAB_OR_IN_HEADING = 3


def find_separator(lines: list[str]) -> str | None:
    """The character that parts columns, or None for one column, whose URLs may well hold commas."""
    lines = [_mask_quoted_cells(line) for line in lines if line.strip()][:_LINES_SEARCHED]
    if not lines:
        return None
    rows = [line for line in lines if SCHEME.search(line) or _PATH_CELL.search(line)] or lines
    first_row = lines.index(rows[0])
    heading = lines[first_row - 1] if first_row else ""

    evidence = {char: _evidence(char, heading, rows) for char in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda char: (evidence[char], _count_rows_with(char, rows)))
    if evidence[best] != _Evidence.NONE:
        return best
    if all(" " in row.strip() for row in rows) and any(map(SCHEME.search, rows)):
        return " "
    return None


def _mask_quoted_cells(line: str) -> str:
    """Hide what is in quotation marks, but not that the line has a URL."""
    return _QUOTED.sub('"http://"' if "://" in line else '""', line)


def _count_rows_with(char: str, rows: list[str]) -> int:
    return sum(char in row for row in rows)


def _evidence(char: str, heading: str, rows: list[str]) -> _Evidence:
    count = _count_rows_with(char, rows)
    if not count:
        return _Evidence.NONE
    if char == "\t" or (char in heading and count > len(rows) / 2):
        return _Evidence.TAB_OR_IN_HEADING
    if sum(_stands_outside_url(char, row) for row in rows) > len(rows) / 2:
        return _Evidence.OUTSIDE_URLS

    is_headed_as_one_column = URL_HEADING.fullmatch(heading.strip())
    is_lone_url = len(rows) == 1 and " " not in rows[0]
    if count < len(rows) or is_headed_as_one_column or is_lone_url:
        return _Evidence.NONE
    if any(_reads_as_cell(row.partition(char)[2]) for row in rows):
        return _Evidence.IN_EVERY_ROW
    return _Evidence.NONE


def _stands_outside_url(char: str, row: str) -> bool:
    """Whether the character comes before any URL, ends the row, or touches a quotation mark, a space or a new URL."""
    mark = re.escape(char)
    return re.search(rf'^[^:]*{mark}|{mark}(?:[ "]|https?://|$)|"{mark}', row) is not None


def _reads_as_cell(tail: str) -> bool:
    return " " in tail.strip() or not _REST_OF_URL.search(tail)
