"""`task_urls.jsonl`: every URL of every task, which the workbook is streamed from.

`pages.jsonl` cannot serve: a URL to keep depends on the task.
"""

from collections.abc import Iterator
from typing import TypedDict

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Outcome
from dupcrawl.report.fates import Fate, UrlFates
from dupcrawl.report.steps import Step, Steps
from dupcrawl.tasks.plan import Plan


class TaskUrl(TypedDict):
    task_id: str
    url: str
    is_related: bool  # it is none of the task's own URLs, but must change with them
    is_first_task: bool  # of those that have it as their own
    title: str | None
    preferred_url: str | None
    fate: Fate | None
    url_pattern: str | None
    page_type: str | None
    clicks: int | None
    steps: list[Step]


def task_urls(plan: Plan, steps: Steps) -> Iterator[TaskUrl]:
    site, fates, patterns = plan.site, UrlFates(plan), plan.fates.facts.patterns
    for task in plan.tasks:
        task_id = task.id
        steps_by_url = steps.of_task(task_id)
        kept_by_url = {visit.url: kept for visit, kept in task.urls.items()}
        # The task's own come last. The summary counts them, so a file that is cut anywhere is seen to lack some.
        for url in (*(url for url in steps_by_url if url not in kept_by_url), *kept_by_url):
            visit = site.visits.get(url)
            yield TaskUrl(
                task_id=task_id,
                url=url,
                is_related=url not in kept_by_url,
                is_first_task=visit is not None and plan.task_ids.get(visit, ())[:1] == (task_id,),
                title=visit.title if visit else None,
                preferred_url=kept_by_url.get(url),
                fate=fates.of(visit) if visit else None,
                url_pattern=patterns.of(visit) if visit and visit.outcome == Outcome.PAGE else None,
                page_type=page_type(site, url),
                clicks=None if site.traffic is None else site.clicks(url),
                steps=steps_by_url.get(url, []),
            )


def page_type(site: Site, url: str) -> str | None:
    visit = site.visits.get(url)
    if visit is None or visit.outcome != Outcome.PAGE:
        return None
    return "listing" if visit in site.listings else "content"
