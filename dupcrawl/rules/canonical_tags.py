"""Findings about how a page declares its canonical (RFC 6596, and Google's guide to consolidating URLs)."""

from dupcrawl.analysis.duplicates.clusters import CLUSTER_KINDS, Resolution
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Declaration, Severity, Visit
from dupcrawl.rules.rule import Action, Advice, Basis, Hit, rule
from dupcrawl.urls import is_relative

_SHOWN = 10


@rule(
    Severity.WARNING,
    Basis.PAGE_ALONE,
    name="Conflicting canonicals",
    message="The page declares different canonicals, so none counts.",
    advice=Advice(
        title="Pages declare two different canonicals",
        why="Search engines ignore such a canonical, and choose a URL themselves.",
        action="Find the second source, often a plug-in beside the theme or a Link header, and keep only one.",
    ),
    fix=Action.CANONICAL,
)
def canonical_conflict(page: Visit, facts: Facts) -> Hit | None:
    return None if page.canonical else _naming(page.counting_declarations)


@rule(
    Severity.WARNING,
    Basis.PAGE_ALONE,
    name="Invalid canonical",
    message="A canonical is empty, malformed or not an http(s) URL.",
    advice=Advice(
        title="Canonicals are empty or no web address",
        why="Search engines ignore such a canonical, and choose a URL themselves.",
        action="Have the template write the page's whole URL, with scheme and host.",
    ),
    fix=Action.CANONICAL,
)
def canonical_invalid(page: Visit, facts: Facts) -> Hit | None:
    return _naming([declared for declared in page.declarations if not declared.url])


@rule(
    Severity.WARNING,
    Basis.PAGE_ALONE,
    name="Ignored canonical",
    message="A canonical is ignored: it is outside the head or the first 2 MB, or carries hreflang, lang, media "
    "or type.",
    advice=Advice(
        title="Canonicals stand outside the head, come too late or carry extra attributes",
        why="Search engines ignore such a canonical, and choose a URL themselves.",
        action="Put the canonical at the start of the head, with only rel and href.",
    ),
    fix=Action.CANONICAL,
)
def canonical_ignored(page: Visit, facts: Facts) -> Hit | None:
    return _naming([declared for declared in page.declarations if declared.ignored_because])


@rule(
    Severity.NOTICE,
    Basis.CLUSTER_WITHOUT_CANONICAL,
    name="No canonical",
    message="This page has duplicates and declares no canonical.",
    advice=Advice(
        title="Pages that have copies declare no canonical",
        why="Without one, search engines may prefer a copy.",
        action="Have each of these pages name itself as canonical.",
    ),
    fix=Action.CANONICAL,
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
    Basis.PAGE_ALONE,
    name="Relative canonical",
    message="The canonical is relative, so every mirror of this page names itself.",
    advice=Advice(
        title="Canonicals are relative",
        why="Any mirror of the site then names itself, instead of the real page.",
        action="Have the template write the whole URL, with scheme and host.",
    ),
    fix=Action.CANONICAL,
)
def canonical_relative(page: Visit, facts: Facts) -> Hit | None:
    return _naming([declared for declared in page.counting_declarations if is_relative(declared.href)])


@rule(
    Severity.NOTICE,
    Basis.PAGE_ALONE,
    name="Canonical with a fragment",
    message="The canonical has a fragment, which is ignored.",
    advice=Advice(
        title="Canonicals have a # part",
        why="Search engines do not support fragments in a canonical.",
        action="Remove the # and what follows it.",
    ),
    fix=Action.CANONICAL,
)
def canonical_fragment(page: Visit, facts: Facts) -> Hit | None:
    return _naming([declared for declared in page.counting_declarations if "#" in declared.href])


@rule(
    Severity.NOTICE,
    Basis.PAGE_ALONE,
    name="Repeated canonical",
    message="The same canonical is declared more than once.",
    advice=Advice(
        title="Pages declare their canonical twice",
        why="If the two ever differ, search engines ignore both.",
        action="Keep one declaration.",
    ),
    fix=Action.CANONICAL,
)
def canonical_multiple(page: Visit, facts: Facts) -> Hit | None:
    return _naming(page.counting_declarations) if len(page.counting_declarations) > 1 and page.canonical else None


def _naming(declarations: list[Declaration]) -> Hit | None:
    return Hit({"declarations": [declared._asdict() for declared in declarations[:_SHOWN]]}) if declarations else None
