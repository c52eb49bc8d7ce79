"""Writes the output folder, each file whole or not at all, and then the store's results."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from dupcrawl.analysis.duplicates.clusters import CLUSTER_KINDS, GROUP_KINDS
from dupcrawl.analysis.facts import Facts
from dupcrawl.closing.replacing import replacing
from dupcrawl.report.exports.fixes_csv import write_fixes
from dupcrawl.report.exports.server_rules import apache_rules, nginx_rules
from dupcrawl.report.file_names import APACHE, CLUSTERS, FILES, FIXES, GROUPS, NGINX, PAGES, REPORT, SUMMARY, TASK_URLS
from dupcrawl.report.formats import ClusterRow, PageRow, Summary
from dupcrawl.report.html.render import Report
from dupcrawl.report.rows import PageRows, cluster_row, finding_row, group_row, text_id_of_row
from dupcrawl.report.summary import Coverage, Run, Tally, add_warnings, summarize
from dupcrawl.report.task_urls import task_urls
from dupcrawl.rules.judging import Findings
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.results import publish
from dupcrawl.tasks.plan import Plan


class Results(NamedTuple):
    facts: Facts
    findings: Findings
    plan: Plan
    coverage: Coverage
    run: Run


def write_outputs(out: Path, results: Results, store: CrawlData, started: float) -> Summary:
    facts, findings, plan = results.facts, results.findings, results.plan
    clusters = [cluster_row(cluster, facts) for cluster in facts.clusters.of_kinds(CLUSTER_KINDS)]
    groups = [group_row(group) for group in facts.clusters.of_kinds(GROUP_KINDS)]
    rows = PageRows(facts, findings, plan, store)
    tally, report = Tally(), Report(facts, findings, plan)

    def stored_rows() -> Iterator[tuple[int | None, PageRow]]:
        for row in read_lines(out / PAGES):
            yield text_id_of_row(facts, row["page_url"]), row

    with replacing(out, *FILES) as paths:
        with paths[PAGES].open("wb") as pages:
            for row in rows:
                pages.write(json_line(rows.as_written(row)))
                tally.add(row)
                report.digest.add(row)
        summary = summary_of(results, tally, clusters)
        write_lines(paths[CLUSTERS], clusters)
        write_lines(paths[GROUPS], groups)
        add_warnings(summary, write_fixes(paths[FIXES], report.steps.noting(plan.fixes())))
        write_lines(paths[TASK_URLS], task_urls(plan, report.steps))
        paths[NGINX].write_text(nginx_rules(plan.redirects), "utf-8")
        paths[APACHE].write_text(apache_rules(plan.redirects), "utf-8")
        paths[REPORT].write_text(report.render(summary, store, out), "utf-8")
        summary["seconds"]["analysis"] = round(time.monotonic() - started, 2)
        paths[SUMMARY].write_bytes(json_document(summary))
    publish(store, stored_rows, clusters, groups, summary, [out / name for name in FILES])
    return summary


def summary_of(results: Results, tally: Tally, clusters: list[ClusterRow]) -> Summary:
    """`tally` has counted the rows."""
    facts, findings, plan, coverage, run = results
    tally.add_findings([finding_row(finding) for finding in findings.of_sites])
    return summarize(facts, findings, plan, tally.counts(clusters), coverage, run)


def json_line(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)


def json_document(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def write_lines(path: Path, values: Iterable[object]) -> None:
    with path.open("wb") as lines:
        lines.writelines(map(json_line, values))


def read_lines(path: Path) -> Iterator[Any]:
    with path.open("rb") as lines:
        yield from map(orjson.loads, lines)
