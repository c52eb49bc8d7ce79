"""Each farm at two sizes: is the cost linear, and is the answer right?"""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path

from benchmarks.measuring import SETTING_FLAGS, WORK, bytes_stored, measure, scratch, served
from dupcrawl.closing.outputs import read_lines
from tests.support import farms
from tests.support.audits import Audit, crawl_command
from tests.support.programs import postgres_cluster

_AT_MOST = {"identical": 50_000, "straddle": 50_000}


def generated(kind: str, count: int) -> Path:
    folder = WORK / f"{kind}-{count}"
    if not (folder / "index.html").exists():
        farms.write(kind, count, folder)
    return folder


def path(n: int, suffix: str = "") -> str:
    return f"/{n // 1000}/{n}{suffix}.html"


def shop_clusters(count: int) -> tuple[list[list[str]], list[list[str]]]:
    """The exact clusters and the near ones."""
    copies = sorted(sorted([path(n), path(n, "-print")]) for n in range(0, count, 10))
    edits = sorted(sorted([path(n), path(n, "-print"), path(n, "-sale")]) for n in range(0, count, 20))
    return copies, edits


def is_right(kind: str, count: int, audit: Audit) -> bool:
    exact, near, everything = audit.groups("exact"), audit.groups("near"), sorted(map(path, range(count)))
    if audit.summary["status"] != "complete" or audit.warns("bounded"):
        return False
    if kind == "shop":
        return (exact, near) == shop_clusters(count)
    if kind == "variants":
        serious = [(task["change"], task["urls"]) for task in audit.summary["tasks"] if task["severity"] != "NOTICE"]
        return serious == [("advice", count * 4 // 5), ("canonical", count // 10)]
    if kind == "diluted":
        return not exact and not near and _paths_with("shared_content", audit) >= set(everything)
    if kind == "straddle":
        # Pages with little own text must all join, and those with much must not.
        joined = set(near[0]) if len(near) == 1 else set()
        return all((path(n) in joined) == (n % 20 < 10) for n in range(count) if not 10 <= n % 20 < 16)
    clusters = ([everything], []) if kind == "identical" else ([], [everything])
    serious_tasks = [task for task in audit.summary["tasks"] if task["severity"] != "NOTICE"]
    return (exact, near) == clusters and len(serious_tasks) == 1


def _paths_with(code: str, audit: Audit) -> set[str]:
    rows = read_lines(audit.out / "pages.jsonl")
    urls = (row["page_url"] for row in rows if any(finding["code"] == code for finding in row["findings"]))
    return {url.removeprefix(audit.origin) for url in urls}


def run(kind: str, count: int, in_postgresql: bool) -> tuple[float, bool]:
    with (
        served(generated(kind, count)) as origin,
        scratch() as folder,
        postgres_cluster() if in_postgresql else nullcontext() as cluster,
    ):
        store = {"db": cluster.new_database()} if cluster else {}
        printed_at: dict[str, float] = {}
        command = crawl_command(folder / "out", SETTING_FLAGS, start=f"{origin}/", **store)
        cost = measure(command, printed_at=printed_at)
        audit = Audit(folder / "out", origin)
        crawl, pages = audit.summary["seconds"]["crawl"], audit.summary["counts"]["pages"]
        stored = (bytes_stored(**store) if store else (audit.out / "crawl.sqlite").stat().st_size) / pages
        right = is_right(kind, count, audit)
        planning = printed_at["Writing the report"] - printed_at["Working out what to change"]
        tasks = f"{planning / audit.summary['seconds']['analysis']:15.3f}"
    # All that is not crawling counts as closing, start-up too.
    figures = f"{cost.wall:8.1f}{cost.cpu:8.1f}{cost.megabytes:7.0f}{(cost.wall - crawl) / crawl:15.2f}{stored:12.0f}"
    print(f"{kind:10}{pages:8}{figures}{tasks}  {'right' if right else 'WRONG'}", end="")
    return cost.wall, right


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=farms.KINDS, default=list(farms.KINDS))
    parser.add_argument("--pages", type=int, default=130_000, help="the larger size; the smaller is a tenth")
    parser.add_argument("--postgresql", action="store_true", help="store in PostgreSQL instead of SQLite")
    parsed = parser.parse_args()
    print(f"\n{'farm':10}{'pages':>8}{'wall s':>8}{'CPU s':>8}{'MB':>7}{'closing/crawl':>15}{'bytes/page':>12}", end="")
    print(f"{'tasks/closing':>15}  answer")
    answers = []
    for kind in parsed.kinds:
        count = min(parsed.pages, _AT_MOST.get(kind, parsed.pages))
        small, small_is_right = run(kind, count // 10, parsed.postgresql)
        print(flush=True)
        large, large_is_right = run(kind, count, parsed.postgresql)
        print(f", {large / small:.1f} times as long", flush=True)
        answers += [small_is_right, large_is_right]
    sys.exit(not all(answers))
