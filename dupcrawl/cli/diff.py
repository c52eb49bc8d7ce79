"""Compare two audits: what is fixed, new, lost, still open or not rechecked.

Only actionable findings count. One is fixed only if NEW_DIR fetched its page again, and the pages it depended on.
One is new only if OLD_DIR could have seen it. A page that searchers can no longer find is a new lost_page.

  dupcrawl diff audit-march audit-april --fail-on critical
  dupcrawl diff audit-march audit-april --tasks
  dupcrawl diff audit-main audit-branch --markdown > comment.md
"""

import argparse
import json
import sys
from collections.abc import Iterator

from dupcrawl.cli.flags import add_config_flag, add_store_flags, given_flags, opened
from dupcrawl.errors import ArgumentError
from dupcrawl.finished_audits.comparing import compare_audits
from dupcrawl.options.config import with_config
from dupcrawl.options.table import Options
from dupcrawl.report.audit_diff.comment import Comment
from dupcrawl.report.audit_diff.findings import LABELS, Change, Comparison, by_kind
from dupcrawl.report.audit_diff.tasks import TaskChange, compare_tasks
from dupcrawl.report.gate import diff_exit_status
from dupcrawl.report.text.terminal import say
from dupcrawl.rules.clicks import lost_page
from dupcrawl.run.preflight import check_fail_on

_TASK_LINE = "{old:>9}  {new:>9}  {trend:>{width}}  {title}"
_TREND_WIDTH = 8
_URLS_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD_DIR", help="the earlier audit's output folder")
    parser.add_argument("new", metavar="NEW_DIR", help="the later audit's output folder")
    parser.add_argument(
        "--json", action="store_true", help="print every finding, under fixed, new, open, not_rechecked, unseen_before"
    )
    parser.add_argument("--markdown", action="store_true", help="print a comment for a pull request")
    parser.add_argument("--tasks", action="store_true", help="list the tasks instead, with their URLs in each audit")
    parser.add_argument(
        "--fail-on",
        "--fail_on",
        metavar="VALUE",
        help="critical, warning, notice or codes: exit with 3 on such a new finding, or with 4 if NEW_DIR lacks pages",
    )
    add_store_flags(parser)
    add_config_flag(parser, "fail_on and db")


def run(parsed: argparse.Namespace) -> int:
    configured = with_config(given_flags(parsed)).get("fail_on")
    fail_on = Options().updated({"fail_on": configured if parsed.fail_on is None else parsed.fail_on}).fail_on
    check_fail_on(fail_on)
    if parsed.markdown and (parsed.json or parsed.tasks):
        raise ArgumentError("--markdown has the findings and the tasks, so give it without --json and --tasks.")
    cautions: list[str] = []
    with opened(parsed.old, parsed) as old, opened(parsed.new, parsed) as new:
        comparison = compare_audits(old, new, cautions.append)
    say((f"Warning: {caution}" for caution in cautions), sys.stderr)
    status, reason = diff_exit_status(comparison, fail_on)
    if parsed.markdown:
        say(Comment(comparison).lines(fail_on, cautions), sys.stdout)
    elif parsed.tasks:
        _show_tasks(compare_tasks(comparison.old, comparison.new), parsed.json)
    elif parsed.json:
        _show_json({name: [*map(Change._asdict, found)] for name, found in comparison.changes._asdict().items()})
    else:
        say(_finding_lines(comparison), sys.stdout)
    say(filter(None, [reason]), sys.stderr)
    return status


def _show_json(value: object) -> None:
    """In ASCII, which means the same under every console's encoding and through every shell's redirection."""
    say(json.dumps(value, indent=2).splitlines(), sys.stdout)


def _finding_lines(comparison: Comparison) -> Iterator[str]:
    for name, changes in comparison.changes._asdict().items():
        if changes:
            yield f"{LABELS[name].capitalize()}:"
            for (severity, code), found in by_kind(changes):
                yield f"  {severity} {code} ({len(found):,})"
                yield from (f"    {_described(change, comparison)}" for change in found[:_URLS_SHOWN])
                if len(found) > _URLS_SHOWN:
                    yield f"    and {len(found) - _URLS_SHOWN:,} more; --json lists all"
            yield ""
    yield comparison.changes.counted()


def _described(change: Change, comparison: Comparison) -> str:
    lost = comparison.losses.lost.get(change.page_url) if change.code == lost_page.code else None
    if lost is None:
        return change.page_url
    return f"{change.page_url} {lost.because}" + (f"; its text is at {lost.successor}" if lost.successor else "")


def _show_tasks(tasks: list[TaskChange], as_json: bool) -> None:
    if as_json:
        _show_json([task._asdict() for task in tasks])
    else:
        say(_task_lines(tasks), sys.stdout)


def _task_lines(tasks: list[TaskChange]) -> Iterator[str]:
    if not tasks:
        yield "Neither audit lists a task."
        return
    width = max(_TREND_WIDTH, *(len(task.trend) for task in tasks))
    yield _TASK_LINE.format(old="OLD URLS", new="NEW URLS", trend="", width=width, title="TASK")
    for task in tasks:
        yield _TASK_LINE.format(
            old=f"{task.old:,}", new=f"{task.new:,}", trend=task.trend, width=width, title=task.title
        )
