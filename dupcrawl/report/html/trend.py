"""Duplicates over time, as the points of a chart."""

from datetime import datetime
from typing import NamedTuple

from dupcrawl.report.formats import Summary
from dupcrawl.report.history import duplicated
from dupcrawl.report.wording import day_of


class Point(NamedTuple):
    day: str
    duplicated: int
    pages: int
    x: float  # both in percent of the chart, from its top left corner
    y: float


def trend_points(summary: Summary) -> list[Point]:
    """The earlier audits and then this one, placed by their time. Empty without an earlier one."""
    if not summary["changes"]:
        return []
    audits = [*summary["history"], summary["changes"]["now"]]
    times = [datetime.fromisoformat(audit["started_at"]) for audit in audits]
    counts = [duplicated(audit["counts"]) for audit in audits]
    has_one_day = times[-2].date() == times[-1].date()
    start, most = min(times), max(counts) or 1
    span = (max(times) - start).total_seconds() or 1
    return [
        Point(
            day=f"{day_of(time)}, {time:%H:%M} UTC" if has_one_day else day_of(time),
            duplicated=count,
            pages=audit["counts"]["pages"],
            x=round(100 * (time - start).total_seconds() / span, 1),
            y=round(100 - 100 * count / most, 1),
        )
        for audit, time, count in zip(audits, times, counts, strict=True)
    ]
