"""Maps 100,000 pages onto 100,000: the CPU time against that of auditing the old site, the memory, and the growth.

The old site is really audited once, for its time. To spare three more audits, the folders that `migrate` reads are
written directly: whole rows, modelled on a real audit's, and a store with each visit and its reading. Bodies and stored
texts, which it never reads, are left out.
"""

import argparse
import csv
import random
import sys
import time
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import SETTING_FLAGS, Cost, measure, scratch, served
from dupcrawl.closing.outputs import json_document, json_line, read_lines
from dupcrawl.content.normalization import fingerprint
from dupcrawl.finished_audits.lookup import read_summary
from dupcrawl.migration.server_maps import APACHE_MAP
from dupcrawl.model import Kind, Outcome, Reading, Visit, VisitRecord
from dupcrawl.report.file_names import APACHE, NGINX
from dupcrawl.store import audits
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import batched
from dupcrawl.urls import key_of
from tests.support import spun_texts
from tests.support.audits import crawl_command
from tests.support.migrations import SERVERS, deployed
from tests.support.sites import document, links

OLD, NEW = "https://old.test", "https://new.test"
OWN_WORDS, SHARED_WORDS = 340, 60
PER_LIST, REQUESTS = 50, 300
MOST_TIME, MOST_MEGABYTES, MOST_GROWTH = 0.5, 2_000, 12


class Page(NamedTuple):
    path: str
    title: str
    text: str
    items: tuple[str, ...] = ()


def old_path(n: int) -> str:
    return f"/{n // 1000}/{n}.html"


def new_path(n: int) -> str | None:
    """Each twentieth page is gone."""
    return f"/kb/{key_of(str(n)) % 2**48:x}/" if n % 20 else None


def list_path(first: int, is_new: bool) -> str:
    return f"/topics/{key_of(f'list {first}') % 2**48:x}/" if is_new else f"/list/{first}.html"


def pages(count: int, is_new: bool) -> Iterator[Page]:
    """The pages of a list share a passage. A new page has lost a sixth of its own text, and had words swapped."""
    for numbers in batched(range(count), PER_LIST):
        shared = spun_texts.original(f"shared {numbers[0]}", SHARED_WORDS)
        listed = []
        for n in numbers:
            words = spun_texts.original(n, OWN_WORDS)
            if is_new:
                words = spun_texts.swapped(words[SHARED_WORDS:], 0.02, n) + spun_texts.original(-n, SHARED_WORDS)
            if path := new_path(n) if is_new else old_path(n):
                listed.append(Page(path, " ".join(words[:5]), " ".join([*words, *shared])))
        yield from listed
        titles, items = " ".join(page.title for page in listed), tuple(page.path for page in listed)
        yield Page(list_path(numbers[0], is_new), f"Topic {random.Random(titles).random()}", titles, items)


def audit(count: int, folder: Path) -> Cost:
    """Really crawls the old site."""
    lists = []
    for page in pages(count, is_new=False):
        sentences = ". ".join(map(" ".join, batched(page.text.split(), 10)))
        (file := folder / "site" / page.path[1:]).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(document(f"{links('/', *page.items)}<main><h1>{page.title}</h1><p>{sentences}.</p></main>"))
        lists += [page.path] if page.items else []
    (folder / "site" / "index.html").write_text(document(links(*lists)))
    with served(folder / "site") as origin:
        return measure(crawl_command(folder / "audit", SETTING_FLAGS, start=f"{origin}/"))


def write_folder(folder: Path, origin: str, site: Iterator[Page], model: Path) -> Path:
    folder.mkdir()
    summary = read_summary(model)
    row = next(row for row in read_lines(model / "pages.jsonl") if row["word_count"] > OWN_WORDS)
    database = audits.open_database(folder / "crawl.sqlite")
    store = CrawlData(database, audits.ensure_audit(database, folder.name, summary["options"]).id)
    records = []
    with (folder / "pages.jsonl").open("wb") as rows:
        for page in site:
            url = origin + page.path
            own = {
                **dict.fromkeys(("page_url", "final_url"), url),
                "title": page.title,
                "extracted_content_text": page.text,
                "exact_content_fingerprint": fingerprint(page.text),
                "word_count": page.text.count(" ") + 1,
                "page_type": "listing" if page.items else "content",
            }
            rows.write(json_line(row | own))
            items = array("q", (key_of(origin + path) for path in page.items)).tobytes()
            reading = Reading(key_of(page.text), 0, items=items)
            records.append(VisitRecord(Visit(url, Kind.PAGE, Outcome.PAGE, 200, title=page.title, reading=reading)))
    database.run(lambda: store.add(records, []))
    database.close()
    counts = summary["counts"] | {"urls": len(records)}
    (folder / "summary.json").write_bytes(json_document(summary | {"counts": counts}))
    return folder


def migrate(count: int, folder: Path, model: Path) -> tuple[Cost, int]:
    """The cost, and how many rows of the map are wrong."""
    old = write_folder(folder / f"old-{count}", OLD, pages(count, is_new=False), model)
    new = write_folder(folder / f"new-{count}", NEW, pages(count, is_new=True), model)
    out = folder / f"map-{count}"
    cost = measure([sys.executable, "-m", "dupcrawl", "migrate", str(old), str(new), "--out", str(out)])
    with (out / "map.csv").open(encoding="utf-8", newline="") as file:
        found = {(row["old_url"], row["new_url"], row["review"]) for row in csv.DictReader(file)}
    right = {(OLD + old_path(n), NEW + path if (path := new_path(n)) else "", "false") for n in range(count)}
    right |= {(OLD + list_path(n, False), NEW + list_path(n, True), "true") for n in range(0, count, PER_LIST)}
    return cost, len(right - found)


def serve(count: int, folder: Path) -> int:
    """Deploys the rules, prints how long a request takes, and counts the wrong answers to a sample."""
    rules = [(folder / f"map-{count}" / name).read_text("utf-8") for name in (NGINX, APACHE, APACHE_MAP)]
    sample, wrong = random.Random(0).sample(range(count), min(count, REQUESTS)), 0
    for server in SERVERS:
        started = time.monotonic()
        with deployed(server, *rules, NEW) as ask:
            ask("/unknown")
            ready = time.monotonic()
            wrong += sum(ask(old_path(n)) != new_path(n) for n in sample)
            each = 1000 * (time.monotonic() - ready) / len(sample)
        print(f"{server}: ready in {ready - started:.1f} s, {each:.1f} ms a request", flush=True)
    return wrong


def show(label: str, cost: Cost, remark: str = "") -> None:
    print(f"{label:24}{cost.wall:8.1f}{cost.cpu:8.1f}{cost.megabytes:7.0f}  {remark}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000, help="the larger size; the smaller is a tenth")
    parsed = parser.parse_args()
    print(f"\n{'':24}{'wall s':>8}{'CPU s':>8}{'MB':>7}")
    with scratch() as folder:
        audit(2 * PER_LIST, folder / "model")
        costs, wrong_rows = [], 0
        for count in (parsed.pages // 10, parsed.pages):
            cost, wrong = migrate(count, folder, folder / "model" / "audit")
            show(f"migrate {count:,}", cost, f"{wrong:,} rows WRONG" if wrong else "right")
            costs.append(cost)
            wrong_rows += wrong
        wrong_answers = serve(parsed.pages, folder)
        print(f"{wrong_answers} wrong answers", flush=True)
        audit_cost = audit(parsed.pages, folder)
        show(f"audit of {parsed.pages:,}", audit_cost)
    small, large = costs
    ratio, growth = large.cpu / audit_cost.cpu, large.cpu / small.cpu
    print(f"{ratio:.2f} of the audit's CPU time; {growth:.1f} times as long for ten times the pages")
    sys.exit(
        bool(wrong_rows or wrong_answers)
        or ratio > MOST_TIME
        or large.megabytes > MOST_MEGABYTES
        or growth > MOST_GROWTH
    )
