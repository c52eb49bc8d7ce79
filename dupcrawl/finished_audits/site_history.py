"""The audits in a database by site: where each site stands, whether it improves, what is new, and what may go."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple, cast

from dupcrawl.model import Severity
from dupcrawl.report.formats import Counts, TaskChangeRow
from dupcrawl.report.history import GROWN, NEW, duplicated, task_changes
from dupcrawl.run.past import StoredAudit
from dupcrawl.store.audits import COMPLETE, PARTIAL, find_audit
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import Database
from dupcrawl.store.history import Entry


class Figures(NamedTuple):
    pages: int
    duplicated: int
    critical: int

    @classmethod
    def of(cls, audit: Entry) -> "Figures":
        """Of an audit with results."""
        counts = cast(Counts, audit.counts)
        return cls(counts["pages"], duplicated(counts), counts["actionable"][Severity.CRITICAL])

    @property
    def share(self) -> float:
        return self.duplicated / max(self.pages, 1)


class SiteHistory(NamedTuple):
    site: str
    audits: list[Entry]  # oldest first

    @property
    def complete(self) -> list[Entry]:
        return [audit for audit in self.audits if audit.status == COMPLETE]

    @property
    def standing(self) -> Entry | None:
        """The audit that speaks for the site: its newest complete one, or for want of any its newest partial one."""
        audits = self.complete or [audit for audit in self.audits if audit.status == PARTIAL]
        return audits[-1] if audits else None

    def as_of(self, time: datetime) -> Entry:
        """The complete audit that was the newest then, or else the first."""
        return next((audit for audit in reversed(self.complete) if audit.started_at <= time), self.complete[0])

    def expired(self, time: datetime) -> Iterator[Entry]:
        standing = self.standing
        return (audit for audit in self.audits if audit.started_at < time and audit is not standing)


def by_site(audits: Iterable[Entry]) -> list[SiteHistory]:
    histories: dict[str, SiteHistory] = {}
    for audit in audits:
        histories.setdefault(audit.site, SiteHistory(audit.site, [])).audits.append(audit)
    return [histories[site] for site in sorted(histories)]


def worst_first(histories: Iterable[SiteHistory]) -> list[SiteHistory]:
    """A site that no audit has seen comes first, since it may be the worst. Then those that fail, by their share."""

    def badness(history: SiteHistory) -> tuple[bool, bool, float, int]:
        if not (audit := history.standing):
            return True, True, 0, 0
        figures = Figures.of(audit)
        return False, audit.verdict == "fail", figures.share, figures.critical

    return sorted(histories, key=badness, reverse=True)


def direction(then: Figures, now: Figures) -> str:
    """Both count, since canonicals that all name the home page leave no page duplicated."""
    steps = (now.duplicated - then.duplicated, now.critical - then.critical)
    if min(steps) < 0:
        return "mixed" if max(steps) > 0 else "better"
    return "worse" if max(steps) > 0 else "unchanged"


def new_tasks(database: Database, then: Entry, now: Entry) -> list[TaskChangeRow] | None:
    """The new and grown tasks between two complete audits; None if an earlier version made one of them."""
    records = (find_audit(database, audit.name) for audit in (then, now))
    before, after = (StoredAudit(CrawlData(database, record.id), record).tasks() for record in records)
    if before is None or after is None:
        return None
    return [task for task in task_changes(before, after, is_whole=True) if task["trend"] in (NEW, GROWN)]
