"""The step from findings to ranked tasks, with their fixes and redirects."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.structure.probes import describe_probes
from dupcrawl.model import Severity, Visit
from dupcrawl.rules.judging import Findings
from dupcrawl.tasks.advice import steps
from dupcrawl.tasks.copies import Copy, find_copies
from dupcrawl.tasks.copy_tasks import CopyTasks
from dupcrawl.tasks.destinations import Destinations
from dupcrawl.tasks.finding_tasks import FindingTasks
from dupcrawl.tasks.mining import mine_patterns
from dupcrawl.tasks.redirects import Redirect, plan_redirects
from dupcrawl.tasks.references import References
from dupcrawl.tasks.remedies import choose_remedies
from dupcrawl.tasks.site_tasks import with_site_tasks
from dupcrawl.tasks.task import Action, Fix, Task

_WEIGHTS = {Severity.CRITICAL: 10, Severity.WARNING: 3, Severity.NOTICE: 1}
FIRST_TASKS = 3  # as many as a reader is shown at once


@dataclass
class Plan:
    site: Site
    tasks: list[Task]  # first things first
    redirects: list[Redirect]

    @cached_property
    def task_ids(self) -> dict[Visit, tuple[str, ...]]:
        ids: dict[Visit, tuple[str, ...]] = {}
        for task in self.tasks:
            alone = (task.id,)
            for visit in task.urls:
                ids[visit] = ids[visit] + alone if visit in ids else alone
        return ids

    def fixes(self) -> Iterator[Fix]:
        """Each task's, and then a hint for each unlinked variant that a probe found."""
        for task in self.tasks:
            task_id = task.id
            yield from (fix._replace(task_id=task_id) for fix in task.fixes())
        for probe in describe_probes(self.site):
            if probe["result"] == "duplicate":
                cause = f"probe:{probe['variant']}"
                yield Fix(Action.ADVICE, probe["url"], probe["variant_of"], cause, steps.UNLINKED_VARIANT)


def make_plan(facts: Facts, findings: Findings) -> Plan:
    mined = mine_patterns(find_copies(facts, findings), facts)
    copies: list[Copy] = [copy for explained in mined.values() for copy in explained]
    remedies = choose_remedies(mined, facts)
    destinations = Destinations(facts, copies, remedies)
    references = References(facts, destinations)

    for_copies = CopyTasks(facts, remedies, destinations, references)
    for_findings = FindingTasks(facts, findings, remedies, destinations, references)
    tasks = with_site_tasks([for_copies.task(*entry) for entry in mined.items()], findings.of_sites, facts)
    tasks += for_findings.for_serious_findings()
    tasks += for_findings.for_notices(held={visit for task in tasks for visit in task.urls})
    if facts.site.traffic is not None:
        for task in tasks:
            task.clicks = _clicks(task, facts.site)

    moves = {copy.page.url: copy.original.url for copy in copies if remedies[copy.page] == Action.REDIRECT}
    return Plan(facts.site, ranked(tasks), plan_redirects(moves, facts.site))


def ranked(tasks: list[Task]) -> list[Task]:
    """By weight, except that a critical task is never buried under warnings."""
    in_order = sorted(tasks, key=lambda task: (-_weight(task), -_WEIGHTS[task.severity], task.pattern))
    critical = [task for task in in_order if task.severity == Severity.CRITICAL]
    if critical and critical[0] not in in_order[:FIRST_TASKS]:
        in_order.remove(critical[0])
        in_order.insert(FIRST_TASKS - 1, critical[0])
    return in_order


def _weight(task: Task) -> int:
    return (len(task.urls) + (task.clicks or 0)) * _WEIGHTS[task.severity]


def _clicks(task: Task, site: Site) -> int:
    urls = {visit.url for visit in task.urls} | {kept for kept in task.urls.values() if kept}
    return sum(map(site.clicks, urls))
