"""Tasks for the findings about a whole site."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Finding, Visit
from dupcrawl.tasks.advice.for_findings import advise_on_site
from dupcrawl.tasks.task import Action, Fix, Task
from dupcrawl.urls import site_of, split
from dupcrawl.urls.differences import HOST, SCHEME


def with_site_tasks(copy_tasks: list[Task], findings: list[Finding], facts: Facts) -> list[Task]:
    """The tasks for copies, and one for each finding about a site. That for a mirror takes in the mirror's copies."""
    tasks = list(copy_tasks)
    for finding in findings:
        if not finding.actionable:
            continue
        task = _task(finding, facts)
        if finding.code == "site_mirror":
            for mirrored in [other for other in tasks if _is_on_mirror(other, finding)]:
                tasks.remove(mirrored)
                task = _joined(task, mirrored)
        tasks.append(task)
    return tasks


def _task(finding: Finding, facts: Facts) -> Task:
    site_url = finding.evidence["site"]
    advice = advise_on_site(finding, facts)
    fix = Fix(Action.ADVICE, site_url, None, finding.code, advice.action)
    return Task(
        pattern=f"{finding.code} {site_of(site_url)}",
        cause=finding.code,
        severity=finding.severity,
        advice=advice,
        urls=dict.fromkeys(_pages_naming(finding.evidence.get("host"), site_url, facts)),
        fixes=lambda: [fix],
    )


def _pages_naming(host: str | None, site_url: str, facts: Facts) -> Iterator[Visit]:
    for page, canonical in facts.canonicals.items():
        is_on_site = site_of(page.url) == site_of(site_url)
        if is_on_site and split(canonical.url).authority == host and page not in facts.site.soft_404s:
            yield page


def _is_on_mirror(task: Task, mirror: Finding) -> bool:
    site = site_of(mirror.evidence["site"])
    return task.cause in (SCHEME, HOST) and all(site_of(page.url) == site for page in task.urls)


def _joined(task: Task, other: Task) -> Task:
    return replace(task, urls=task.urls | other.urls, fixes=lambda: chain(task.fixes(), other.fixes()))
