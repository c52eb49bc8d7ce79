"""A row of the map, and `map.csv`."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from dupcrawl.migration.pages import Page
from dupcrawl.report.exports.cells import cell

COLUMNS = ("old_url", "new_url", "kind", "share", "review", "clicks", "lands_on", "result", "note")


class MoveKind(StrEnum):
    SAME = "same"
    MOVED = "moved"
    MERGED = "merged"
    SPLIT = "split"
    GONE = "gone"


class Result(StrEnum):
    """What an old URL does when it is requested."""

    OK = "ok"
    MISSING = "missing"
    ERROR = "error"
    HOME = "home"
    OTHER_PAGE = "other_page"
    LOOP = "loop"
    TEMPORARY = "temporary"
    CHAIN = "chain"


@dataclass(slots=True, eq=False)
class Move:
    old: Page
    new: Page | None
    share: float | None  # None without a text to measure
    doubt: str | None = None  # why a person should look
    other_parts: tuple[Page, ...] = ()  # of a page that was split
    is_merged: bool = False
    lands_on: str | None = None
    result: Result | None = None
    answer: str | None = None  # what went wrong, with the result `error`

    @property
    def kind(self) -> MoveKind:
        if not self.new:
            return MoveKind.GONE
        if self.new.url == self.old.url:
            return MoveKind.SAME
        if self.other_parts:
            return MoveKind.SPLIT
        return MoveKind.MERGED if self.is_merged else MoveKind.MOVED

    @property
    def clicks(self) -> int:
        return self.old.clicks or 0


def write_map(path: Path, moves: Iterable[Move]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(COLUMNS)
        for move in moves:
            share = None if move.share is None else round(move.share, 3)
            note = " ".join(filter(None, (move.doubt, move.answer)))
            match = (move.old.url, move.new and move.new.url, move.kind, share, bool(move.doubt), move.old.clicks)
            writer.writerow(map(cell, (*match, move.lands_on, move.result, note)))
