"""What a task is: one change that someone makes once, with every URL that it mends."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from dupcrawl.model import Severity, Visit
from dupcrawl.rules.rule import Action as Action
from dupcrawl.rules.rule import Advice as Advice

_ID_LENGTH = 12


class UrlRule(NamedTuple):
    """A `re.sub` on path and query that takes a copy to the page it repeats, and the crawled pairs for and against."""

    match: str
    replace: str
    pairs: int
    exceptions: int


class Fix(NamedTuple):
    """A row of `fixes.csv`."""

    action: Action
    url: str
    target: str | None
    cause: str
    advice: str
    on_page: str | None = None  # the page or sitemap that holds the reference
    review: bool = False
    task_id: str | None = None


@dataclass(eq=False)
class Task:
    pattern: str  # tells it from other tasks, by nothing that changes from night to night
    cause: str
    severity: Severity
    advice: Advice
    urls: dict[Visit, str | None]  # each with the URL to keep in its place, if there is one
    fixes: Callable[[], Iterable[Fix]]  # made on demand, since a large site has more than should be held in memory
    rule: UrlRule | None = None
    clicks: int | None = None

    @property
    def id(self) -> str:
        return f"task-{xxh3_64_hexdigest(self.pattern.encode())[:_ID_LENGTH]}"
