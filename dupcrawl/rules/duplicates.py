"""Findings about a page's text, title and description."""

from dupcrawl.analysis.clusters import Cluster, ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.shared_values import SharedValues
from dupcrawl.model import Json, Severity, Visit
from dupcrawl.rules.rule import Basis, Hit, rule

_EXAMPLES = 3
_DIGITS = 4


@rule(Severity.CRITICAL, "Exact duplicate content appears on multiple URLs.", Basis.CLUSTER)
def exact_duplicate(page: Visit, facts: Facts) -> Hit | None:
    cluster = facts.exact.get(page)
    return Hit(_about(cluster), page in cluster.contenders) if cluster else None


@rule(Severity.CRITICAL, "Duplicate pages are not canonically consolidated to a single preferred URL.", Basis.CLUSTER)
def duplicate_not_consolidated(page: Visit, facts: Facts) -> Hit | None:
    cluster = facts.exact.get(page)
    if not cluster or cluster.is_consolidated:
        return None
    return Hit(_about(cluster) | {"canonical_url": page.canonical}, page in cluster.contenders)


@rule(
    Severity.WARNING,
    "Extracted content body is too small for reliable duplicate-content classification.",
    Basis.PAGE_ALONE,
)
def thin_content(page: Visit, facts: Facts) -> Hit | None:
    if not facts.site.is_thin(page):
        return None
    return Hit({"length": facts.site.length(page)}, facts.rivalry.competes(page))


@rule(Severity.WARNING, "Nearly the same text appears on other URLs.", Basis.CLUSTER)
def near_duplicate(page: Visit, facts: Facts) -> Hit | None:
    return _resembling(page, ClusterKind.NEAR, facts)


@rule(Severity.WARNING, "Other pages have the same running text under another name, price or labels.", Basis.CLUSTER)
def same_body(page: Visit, facts: Facts) -> Hit | None:
    return _resembling(page, ClusterKind.SAME_BODY, facts)


@rule(Severity.NOTICE, "Another page has this text with words swapped or inserted.", Basis.CLUSTER)
def rewritten_copy(page: Visit, facts: Facts) -> Hit | None:
    return _resembling(page, ClusterKind.REWRITTEN, facts)


@rule(Severity.NOTICE, "Most of this page's text also appears on other pages.", Basis.SOURCES)
def shared_content(page: Visit, facts: Facts) -> Hit | None:
    borrowing = facts.borrowings.get(page)
    if borrowing is None:
        return None
    sources = [{"url": facts.url_of_text(text), "share": round(share, _DIGITS)} for text, share in borrowing.sources]
    is_own_text = page not in facts.site.listings and page not in facts.site.shells
    evidence = {"shared_ratio": round(borrowing.ratio, _DIGITS), "sources": sources}
    return Hit(evidence, is_own_text and facts.rivalry.competes(page))


@rule(Severity.NOTICE, "Pages with different texts have this title.", Basis.SAME_TITLE)
def duplicate_title(page: Visit, facts: Facts) -> Hit | None:
    return _sharing(page, facts.titles, {"title": page.title})


@rule(Severity.NOTICE, "Pages with different texts have this meta description.", Basis.SAME_DESCRIPTION)
def duplicate_description(page: Visit, facts: Facts) -> Hit | None:
    return _sharing(page, facts.descriptions, {"description": page.description})


@rule(
    Severity.WARNING,
    "This page answers 200, but says that it was not found or has the text that the site gives for a missing page.",
    Basis.MISSING_PAGE_PROBE,
)
def soft_404(page: Visit, facts: Facts) -> Hit | None:
    proof = facts.site.soft_404s.get(page)
    return Hit(proof) if proof else None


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


def _resembling(page: Visit, kind: ClusterKind, facts: Facts) -> Hit | None:
    partner = facts.partner(page, kind)
    if partner is None:
        return None
    cluster = facts.clusters.by_kind[kind][page]
    evidence = _about(cluster) | {"url": partner.url, "similarity": round(partner.similarity, _DIGITS)}
    return Hit(evidence, page in cluster.contenders)


def _sharing(page: Visit, values: SharedValues, evidence: Json) -> Hit | None:
    others = values.others(page, _EXAMPLES)
    return Hit(evidence | {"texts": values.text_count(page), "also_on": others}) if others else None
