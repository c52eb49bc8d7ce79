"""From findings to the plan: decide, try it on the crawl, and only then speak."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.references.hreflang import Fault
from dupcrawl.analysis.structure.probes import describe_probes
from dupcrawl.model import Severity, Visit
from dupcrawl.rules.judging import RULES, Findings, judge
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.dry_run import Forecast, Trial, dry_run, reassess
from dupcrawl.tasks.fates import decide_fates
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.grouping import FIRST_TASKS, group_into_tasks, severity_of
from dupcrawl.tasks.moves import Directions
from dupcrawl.tasks.redirects import Redirect, plan_redirects
from dupcrawl.tasks.references import References
from dupcrawl.tasks.task import Change, Fix, Task
from dupcrawl.tasks.waiting import Waiting

_UNLINKED_VARIANT = "Nothing links here, but it answers with the same text: redirect it, or declare a canonical."
# No change of the plan's can make these. They only begin to count when their page names itself again.
_LATENT_FAULTS = (Fault.BAD_CODE, Fault.CODE_REUSED)


@dataclass
class Plan:
    site: Site
    tasks: list[Task]  # first things first
    redirects: list[Redirect]
    fates: Fates
    after_first_tasks: Forecast
    after_all: Forecast

    @cached_property
    def task_ids(self) -> dict[Visit, tuple[str, ...]]:
        ids: dict[Visit, tuple[str, ...]] = {}
        for task in self.tasks:
            alone = (task.id,)
            for visit in task.urls:
                ids[visit] = ids[visit] + alone if visit in ids else alone
        return ids

    def preferred_url(self, page: Visit, facts: Facts) -> str | None:
        """The URL that stands for a page in the end, if it is a copy or has one."""
        url = self.fates.end_of(page.url) if self.fates.goes(page) else None
        if url is None and (url := facts.preferred_url(page)) and self.fates.goes(facts.site.visits.get(url, page)):
            return self.fates.end_of(url)
        return url

    def fixes(self) -> Iterator[Fix]:
        """Each task's, and then a hint for each other unlinked variant that a probe found."""
        for task in self.tasks:
            yield from task.fixes()
        planned = {redirect.source for redirect in self.redirects}
        for probe in describe_probes(self.site):
            if probe["result"] == "duplicate" and probe["url"] not in planned:
                yield Fix(
                    Action.ADVICE, probe["url"], probe["variant_of"], f"probe:{probe['variant']}", _UNLINKED_VARIANT
                )


def judge_and_plan(facts: Facts) -> tuple[Facts, Findings, Plan]:
    """The clusters and findings come back naming the URLs that the plan keeps."""
    if facts.accepted.of_tasks:
        facts = _with_tasks_accepted(facts)
    findings = judge(facts)
    plan, preferred = _make_plan(facts, findings)
    _settle(facts, findings, preferred)
    return facts, findings, plan


def _with_tasks_accepted(facts: Facts) -> Facts:
    """Which URLs an accepted task has tonight, only a plan without that entry can tell."""
    tasks = {task.id: task for task in _make_plan(facts, judge(facts))[0].tasks}
    covered: set[Visit] = set()
    for entry in facts.accepted.of_tasks:
        if task := tasks.get(entry.pattern):
            covered.update(task.urls)
            on_site = (fix.url for fix in task.fixes() if fix.url not in facts.site.visits or not task.urls)
            facts.accepted.cover(entry, {*(visit.url for visit in task.urls), *on_site})
    return reassess(facts, covered)[0]


def _make_plan(facts: Facts, findings: Findings) -> tuple[Plan, dict[str, tuple[str | None, str]]]:
    """The plan, and for each cluster's id the URL that it keeps and why."""
    directions = Directions(facts)
    vetoed: set[Visit] = set()
    while True:
        fates = decide_fates(facts, findings, directions, vetoed)
        references = References(fates)
        changes = [*fates.changes.values(), *references.changes]
        fixes = [fix for change in changes for fix in change.fixes()]
        links = [fix for change in changes for fix in references.links(change)]
        named = {
            visit: _named_by(visit, facts)
            for visit in facts.site.visits.values()
            if fixes and (visit.declarations or visit.url in facts.hreflangs.links)
        }
        with dry_run(facts, findings, chain(fixes, links)) as trial:
            culprits = {
                culprit
                for visit in trial.harmed(findings)
                for culprit in _culprits(visit, named.get(visit, []), fates, trial)
            }
            if not culprits - vetoed:
                waiting, after_all = Waiting(fates, trial, directions), trial.forecast()
                _raise_to_critical(changes, waiting.changes, fates)
                break
        vetoed = vetoed | culprits
    tasks = group_into_tasks([*changes, *waiting.changes], fates, references)
    after_first = after_all
    if any(task.change != Action.ADVICE for task in tasks[FIRST_TASKS:]):
        first_fixes = [fix for task in tasks[:FIRST_TASKS] for fix in task.fixes() if fix.action != Action.LINK]
        with dry_run(facts, findings, first_fixes) as trial:
            after_first = trial.forecast()
    moves = {
        visit.url: change.target
        for visit, change in fates.changes.items()
        if change.reason.action == Action.REDIRECT and change.target
    }
    plan = Plan(facts.site, tasks, plan_redirects(moves, facts.site), fates, after_first, after_all)
    return plan, _preferred_urls(fates, waiting)


def _named_by(visit: Visit, facts: Facts) -> list[Visit]:
    urls = [visit.canonical or visit.url, *(link.url for link in facts.hreflangs.links.get(visit.url, ()))]
    return [landing for url in urls if (landing := facts.site.landing(url))]


def _culprits(harmed: Visit, named: list[Visit], fates: Fates, trial: Trial) -> list[Visit]:
    """The pages whose change may have raised a fault: the harmed page's own, else those of the pages that it names."""
    if harmed in fates.changes and not fates.goes(harmed):
        faults = {fault for _, fault in trial.facts.hreflangs.faults(harmed)}
        codes = {
            finding.code for finding in trial.findings.actionable(harmed) if RULES[finding.code].fix == Action.CANONICAL
        }
        if faults <= set(_LATENT_FAULTS) and not codes - {"canonical_missing"}:
            return []
    return [harmed] if harmed in fates.changes else [page for page in named if page in fates.changes]


def _raise_to_critical(changes: list[Change], waiting: list[Change], fates: Fates) -> None:
    """A change to references is critical if a critical finding has no other change to mend it."""
    exact = fates.facts.exact
    told = {exact.get(change.visit) for change in (*changes, *waiting) if severity_of(change) == Severity.CRITICAL}
    collapsed = {
        url
        for finding in fates.findings.of_sites
        if finding.actionable and finding.code == "canonical_collapse"
        for url in finding.evidence["examples"]
    }
    for change in changes:
        cluster = exact.get(change.visit)
        is_serious = change.reason.severity != Severity.NOTICE
        if change.visit.url in collapsed or (is_serious and cluster and cluster.is_open and cluster not in told):
            change.severity = Severity.CRITICAL


def _preferred_urls(fates: Fates, waiting: Waiting) -> dict[str, tuple[str | None, str]]:
    preferred: dict[str, tuple[str | None, str]] = {}
    for cluster in fates.facts.clusters.all:
        page = fates.site.visits.get(cluster.preferred_url or "")
        if cluster.id in waiting.preferred and not fates.goes(chosen := waiting.preferred[cluster.id][0]):
            if chosen is not page:
                preferred[cluster.id] = chosen.url, waiting.preferred[cluster.id][1]
        elif page and (
            fates.goes(page) or (cluster.is_consolidated and any(member in fates.changes for member in cluster.members))
        ):
            url = next(
                filter(None, (fates.end_of(visit.url) for visit in (*cluster.preferred_pages, *cluster.members))), None
            )
            end = fates.site.visits.get(url or "")
            because = (
                fates.because.get(end, "It is where the plan leads the members.") if end else "The plan keeps none."
            )
            if url != page.url:
                preferred[cluster.id] = url, because
    return preferred


def _settle(facts: Facts, findings: Findings, preferred: dict[str, tuple[str | None, str]]) -> None:
    builder = facts.cluster_builder
    for cluster in facts.clusters.all:
        if cluster.id in preferred:
            cluster.preferred_url, cluster.preferred_because = preferred[cluster.id]
            cluster.preferred_pages = builder.preferred_pages(cluster.members, cluster.preferred_url or "")
            for finding in (finding for member in cluster.members for finding in findings.of_urls[member]):
                if finding.evidence.get("cluster_id") == cluster.id:
                    finding.evidence["preferred_url"] = cluster.preferred_url
