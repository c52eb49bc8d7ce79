"""Findings about a page's text, title and description."""

from dupcrawl.analysis.duplicates.clusters import Cluster, ClusterKind
from dupcrawl.analysis.duplicates.shared_values import SharedValues
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Json, Severity, Visit
from dupcrawl.rules.rule import Advice, Basis, Hit, rule

_EXAMPLES = 3
_DIGITS = 4


@rule(
    Severity.CRITICAL,
    Basis.CLUSTER,
    name="Exact duplicate",
    message="Exact duplicate content appears on multiple URLs.",
    meaning="Other URLs have the same text.",
)
def exact_duplicate(page: Visit, facts: Facts) -> Hit | None:
    cluster = facts.exact.get(page)
    return Hit(_about(cluster), page in cluster.contenders) if cluster else None


@rule(
    Severity.CRITICAL,
    Basis.CLUSTER,
    name="No common canonical",
    message="Duplicate pages are not canonically consolidated to a single preferred URL.",
    meaning="The URLs with this text do not all name one working canonical.",
)
def duplicate_not_consolidated(page: Visit, facts: Facts) -> Hit | None:
    cluster = facts.exact.get(page)
    if not cluster or cluster.is_consolidated:
        return None
    return Hit(_about(cluster) | {"canonical_url": page.canonical}, page in cluster.contenders)


@rule(
    Severity.WARNING,
    Basis.PAGE_ALONE,
    name="Thin content",
    message="Extracted content body is too small for reliable duplicate-content classification.",
    meaning="The page has too little text of its own to tell it from others.",
    advice=Advice(
        title="Pages have hardly any text of their own",
        why="Search engines may leave a nearly empty page out, or count it as a soft 404.",
        action="Give the pages that should be found a few sentences of their own, in the HTML. Add noindex to those "
        "that nobody would search for.",
    ),
)
def thin_content(page: Visit, facts: Facts) -> Hit | None:
    if not facts.site.is_thin(page):
        return None
    # A list's links are its content, and its last page is short by chance.
    is_index = page in facts.site.listings or facts.lists.pagers.is_later(page)
    return Hit({"length": facts.site.length(page)}, facts.rivalry.competes(page) and not is_index)


@rule(
    Severity.WARNING,
    Basis.CLUSTER,
    name="Near duplicate",
    message="Nearly the same text appears on other URLs.",
)
def near_duplicate(page: Visit, facts: Facts) -> Hit | None:
    return _resembling(page, ClusterKind.NEAR, facts)


@rule(
    Severity.WARNING,
    Basis.CLUSTER,
    name="Same body text",
    message="Other pages have the same running text under another name, price or labels.",
)
def same_body(page: Visit, facts: Facts) -> Hit | None:
    return _resembling(page, ClusterKind.SAME_BODY, facts)


@rule(
    Severity.NOTICE,
    Basis.CLUSTER,
    name="Rewritten copy",
    message="Another page has this text with words swapped or inserted.",
    advice=Advice(
        title="Pages are other pages' text with words swapped",
        why="Reworded text adds nothing, and search engines may treat it as spam when there is much of it.",
        action="Write each page anew with something of its own to say, or remove it in favour of the original.",
    ),
)
def rewritten_copy(page: Visit, facts: Facts) -> Hit | None:
    return _resembling(page, ClusterKind.REWRITTEN, facts)


@rule(
    Severity.NOTICE,
    Basis.SOURCES,
    name="Shared text",
    message="Most of this page's text also appears on other pages.",
    advice=Advice(
        title="Pages consist mostly of text from other pages",
        why="A page with little of its own may be left out of search results in favour of its sources.",
        action="Where a page should be found in search, add to its own text, or replace the shared passages with a "
        "link.",
    ),
)
def shared_content(page: Visit, facts: Facts) -> Hit | None:
    borrowing = facts.borrowings.get(page)
    if borrowing is None:
        return None
    sources = [{"url": facts.url_of_text(text), "share": round(share, _DIGITS)} for text, share in borrowing.sources]
    is_own_text = page not in facts.site.listings and page not in facts.site.shells
    evidence = {"shared_ratio": round(borrowing.ratio, _DIGITS), "sources": sources}
    return Hit(evidence, is_own_text and facts.rivalry.competes(page))


@rule(
    Severity.NOTICE,
    Basis.SAME_TITLE,
    name="Duplicate title",
    message="Pages with different texts have this title.",
    advice=Advice(
        title="Different pages have the same title",
        why="The title is the headline in search results, where such pages cannot be told apart.",
        action="Put each page's own subject into its title.",
    ),
)
def duplicate_title(page: Visit, facts: Facts) -> Hit | None:
    return _sharing(page, facts.titles, {"title": page.title}, facts)


@rule(
    Severity.NOTICE,
    Basis.SAME_DESCRIPTION,
    name="Duplicate meta description",
    message="Pages with different texts have this meta description.",
    advice=Advice(
        title="Different pages have the same meta description",
        why="Search engines may replace a description that does not fit its page.",
        action="Describe each page by itself, or leave the description out rather than repeat the site's.",
    ),
)
def duplicate_description(page: Visit, facts: Facts) -> Hit | None:
    return _sharing(page, facts.descriptions, {"description": page.description}, facts)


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


def _sharing(page: Visit, values: SharedValues, evidence: Json, facts: Facts) -> Hit | None:
    others = values.others(page, _EXAMPLES)
    if not others:
        return None
    # Searchers are meant to land on a list's first page.
    is_actionable = not facts.lists.pagers.is_later(page) and values.reaches_beyond_family(page)
    return Hit(evidence | {"texts": values.text_count(page), "also_on": others}, is_actionable)
