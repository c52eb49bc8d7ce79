"""Reads from earlier audits the past that tonight's is to carry."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from dupcrawl.model import Topic
from dupcrawl.report.formats import Summary
from dupcrawl.report.history import MOST_AUDITS, Past, TaskList, followed_by, has_plan, task_list
from dupcrawl.store.audits import COMPLETE, AuditRecord, in_utc
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.history import unanswered_keys, urls_in_tasks


class StoredAudit(NamedTuple):
    data: CrawlData
    record: AuditRecord

    @property
    def summary(self) -> Summary:
        return cast(Summary, self.record.summary)

    def tasks(self) -> TaskList | None:
        """None if an earlier version made them."""
        if not has_plan(self.summary):
            return None
        return task_list(self.summary["tasks"], urls_in_tasks(self.data), unanswered_keys(self.data))


def read_past(newest_first: Iterable[StoredAudit]) -> Past:
    """Audits are read until one carries a past of its own."""
    past = Past(audits=[], first_seen={}, last=None)
    complete: list[StoredAudit] = []
    for audit in newest_first:
        if audit.record.status == COMPLETE:
            complete.append(audit)
        notes = audit.data.notes(Topic.PAST)
        if notes:
            past = notes[0].detail
        if notes or len(complete) == MOST_AUDITS:
            break
    for audit in reversed(complete):
        past = followed_by(past, audit.summary, in_utc(audit.record.started_at))
    if complete:
        past["last"] = complete[0].tasks()
    return past
