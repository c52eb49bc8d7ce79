"""How each URL ends up under the plan, in one sentence, for the report, the workbook and `explain` alike."""

from dataclasses import dataclass
from enum import StrEnum, auto

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Outcome, Severity, Visit
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.plan import Plan
from dupcrawl.tasks.task import Task


class Ending(StrEnum):
    REDIRECT = auto()
    CANONICAL = auto()
    NOINDEX = auto()
    REMOVE = auto()
    UNDECIDED = auto()
    UNDECIDED_COPY = auto()
    KEPT = auto()
    STAYS = auto()
    # The plan finds these as they should be, or has nothing to go by.
    NAMES_OTHER = auto()
    HIDDEN = auto()
    CLOSED = auto()
    REDIRECTS = auto()
    UNREAD = auto()


GOING = (Ending.REDIRECT, Ending.CANONICAL, Ending.NOINDEX, Ending.REMOVE)
IN_SEARCH = (Ending.KEPT, Ending.STAYS, Ending.UNDECIDED, Ending.UNDECIDED_COPY)
# A label for tables, and a sentence in which {} is the target.
ENDINGS = {
    Ending.REDIRECT: ("Redirect", "This URL should redirect to {}."),
    Ending.CANONICAL: ("Canonical to another URL", "This URL should name {} as its canonical."),
    Ending.NOINDEX: ("Noindex", "This URL should leave search results, by noindex."),
    Ending.REMOVE: ("Remove", "This URL should answer 404 or 410."),
    Ending.UNDECIDED: ("To decide", "This URL stays until someone decides about it."),
    Ending.UNDECIDED_COPY: ("To decide", "This URL repeats {}, and stays until someone decides about it."),
    Ending.KEPT: ("Keep", "This URL is kept, and stands for its copies."),
    Ending.STAYS: ("Stays", "This URL stays."),
    Ending.NAMES_OTHER: ("Has a canonical", "This URL names {} as its canonical already."),
    Ending.HIDDEN: ("Is noindex", "This URL is noindex already, and stays out of search results."),
    Ending.CLOSED: ("Closed by robots.txt", "robots.txt keeps search engines from reading this URL."),
    Ending.REDIRECTS: ("Redirects already", "This URL redirects to {}, and has no text of its own."),
    Ending.UNREAD: ("Not read", "This URL gave no page to read, so nothing is known about its text."),
}


@dataclass(frozen=True, slots=True)
class Fate:
    ending: Ending
    target: str | None = None

    @property
    def sentence(self) -> str:
        return ENDINGS[self.ending][1].format(self.target)


class UrlFates:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._kept = {kept for task in plan.tasks for kept in task.urls.values()}
        self._undecided: dict[Visit, str | None] = {}
        for task in plan.tasks:
            for visit, kept in task.urls.items() if task.change == Action.ADVICE else ():
                if kept or _questions_the_page(task):
                    self._undecided[visit] = self._undecided.get(visit) or kept

    def of(self, visit: Visit) -> Fate:
        plan = self._plan
        change = plan.fates.changes.get(visit)
        if change and change.goes:
            ending = Ending(change.reason.action.value)
            return Fate(ending, change.target if ending in (Ending.REDIRECT, Ending.CANONICAL) else None)
        if (
            visit in self._undecided
            and visit.outcome == Outcome.PAGE
            and not (visit.noindex or plan.fates.meant_canonical(visit))
        ):
            original = self._undecided[visit]
            return Fate(Ending.UNDECIDED_COPY if original else Ending.UNDECIDED, original)
        is_kept = visit.url in self._kept or plan.preferred_url(visit, plan.fates.facts) == visit.url
        if change:  # it comes to name itself
            return Fate(Ending.KEPT if is_kept else Ending.STAYS)
        return unchanged_fate(visit, plan.site, is_kept)


def unchanged_fate(visit: Visit, site: Site, is_kept: bool) -> Fate:
    """That of a URL whose answer, canonical and noindex the plan leaves as they are."""
    if visit.location:
        return Fate(Ending.REDIRECTS, site.final_url(visit.url) or visit.location)
    if visit.outcome == Outcome.BLOCKED or visit.url in site.closed_to_googlebot:
        return Fate(Ending.CLOSED)
    if visit.outcome != Outcome.PAGE:
        return Fate(Ending.UNREAD)
    if visit.noindex:
        return Fate(Ending.HIDDEN)
    if visit.names_other_canonical:
        return Fate(Ending.NAMES_OTHER, visit.canonical)
    return Fate(Ending.KEPT if is_kept else Ending.STAYS)


def _questions_the_page(task: Task) -> bool:
    """Whether advice may end in the page's going. A better title or hreflang code does not."""
    return task.severity != Severity.NOTICE and task.cause != "hreflang_invalid"
