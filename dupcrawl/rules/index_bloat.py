"""Findings about pages that can be indexed although nobody should find them."""

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Severity, Visit
from dupcrawl.rules.rule import Action, Advice, Basis, Hit, rule


@rule(
    Severity.WARNING,
    Basis.MISSING_PAGE_PROBE,
    name="Soft 404",
    message="This page answers 200, but says that it was not found or has the text that the site gives for a "
    "missing page.",
    advice=Advice(
        title="Missing pages answer 200 instead of 404",
        why="Search engines keep fetching them, and broken links go unnoticed.",
        action="Have the server answer 404 or 410 where there is no page, and remove or correct the links to these "
        "URLs.",
    ),
    fix=Action.REMOVE,
)
def soft_404(page: Visit, facts: Facts) -> Hit | None:
    proof = facts.site.soft_404s.get(page)
    return Hit(proof) if proof else None


@rule(
    Severity.WARNING,
    Basis.PAGE_ALONE,
    name="Indexable filter",
    message="This filtered or sorted list can be indexed.",
    advice=Advice(
        title="Filtered or sorted lists can be indexed",
        why="They compete with the plain list, and their combinations use up the crawlers' time.",
        action="Have each name the same page of the plain list as canonical.",
    ),
)
def indexable_filter(page: Visit, facts: Facts) -> Hit | None:
    filters = facts.lists.filters
    if not filters.is_unwanted(page) or not facts.rivalry.competes(page):
        return None
    return Hit({"plain_list": filters.of[page].plain.url, "parameters": list(filters.of[page].parameters)})


@rule(
    Severity.WARNING,
    Basis.PAGE_ALONE,
    name="Indexable form or search",
    message="This sign-in form or page of search results can be indexed.",
    advice=Advice(
        title="Sign-in forms or search results can be indexed",
        why="They answer no search, and each parameter makes another of them.",
        action="Add noindex to them.",
    ),
)
def utility_page(page: Visit, facts: Facts) -> Hit | None:
    purpose = facts.site.utility_pages.get(page)
    return Hit({"purpose": purpose}) if purpose and facts.rivalry.competes(page) else None
