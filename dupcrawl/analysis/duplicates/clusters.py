"""Clusters and groups of copies: how each is resolved, and which of its URLs are preferred."""

from dataclasses import dataclass, field
from enum import StrEnum

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.duplicates.preferred_url import Preference, UrlChooser
from dupcrawl.analysis.duplicates.rivalry import Rivalry
from dupcrawl.analysis.references.canonicals import Canonicals, sound_target
from dupcrawl.analysis.references.hreflang import Hreflangs
from dupcrawl.model import Visit

_ID_LENGTH = 16


class ClusterKind(StrEnum):
    """Closest first. Users know the first two as clusters, and the others as groups."""

    EXACT = "exact"
    NEAR = "near"
    SAME_BODY = "same_body"
    REWRITTEN = "rewritten"


class Resolution(StrEnum):
    """What tells search engines which member to show."""

    CANONICAL = "canonical"
    NOINDEX = "noindex"
    ROBOTS = "robots"
    HREFLANG = "hreflang"
    NONE = "none"


CLUSTER_KINDS = (ClusterKind.EXACT, ClusterKind.NEAR)
GROUP_KINDS = (ClusterKind.SAME_BODY, ClusterKind.REWRITTEN)
FINDING_CODES = {
    ClusterKind.EXACT: "exact_duplicate",
    ClusterKind.NEAR: "near_duplicate",
    ClusterKind.SAME_BODY: "same_body",
    ClusterKind.REWRITTEN: "rewritten_copy",
}


@dataclass(eq=False)
class Cluster:
    id: str
    kind: ClusterKind
    members: list[Visit]  # in URL order
    is_consolidated: bool
    resolution: Resolution
    preferred_url: str | None  # None if the plan leaves nothing of it
    preferred_because: str
    preferred_pages: list[Visit]  # the member at that URL, if there is one, then its hreflang alternates
    accepted_because: str | None
    unverified_targets: list[str]
    contenders: set[Visit] = field(default_factory=set)  # the members whose finding is actionable

    @property
    def is_open(self) -> bool:
        return bool(self.contenders)


class Clusters:
    """All clusters and groups, by kind and then largest first, and the one of each kind that a page is in."""

    def __init__(self) -> None:
        self.all: list[Cluster] = []
        self.by_kind: dict[ClusterKind, dict[Visit, Cluster]] = {kind: {} for kind in ClusterKind}

    def add(self, clusters: list[Cluster]) -> None:
        for cluster in sorted(clusters, key=lambda cluster: (-len(cluster.members), cluster.members[0].url)):
            self.all.append(cluster)
            self.by_kind[cluster.kind].update(dict.fromkeys(cluster.members, cluster))

    def of(self, page: Visit) -> list[Cluster]:
        """Closest first."""
        return [by_page[page] for by_page in self.by_kind.values() if page in by_page]

    def id_of(self, page: Visit, kind: ClusterKind) -> str | None:
        cluster = self.by_kind[kind].get(page)
        return cluster.id if cluster else None

    def of_kinds(self, kinds: tuple[ClusterKind, ...]) -> list[Cluster]:
        return [cluster for cluster in self.all if cluster.kind in kinds]

    def share_one(self, page: Visit, other: Visit) -> bool:
        return any(self.by_kind[cluster.kind].get(other) is cluster for cluster in self.of(page))


@dataclass
class ClusterBuilder:
    site: Site
    canonicals: Canonicals
    hreflangs: Hreflangs
    chooser: UrlChooser
    rivalry: Rivalry
    accepted: Accepted

    def build(self, similar_texts: dict[ClusterKind, list[list[int]]]) -> Clusters:
        """`similar_texts` has, for each kind but the exact, the numbers of the texts in each cluster or group."""
        holders = self.site.holders
        clusters = Clusters()
        clusters.add([self.cluster(ClusterKind.EXACT, pages, clusters) for pages in holders if len(pages) > 1])
        for kind, groups in similar_texts.items():
            memberships = ([page for text in texts for page in holders[text]] for texts in groups)
            clusters.add([self.cluster(kind, sorted(pages, key=_url_of), clusters) for pages in memberships])
        return clusters

    def cluster(self, kind: ClusterKind, members: list[Visit], closer: Clusters) -> Cluster:
        target = self._common_target(members)
        if target:
            resolution = Resolution.CANONICAL
            preferred = Preference(target, "Every member names it as canonical.")
        else:
            resolution = self._resolution(members)
            preferred = self.chooser.choose(_candidates(members, closer), members)
        fingerprint = min(self.site.fingerprint(member) or "" for member in members)
        canonicals = [self.canonicals[member] for member in members if member in self.canonicals]
        cluster = Cluster(
            id=f"{kind}-{fingerprint[:_ID_LENGTH]}",
            kind=kind,
            members=members,
            is_consolidated=target is not None,
            resolution=resolution,
            preferred_url=preferred.url,
            preferred_because=preferred.because,
            preferred_pages=self.preferred_pages(members, preferred.url),
            accepted_because=self._acceptance(kind, members) if resolution == Resolution.NONE else None,
            unverified_targets=sorted({canonical.url for canonical in canonicals if canonical.is_unverified}),
        )
        if resolution == Resolution.NONE and not cluster.accepted_because:
            cluster.contenders = self._contenders(cluster, closer)
        return cluster

    def _common_target(self, members: list[Visit]) -> str | None:
        """The one sound canonical that all members name. The target itself may name none."""
        canonicals = [self.canonicals[member] for member in members if member in self.canonicals]
        if not canonicals or not all(canonical.is_sound for canonical in canonicals):
            return None
        targets = {member.canonical or member.url for member in members}
        return targets.pop() if len(targets) == 1 else None

    def _resolution(self, members: list[Visit]) -> Resolution:
        indexable = [member for member in members if not member.noindex and member not in self.site.script_redirects]
        if len(indexable) <= 1:
            return Resolution.NOINDEX
        fetchable = [member for member in indexable if member.url not in self.site.closed_to_googlebot]
        if len(fetchable) <= 1:
            return Resolution.ROBOTS
        remaining = {sound_target(self.canonicals, member) or member.url for member in fetchable}
        if len(remaining) == 1:
            return Resolution.CANONICAL
        if remaining <= self.hreflangs.working.of(min(remaining)):
            return Resolution.HREFLANG
        return Resolution.NONE

    def preferred_pages(self, members: list[Visit], preferred_url: str) -> list[Visit]:
        urls = self.hreflangs.intended.of(preferred_url)
        pages = [member for member in members if member.url in urls and member not in self.site.soft_404s]
        return sorted(pages, key=lambda member: member.url != preferred_url)

    def _acceptance(self, kind: ClusterKind, members: list[Visit]) -> str | None:
        """The user's reason, if the members that are left when the accepted are set aside need no fix."""
        reasons = {member: self.accepted.reason(member.url, FINDING_CODES[kind]) for member in members}
        others = [member for member in members if not reasons[member]]
        if len(others) == len(members) or self._resolution(others) == Resolution.NONE:
            return None
        return next(filter(None, reasons.values()))

    def _contenders(self, cluster: Cluster, closer: Clusters) -> set[Visit]:
        site = self.site
        members = [
            page for page in cluster.members if page not in site.shells and page.url not in site.closed_to_googlebot
        ]
        if cluster.kind == ClusterKind.EXACT:
            return {member for member in members if not site.is_thin(member)}
        return self.rivalry.contenders(members, told_already=closer.share_one)


def _candidates(members: list[Visit], closer: Clusters) -> list[Visit]:
    """The members that do not give way to another in a closer cluster, so that no advice makes a chain."""
    own = set(members)

    def gives_way(member: Visit) -> bool:
        return any(
            cluster.preferred_pages and cluster.preferred_pages[0] in own and member not in cluster.preferred_pages
            for cluster in closer.of(member)
        )

    return [member for member in members if not gives_way(member)] or members


def _url_of(page: Visit) -> str:
    return page.url
