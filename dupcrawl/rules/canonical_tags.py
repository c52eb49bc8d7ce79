"""Findings about how a page declares its canonical (RFC 6596, and Google's guide to consolidating URLs)."""

from dupcrawl.analysis.clusters import CLUSTER_KINDS, Resolution
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Declaration, Severity, Visit
from dupcrawl.rules.rule import Basis, Hit, rule
from dupcrawl.urls import is_relative

_SHOWN = 10


@rule(
    Severity.WARNING,
    "The page declares different canonicals, so none counts.",
    Basis.PAGE_ALONE,
)
def canonical_conflict(page: Visit, facts: Facts) -> Hit | None:
    return None if page.canonical else _naming(page.counting_declarations)


@rule(
    Severity.WARNING,
    "A canonical is empty, malformed or not an http(s) URL.",
    Basis.PAGE_ALONE,
)
def canonical_invalid(page: Visit, facts: Facts) -> Hit | None:
    return _naming([declared for declared in page.declarations if not declared.url])


@rule(
    Severity.WARNING,
    "A canonical is ignored: it is outside the head or the first 2 MB, or carries hreflang, lang, media or type.",
    Basis.PAGE_ALONE,
)
def canonical_ignored(page: Visit, facts: Facts) -> Hit | None:
    return _naming([declared for declared in page.declarations if declared.ignored_because])


@rule(
    Severity.NOTICE,
    "This page has duplicates and declares no canonical.",
    Basis.CLUSTER_WITHOUT_CANONICAL,
)
def canonical_missing(page: Visit, facts: Facts) -> Hit | None:
    if page.noindex or page.canonical:
        return None
    clusters = [cluster for cluster in facts.clusters.of(page) if cluster.kind in CLUSTER_KINDS]
    clusters = [cluster for cluster in clusters if cluster.resolution == Resolution.NONE]
    if not clusters:
        return None
    evidence = {"cluster_id": clusters[0].id, "preferred_url": clusters[0].preferred_url}
    return Hit(evidence, any(page in cluster.contenders for cluster in clusters))


@rule(
    Severity.NOTICE,
    "The canonical is relative, so every mirror of this page names itself.",
    Basis.PAGE_ALONE,
)
def canonical_relative(page: Visit, facts: Facts) -> Hit | None:
    return _naming([declared for declared in page.counting_declarations if is_relative(declared.href)])


@rule(Severity.NOTICE, "The canonical has a fragment, which is ignored.", Basis.PAGE_ALONE)
def canonical_fragment(page: Visit, facts: Facts) -> Hit | None:
    return _naming([declared for declared in page.counting_declarations if "#" in declared.href])


@rule(
    Severity.NOTICE,
    "The same canonical is declared more than once.",
    Basis.PAGE_ALONE,
)
def canonical_multiple(page: Visit, facts: Facts) -> Hit | None:
    return _naming(page.counting_declarations) if len(page.counting_declarations) > 1 and page.canonical else None


def _naming(declarations: list[Declaration]) -> Hit | None:
    return Hit({"declarations": [declared._asdict() for declared in declarations[:_SHOWN]]}) if declarations else None
