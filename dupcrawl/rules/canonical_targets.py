"""Findings about what a page's canonical points at."""

from dupcrawl.analysis.canonicals import CanonicalCheck, next_hop
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Outcome, Severity, Visit
from dupcrawl.parameters import selects_other_content
from dupcrawl.rules.rule import Basis, Hit, rule
from dupcrawl.urls import split

_HOPS_SHOWN = 10


@rule(Severity.WARNING, "The canonical target redirects.", Basis.CANONICAL_TARGET)
def canonical_to_redirect(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.target or canonical.target.outcome != Outcome.REDIRECT:
        return None
    return Hit(
        {"target": canonical.url, "status": canonical.target.status, "final_url": facts.site.final_url(canonical.url)}
    )


@rule(Severity.WARNING, "The canonical target answers with an error, or not at all.", Basis.CANONICAL_TARGET)
def canonical_to_error(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    landing = _landing(canonical)
    if not landing or landing.outcome not in (Outcome.HTTP_ERROR, Outcome.FAILED):
        return None
    return Hit({"target": canonical.url, "status": landing.status, "error": landing.error})


@rule(Severity.WARNING, "The canonical target is noindex.", Basis.CANONICAL_TARGET)
def canonical_to_noindex(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    landing = _landing(canonical)
    return Hit({"target": canonical.url}) if landing and landing.noindex else None


@rule(
    Severity.WARNING,
    "The canonical target is blocked by robots.txt.",
    Basis.CANONICAL_TARGET,
)
def canonical_to_blocked(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    landing = _landing(canonical)
    return Hit({"target": canonical.url}) if landing and landing.outcome == Outcome.BLOCKED else None


@rule(Severity.WARNING, "The canonical target names another canonical.", Basis.CANONICAL_TARGET)
def canonical_chain(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.target or not canonical.target.names_other_canonical:
        return None
    return Hit({"target": canonical.url, "path": _path(canonical, facts)})


@rule(
    Severity.WARNING,
    "Following canonicals and redirects from this page leads in a circle.",
    Basis.CANONICAL_TARGET,
)
def canonical_loop(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    return Hit({"target": canonical.url, "path": _path(canonical, facts)}) if canonical.loops else None


@rule(
    Severity.WARNING,
    "The canonical target holds under half of this page's text.",
    Basis.CANONICAL_TARGET,
)
def canonical_mismatch(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.mismatches:
        return None
    return Hit(
        {"target": canonical.url, "share": round(canonical.share or 0, 4)}, not _only_sorts_or_filters(canonical)
    )


@rule(Severity.WARNING, "An https page names an http canonical.", Basis.PAGE_ALONE)
def canonical_insecure(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    is_downgrade = canonical.page.url.startswith("https:") and canonical.url.startswith("http:")
    return Hit({"target": canonical.url}) if is_downgrade else None


@rule(
    Severity.NOTICE,
    "The canonical target is on a site that was not audited, so it is unverified.",
    Basis.PAGE_ALONE,
)
def canonical_external(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    return None if canonical.url in facts.site.scope else Hit({"target": canonical.url, "unverified": True})


@rule(Severity.NOTICE, "No page links to the canonical target.", Basis.LINKS_TO_TARGET)
def canonical_unlinked(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if canonical.is_self or facts.site.is_list:
        return None
    if not canonical.target or canonical.target.outcome != Outcome.PAGE:
        return None
    return None if facts.links.count(canonical.url) else Hit({"target": canonical.url})


def _landing(canonical: CanonicalCheck) -> Visit | None:
    return None if canonical.is_self else canonical.landing


def _path(canonical: CanonicalCheck, facts: Facts) -> list[str]:
    path = [canonical.page.url]
    while len(path) < _HOPS_SHOWN and len(set(path)) == len(path) and (hop := next_hop(facts.site, path[-1])):
        path.append(hop)
    return path


def _only_sorts_or_filters(canonical: CanonicalCheck) -> bool:
    """Whether the page is its target with added parameters, none of which asks for a later page or another item."""
    if not canonical.differs_only_by_query:
        return False
    of_page = set(split(canonical.page.url).parameters)
    of_target = set(split(canonical.url).parameters)
    return of_target < of_page and not any(map(selects_other_content, of_page - of_target))
