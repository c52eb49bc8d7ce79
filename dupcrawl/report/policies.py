"""The policy of each row of the inventory: what the tasks do to the pages of a URL pattern or a parameter."""

from collections import Counter, defaultdict
from typing import NamedTuple

from dupcrawl.report.fates import ENDINGS, GOING, Ending
from dupcrawl.report.formats import InventoryCounts, Summary
from dupcrawl.rules.rule import Action
from dupcrawl.urls.parameters import names_in

# For the pages that stay, by their task's `change`.
_MENDING = {
    Action.ADVICE.value: "Write or decide",
    Action.LINK.value: "Correct the links",
    Action.SITEMAP.value: "Correct the sitemap",
    Action.HREFLANG.value: "Correct hreflang",
    Action.CANONICAL.value: "Correct the canonical",
}
_ADVICE_BY_CAUSE = {
    "other_language": "Translate",
    "untranslated": "Translate",
    "duplicate_title": "Write titles",
    "duplicate_description": "Write descriptions",
    "thin_content": "Add text or noindex",
    "shared_content": "Add text",
}
_MENDING_OTHERWISE = "Correct the references"


class Policy(NamedTuple):
    label: str
    pages: int
    rank: int | None = None  # of its task, from 1


class Policies:
    """Counts the URLs of the tasks as they pass, for the rows that the summary has."""

    def __init__(self, summary: Summary) -> None:
        self._tasks = {task["task_id"]: (rank, task) for rank, task in enumerate(summary["tasks"], 1)}
        self._names = {row["url_pattern"] for row in summary.get("url_patterns", ())}
        self._names |= {f"?{row['name']}" for row in summary.get("parameters", ())}
        self._counts: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        self._in_tasks: Counter[str] = Counter()

    def add(self, task_id: str, url: str, pattern: str, ending: Ending, is_first: bool) -> None:
        """`is_first` says that no earlier task has this page."""
        rank, task = self._tasks[task_id]
        change = task["change"]
        goes = ending in GOING and change not in (Action.LINK, Action.SITEMAP, Action.HREFLANG, Action.ADVICE)
        label = ENDINGS[ending][0] if goes else _MENDING.get(change, _MENDING_OTHERWISE)
        if change == Action.ADVICE:
            label = _ADVICE_BY_CAUSE.get(task["cause"], label)
        for name in self._names.intersection([pattern, *(f"?{name}" for name in names_in(url))]):
            self._counts[name][rank, label] += 1
            self._in_tasks[name] += is_first

    def of(self, name: str, row: InventoryCounts) -> list[Policy]:
        """`name` is a pattern, or a parameter with its "?"."""
        policies = [Policy(label, pages, rank) for (rank, label), pages in sorted(self._counts[name].items())]
        untouched = row["urls"] - self._in_tasks[name]
        return [*policies, Policy("No change", untouched)] if untouched else policies
