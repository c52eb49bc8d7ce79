"""Findings about what a page's canonical points at."""

from dupcrawl.analysis.canonical_variants import is_view_of
from dupcrawl.analysis.canonicals import CanonicalCheck, next_hop
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Outcome, Severity, Visit
from dupcrawl.rules.rule import Basis, Hit, rule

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
    return Hit({"target": canonical.url}) if canonical.is_blocked else None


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
    "The canonical points to a page with less than half of this page's text.",
    Basis.CANONICAL_TARGET,
)
def canonical_mismatch(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.mismatches or canonical.page in facts.site.script_redirects:
        return None
    return Hit(
        {"target": canonical.url, "share": round(canonical.share or 0, 4)},
        not is_view_of(canonical.page, canonical.url, facts.site),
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
    return None if canonical.landing is canonical.page else canonical.landing


def _path(canonical: CanonicalCheck, facts: Facts) -> list[str]:
    path = [canonical.page.url]
    while len(path) < _HOPS_SHOWN and len(set(path)) == len(path) and (hop := next_hop(facts.site, path[-1])):
        path.append(hop)
    return path
