"""The report of a large site: its size, its share of the closing stage, and the time to each view in Chromium.

The pages are put straight into a store, since only the closing stage matters here. Of every ten, six are products,
one repeats a product under a tracking parameter, one is a product lightly edited, and two belong to a farm.

  python -m benchmarks.report [--pages 130000] [--out DIR]

A DIR that has a report already is only opened.
"""

import argparse
import time
from array import array
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from playwright.sync_api import Page, sync_playwright

from dupcrawl.closing.close_audit import close_audit
from dupcrawl.content.stages import Stages
from dupcrawl.model import Kind, Note, Outcome, Reading, Topic, Visit, VisitRecord
from dupcrawl.options.table import Options
from dupcrawl.report.html.render import Report
from dupcrawl.store.audits import ensure_audit, open_database
from dupcrawl.store.crawl_data import CrawlData, compress
from dupcrawl.store.database import batched
from dupcrawl.urls import key_of
from tests.end_to_end.report.browsing import launch
from tests.support.sites import prose

SITE = "shop.test"
VIEWS = {
    "the largest task": "({task: audit.tasks.reduce((a, b) => (b.urls > a.urls ? b : a)).task_id})",
    "the largest group": "({group: audit.groups.reduce((a, b) => (b.size > a.size ? b : a)).id})",
    "a URL": "({url: wholeUrl(urls.address.length - 1)})",
    "all URLs": "({view: 'urls'})",
    "a search": "({view: 'urls', q: 'plumber town128'})",
    "all groups": "({view: 'groups'})",
}
# Ends when the view is painted, with its texts.
_TIME_TO_VIEW = """async (place) => {
    const started = performance.now();
    const changed = new Promise((done) => addEventListener("hashchange", done, {once: true}));
    location.hash = addressOf(place);
    await changed;
    do await new Promise(requestAnimationFrame); while (document.querySelector("[aria-busy]"));
    await new Promise((done) => setTimeout(done));
    return performance.now() - started;
}"""


def pages(count: int) -> Iterator[tuple[str, str, str]]:
    """Each page's path, title and text."""
    farm = prose("farm", 12)
    for n in range(count):
        product = n - n % 10 if n % 10 in (6, 7) else n
        name = prose(f"name {product}", 1)[:40].rstrip(".")
        path = f"/category-{product % 37}/{name.lower().replace(' ', '-')}-{product}"
        text = prose(f"product {product}", 8)
        if n % 10 >= 8:
            yield f"/plumbers/town{n}", f"Plumber in Town{n}", f"plumber in town{n}. {farm} call us in town{n}"
        elif n % 10 == 7:
            yield f"{path}-green", f"{name}, green | Shop", f"{text} now in green"
        else:
            yield f"{path}?ref=feed" if n % 10 == 6 else path, f"{name} | Shop", text


def fill_store(store: CrawlData, options: Options, count: int) -> None:
    stages = Stages.of(options)
    store.database.run(lambda: store.add([], [Note(Topic.SITE, SITE)]))
    previous = 0
    for batch in batched(pages(count), 2_000):
        records = []
        for path, title, words in batch:
            text = stages.signed(words.lower())
            visit = Visit(f"https://{SITE}{path}", Kind.PAGE, Outcome.PAGE, status=200, title=title, language="en")
            visit.reading = Reading(text.id, stages.recipe)
            html = compress(f"<p>{words}</p>".encode())
            records.append(VisitRecord(visit, array("q", [previous]).tobytes(), html, text))
            previous = key_of(visit.url)
        store.database.run(lambda records=records: store.add(records, []))


def write_audit(out: Path, count: int) -> None:
    out.mkdir(parents=True, exist_ok=True)
    options = Options().updated({"start": f"https://{SITE}/", "rewrites": "0"})
    rendering: list[float] = []
    with closing(open_database(out / "crawl.sqlite")) as database:
        store = CrawlData(database, ensure_audit(database, "benchmark", options.shown()).id)
        fill_store(store, options, count)
        started = time.process_time()
        with patch.object(Report, "render", timed(Report.render, rendering)):
            close_audit(store, "benchmark", options, out, lambda step: None)
    closing_stage = time.process_time() - started
    print(f"Closing stage {closing_stage:.1f} s of CPU in this process, of which the report {rendering[0]:.1f} s")


def timed(function: Callable[..., Any], seconds: list[float]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        started = time.process_time()
        result = function(*arguments)
        seconds.append(time.process_time() - started)
        return result

    return call


def measure_views(tab: Page, report: Path) -> None:
    """Beside the time that passes, the CPU time of the tab's main thread, which other programs do not inflate."""
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable")

    def cpu() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(1000 * metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    tab.set_default_timeout(120_000)
    tab.goto(report.resolve().as_uri(), wait_until="commit")
    tab.wait_for_selector("body[data-ready]")
    ready = tab.evaluate("performance.now()")
    painted = tab.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
    listed, total = tab.evaluate("[urls.address.length, audit.urlTotal]")
    print(f"{report.stat().st_size / 1e6:.1f} MB, listing {listed:,} of {total:,} URLs")
    print(f"{'the first screen':20}{painted:8.0f} ms")
    print(f"{'the data':20}{ready:8.0f} ms{cpu():8.0f} ms of CPU")
    for name, place in VIEWS.items():
        before = cpu()
        passed = tab.evaluate(_TIME_TO_VIEW, tab.evaluate(place))
        print(f"{name:20}{passed:8.0f} ms{cpu() - before:8.0f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=130_000)
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        out = arguments.out or Path(scratch)
        if not (out / "report.html").exists():
            write_audit(out, arguments.pages)
        with sync_playwright() as playwright:
            measure_views(launch(playwright).new_page(), out / "report.html")


if __name__ == "__main__":
    main()
