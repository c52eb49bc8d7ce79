"""Two audits' actionable findings, sorted by what became of them. The pages that were lost are among the new."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.model import Severity
from dupcrawl.options.table import Use, options_for
from dupcrawl.report.audit_diff.lost_pages import find_losses
from dupcrawl.report.audit_diff.rechecked import Recheck
from dupcrawl.report.audit_diff.snapshot import Key, Snapshot, differing_options
from dupcrawl.report.audit_diff.unseen import BlindSpots
from dupcrawl.rules.clicks import lost_page

LABELS = {
    "fixed": "fixed",
    "new": "new",
    "open": "still open",
    "not_rechecked": "not rechecked",
    "unseen_before": "unseen before",
}


class Change(NamedTuple):
    """A finding, as the audit that has it states it."""

    page_url: str
    code: str
    severity: str
    preferred_url: str | None  # for a lost page, the new one with its text


class Changes(NamedTuple):
    fixed: list[Change]
    new: list[Change]
    open: list[Change]
    not_rechecked: list[Change]
    unseen_before: list[Change]

    def counted(self) -> str:
        counts = {name: len(changes) for name, changes in self._asdict().items() if changes or name != "unseen_before"}
        return f"Findings: {', '.join(f'{count:,} {LABELS[name]}' for name, count in counts.items())}."


class Comparison:
    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self.old, self.new = old, new
        self.losses = find_losses(old, new)
        self.changes = Changes([], [], [], [], [])
        self._sort_old_findings()
        self._sort_new_findings()

    def cautions(self) -> Iterator[str]:
        old, new = self.old, self.new
        if old.pages.keys().isdisjoint(new.pages):
            yield (
                "The two audits have no URL in common, so nothing was rechecked. If one is of a staging server, "
                "crawl it with --live and the other's address."
            )
        if not old.is_complete:
            yield "The old audit is partial; what it did not reach is not new."
        if not new.is_complete:
            yield "The new audit is partial; what it did not fetch is not rechecked."
        # Each night may bring another file of traffic.
        judging = [option.name for option in options_for(Use.ANALYSIS) if option.name != "traffic"]
        if names := differing_options(old, new, judging):
            yield f"The audits differ in {', '.join(names)}, so findings may have changed where the site has not."

    def _sort_old_findings(self) -> None:
        recheck = Recheck(self.old, self.new)
        for key in sorted(self.old.evidence):
            if key in self.new.evidence:
                self.changes.open.append(_change(key, self.new))
            else:
                gone = self.changes.fixed if recheck.covers(key) else self.changes.not_rechecked
                gone.append(_change(key, self.old))

    def _sort_new_findings(self) -> None:
        blind_spots, losses = BlindSpots(self.old, self.new), self.losses
        lost = {Key(url, lost_page.code): page for url, page in losses.lost.items()}
        for key in sorted(lost.keys() | (self.new.evidence.keys() - self.old.evidence.keys())):
            if key in lost:
                self.changes.new.append(Change(*key, losses.severity, lost[key].successor))
            else:
                arisen = self.changes.unseen_before if blind_spots.hide(key) else self.changes.new
                arisen.append(_change(key, self.new))


def by_kind(changes: list[Change]) -> list[tuple[tuple[str, str], list[Change]]]:
    """Under their severity and code, the gravest first."""
    kinds = defaultdict(list)
    for change in sorted(changes, key=lambda change: (list(Severity).index(Severity(change.severity)), change.code)):
        kinds[change.severity, change.code].append(change)
    return list(kinds.items())


def _change(key: Key, audit: Snapshot) -> Change:
    return Change(*key, audit.severities[key.code], audit.preferred_url(key.page_url))
