"""Findings about sitemaps and links that point at a URL which gives way to another."""

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Severity, Visit
from dupcrawl.rules.rule import Basis, Hit, rule

_SOURCES_SHOWN = 20


@rule(
    Severity.WARNING,
    "A sitemap lists this URL, though it redirects, is noindex or names another canonical.",
    Basis.SITEMAP,
)
def sitemap_not_canonical(visit: Visit, facts: Facts) -> Hit | None:
    if visit.url not in facts.site.sitemaps:
        return None
    states = {
        "redirects": visit.location,
        "noindex": visit.noindex,
        "canonical": visit.names_other_canonical,
    }
    because = [state for state, holds in states.items() if holds]
    return Hit({"sitemap": facts.site.sitemaps[visit.url][0], "because": because}) if because else None


@rule(
    Severity.NOTICE,
    "Internal links point here, though this page names another canonical.",
    Basis.LINKING_PAGES,
)
def linked_not_canonical(visit: Visit, facts: Facts) -> Hit | None:
    if not visit.names_other_canonical or not (count := facts.links.count(visit.url)):
        return None
    sources = facts.links.sources(visit.url, _SOURCES_SHOWN)
    return Hit({"canonical_url": visit.canonical, "inlinks": count, "linked_from": sources})
