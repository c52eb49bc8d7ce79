"""Root causes across the open clusters, ranked by the URLs they affect."""

from collections import defaultdict
from typing import TypedDict

from dupcrawl.analysis.duplicates.clusters import CLUSTER_KINDS, FINDING_CODES, Cluster, ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Visit
from dupcrawl.rules.judging import Findings
from dupcrawl.tasks.advice import causes as advice
from dupcrawl.tasks.advice.causes import OTHER_LANGUAGE, OTHER_SITE, SIMILAR_PAGES, SOFT_404
from dupcrawl.tasks.copies import is_same_edition
from dupcrawl.urls import site_of
from dupcrawl.urls.differences import DIFFERENT_PATH, PARAMETER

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


def rank_causes(facts: Facts, findings: Findings) -> list[Cause]:
    affected: dict[str, dict[str, Cluster]] = defaultdict(dict)
    for cluster in facts.clusters.of_kinds(CLUSTER_KINDS):
        for member in cluster.members if cluster.is_open else ():
            if _is_stray(member, cluster, facts, findings):
                for cause in _causes_of(member, cluster, facts):
                    affected[cause].setdefault(member.url, cluster)
    ranked = sorted(affected, key=lambda cause: (-len(affected[cause]), cause))
    return [_described(cause, affected[cause], facts) for cause in ranked]


def _is_stray(member: Visit, cluster: Cluster, facts: Facts, findings: Findings) -> bool:
    """Whether a member still competes with the URL to keep. An exact copy is its exact cluster's matter."""
    if member.url == cluster.preferred_url or not facts.rivalry.competes(member):
        return False
    if cluster.kind == ClusterKind.NEAR and member in facts.exact and facts.exact[member].preferred_url != member.url:
        return False
    return findings.is_actionable(member, FINDING_CODES[cluster.kind])


def _causes_of(member: Visit, cluster: Cluster, facts: Facts) -> set[str]:
    """Why a stray member exists. The deepest reason hides the spelling: no parameter rule mends another path."""
    preferred = facts.site.visits[cluster.preferred_url]
    if member in facts.site.soft_404s:
        return {SOFT_404}
    if site_of(member.url) != site_of(preferred.url):
        return {OTHER_SITE}
    if not is_same_edition(member, preferred, facts):
        return {OTHER_LANGUAGE}
    found = facts.parameters.differences(member.url, preferred.url)
    if DIFFERENT_PATH in found:
        return {DIFFERENT_PATH if cluster.kind == ClusterKind.EXACT else SIMILAR_PAGES}
    return found


def _described(cause: str, clusters: dict[str, Cluster], facts: Facts) -> Cause:
    evidence = None
    if cause.startswith(PARAMETER):
        name = cause.removeprefix(PARAMETER)
        effect = facts.parameters.of(name)
        evidence = ParameterEvidence(pairs=effect.pairs, same_content=effect.same_content)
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
