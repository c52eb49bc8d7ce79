"""`fixes.csv`."""

import csv
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from dupcrawl.report.exports.cells import cell
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.task import Fix

COLUMNS = ("action", "url", "target", "cause", "advice", "on_page", "review", "task_id")
MOST_LINK_ROWS = 1_000_000
_CELLS_REMEMBERED = 64


def write_fixes(path: Path, fixes: Iterable[Fix]) -> list[str]:
    """Write the file, and return a warning if it leaves links out. Each task keeps a row in any case."""
    links, left_out, task_id = 0, 0, None
    repeated_cell = lru_cache(_CELLS_REMEMBERED)(cell)  # most rows differ from the last in one cell
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(COLUMNS)
        for fix in fixes:
            links += fix.action == Action.LINK
            if fix.action == Action.LINK and links > MOST_LINK_ROWS and fix.task_id == task_id:
                left_out += 1
            else:
                writer.writerow(map(repeated_cell, fix[: len(COLUMNS)]))
            task_id = fix.task_id
    if not left_out:
        return []
    return [f"fixes.csv has rows for the first {MOST_LINK_ROWS:,} links to change, and leaves out {left_out:,} more."]
