"""Which URLs a report lists first when it has no room for all."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Outcome, Visit
from dupcrawl.tasks.plan import Plan
from dupcrawl.tasks.task import Task

_FIRST_OF_EACH = 200


def by_importance(facts: Facts, plan: Plan) -> list[Visit]:
    """Some URLs of every task and some that failed, then the rest of the tasks, the groups, and all others."""
    visits = facts.site.visits
    failed = [visit for visit in visits.values() if visit.outcome in (Outcome.HTTP_ERROR, Outcome.FAILED)]
    ranked: Iterable[Visit] = chain(
        *(islice(_with_kept(task, visits), _FIRST_OF_EACH) for task in plan.tasks),
        failed[:_FIRST_OF_EACH],
        *(_with_kept(task, visits) for task in plan.tasks),
        failed,
        *(cluster.members for cluster in facts.clusters.all),
        visits.values(),
    )
    return list(dict.fromkeys(ranked))


def _with_kept(task: Task, visits: dict[str, Visit]) -> Iterator[Visit]:
    for visit, kept in task.urls.items():
        yield visit
        if kept and kept in visits:
            yield visits[kept]
