"""Writes an audit's workbook or tickets, and works out the tasks of one whose files have none."""

from pathlib import Path

from dupcrawl.analysis.clusters import CLUSTER_KINDS
from dupcrawl.closing.close_audit import evaluate
from dupcrawl.closing.gather_facts import Announce
from dupcrawl.closing.lookup import reading_files
from dupcrawl.closing.outputs import read_lines, staged, summary_of, write_lines
from dupcrawl.errors import ArgumentError
from dupcrawl.options.table import Options
from dupcrawl.report.exports.tickets import write_tickets
from dupcrawl.report.exports.workbook import write_workbook
from dupcrawl.report.file_names import TASK_URLS
from dupcrawl.report.formats import Summary
from dupcrawl.report.rows import PageRows, cluster_row
from dupcrawl.report.steps import Steps
from dupcrawl.report.summary import Tally
from dupcrawl.report.task_urls import task_urls
from dupcrawl.store.crawl_data import CrawlData

WORKBOOK, TICKETS = ".xlsx", ".md"


def check_target(target: Path) -> None:
    if target.suffix.lower() not in (WORKBOOK, TICKETS):
        raise ArgumentError(f"{target} must end in {WORKBOOK} for a workbook, or in {TICKETS} for tickets.")
    if not target.parent.is_dir():
        raise ArgumentError(f"Cannot write {target}: there is no folder {target.parent}.")
    if target.is_dir():
        raise ArgumentError(f"Cannot write {target}: it is a folder.")


def has_tasks(folder: Path, summary: Summary) -> bool:
    """The first release wrote none."""
    return "tasks" in summary and (folder / TASK_URLS).is_file()


def work_out_tasks(store: CrawlData, name: str, options: Options, folder: Path, announce: Announce) -> Summary:
    """Analyze the stored crawl, write the tasks' URLs into `folder`, and return the summary. No result is stored."""
    results = evaluate(store, name, options, folder, announce)
    facts, plan = results.facts, results.plan
    tally, steps = Tally(), Steps(facts)
    for row in PageRows(facts, results.findings, plan, store):
        tally.add(row)
    for fix in plan.fixes():
        steps.note(fix)
    write_lines(folder / TASK_URLS, task_urls(plan, steps))
    return summary_of(results, tally, [cluster_row(one, facts) for one in facts.clusters.of_kinds(CLUSTER_KINDS)])


def export(folder: Path, summary: Summary, target: Path, scratch: Path) -> None:
    """Write `target` whole or not at all, from a folder that has tasks."""
    with staged(target.parent, target.name) as paths, reading_files(folder):
        if target.suffix.lower() == TICKETS:
            write_tickets(paths[target.name], summary)
        else:
            write_workbook(paths[target.name], summary, read_lines(folder / TASK_URLS), scratch)
