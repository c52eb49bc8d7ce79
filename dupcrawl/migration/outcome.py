"""A migration's map with what it means for the site: which URLs and clicks are at risk, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dupcrawl.migration.moves import Move, MoveKind, Result
from dupcrawl.migration.pages import AuditedPages
from dupcrawl.migration.server_maps import RedirectTable
from dupcrawl.report.wording import counted, percent

_FAULTS = {
    Result.MISSING: ("Not found", "The text lives on, but the URL ends in 404 or 410. Redirect it to the new page."),
    Result.ERROR: ("Error", "The URL, or one that it leads to, failed or could not be asked."),
    Result.LOOP: ("Redirect loop", "The redirects never end. Remove the rule that leads back."),
    Result.HOME: (
        "Sent to the home page",
        "Search engines may take that for a soft 404. Redirect to the new page, or answer 404 if there is none.",
    ),
    Result.OTHER_PAGE: ("On another page", "Visitors do not reach the page that the map names."),
    Result.TEMPORARY: ("Temporary redirect", "The page is the right one, but the old URL may stay in search. Use 301."),
    Result.CHAIN: ("Redirect chain", "The right page takes two redirects or more to reach. Go there at once."),
}


class Group(NamedTuple):
    id: str
    name: str
    meaning: str
    tone: str  # a class of the stylesheet
    moves: list[Move]

    @property
    def clicks(self) -> int:
        return sum(move.clicks for move in self.moves)


@dataclass
class Migration:
    old: AuditedPages
    new: AuditedPages
    moves: list[Move]
    redirects: RedirectTable
    is_checked: bool
    is_on_staging: bool = False  # where it was checked

    @cached_property
    def groups(self) -> list[Group]:
        """Each move is in one. All but the last two are at risk."""
        groups = [Group(result, name, meaning, "exact", []) for result, (name, meaning) in _FAULTS.items()]
        groups += [
            Group("gone", "Gone", "No new page holds the text. Bring it back, or answer 404.", "near", []),
            Group("review", "To review", "A person should look first, so no redirect was written.", "shared", []),
            Group(
                "redirected",
                "Redirected" if self.is_checked else "To redirect",
                "A new page holds the text.",
                "unique",
                [],
            ),
            Group("same", "Same URL", "No redirect is needed.", "handled", []),
        ]
        by_id = {group.id: group for group in groups}
        for move in self.moves:
            by_id[_group_of(move)].moves.append(move)
        return groups

    @property
    def at_risk(self) -> list[Group]:
        return [group for group in self.groups[:-2] if group.moves]

    @cached_property
    def has_clicks(self) -> bool:
        return any(move.clicks for move in self.moves)

    @property
    def faults(self) -> int:
        return sum(move.result not in (None, Result.OK) for move in self.moves)

    @property
    def headline(self) -> str:
        if self.has_clicks:
            part, whole = (sum(group.clicks for group in groups) for groups in (self.at_risk, self.groups))
        else:
            part, whole = sum(len(group.moves) for group in self.at_risk), len(self.moves)
        total = counted(whole, "click" if self.has_clicks else "old URL")
        if not part:
            return f"None of {total} is at risk"
        return f"{part:,} of {total} ({percent(part / whole)}) {'is' if part == 1 else 'are'} at risk"

    @cached_property
    def warnings(self) -> list[str]:
        return list(self._warnings())

    def _warnings(self) -> Iterator[str]:
        if self.old.is_partial:
            yield "The old audit is partial, so the map may lack pages; its report says why."
        if self.new.is_partial:
            yield "The new audit is partial, so pages that seem gone are marked for review; its report says why."
        if clicks := self.old.clicks_without_a_row():
            yield (
                f"The map lacks URLs with {counted(clicks, 'click')}, which the old audit did not fetch; "
                "a crawl with --traffic fetches them."
            )
        if count := self.redirects.only_change_scheme:
            yield f"Only the scheme changes for {counted(count, 'URL')}; that takes one rule of your own for the site."


def _group_of(move: Move) -> str:
    if move.result and move.result != Result.OK:
        return move.result
    if move.doubt:
        return "review"
    return move.kind if move.kind in (MoveKind.GONE, MoveKind.SAME) else "redirected"
