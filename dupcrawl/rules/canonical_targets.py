"""Findings about what a page's canonical points at."""

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.references.canonicals import CanonicalCheck, next_hop
from dupcrawl.model import Outcome, Severity, Visit
from dupcrawl.rules.rule import Action, Advice, Basis, Hit, rule

_HOPS_SHOWN = 10


@rule(
    Severity.WARNING,
    Basis.PAGE_ALONE,
    name="Canonical has a tracking parameter",
    message="The canonical target has a tracking or session parameter.",
    advice=Advice(
        title="Canonicals carry a tracking or session parameter",
        why="Each campaign or visit can then become a page of its own in search.",
        action="Build the canonical from the page's own address, not from the request, and clear the page cache: it "
        "often keeps the first visitor's parameters.",
    ),
    fix=Action.CANONICAL,
)
def canonical_tracking(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    return Hit({"target": canonical.url}) if canonical.is_tracked else None


@rule(
    Severity.WARNING,
    Basis.CANONICAL_TARGET,
    name="Canonical redirects",
    message="The canonical target redirects.",
    advice=Advice(
        title="Canonicals name URLs that redirect",
        why="The canonical and the redirect disagree about which URL to keep, so search engines have to choose.",
        action="Name the URL at the end of the redirect.",
    ),
    fix=Action.CANONICAL,
)
def canonical_to_redirect(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.target or canonical.target.outcome != Outcome.REDIRECT:
        return None
    return Hit(
        {"target": canonical.url, "status": canonical.target.status, "final_url": facts.site.final_url(canonical.url)}
    )


@rule(
    Severity.WARNING,
    Basis.CANONICAL_TARGET,
    name="Canonical is broken",
    message="The canonical target answers with an error, or not at all.",
    advice=Advice(
        title="Canonicals name URLs that fail",
        why="The page asks to be replaced by one that cannot be indexed, so search engines choose for themselves.",
        action="Have each page name itself, unless its target is meant to exist: then mend that.",
    ),
    fix=Action.CANONICAL,
)
def canonical_to_error(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    landing = _landing(canonical)
    if not landing or landing.outcome not in (Outcome.HTTP_ERROR, Outcome.FAILED):
        return None
    return Hit({"target": canonical.url, "status": landing.status, "error": landing.error})


@rule(
    Severity.WARNING,
    Basis.CANONICAL_TARGET,
    name="Canonical is noindex",
    message="The canonical target is noindex.",
    advice=Advice(
        title="Canonicals name noindex pages",
        why="The page asks to be replaced by one that cannot be indexed, so search engines choose for themselves.",
        action="Have each page name itself, unless its target is meant to be found: then take noindex off that.",
    ),
    fix=Action.CANONICAL,
)
def canonical_to_noindex(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    landing = _landing(canonical)
    return Hit({"target": canonical.url}) if landing and landing.noindex else None


@rule(
    Severity.WARNING,
    Basis.CANONICAL_TARGET,
    name="Canonical is blocked",
    message="The canonical target is blocked by robots.txt.",
    advice=Advice(
        title="Canonicals name URLs that robots.txt forbids",
        why="The page asks to be replaced by one that cannot be indexed, so search engines choose for themselves.",
        action="Have each page name itself, unless its target is meant to be found: then allow that in robots.txt.",
    ),
    fix=Action.CANONICAL,
)
def canonical_to_blocked(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    return Hit({"target": canonical.url}) if canonical.is_blocked else None


@rule(
    Severity.WARNING,
    Basis.CANONICAL_TARGET,
    name="Canonical chain",
    message="The canonical target names another canonical.",
    advice=Advice(
        title="Canonicals name pages that name yet another",
        why="Search engines may not follow the chain to its end.",
        action="Name the end of the chain directly.",
    ),
    fix=Action.CANONICAL,
)
def canonical_chain(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.target or not canonical.target.names_other_canonical:
        return None
    return Hit({"target": canonical.url, "path": _path(canonical, facts)})


@rule(
    Severity.WARNING,
    Basis.CANONICAL_TARGET,
    name="Canonical loop",
    message="Following canonicals and redirects from this page leads in a circle.",
    advice=Advice(
        title="Canonicals lead in a circle",
        why="Search engines ignore such a canonical, and choose a URL themselves.",
        action="Choose one URL that answers 200, and have it and the others name it.",
    ),
    fix=Action.CANONICAL,
)
def canonical_loop(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    return Hit({"target": canonical.url, "path": _path(canonical, facts)}) if canonical.loops else None


@rule(
    Severity.WARNING,
    Basis.CANONICAL_TARGET,
    name="Canonical has another text",
    message="The canonical points to a page with less than half of this page's text.",
    advice=Advice(
        title="Pages name a canonical with other content",
        why="The canonical points to a page with less than half of this page's text. Search engines either ignore"
        " it, or drop this page's content from their index.",
        action="Have each of these pages name itself, with the parameters that choose its content.",
    ),
    fix=Action.CANONICAL,
)
def canonical_mismatch(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.mismatches or canonical.page in facts.site.script_redirects:
        return None
    return Hit(
        {"target": canonical.url, "share": round(canonical.share or 0, 4)},
        not facts.lists.is_view_of(canonical.page, canonical.url),
    )


@rule(
    Severity.WARNING,
    Basis.PAGE_ALONE,
    name="Canonical is http",
    message="An https page names an http canonical.",
    advice=Advice(
        title="https pages name http canonicals",
        why="They ask search engines to show the insecure address.",
        action="Correct the site's base URL to https.",
    ),
    fix=Action.CANONICAL,
)
def canonical_insecure(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    is_downgrade = canonical.page.url.startswith("https:") and canonical.url.startswith("http:")
    return Hit({"target": canonical.url}) if is_downgrade else None


@rule(
    Severity.NOTICE,
    Basis.PAGE_ALONE,
    name="Canonical on another site",
    message="The canonical target is on a site that was not audited, so it is unverified.",
    advice=Advice(
        title="Canonicals name another site",
        why="These pages give up their place in search to that site, which was not checked.",
        action="Confirm that this is meant. If not, have each page name itself.",
    ),
)
def canonical_external(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    return None if canonical.url in facts.site.scope else Hit({"target": canonical.url, "unverified": True})


@rule(
    Severity.NOTICE,
    Basis.LINKS_TO_TARGET,
    name="Canonical has no links",
    message="No page links to the canonical target.",
    advice=Advice(
        title="Canonicals name pages that nothing links to",
        why="Search engines weigh links too, and may keep the linked copy instead.",
        action="Link to the canonical URLs rather than only to their copies.",
    ),
)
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
