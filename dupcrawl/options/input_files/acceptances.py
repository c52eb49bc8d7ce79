"""Read the file of accepted findings: a URL pattern, a finding's code and a reason in each row."""

import re
from typing import NamedTuple

from dupcrawl.errors import ArgumentError
from dupcrawl.options.input_files.tables import SCHEME, Row, read_table

# Words in the headings of the three columns, in the order of `Acceptance`.
_HEADINGS = ("pattern|url|address|page", "code|finding|rule", "reason|why|note|comment")


class Acceptance(NamedTuple):
    """A finding that the user knows of and wants left alone."""

    pattern: str
    code: str
    reason: str


def read_acceptances(path: str) -> tuple[Acceptance, ...]:
    """Read the accepted findings. Titles may come first, and a heading row may give the columns another order."""
    accepted: list[Acceptance] = []
    columns: list[int] = []
    for row in read_table(path).rows:
        cells = _entry_cells(row, columns)
        if accepted or columns or _is_pattern(cells[0]):
            accepted.append(_acceptance(path, row.line, cells))
        elif any(cell.startswith("/") or SCHEME.match(cell) for cell in row.cells):
            raise ArgumentError(f"Line {row.line} of {path} should begin with its URL pattern.")
        else:
            columns = _headed_columns(row)
    if not accepted and not columns:  # headings alone are the baseline of a site without findings
        raise ArgumentError(f"{path} holds no row like: /print/*,exact_duplicate,print views are intended.")
    return tuple(accepted)


def _entry_cells(row: Row, columns: list[int]) -> list[str]:
    """The cells in the headed columns; without headings, those that hold something."""
    if columns:
        return [row.cell(column) for column in columns]
    return [cell for cell in row.cells if cell]


def _is_pattern(cell: str) -> bool:
    return cell.startswith(("/", "*", "task-")) or SCHEME.match(cell) is not None


def _acceptance(path: str, line: int, cells: list[str]) -> Acceptance:
    if len(cells) < len(_HEADINGS) or not all(cells) or not _is_pattern(cells[0]):
        raise ArgumentError(
            f"Line {line} of {path} should hold a URL pattern or a task's id, a finding's code and a reason."
        )
    # A reason with commas and no quotation marks runs on into further cells.
    pattern, code, *reason = cells
    return Acceptance(pattern, code.lower(), ", ".join(reason))


def _headed_columns(row: Row) -> list[int]:
    """Where a heading row has the pattern, the code and the reason; nothing if the row is only a title."""
    columns = []
    for words in _HEADINGS:
        column = next((at for at, cell in enumerate(row.cells) if re.search(words, cell, re.IGNORECASE)), None)
        if column is None or column in columns:
            return []
        columns.append(column)
    return columns
