"""Findings about what a page's canonical points at."""

import re

from dupcrawl.analysis.canonicals import CanonicalCheck, next_hop
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Outcome, Severity, Visit
from dupcrawl.rules.rule import Hit, rule
from dupcrawl.urls import parameter_name, split

_HOPS_SHOWN = 10
_PAGE_NUMBER = re.compile(
    r"(?:.*[_\[.-])?(?:p|pg|pn|paged?|pagenum(?:ber)?|pageno|page_(?:num(?:ber)?|no)|seite|pagina)\]?"
)
_PAGE_SIZE = re.compile(r"(?:.*[_\[.-])?per[_-]?page\]?")
_OFFSET = re.compile(r"offset|start|from|skip|limitstart|cursor|after|before")
_IDENTITY = re.compile(
    r"(?:.*_)?(?:[pn]|item|product|article|post|page|topic|thread|news|doc)?id"
    r"|sku|item|product|article|post|story|topic|thread|slug|title|t"
)


@rule(Severity.WARNING, "The canonical target redirects.", "Name the URL at the end of the redirect.")
def canonical_to_redirect(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.target or canonical.target.outcome != Outcome.REDIRECT:
        return None
    return Hit(
        {"target": canonical.url, "status": canonical.target.status, "final_url": facts.site.final_url(canonical.url)}
    )


@rule(Severity.WARNING, "The canonical target answers with an error, or not at all.", "Name a URL that answers 200.")
def canonical_to_error(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    landing = _landing(canonical)
    if not landing or landing.outcome not in (Outcome.HTTP_ERROR, Outcome.FAILED):
        return None
    return Hit({"target": canonical.url, "status": landing.status, "error": landing.error})


@rule(Severity.WARNING, "The canonical target is noindex.", "Remove noindex from the target, or name another URL.")
def canonical_to_noindex(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    landing = _landing(canonical)
    return Hit({"target": canonical.url}) if landing and landing.noindex else None


@rule(
    Severity.WARNING,
    "The canonical target is blocked by robots.txt.",
    "Allow the target in robots.txt, or name another URL.",
)
def canonical_to_blocked(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    landing = _landing(canonical)
    return Hit({"target": canonical.url}) if landing and landing.outcome == Outcome.BLOCKED else None


@rule(Severity.WARNING, "The canonical target names another canonical.", "Name the end of the chain directly.")
def canonical_chain(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.target or not canonical.target.names_other_canonical:
        return None
    return Hit({"target": canonical.url, "path": _path(canonical, facts)})


@rule(
    Severity.WARNING,
    "Following canonicals and redirects from this page leads in a circle.",
    "Choose one URL that answers 200, and have it and the others name it.",
)
def canonical_loop(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    return Hit({"target": canonical.url, "path": _path(canonical, facts)}) if canonical.loops else None


@rule(
    Severity.WARNING,
    "The canonical target holds under half of this page's text.",
    "Name a page with the same content, or let this page name itself.",
)
def canonical_mismatch(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    if not canonical.mismatches:
        return None
    return Hit({"target": canonical.url, "share": round(canonical.share or 0, 4)}, not _names_plain_listing(canonical))


@rule(Severity.WARNING, "An https page names an http canonical.", "Name the https URL.")
def canonical_insecure(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    return (
        Hit({"target": canonical.url})
        if canonical.page.url.startswith("https:") and canonical.url.startswith("http:")
        else None
    )


@rule(
    Severity.NOTICE,
    "The canonical target is on a site that was not audited, so it is unverified.",
    "Check that this page is meant to give way to that site.",
)
def canonical_external(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    return None if canonical.url in facts.site.scope else Hit({"target": canonical.url, "unverified": True})


@rule(Severity.NOTICE, "No page links to the canonical target.", "Link to the target rather than to its copies.")
def canonical_unlinked(canonical: CanonicalCheck, facts: Facts) -> Hit | None:
    is_known = (
        canonical.target
        and canonical.target.outcome == Outcome.PAGE
        and not canonical.is_self
        and not facts.site.is_list
    )
    return Hit({"target": canonical.url}) if is_known and not facts.links.count(canonical.url) else None


def _landing(canonical: CanonicalCheck) -> Visit | None:
    return None if canonical.is_self else canonical.landing


def _path(canonical: CanonicalCheck, facts: Facts) -> list[str]:
    path = [canonical.page.url]
    while len(path) < _HOPS_SHOWN and len(set(path)) == len(path) and (hop := next_hop(facts.site, path[-1])):
        path.append(hop)
    return path


def _names_plain_listing(canonical: CanonicalCheck) -> bool:
    """Whether the page only sorts or filters its target, rather than being a later page or another item."""
    own, targets = set(split(canonical.page.url).parameters), set(split(canonical.url).parameters)
    return canonical.differs_only_by_query and targets < own and not any(map(_selects_other_content, own - targets))


def _selects_other_content(pair: str) -> bool:
    name, value = parameter_name(pair).lower(), pair.partition("=")[2]
    if _PAGE_NUMBER.fullmatch(name):
        return value not in ("", "0", "1") and not _PAGE_SIZE.fullmatch(name)
    return value not in ("", "0") if _OFFSET.fullmatch(name) else bool(_IDENTITY.fullmatch(name))
