"""Writes the output folder, each file whole or not at all, and then the store's results."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Json
from dupcrawl.report.html.render import Report
from dupcrawl.report.rows import make_rows, text_id_of_row
from dupcrawl.report.summary import Coverage, Tally, summarize
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.results import publish
from dupcrawl.tasks.fixes import FixList
from dupcrawl.tasks.redirects import apache_rules, nginx_rules, plan_redirects

PAGES = "pages.jsonl"
CLUSTERS = "clusters.jsonl"
SUMMARY = "summary.json"
REPORT = "report.html"
FIXES = "fixes.csv"
NGINX = "redirects.nginx.conf"
APACHE = "redirects.apache.conf"
# The summary comes last: once it is there, so is the rest.
FILES = (PAGES, CLUSTERS, FIXES, NGINX, APACHE, REPORT, SUMMARY)


def write_outputs(out: Path, facts: Facts, store: CrawlData, coverage: Coverage, run: Json, started: float) -> Json:
    clusters = [cluster.as_json() for cluster in facts.clusters]
    redirects = plan_redirects(facts)
    tally, report = Tally(), Report()

    def text_of(url: str) -> str:
        text_id = text_id_of_row(facts, url)
        return "" if text_id is None else store.texts([text_id])[text_id]

    with staged(out, *FILES) as paths:
        with paths[PAGES].open("wb") as pages, paths[FIXES].open("w", encoding="utf-8", newline="") as fixes_file:
            fixes = FixList(fixes_file, facts, redirects)
            for row in make_rows(facts, store):
                pages.write(json_line(row))
                tally.add(row)
                fixes.add_row(row)
                report.add(row)
            summary = summarize(facts, tally, clusters, coverage, run)
            fixes.add_summary(summary)
        paths[CLUSTERS].write_bytes(b"".join(map(json_line, clusters)))
        paths[NGINX].write_text(nginx_rules(list(redirects.values())), "utf-8")
        paths[APACHE].write_text(apache_rules(list(redirects.values())), "utf-8")
        paths[REPORT].write_text(report.render(summary, clusters, text_of), "utf-8")
        summary["seconds"]["analysis"] = round(time.monotonic() - started, 2)
        paths[SUMMARY].write_bytes(json_document(summary))
    rows = lambda: ((text_id_of_row(facts, row["page_url"]), row) for row in read_lines(out / PAGES))  # noqa: E731
    publish(store, rows, clusters, summary)
    return summary


@contextmanager
def staged(folder: Path, *names: str) -> Iterator[dict[str, Path]]:
    """Paths to write to, which take the files' places only if all went well."""
    paths = {name: folder / f".{name}.part" for name in names}
    try:
        yield paths
        for path in paths.values():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        for name, path in paths.items():
            path.replace(folder / name)
    finally:
        for path in paths.values():
            path.unlink(missing_ok=True)


def json_line(value: Json) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)


def json_document(value: Json) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def read_lines(path: Path) -> Iterator[Json]:
    with path.open("rb") as lines:
        yield from map(orjson.loads, lines)
