"""What the search for rewritten copies adds to an audit of a real manual, and how it grows on large sites."""

import argparse
import os
import re
import sqlite3
import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.manual_sites import MANUALS, served_manual
from benchmarks.measuring import SETTING_FLAGS, measure, scratch
from dupcrawl.analysis.rewrites.search import find_rewrites
from dupcrawl.analysis.similarity.executor import open_executor
from dupcrawl.content.normalization import normalize
from tests.support import farms, spun_texts
from tests.support.audits import Audit, crawl_command

TEMPLATE = spun_texts.original("farm", 400)
SPUN_EVERY = 10


class StoredTexts:
    """Texts in a file, which any process can read."""

    def __init__(self, path: Path, texts: list[str]) -> None:
        self._path = path
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT)")
            database.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(texts))

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        with closing(sqlite3.connect(self._path)) as database:
            return dict(database.execute(f"SELECT id, text FROM texts WHERE id IN ({','.join(map(str, ids))})"))


def cpu_seconds() -> float:
    """Of this process, and of its children that have ended."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def spintax(n: int) -> str:
    return " ".join(spun_texts.spintax(TEMPLATE, n))


def articles(n: int) -> str:
    """Distinct texts, of which each tenth is a rewrite of the one before."""
    if n % SPUN_EVERY == 1:
        return " ".join(spun_texts.swapped(spun_texts.original(n - 1, 400), 0.3, n))
    return " ".join(spun_texts.original(n, 400))


KINDS: dict[str, Callable[[int], str]] = {
    "articles": articles,
    "spintax": spintax,
    **{kind: farms.KINDS[kind] for kind in ("cities", "rotated", "diluted", "shop")},
}
ONE_NEAR_CLUSTER = ("cities", "rotated")


def added_time(name: str) -> None:
    """The search's cost is the difference between two runs of `analyze`, which vary less than two crawls do."""
    with served_manual(name) as start, scratch() as folder:
        whole = measure(crawl_command(folder / "out", SETTING_FLAGS, start=start, rewrites=0))
        analyze = [sys.executable, "-m", "dupcrawl", "analyze", str(folder / "out")]
        without, searching = measure([*analyze, "--rewrites=0"]), measure([*analyze, "--rewrites=1"])
        pages = [row for row in Audit(folder / "out").rows.values() if row["outcome"] == "page"]
    added, grouped = searching.cpu - without.cpu, sum(bool(row["rewritten_group_id"]) for row in pages)
    print(f"{name:14}{len(pages):7}{whole.cpu:13.1f}{added:13.1f}{added / whole.cpu:8.2f}{grouped:9}", flush=True)


def right_groups(kind: str, count: int) -> list[list[int]]:
    if kind == "articles":
        return [[n - 1, n] for n in range(1, count, SPUN_EVERY)]
    return [list(range(count))] if kind == "spintax" else []


def search_farm(kind: str, count: int) -> tuple[float, bool]:
    """The CPU seconds of the search alone, and whether its answer is right and complete."""
    texts = [normalize(re.sub("<.*?>", " ", KINDS[kind](n))) for n in range(count)]
    facts = spun_texts.facts_of(texts)
    near_groups = [np.arange(count)] if kind in ONE_NEAR_CLUSTER else []
    with scratch() as folder:
        reader = StoredTexts(folder / "texts.sqlite", texts)
        started = cpu_seconds()
        with open_executor(None) as executor:
            found = find_rewrites(facts, np.ones(count, bool), near_groups, reader, executor, folder)
        seconds = cpu_seconds() - started
    is_right = found.groups == right_groups(kind, count) and not found.unchecked
    grouped = sum(map(len, found.groups))
    print(f"{kind:10}{count:8}{seconds:8.1f}{grouped:9}  {'right' if is_right else 'WRONG'}", end="")
    return seconds, is_right


def growth(kind: str, count: int) -> bool:
    small, small_is_right = search_farm(kind, count // 10)
    print(flush=True)
    large, large_is_right = search_farm(kind, count)
    print(f", {large / small:.1f} times as long", flush=True)
    return small_is_right and large_is_right


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manuals", nargs="*", choices=MANUALS, default=list(MANUALS))
    parser.add_argument("--kinds", nargs="*", choices=KINDS, default=list(KINDS))
    parser.add_argument("--texts", type=int, default=130_000, help="the larger size; the smaller is a tenth")
    parsed = parser.parse_args()
    print(f"\n{'manual':14}{'pages':>7}{'audit CPU s':>13}{'search CPU s':>13}{'added':>8}{'grouped':>9}")
    for manual in parsed.manuals:
        added_time(manual)
    print(f"\n{'site':10}{'texts':>8}{'CPU s':>8}{'grouped':>9}  answer")
    answers = [growth(kind, parsed.texts) for kind in parsed.kinds]
    sys.exit(not all(answers))
