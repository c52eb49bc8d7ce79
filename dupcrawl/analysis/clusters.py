"""Exact and near clusters, and how each is resolved."""

from dataclasses import dataclass
from enum import StrEnum

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.canonicals import Canonicals, sound_target
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.links import Links
from dupcrawl.analysis.preferred_url import Preference, choose_url
from dupcrawl.analysis.similarity.corpus import Ints
from dupcrawl.model import Visit

_ID_LENGTH = 16


class ClusterKind(StrEnum):
    EXACT = "exact"
    NEAR = "near"


class Resolution(StrEnum):
    """What tells search engines which member to show."""

    CANONICAL = "canonical"
    NOINDEX = "noindex"
    HREFLANG = "hreflang"
    NONE = "none"


FINDING_CODES = {ClusterKind.EXACT: "exact_duplicate", ClusterKind.NEAR: "near_duplicate"}


@dataclass(eq=False)
class Cluster:
    id: str
    kind: ClusterKind
    members: list[Visit]  # in URL order
    is_consolidated: bool
    resolution: Resolution
    preferred_url: str
    preferred_because: str
    is_thin: bool
    accepted_because: str | None
    unverified_targets: list[str]

    @property
    def is_open(self) -> bool:
        return self.resolution == Resolution.NONE and not self.is_thin and not self.accepted_because


@dataclass
class ClusterBuilder:
    site: Site
    links: Links
    canonicals: Canonicals
    accepted: Accepted

    def build(self, near_groups: list[Ints]) -> list[Cluster]:
        """Exact clusters and then near ones, each kind largest first."""
        holders = self.site.holders
        clusters = [self._cluster(ClusterKind.EXACT, pages) for pages in holders if len(pages) > 1]
        for texts in near_groups:
            members = [page for text in texts.tolist() for page in holders[text]]
            clusters.append(self._cluster(ClusterKind.NEAR, sorted(members, key=lambda page: page.url)))
        return sorted(clusters, key=lambda cluster: (cluster.kind, -len(cluster.members), cluster.members[0].url))

    def _cluster(self, kind: ClusterKind, members: list[Visit]) -> Cluster:
        target = self._common_target(members)
        if target:
            resolution = Resolution.CANONICAL
            preferred = Preference(target, "Every member names it as canonical.")
        else:
            resolution = self._resolution(members)
            preferred = choose_url(members, self.site, self.links)
        fingerprint = min(self.site.fingerprint(member) or "" for member in members)
        canonicals = [self.canonicals[member] for member in members if member in self.canonicals]
        return Cluster(
            id=f"{kind}-{fingerprint[:_ID_LENGTH]}",
            kind=kind,
            members=members,
            is_consolidated=target is not None,
            resolution=resolution,
            preferred_url=preferred.url,
            preferred_because=preferred.because,
            is_thin=self.site.is_thin(members[0]),
            accepted_because=self._acceptance(kind, members) if resolution == Resolution.NONE else None,
            unverified_targets=sorted({canonical.url for canonical in canonicals if canonical.is_unverified}),
        )

    def _common_target(self, members: list[Visit]) -> str | None:
        """The one sound canonical that all members name. The target itself may name none."""
        canonicals = [self.canonicals[member] for member in members if member in self.canonicals]
        if not canonicals or not all(canonical.is_sound for canonical in canonicals):
            return None
        targets = {member.canonical or member.url for member in members}
        return targets.pop() if len(targets) == 1 else None

    def _resolution(self, members: list[Visit]) -> Resolution:
        indexable = [member for member in members if not member.noindex]
        if len(indexable) <= 1:
            return Resolution.NOINDEX
        remaining = {sound_target(self.canonicals, member) or member.url for member in indexable}
        if len(remaining) == 1:
            return Resolution.CANONICAL
        if all(remaining <= self.site.alternates(url) | {url} for url in remaining):
            return Resolution.HREFLANG
        return Resolution.NONE

    def _acceptance(self, kind: ClusterKind, members: list[Visit]) -> str | None:
        """The user's reason, if the members that are left when the accepted are set aside need no fix."""
        reasons = {member: self.accepted.reason(member.url, FINDING_CODES[kind]) for member in members}
        others = [member for member in members if not reasons[member]]
        if len(others) == len(members) or self._resolution(others) == Resolution.NONE:
            return None
        return next(filter(None, reasons.values()))
