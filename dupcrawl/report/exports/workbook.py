"""The workbook that a consultant sends: an overview, the tasks, and every URL of each. Memory does not grow with it."""

import gc
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from dupcrawl.model import Json
from dupcrawl.report.exports.sheets import Column, Link, Styles, Table, Value, fit_height, write_cell
from dupcrawl.report.formats import Summary, TaskRow
from dupcrawl.report.verdict import reasons_for_partial, sites_of, verdict_of
from dupcrawl.report.wording import CLASSES, OUTCOMES, describe_left_out

_URL_WIDTH = 58
_CLICKS = "Clicks"
_LABEL_WIDTH, _FIGURE_WIDTH, _REMARK_WIDTH = _OVERVIEW_WIDTHS = (30, 12, 90)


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
        url_columns = shown(_url_columns(tasks, ranks))
        url_table = Table(book, one_line, "URLs", url_columns)
        related_table: Table[Json] | None = None
        for line in task_urls:
            task = tasks[line["task_id"]]
            if not line["is_related"]:
                links.setdefault(task["task_id"], Link(task["urls"], *url_table.add(line)))
            elif task["urls"]:
                related_table = related_table or Table(book, one_line, "Related changes", url_columns)
                related_table.add(line)
        for task in tasks.values():
            task_table.add(task)
        for table in (task_table, url_table, related_table):
            if table:
                table.finish()


def _task_columns(ranks: dict[str, int], links: dict[str, Link]) -> list[Column[TaskRow]]:
    return [
        Column("Task", 9, lambda task: ranks[task["task_id"]]),
        Column("Severity", 12, lambda task: task["severity"].capitalize()),
        Column("What is wrong", 48, lambda task: task["title"]),
        Column("URLs", 11, lambda task: links.get(task["task_id"], "Whole site")),
        Column(_CLICKS, 11, lambda task: task["clicks"]),
        Column("What to change", 62, lambda task: task["action"]),
        Column("Why it matters", 62, lambda task: task["why"]),
        Column("Task ID", 20, lambda task: task["task_id"]),
    ]


def _url_columns(tasks: dict[str, TaskRow], ranks: dict[str, int]) -> list[Column[Json]]:
    return [
        Column("Task", 9, lambda line: ranks[line["task_id"]]),
        Column("Severity", 12, lambda line: tasks[line["task_id"]]["severity"].capitalize()),
        Column("URL", _URL_WIDTH, lambda line: line["url"]),
        Column("Title", 36, lambda line: line["title"]),
        Column("URL to keep", _URL_WIDTH, lambda line: line["preferred_url"]),
        Column("What to do here", 120, lambda line: _steps(line) or tasks[line["task_id"]]["action"]),
        Column(_CLICKS, 11, lambda line: line["clicks"]),
        Column("Page type", 13, lambda line: (line["page_type"] or "").capitalize()),
        Column("What is wrong", 60, lambda line: tasks[line["task_id"]]["title"]),
        Column("Task ID", 20, lambda line: line["task_id"]),
    ]


def _steps(line: Json) -> str:
    return " | ".join(" ".join(_step_parts(step, line["url"])) for step in line["steps"])


def _step_parts(step: Json, subject: str) -> Iterator[str]:
    yield step["advice"]
    if step["url"] != subject:
        yield f"Link: {step['url']}"
    if step["target"] not in (None, step["url"]):
        yield f"Target: {step['target']}"
    if step["places"] and step["places"] != [subject]:
        more = step["place_count"] - 1
        yield f"On: {step['places'][0]}" + (f" and {more:,} more, all in fixes.csv" if more else "")


def _write_overview(sheet: Any, summary: Summary, styles: Styles) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    for column, width in enumerate(_OVERVIEW_WIDTHS):
        sheet.set_column(column, column, width)
    sheet.write_string(0, 0, f"Duplicate content audit of {sites_of(summary)}", styles.title)
    row = 1
    for heading, lines in _overview(summary).items():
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
    return {
        "Verdict": [(verdict.label, None, f"{verdict.headline}. {verdict.meaning}"), *reach],
        "Tasks": [(severity.capitalize(), count, None) for severity, count in severities.items()],
        "Pages": [(CLASSES[name][0], count, CLASSES[name][1]) for name, count in counts["classes"].items()],
        "URLs checked": [(OUTCOMES[name], count, None) for name, count in counts["outcomes"].items() if count],
    }
