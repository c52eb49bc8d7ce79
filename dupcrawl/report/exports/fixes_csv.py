"""`fixes.csv`."""

import csv
from collections.abc import Iterable
from pathlib import Path

from dupcrawl.report.exports.cells import cell
from dupcrawl.tasks.fixes import Fix


def write_fixes(path: Path, fixes: Iterable[Fix]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(Fix._fields)
        writer.writerows(map(cell, fix) for fix in fixes)
