"""Findings about a page's text, title and description."""

from dupcrawl.analysis.clusters import Cluster
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import SHARED_RATIO, Json, Severity, Visit
from dupcrawl.rules.rule import Basis, Hit, rule

_EXAMPLES = 3


@rule(
    Severity.CRITICAL,
    "Exact duplicate content appears on multiple URLs.",
    Basis.CLUSTER,
)
def exact_duplicate(page: Visit, facts: Facts) -> Hit | None:
    cluster = facts.exact.get(page)
    return Hit(_about(cluster), cluster.is_open) if cluster else None


@rule(
    Severity.CRITICAL,
    "Duplicate pages are not canonically consolidated to a single preferred URL.",
    Basis.CLUSTER,
)
def duplicate_not_consolidated(page: Visit, facts: Facts) -> Hit | None:
    cluster = facts.exact.get(page)
    if not cluster or cluster.is_consolidated:
        return None
    return Hit(_about(cluster) | {"canonical_url": page.canonical}, cluster.is_open)


@rule(
    Severity.WARNING,
    "Extracted content body is too small for reliable duplicate-content classification.",
    Basis.PAGE_ALONE,
)
def thin_content(page: Visit, facts: Facts) -> Hit | None:
    return Hit({"length": facts.site.length(page)}, not page.noindex) if facts.site.is_thin(page) else None


@rule(
    Severity.WARNING,
    "Nearly the same text appears on other URLs.",
    Basis.CLUSTER,
)
def near_duplicate(page: Visit, facts: Facts) -> Hit | None:
    if not (partner := facts.partner(page)):
        return None
    cluster = facts.near[page]
    return Hit(_about(cluster) | {"url": partner.url, "similarity": round(partner.similarity, 4)}, cluster.is_open)


@rule(
    Severity.NOTICE,
    "Most of this page's text also appears on other pages.",
    Basis.SOURCES,
)
def shared_content(page: Visit, facts: Facts) -> Hit | None:
    ratio = facts.shared_ratio(page)
    if ratio is None or ratio < SHARED_RATIO or page in facts.near:
        return None
    sources = [{"url": facts.url_of_text(text), "share": round(share, 4)} for text, share, _ in facts.sources(page)]
    return Hit({"shared_ratio": round(ratio, 4), "sources": sources})


@rule(Severity.NOTICE, "Pages with different texts have this title.", Basis.SAME_TITLE)
def duplicate_title(page: Visit, facts: Facts) -> Hit | None:
    return _shared_with(facts.shared_titles.get(page), page, facts, {"title": page.title})


@rule(
    Severity.NOTICE,
    "Pages with different texts have this meta description.",
    Basis.SAME_DESCRIPTION,
)
def duplicate_description(page: Visit, facts: Facts) -> Hit | None:
    return _shared_with(facts.shared_descriptions.get(page), page, facts, {"description": page.description})


@rule(
    Severity.WARNING,
    "This page answers 200 with the text that the site gives for a page that does not exist.",
    Basis.MISSING_PAGE_PROBE,
)
def soft_404(page: Visit, facts: Facts) -> Hit | None:
    proof = facts.soft_404_proof(page)
    return Hit({"same_text_as": proof}) if proof else None


def _about(cluster: Cluster) -> Json:
    evidence: Json = {
        "cluster_id": cluster.id,
        "size": len(cluster.members),
        "resolution": cluster.resolution,
        "preferred_url": cluster.preferred_url,
    }
    if cluster.accepted_because:
        evidence["accepted_because"] = cluster.accepted_because
    if cluster.unverified_targets:
        evidence["unverified_targets"] = cluster.unverified_targets[:_EXAMPLES]
    return evidence


def _shared_with(sharers: list[Visit] | None, page: Visit, facts: Facts, evidence: Json) -> Hit | None:
    if not sharers:
        return None
    own = facts.site.fingerprint(page)
    others = [other.url for other in sharers[: _EXAMPLES + 1] if facts.site.fingerprint(other) != own]
    return Hit(evidence | {"texts": len(sharers), "also_on": others[:_EXAMPLES]})
