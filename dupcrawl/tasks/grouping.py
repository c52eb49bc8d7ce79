"""Changes with the same reason and direction become one task, and tasks are ranked."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

from xxhash import xxh3_64_hexdigest

from dupcrawl.analysis.structure.url_patterns import ANY
from dupcrawl.model import Kind, Severity, Visit
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Action, Advice
from dupcrawl.shortening import clipped
from dupcrawl.tasks.fates.index_bloat import SPARED_BY_ROBOTS_TXT
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.moves import Move
from dupcrawl.tasks.platforms import platform_advice
from dupcrawl.tasks.references import References
from dupcrawl.tasks.task import FATES, Change, Fix, Task
from dupcrawl.tasks.url_rules import disallow_for, rule_for
from dupcrawl.tasks.wording import LONGEST_TITLE, advise, readable
from dupcrawl.urls import path_and_query
from dupcrawl.urls.differences import DIFFERENT_PATH, PARAMETER, RESPELLINGS, differences, parameter_names
from dupcrawl.urls.parameters import names_in

FIRST_TASKS = 3  # as many as a reader is shown at once
_WEIGHTS = {Severity.CRITICAL: 10, Severity.WARNING: 3, Severity.NOTICE: 1}
_LAST_CAUSES = ("duplicate_title", "duplicate_description", "shared_content", "linked_redirect")
_ID_LENGTH = 12


def group_into_tasks(changes: list[Change], fates: Fates, references: References) -> list[Task]:
    by_key: dict[tuple[str, Move | str], list[Change]] = defaultdict(list)
    for change in sorted(_worth_telling(changes), key=lambda change: (change.is_follower, change.visit.url)):
        by_key[change.reason.name, change.where].append(change)
    builder = _TaskBuilder(fates, references)
    return _with_distinct_titles(ranked([builder.task(alike) for alike in by_key.values()]))


def ranked(tasks: list[Task]) -> list[Task]:
    """By weight, except that a critical task is never buried under warnings, nor any of those under mere tidying."""

    def rank(task: Task) -> tuple[int, int, str]:
        return (
            -(max(len(task.urls), 1) + (task.clicks or 0)) * _WEIGHTS[task.severity],
            -_WEIGHTS[task.severity],
            task.id,
        )

    in_order = sorted(tasks, key=rank)
    last_serious = max((at for at, task in enumerate(in_order) if task.severity != Severity.NOTICE), default=-1)
    first, rest = in_order[: last_serious + 1], in_order[last_serious + 1 :]
    in_order = sorted(first, key=lambda task: task.cause in _LAST_CAUSES) + rest
    critical = [task for task in in_order if task.severity == Severity.CRITICAL]
    if critical and critical[0] not in in_order[:FIRST_TASKS]:
        in_order.remove(critical[0])
        in_order.insert(FIRST_TASKS - 1, critical[0])
    return in_order


def severity_of(change: Change) -> Severity:
    return max(change.reason.severity, change.severity or Severity.NOTICE, key=_WEIGHTS.__getitem__)


def _worth_telling(changes: list[Change]) -> list[Change]:
    """A notice that waits for advice is left out for a URL that a graver task holds."""
    held = {change.visit for change in changes if severity_of(change) != Severity.NOTICE}
    return [
        change
        for change in changes
        if change.reason.action != Action.ADVICE or severity_of(change) != Severity.NOTICE or change.visit not in held
    ]


def _with_distinct_titles(tasks: list[Task]) -> list[Task]:
    seen: Counter[str] = Counter()
    for task in tasks:
        title = task.advice.title
        seen[title] += 1
        if seen[title] > 1:
            number = f" (part {seen[title]})"
            task.advice = task.advice._replace(title=clipped(title, LONGEST_TITLE - len(number) - 1) + number)
    return tasks


class _TaskBuilder:
    def __init__(self, fates: Fates, references: References) -> None:
        self._fates, self._facts, self._references = fates, fates.facts, references
        staying = [
            page
            for page in fates.site.pages
            if not page.noindex and not fates.goes(page) and fates.meant_canonical(page) is None
        ]
        self._staying = [page.url for page in staying]
        self._staying_patterns = set(map(fates.facts.patterns.of, staying))

    def task(self, changes: list[Change]) -> Task:
        """The first change is no follower, so it has the task's own reason."""
        facts, reason, where = self._facts, changes[0].reason, changes[0].where
        own = [change for change in changes if not change.is_follower or change.reason.action == reason.action]
        actions = {change.reason.action for change in own}
        rows = [change for change in own if change.visit.kind == Kind.PAGE]
        has_rule = bool(rows) and actions <= {Action.REDIRECT, Action.CANONICAL, Action.LINK}
        rule = rule_for(rows, facts, self._staying) if has_rule else None
        covers_template = not rule.exceptions if rule else self._covers_template(own)
        disallow = disallow_for(own, facts, self._staying) if reason in SPARED_BY_ROBOTS_TXT else []
        title, why, action = advise(reason, own, covers_template, facts)
        if disallow:
            action += (
                " Once they have left the index, this task's Disallow lines in robots.txt spare crawlers these URLs."
            )
        if reason.action == Action.LINK and (link := next(self._references.links(own[0]), None)):
            action += f" One such link is on {readable(path_and_query(link.on_page or ''))}."
        action = " ".join([action, *platform_advice(own, self._staying, facts)])
        urls: dict[Visit, str | None] = {}
        for change in rows:
            urls[change.visit] = urls.get(change.visit) or self._url_to_keep(change)
        cause, task_id = _cause(own[0]), _task_id(reason.name, where)
        return Task(
            id=task_id,
            cause=cause,
            change=actions.pop().value if len(actions) == 1 else "references",
            severity=max(map(severity_of, changes), key=_WEIGHTS.__getitem__),
            advice=Advice(title, why, action),
            urls=urls,
            fixes=partial(self._fixes, changes, cause, task_id),
            rule=rule,
            disallow=disallow,
            clicks=self._clicks(urls),
        )

    def _covers_template(self, changes: list[Change]) -> bool:
        """Whether no page stays that has the form of these. With parameters, the form includes them."""
        names = {detail[1:] for change in changes for detail in change.details if detail.startswith("?")}
        if all("?" in change.visit.url for change in changes):
            if names:
                return not any(names.intersection(names_in(url)) for url in self._staying)
            shared = set.intersection(*(set(names_in(change.visit.url)) for change in changes))
            if len(changes) > 1 and shared.difference(name for url in self._staying for name in names_in(url)):
                return True
        # A path that stands alone may come from a template with other pages, which the crawl has too few of to show.
        patterns = {self._facts.patterns.of(change.visit) or "" for change in changes}
        return self._staying_patterns.isdisjoint(patterns) and all(ANY in pattern for pattern in patterns)

    def _url_to_keep(self, change: Change) -> str | None:
        target = change.target and self._fates.end_of(change.target)
        return None if target == change.visit.url else target

    def _clicks(self, urls: dict[Visit, str | None]) -> int | None:
        site = self._facts.site
        return (
            None
            if site.traffic is None
            else sum(map(site.clicks, {*(visit.url for visit in urls), *filter(None, urls.values())}))
        )

    def _fixes(self, changes: list[Change], cause: str, task_id: str) -> Iterator[Fix]:
        repeated: set[Fix] = set()  # several copies may bring along the canonical of one page
        for change in changes:
            for fix in (*change.fixes(), *self._references.links(change)):
                if fix.action in FATES and fix.url == fix.target:
                    if fix in repeated:
                        continue
                    repeated.add(fix)
                yield fix._replace(cause=fix.cause or cause, task_id=task_id)


def _task_id(reason: str, where: Move | str) -> str:
    name = f"{reason} {tuple(where) if isinstance(where, Move) else where}"
    return f"task-{xxh3_64_hexdigest(name.encode())[:_ID_LENGTH]}"


def _cause(change: Change) -> str:
    """For programs: the finding's code, or how the task's URLs differ from the ones to keep."""
    reason, where = change.reason, change.where
    if reason.cause or (change.target is None and not isinstance(where, Move)) or reason.name in RULES:
        return reason.cause or reason.name
    if isinstance(where, Move) and where.kind in RESPELLINGS:
        return where.kind
    if reason.action == Action.NOINDEX:
        return reason.name
    names = parameter_names(differences(change.visit.url, change.target or change.visit.url))
    return PARAMETER + names[0] if names else DIFFERENT_PATH
