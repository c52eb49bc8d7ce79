"""Two audits' tasks: which came, grew, shrank or went, and which only handed their URLs to another."""

from collections import Counter
from typing import NamedTuple

from dupcrawl.report.audit_diff.snapshot import Snapshot, has_whole_scope


class TaskChange(NamedTuple):
    """The URLs of a task in each audit."""

    task_id: str
    title: str
    old: int
    new: int
    moved_in: int  # from a task that they left
    moved_out: int  # to a task that they were not in
    not_rechecked: int  # they left it, but the new audit has no answer for them

    @property
    def trend(self) -> str:
        """What is left when the URLs that only moved or were not seen are set aside, and then those."""
        growth = self.new - self.moved_in - (self.old - self.moved_out - self.not_rechecked)
        aside = {"moved in": self.moved_in, "moved out": self.moved_out, "not rechecked": self.not_rechecked}
        notes = [f"{count:,} {words}" for words, count in aside.items() if count]
        if growth and not notes and not (self.old and self.new):
            return "gone" if self.old else "new"
        return ", ".join([f"{growth:+,}", *notes] if growth else notes)


def compare_tasks(old: Snapshot, new: Snapshot) -> list[TaskChange]:
    """The new audit's tasks in their order, then those that it lacks."""
    moved_in: Counter[str] = Counter()
    moved_out: Counter[str] = Counter()
    not_rechecked: Counter[str] = Counter()
    is_whole = has_whole_scope(old, new)
    for url, page in old.pages.items():
        was, now = set(page.task_ids), set(new.pages[url].task_ids if url in new.pages else ())
        if was - now and now - was:
            moved_out.update(was - now)
            moved_in.update(now - was)
        elif not (new.has_answer(url) or new.is_closed_to_googlebot(url) or (is_whole and url not in new.pages)):
            not_rechecked.update(was - now)
    before, after = ({task["task_id"]: task for task in audit.summary["tasks"]} for audit in (old, new))
    return [
        TaskChange(
            task_id=task_id,
            title=task["title"],
            old=before[task_id]["urls"] if task_id in before else 0,
            new=after[task_id]["urls"] if task_id in after else 0,
            moved_in=moved_in[task_id],
            moved_out=moved_out[task_id],
            not_rechecked=not_rechecked[task_id],
        )
        for task_id, task in (after | before | after).items()
    ]
