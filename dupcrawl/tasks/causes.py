"""Root causes across the open clusters, ranked by the URLs they affect."""

from collections import Counter, defaultdict
from math import comb
from typing import TypedDict

from dupcrawl.analysis.clusters import Cluster, ClusterKind
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.url_differences import DIFFERENT_PATH, PARAMETER, differences
from dupcrawl.model import Visit
from dupcrawl.tasks import advice
from dupcrawl.tasks.advice import OTHER_LANGUAGE, OTHER_SITE, SIMILAR_PAGES, SOFT_404
from dupcrawl.urls import parameter_name, site_of, split

_EXAMPLES = 5


class Example(TypedDict):
    url: str
    preferred_url: str


class ParameterEvidence(TypedDict):
    pairs: int
    same_content: int


class Cause(TypedDict):
    """An entry of the summary's `causes`."""

    cause: str
    title: str
    urls: int
    clusters: int
    action: str
    examples: list[Example]
    evidence: ParameterEvidence | None


def causes_of(facts: Facts, member: Visit, cluster: Cluster) -> set[str]:
    """Why a competing member exists. The deepest reason hides the spelling: no parameter rule mends another path."""
    preferred = facts.site.visits[cluster.preferred_url]
    if facts.soft_404_proof(member):
        return {SOFT_404}
    if site_of(member.url) != site_of(preferred.url):
        return {OTHER_SITE}
    if _is_other_language(facts.site, member, preferred):
        return {OTHER_LANGUAGE}
    found = differences(member.url, preferred.url)
    if DIFFERENT_PATH in found:
        return {DIFFERENT_PATH if cluster.kind == ClusterKind.EXACT else SIMILAR_PAGES}
    return found


def _is_other_language(site: Site, page: Visit, other: Visit) -> bool:
    if page.url in site.alternates(other.url) or other.url in site.alternates(page.url):
        return True
    return bool(page.language and other.language) and page.language != other.language


def rank_causes(facts: Facts) -> list[Cause]:
    affected: dict[str, dict[str, Cluster]] = defaultdict(dict)
    for cluster in facts.clusters:
        for member in facts.competitors(cluster):
            for cause in causes_of(facts, member, cluster):
                affected[cause].setdefault(member.url, cluster)
    names = {cause.removeprefix(PARAMETER) for cause in affected if cause.startswith(PARAMETER)}
    evidence = _parameter_evidence(facts.site, names)
    ranked = sorted(affected, key=lambda cause: (-len(affected[cause]), cause))
    return [_described(cause, affected[cause], evidence) for cause in ranked]


def _described(cause: str, clusters: dict[str, Cluster], by_parameter: dict[str, ParameterEvidence]) -> Cause:
    evidence = None
    if cause.startswith(PARAMETER):
        name = cause.removeprefix(PARAMETER)
        evidence = by_parameter[name]
        wording = advice.for_parameter(name, **evidence)
    else:
        wording = advice.FOR_CAUSE[cause]
    return Cause(
        cause=cause,
        title=wording.title,
        urls=len(clusters),
        clusters=len(set(clusters.values())),
        action=wording.action,
        examples=[Example(url=url, preferred_url=clusters[url].preferred_url) for url in list(clusters)[:_EXAMPLES]],
        evidence=evidence,
    )


def _parameter_evidence(site: Site, names: set[str]) -> dict[str, ParameterEvidence]:
    """Of the pairs of pages that differ only by a parameter, how many have the same text. Counted, never listed."""
    texts: dict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
    for page in site.pages:
        parts = split(page.url)
        for name in names.intersection(map(parameter_name, parts.parameters)):
            rest = parts._replace(query="&".join(pair for pair in parts.parameters if parameter_name(pair) != name))
            texts[name, rest.url][site.fingerprint(page)] += 1
    evidence = {name: ParameterEvidence(pairs=0, same_content=0) for name in names}
    for (name, url), counts in texts.items():
        if (without := site.visits.get(url)) and without.reading:
            counts[site.fingerprint(without)] += 1
        evidence[name]["pairs"] += comb(counts.total(), 2)
        evidence[name]["same_content"] += sum(comb(count, 2) for count in counts.values())
    return evidence
