"""Findings about sitemaps and links that point at a URL which is not to be indexed."""

from itertools import islice

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.references.canonical_variants import is_view_of
from dupcrawl.model import Outcome, Severity, Visit
from dupcrawl.rules.rule import Action, Advice, Basis, Hit, rule

_SOURCES_SHOWN = 20


@rule(
    Severity.WARNING,
    Basis.SITEMAP,
    name="Wrong URL in a sitemap",
    message="A sitemap lists this URL, though it redirects, fails, is blocked or noindex, or names another canonical.",
    advice=Advice(
        title="Sitemaps list URLs that cannot be indexed as they are",
        why="A sitemap tells search engines which URLs to keep, so these entries contradict the pages.",
        action="List only URLs that answer 200, are indexable and name themselves. Change this in the sitemap's "
        "generator.",
    ),
    fix=Action.SITEMAP,
)
def sitemap_not_canonical(visit: Visit, facts: Facts) -> Hit | None:
    if visit.url not in facts.site.sitemaps:
        return None
    states = {
        "redirects": visit.location,
        "noindex": visit.noindex,
        "canonical": visit.names_other_canonical,
        "blocked": visit.url in facts.site.closed_to_googlebot,
        "error": visit.outcome == Outcome.HTTP_ERROR and not visit.is_challenge,
    }
    because = [state for state, holds in states.items() if holds]
    return Hit({"sitemap": facts.site.sitemaps[visit.url][0], "because": because}) if because else None


@rule(
    Severity.NOTICE,
    Basis.LINKING_PAGES,
    name="Links to a canonicalised URL",
    message="Internal links point here, though this page names another canonical.",
    advice=Advice(
        title="Internal links lead to copies instead of their canonical URL",
        why="The canonicals are right, but search engines fetch every copy, and may follow the links rather than "
        "the tag.",
        action="Change the link in the template that writes it, so that it leads to the canonical URL.",
    ),
    fix=Action.LINK,
)
def linked_not_canonical(visit: Visit, facts: Facts) -> Hit | None:
    count = facts.links.count(visit.url)
    if not visit.names_other_canonical or not count:
        return None
    sources = list(islice(facts.links.sources(visit.url), _SOURCES_SHOWN))
    evidence = {"canonical_url": visit.canonical, "inlinks": count, "linked_from": sources}
    return Hit(evidence, _needs_work(visit, facts))


def _needs_work(page: Visit, facts: Facts) -> bool:
    """Either the canonical is wrong, or some link can go to it without taking anything from a visitor."""
    canonical = facts.canonicals[page]
    if page.url in facts.site.closed_to_googlebot:
        return False
    if not canonical.is_sound:
        return True
    if canonical.mismatches:
        return not is_view_of(page, canonical.url, facts.site)
    return next(facts.relinking.sources(page, canonical.url), None) is not None
