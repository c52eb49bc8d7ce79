"""The site by URL pattern and by parameter, which is what a consultant draws up first."""

from collections import Counter, defaultdict

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Visit
from dupcrawl.report.formats import InventoryCounts, ParameterRow, PatternRow
from dupcrawl.rules.judging import DUPLICATED_CLASSES, Findings
from dupcrawl.tasks.plan import Plan
from dupcrawl.urls.parameters import Role, names_in, role_of

_LARGEST = 200


def inventory(facts: Facts, findings: Findings, plan: Plan) -> tuple[list[PatternRow], list[ParameterRow]]:
    site = facts.site
    by_pattern, by_parameter = largest_parts(facts)

    def counts(pages: list[Visit]) -> InventoryCounts:
        in_task = Counter(task_id for page in pages for task_id in plan.task_ids.get(page, ()))
        return InventoryCounts(
            urls=len(pages),
            indexable=sum(not page.noindex for page in pages),
            duplicated=sum(findings.page_class(page) in DUPLICATED_CLASSES for page in pages),
            without_canonical=sum(page.canonical is None for page in pages),
            in_sitemap=sum(page.url in site.sitemaps for page in pages),
            clicks=None if site.traffic is None else sum(site.clicks(page.url) for page in pages),
            task_ids=[task.id for task in plan.tasks if task.id in in_task],
        )

    return (
        [{"url_pattern": pattern, **counts(pages)} for pattern, pages in by_pattern.items()],
        [{"name": name, "role": _role(name, facts).value, **counts(pages)} for name, pages in by_parameter.items()],
    )


def largest_parts(facts: Facts) -> tuple[dict[str, list[Visit]], dict[str, list[Visit]]]:
    """The pages of each URL pattern and of each parameter that the inventory has a row for."""
    by_pattern, by_parameter = defaultdict(list), defaultdict(list)
    for page in facts.site.pages:
        by_pattern[facts.patterns.of(page) or ""].append(page)
        for name in names_in(page.url):
            by_parameter[name].append(page)
    return _largest(by_pattern), _largest(by_parameter)


def _largest(pages_by_name: dict[str, list[Visit]]) -> dict[str, list[Visit]]:
    return dict(sorted(pages_by_name.items(), key=lambda entry: (-len(entry[1]), entry[0]))[:_LARGEST])


def _role(name: str, facts: Facts) -> Role:
    """What the crawl has shown goes before what the name suggests."""
    if name in facts.lists.pagers.parameters:
        return Role.PAGER
    if name in facts.lists.filters.parameters:
        return Role.FILTER
    return Role.ITEM if role_of(name) == Role.UNKNOWN and facts.parameters.names_the_page(name) else role_of(name)
