"""What `dupcrawl audits` prints."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from dupcrawl.finished_audits.site_history import Figures, SiteHistory, direction, new_tasks, worst_first
from dupcrawl.report.history import NEW
from dupcrawl.report.wording import counted, percent
from dupcrawl.shortening import clipped
from dupcrawl.store.database import Database
from dupcrawl.store.history import Entry

_FIGURES = ("VERDICT", "PAGES", "DUPLICATED", "SHARE", "CRITICAL")
_SITE_LENGTH = 80


def audit_lines(audits: Iterable[Entry]) -> Iterator[str]:
    rows = [
        (audit.name, _time(audit), audit.status, *_figure_cells(audit), clipped(audit.site, _SITE_LENGTH))
        for audit in audits
    ]
    return _table([("NAME", "STARTED", "STATUS", *_FIGURES, "SITE"), *rows])


def ranking_lines(histories: Iterable[SiteHistory]) -> Iterator[str]:
    rows = []
    for history in worst_first(histories):
        audit = history.standing
        source = (audit.name, _time(audit), audit.status) if audit else ("-", "-", "-")
        rows.append((clipped(history.site, _SITE_LENGTH), *_figure_cells(audit), *source, _later(history, audit)))
    return _table([("SITE", *_FIGURES, "AUDIT", "STARTED", "STATUS", "LATER AUDITS"), *rows])


def trend_lines(history: SiteHistory) -> Iterator[str]:
    """The newest complete audit against the first, and against the one before it."""
    complete = history.complete
    if len(complete) < 2:
        yield "It takes two complete audits to tell a trend."
        return
    for then in {audit.name: audit for audit in (complete[0], complete[-2])}.values():
        yield f"{_comparison(then, complete[-1]).capitalize()}."
    yield from _later_lines(history)


def news_lines(database: Database, history: SiteHistory, since: datetime) -> Iterator[str]:
    complete = history.complete
    if not complete:
        yield f"{history.site}: no audit is complete ({_later(history, None)})."
        return
    then, now = history.as_of(since), complete[-1]
    if then is now:
        yield f"{history.site}: no audit is complete after that of {_time(then)}, so there is nothing to compare."
    else:
        yield f"{history.site}: {_comparison(then, now)}."
        yield from (f"  {line}" for line in _task_lines(database, then, now))
    yield from (f"  {line}" for line in _later_lines(history))


def _task_lines(database: Database, then: Entry, now: Entry) -> Iterator[str]:
    tasks, command = new_tasks(database, then, now), shlex.join(["dupcrawl", "diff", then.name, now.name])
    if tasks is None:
        yield "An earlier version made one of the two, so their tasks are not compared here."
    elif not tasks:
        yield "No task is new or has grown."
    for task in tasks or ():
        extent = counted(task["urls"], "URL") if task["urls"] else "the whole site"
        growth = extent if task["trend"] == NEW else f"{task['added']:,} more, now {extent}"
        yield f"{task['trend'].capitalize()}: {task['severity']}: {task['title']} ({growth})"
    yield f"Every finding, and lost pages: {command}"


def _comparison(then: Entry, now: Entry) -> str:
    old, new = Figures.of(then), Figures.of(now)
    return (
        f"{direction(old, new)} since {_time(then)}: "
        f"from {old.duplicated:,} of {counted(old.pages, 'page')} duplicated to {new.duplicated:,} of {new.pages:,}, "
        f"and from {counted(old.critical, 'critical finding')} to {new.critical:,}"
    )


def _later_lines(history: SiteHistory) -> Iterator[str]:
    if later := _later(history, history.standing):
        yield f"Later audits are not counted: {later}."


def _later(history: SiteHistory, audit: Entry | None) -> str:
    later = history.audits[history.audits.index(audit) + 1 :] if audit else history.audits
    return ", ".join(f"{count:,} {status}" for status, count in Counter(audit.status for audit in later).items())


def _figure_cells(audit: Entry | None) -> tuple[str, ...]:
    if not audit or not audit.verdict:
        return ("-",) * len(_FIGURES)
    figures = Figures.of(audit)
    return audit.verdict, str(figures.pages), str(figures.duplicated), percent(figures.share), str(figures.critical)


def _time(audit: Entry) -> str:
    return f"{audit.started_at:%Y-%m-%d %H:%M}"


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
