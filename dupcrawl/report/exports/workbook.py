"""The workbook that a consultant sends: overview, tasks, inventory, and every change. Memory does not grow with it."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from dupcrawl.model import Json
from dupcrawl.report.exports.sheets import Column, Link, Styles, Table, Value, fit_height, write_cell
from dupcrawl.report.fates import ENDINGS, Ending
from dupcrawl.report.formats import InventoryCounts, Summary, TaskRow
from dupcrawl.report.policies import Policies, Policy
from dupcrawl.report.verdict import reasons_for_partial, sites_of, verdict_of
from dupcrawl.report.wording import (
    CLASSES,
    NOT_FORECAST,
    NOTATION,
    OUTCOMES,
    ROLES,
    describe_left_out,
    disallow_lines,
    done_when,
    forecast_stages,
)
from dupcrawl.rules.rule import Action

_URL_WIDTH = 58
_CLICKS = "Clicks"
_LABEL_WIDTH, _FIGURE_WIDTH, _REMARK_WIDTH = _OVERVIEW_WIDTHS = (30, 12, 90)
_REFERENCES = {Action.LINK.value: "Link", Action.SITEMAP.value: "Sitemap entry", Action.HREFLANG.value: "hreflang link"}
_SHEETS = {
    "Tasks": "What to change, first things first.",
    "URLs": "Every URL of every task, with its one change.",
    "Related changes": "The links, sitemap entries and other pages to change along with those URLs. Where a change "
    "has several places, the audit's fixes.csv names them all.",
    "URL patterns": f"The site by template, a row for each policy. {NOTATION}",
    "Parameters": "The same, by parameter.",
}


class _Change(NamedTuple):
    line: Json
    step: Json | None


class _InventoryLine(NamedTuple):
    name: str
    role: str
    counts: InventoryCounts | None  # on its first line only, so that a column's sum is right
    policy: Policy


def write_workbook(path: Path, summary: Summary, task_urls: Iterable[Json], scratch: Path) -> None:
    """`task_urls` are the lines of `task_urls.jsonl`. Rows wait in `scratch` until the file is packed."""
    from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

    try:
        return _write(path, summary, task_urls, scratch)
    except (OSError, FileCreateError) as error:
        failure = OSError(*(error if isinstance(error, OSError) else error.args[0]).args)
        # XlsxWriter leaves its files open. On a full disk each would print a traceback as it is collected.
        usual_hook, sys.unraisablehook = sys.unraisablehook, lambda _: None
    gc.collect()
    sys.unraisablehook = usual_hook
    raise failure


def _write(path: Path, summary: Summary, task_urls: Iterable[Json], scratch: Path) -> None:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    tasks = {task["task_id"]: task for task in summary["tasks"]}
    ranks = {task_id: rank for rank, task_id in enumerate(tasks, 1)}
    links: dict[str, Link] = {}
    has_traffic = any(task["clicks"] is not None for task in tasks.values())

    def shown(columns: list[Column[Any]]) -> list[Column[Any]]:
        return [column for column in columns if has_traffic or column.heading != _CLICKS]

    with path.open("wb") as file, Workbook(file, {"constant_memory": True, "tmpdir": scratch}) as book:
        book.use_zip64()
        wrapped, one_line = Styles(book, wraps=True), Styles(book, wraps=False)
        _write_overview(book.add_worksheet("Overview"), summary, wrapped)
        task_table = Table(book, wrapped, "Tasks", shown(_task_columns(ranks, links)))
        url_table = Table(book, one_line, "URLs", shown(_url_columns(tasks, ranks)))
        related_table = Table(book, one_line, "Related changes", _related_columns(ranks))
        policies = Policies(summary)
        for line in task_urls:
            task, steps = tasks[line["task_id"]], line["steps"]
            if not line["is_related"]:
                own = _own_step(line)
                steps = [step for step in steps if step is not own]
                links.setdefault(task["task_id"], Link(task["urls"], *url_table.add(_Change(line, own))))
                if line.get("url_pattern") is not None:
                    ending = Ending(line["fate"]["ending"])
                    policies.add(task["task_id"], line["url"], line["url_pattern"], ending, line["is_first_task"])
            for step in steps if task["urls"] else ():
                related_table.add(_Change(line, step))
        for task in tasks.values():
            task_table.add(task)
        for table in (task_table, url_table, related_table):
            table.finish()
        for name, lines in _inventory(summary, policies).items():
            inventory = Table(book, one_line, name, shown(_inventory_columns(name)))
            for inventory_line in lines:
                inventory.add(inventory_line)
            inventory.finish()


def _own_step(line: Json) -> Json | None:
    """The change to the URL itself. What names the URL has rows of its own."""
    return next((step for step in line["steps"] if step["url"] == line["url"] and not step["places"]), None)


def _task_columns(ranks: dict[str, int], links: dict[str, Link]) -> list[Column[TaskRow]]:
    return [
        Column("Task", 9, lambda task: ranks[task["task_id"]]),
        Column("Severity", 12, lambda task: task["severity"].capitalize()),
        Column("What is wrong", 48, lambda task: task["title"]),
        Column("URLs", 11, lambda task: links.get(task["task_id"], "Whole site")),
        Column(_CLICKS, 11, lambda task: task["clicks"]),
        Column("What to change", 62, lambda task: task["action"]),
        Column("Why it matters", 62, lambda task: task["why"]),
        Column("Done when", 48, done_when),
        Column("Later, in robots.txt", 34, lambda task: "\n".join(disallow_lines(task))),
        Column("Task ID", 20, lambda task: task["task_id"]),
    ]


def _url_columns(tasks: dict[str, TaskRow], ranks: dict[str, int]) -> list[Column[_Change]]:
    def what_to_do(change: _Change) -> str:
        """A task that only mends references has one kind of them for a URL, or else its own words cover all."""
        advice = {step["advice"] for step in ([change.step] if change.step else change.line["steps"])}
        return str(advice.pop()) if len(advice) == 1 else tasks[change.line["task_id"]]["action"]

    def fate(change: _Change) -> str | None:
        return ENDINGS[change.line["fate"]["ending"]][0] if change.line.get("fate") else None

    return [
        Column("Task", 9, lambda change: ranks[change.line["task_id"]]),
        Column("Severity", 12, lambda change: tasks[change.line["task_id"]]["severity"].capitalize()),
        Column("URL", _URL_WIDTH, lambda change: change.line["url"]),
        Column("What to do here", 56, what_to_do),
        Column("URL to keep", _URL_WIDTH, lambda change: change.line["preferred_url"]),
        Column("Fate", 24, fate),
        Column(_CLICKS, 11, lambda change: change.line["clicks"]),
        Column("Title", 40, lambda change: change.line["title"]),
        Column("URL pattern", 32, lambda change: change.line.get("url_pattern")),
        Column("Page type", 13, lambda change: (change.line["page_type"] or "").capitalize()),
        Column("What is wrong", 60, lambda change: tasks[change.line["task_id"]]["title"]),
        Column("Task ID", 20, lambda change: change.line["task_id"]),
    ]


def _related_columns(ranks: dict[str, int]) -> list[Column[_Change]]:
    def of_step(value: Callable[[Json], Value]) -> Callable[[_Change], Value]:
        return lambda change: value(change.step) if change.step else None

    return [
        Column("Task", 9, lambda change: ranks[change.line["task_id"]]),
        Column("Kind", 15, of_step(lambda step: _REFERENCES.get(step.get("action", ""), "Page"))),
        Column("URL", _URL_WIDTH, of_step(lambda step: step["url"])),
        Column("What to do", 56, of_step(lambda step: step["advice"])),
        Column("URL to keep", _URL_WIDTH, of_step(lambda step: step["target"])),
        Column("Places", 10, of_step(lambda step: step["place_count"] or None)),
        Column("First place", _URL_WIDTH, of_step(lambda step: next(iter(step["places"]), None))),
        Column("Task ID", 20, lambda change: change.line["task_id"]),
    ]


def _inventory(summary: Summary, policies: Policies) -> dict[str, list[_InventoryLine]]:
    def lines(name: str, role: str, counts: InventoryCounts) -> Iterator[_InventoryLine]:
        for number, policy in enumerate(policies.of(name, counts)):
            yield _InventoryLine(name, role, None if number else counts, policy)

    return {
        "URL patterns": [
            line for row in summary.get("url_patterns", ()) for line in lines(row["url_pattern"], "", row)
        ],
        "Parameters": [
            line for row in summary.get("parameters", ()) for line in lines(f"?{row['name']}", ROLES[row["role"]], row)
        ],
    }


def _inventory_columns(sheet: str) -> list[Column[_InventoryLine]]:
    def count(heading: str, of: Callable[[InventoryCounts], int | None]) -> Column[_InventoryLine]:
        return Column(heading, max(11, len(heading) + 4), lambda line: of(line.counts) if line.counts else None)

    role: list[Column[_InventoryLine]] = [Column("What it does", 22, lambda line: line.role)]
    return [
        Column(sheet.removesuffix("s"), 48, lambda line: line.name),
        *(role if sheet == "Parameters" else []),
        count("Pages", lambda counts: counts["urls"]),
        count("Indexable", lambda counts: counts["indexable"]),
        count("Duplicated", lambda counts: counts["duplicated"]),
        count("No canonical", lambda counts: counts["without_canonical"]),
        count("In a sitemap", lambda counts: counts["in_sitemap"]),
        count(_CLICKS, lambda counts: counts["clicks"]),
        Column("Policy", 28, lambda line: line.policy.label),
        Column("For pages", 13, lambda line: line.policy.pages),
        Column("Task", 9, lambda line: line.policy.rank),
    ]


def _write_overview(sheet: Any, summary: Summary, styles: Styles) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    for column, width in enumerate(_OVERVIEW_WIDTHS):
        sheet.set_column(column, column, width)
    sheet.write_string(0, 0, f"Duplicate content audit of {sites_of(summary)}", styles.title)
    row = 1
    for heading, lines in _overview(summary).items():
        if not lines:
            continue
        row += 1
        for column in range(len(_OVERVIEW_WIDTHS)):
            sheet.write_string(row, column, "" if column else heading, styles.heading)
        for label, figure, remark in lines:
            row += 1
            fit_height(sheet, row, [(label, _LABEL_WIDTH), (remark, _REMARK_WIDTH)])
            sheet.write_string(row, 0, label, styles.label)
            write_cell(sheet, row, 1, figure, styles)
            write_cell(sheet, row, 2, remark, styles)
        row += 1


def _overview(summary: Summary) -> dict[str, list[tuple[str, Value, Value]]]:
    """Under each heading, lines of a label, a figure and a remark."""
    verdict, counts, tasks = verdict_of(summary), summary["counts"], summary["tasks"]
    reach = [("Partial audit", None, reason) for reason in reasons_for_partial(summary)]
    if summary["left_out"]:
        reach.append(("Left out", None, f"{describe_left_out(summary['left_out'])}."))
    severities = {severity: sum(task["severity"] == severity for task in tasks) for severity in counts["actionable"]}
    stages = forecast_stages(summary)
    forecast: list[tuple[str, Value, Value]] = [
        (stage.name, stage.duplicates, f"{stage.exact:,} exact, {stage.near:,} near. {stage.label}.")
        for stage in stages
    ]
    if stages and stages[-1].duplicates:
        forecast.append(("", None, NOT_FORECAST))
    return {
        "Verdict": [(verdict.label, None, f"{verdict.headline}. {verdict.meaning}"), *reach],
        "Exact and near duplicates left": forecast,
        "Tasks": [(severity.capitalize(), count, None) for severity, count in severities.items()],
        "Pages": [(CLASSES[name][0], count, CLASSES[name][1]) for name, count in counts["classes"].items()],
        "URLs checked": [(OUTCOMES[name], count, None) for name, count in counts["outcomes"].items() if count],
        "In this workbook": [(name, None, contents) for name, contents in _SHEETS.items()],
    }
