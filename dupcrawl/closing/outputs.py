"""Writes the output folder, each file whole or not at all, and then the store's results."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Json
from dupcrawl.report.exports.fixes_csv import write_fixes
from dupcrawl.report.exports.server_rules import apache_rules, nginx_rules
from dupcrawl.report.file_names import APACHE, CLUSTERS, FILES, FIXES, NGINX, PAGES, REPORT, SUMMARY
from dupcrawl.report.formats import Summary
from dupcrawl.report.html.render import Report
from dupcrawl.report.rows import PageRows, cluster_row, finding_row, text_id_of_row
from dupcrawl.report.summary import Coverage, Run, Tally, summarize
from dupcrawl.rules.judging import Findings
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.results import publish
from dupcrawl.tasks.fixes import FixList
from dupcrawl.tasks.redirects import plan_redirects


class Results(NamedTuple):
    facts: Facts
    findings: Findings
    coverage: Coverage
    run: Run


def write_outputs(out: Path, results: Results, store: CrawlData, started: float) -> Summary:
    facts, findings = results.facts, results.findings
    clusters = [cluster_row(cluster) for cluster in facts.clusters]
    redirects = plan_redirects(facts)
    tally, report = Tally(), Report()

    def text_of(url: str) -> str:
        text_id = text_id_of_row(facts, url)
        return "" if text_id is None else store.texts([text_id])[text_id]

    def written_rows() -> Iterator[tuple[int | None, Json]]:
        for row in read_lines(out / PAGES):
            yield text_id_of_row(facts, row["page_url"]), row

    with staged(out, *FILES) as paths:
        with paths[PAGES].open("wb") as pages:
            for row in PageRows(facts, findings, store):
                pages.write(json_line(row))
                tally.add(row)
                report.add(row)
        tally.add_findings([finding_row(finding) for finding in findings.of_sites])
        summary = summarize(facts, findings, tally.counts(clusters), results.coverage, results.run)
        paths[CLUSTERS].write_bytes(b"".join(map(json_line, clusters)))
        write_fixes(paths[FIXES], FixList(facts, findings, redirects))
        paths[NGINX].write_text(nginx_rules(list(redirects.values())), "utf-8")
        paths[APACHE].write_text(apache_rules(list(redirects.values())), "utf-8")
        paths[REPORT].write_text(report.render(summary, clusters, text_of), "utf-8")
        summary["seconds"]["analysis"] = round(time.monotonic() - started, 2)
        paths[SUMMARY].write_bytes(json_document(summary))
    publish(store, written_rows, clusters, summary)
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


def json_line(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)


def json_document(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def read_lines(path: Path) -> Iterator[Any]:
    with path.open("rb") as lines:
        yield from map(orjson.loads, lines)
