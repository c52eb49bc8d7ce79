"""The fixes as people read them: what to do about each URL of a task, with all links to a URL as one step."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dupcrawl.analysis.facts import Facts
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.task import Fix

PLACES_NAMED = 5
# In a client's words: with a target, and without.
_WORDS = {
    Action.REDIRECT: ("Redirect it permanently to the URL to keep.", ""),
    Action.CANONICAL: ("Name the URL to keep as its canonical.", "Name the page itself as its one canonical."),
    Action.NOINDEX: ("", "Add noindex."),
    Action.REMOVE: ("", "Have it answer 404 or 410."),
    Action.LINK: ("Link to the URL to keep instead.", "Remove the links to it, or correct them."),
    Action.SITEMAP: ("List the URL to keep in the sitemap instead, once.", "Remove it from the sitemap."),
    Action.HREFLANG: ("Correct the hreflang link, with a whole URL.", "Remove the hreflang link."),
}


@dataclass(slots=True)
class Step:
    """The fixes of a task that differ only in the page or sitemap that holds the reference."""

    action: Action
    advice: str
    url: str
    target: str | None
    places: tuple[str, ...] = ()  # the first few of those pages and sitemaps
    place_count: int = 0


class Steps:
    def __init__(self, facts: Facts) -> None:
        self._links = facts.links
        self._by_task: dict[str | None, dict[str, list[Step]]] = defaultdict(dict)

    def noting(self, fixes: Iterable[Fix]) -> Iterator[Fix]:
        """Pass the fixes on and note each, since they are too costly to make twice."""
        for fix in fixes:
            self.note(fix)
            yield fix

    def of_task(self, task_id: str) -> dict[str, list[Step]]:
        """By the URL that they are about. That may be none of the task's own, but one that must change with them."""
        return self._by_task.get(task_id, {})

    def note(self, fix: Fix) -> None:
        steps = self._by_task[fix.task_id].setdefault(fix.subject or fix.url, [])
        last = steps[-1] if steps else None
        advice = _in_a_clients_words(fix)
        if last is None or (last.advice, last.url, last.target) != (advice, fix.url, fix.target):
            last = Step(fix.action, advice, fix.url, fix.target)
            last.place_count = self._links.untraced(fix.url) if fix.action == Action.LINK else 0
            steps.append(last)
        if fix.on_page:
            last.place_count += 1
            if len(last.places) < PLACES_NAMED:
                last.places += (fix.on_page,)


def _in_a_clients_words(fix: Fix) -> str:
    if fix.action == Action.ADVICE:
        return fix.advice.replace("the target", "the URL to keep")
    if fix.review:
        words = _WORDS[fix.action][fix.target is None]
        return f"Compare the two pages first. If they are one thing, {words[0].lower()}{words[1:]}"
    names_itself = fix.action == Action.CANONICAL and fix.target == fix.url
    return _WORDS[fix.action][fix.target is None or names_itself]
