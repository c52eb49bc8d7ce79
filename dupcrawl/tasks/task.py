"""The records of a plan: a row of `fixes.csv`, the change to one URL, and the task that holds many such."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from dupcrawl.model import Severity, Visit
from dupcrawl.rules.rule import Action, Advice, Rule
from dupcrawl.tasks.moves import Move

FATES = (Action.REDIRECT, Action.CANONICAL, Action.NOINDEX, Action.REMOVE)
_STEPS = {
    Action.REDIRECT: "Redirect permanently, keeping the query string.",
    Action.CANONICAL: "Declare one canonical in the head, with the target's whole URL.",
    Action.NOINDEX: "Add noindex, in a robots meta tag or an X-Robots-Tag header.",
    Action.REMOVE: "Answer 404 or 410.",
}
_NAME_ITSELF = "Declare one canonical in the head, with this page's own whole URL."


class Reason(NamedTuple):
    """Why URLs change, with the action and the words for it, so that these cannot disagree.

    `wording.py` fills the slots in its words, such as {at} and {details}.
    """

    name: str
    action: Action
    title: str
    why: str
    how: str
    severity: Severity = Severity.WARNING
    step: str = ""  # for one URL that waits for advice
    cause: str = ""  # unless it is the name

    @classmethod
    def of(cls, rule: Rule) -> "Reason":
        advice = rule.advice or Advice(rule.name, rule.meaning, "")
        # After "Canonicals name URLs that fail", the pages that have them must not be taken for those URLs.
        place = "{on}" if advice.title.startswith(("Canonicals", "hreflang")) else "{at}"
        return cls(rule.code, rule.fix, advice.title + place, advice.why, advice.action, rule.severity)


class Fix(NamedTuple):
    """A row of `fixes.csv`."""

    action: Action
    url: str
    target: str | None
    cause: str = ""
    advice: str = ""
    on_page: str | None = None  # the page or sitemap that holds the reference
    review: bool = False
    task_id: str | None = None
    subject: str | None = None  # the page whose hreflang link it is; not a column


def fate_fix(action: Action, url: str, target: str | None, review: bool = False) -> Fix:
    return Fix(action, url, target, advice=_NAME_ITSELF if target == url else _STEPS[action], review=review)


@dataclass(slots=True, eq=False)
class Change:
    """What one task does about one of its URLs."""

    visit: Visit
    reason: Reason
    target: str | None = None
    where: Move | str = ""  # with the reason, it names the task
    details: tuple[str, ...] = ()  # parameters, folders and the like, which the task's words list
    severity: Severity | None = None  # if the URL's findings are graver than the reason
    review: bool = False
    is_follower: bool = False  # it changes only because it names another of the task's URLs
    references: list[Fix] = field(default_factory=list)  # what names the URL, or what the URL names

    @property
    def goes(self) -> bool:
        return self.reason.action in FATES and self.target != self.visit.url

    def fixes(self) -> list[Fix]:
        action, url = self.reason.action, self.visit.url
        if action == Action.ADVICE:
            return [Fix(action, url, self.target, advice=self.reason.step or self.reason.how), *self.references]
        if action not in FATES:
            return self.references
        target = self.target if action in (Action.REDIRECT, Action.CANONICAL) else None
        return [fate_fix(action, url, target, self.review), *self.references]


class UrlRule(NamedTuple):
    """A `re.sub` on path and query that takes a task's URLs to the pages they repeat, as the crawl bears it out."""

    match: str
    replace: str
    pairs: int
    exceptions: int  # the pages that it would change although they stay


@dataclass(eq=False)
class Task:
    id: str
    cause: str
    change: str
    severity: Severity
    advice: Advice
    urls: dict[Visit, str | None]  # each with the URL to keep in its place, if there is one
    fixes: Callable[[], Iterable[Fix]]  # made on demand, since a large site has more links than should be held
    rule: UrlRule | None
    disallow: list[str]
    clicks: int | None
