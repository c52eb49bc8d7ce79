"""Exact and near clusters: how each is resolved, and which URL it should keep."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.canonicals import CanonicalCheck
from dupcrawl.analysis.crawled_site import Links, Site
from dupcrawl.analysis.similarity.corpus import Ints
from dupcrawl.analysis.url_differences import differences
from dupcrawl.model import Json, Visit

UNRESOLVED = "none"
_ID_LENGTH = 16


@dataclass(eq=False)
class Cluster:
    id: str
    kind: str  # "exact" or "near"
    members: list[Visit]  # in URL order
    is_consolidated: bool
    resolution: str
    preferred_url: str
    preferred_because: str
    is_thin: bool
    accepted_because: str | None
    unverified_targets: list[str]

    @property
    def is_open(self) -> bool:
        return self.resolution == UNRESOLVED and not self.is_thin and not self.accepted_because

    def as_json(self) -> Json:
        causes = set().union(*(differences(member.url, self.preferred_url) for member in self.members))
        return {
            "cluster_id": self.id,
            "kind": self.kind,
            "size": len(self.members),
            "urls": [member.url for member in self.members],
            "resolution": self.resolution,
            "preferred_url": self.preferred_url,
            "preferred_because": self.preferred_because,
            "causes": sorted(causes),
            "actionable": self.is_open,
            "accepted_because": self.accepted_because,
            "unverified_targets": self.unverified_targets,
        }


@dataclass
class ClusterBuilder:
    site: Site
    links: Links
    canonicals: dict[Visit, CanonicalCheck]
    accepted: Accepted

    def build(self, near_groups: list[Ints]) -> list[Cluster]:
        """Exact clusters and then near ones, each kind largest first."""
        holders = self.site.holders
        clusters = [self._cluster("exact", pages) for pages in holders if len(pages) > 1]
        for group in near_groups:
            members = sorted((page for text in group.tolist() for page in holders[text]), key=lambda page: page.url)
            clusters.append(self._cluster("near", members))
        return sorted(clusters, key=lambda cluster: (cluster.kind, -len(cluster.members), cluster.members[0].url))

    def _cluster(self, kind: str, members: list[Visit]) -> Cluster:
        target = self._common_target(members)
        resolution = "canonical" if target else self._resolution(members)
        preferred, because = (target, "Every member names it as canonical.") if target else self._preferred(members)
        fingerprint = min(self.site.fingerprint(member) or "" for member in members)
        canonicals = [self.canonicals[member] for member in members if member in self.canonicals]
        return Cluster(
            id=f"{kind}-{fingerprint[:_ID_LENGTH]}",
            kind=kind,
            members=members,
            is_consolidated=target is not None,
            resolution=resolution,
            preferred_url=preferred,
            preferred_because=because,
            is_thin=self.site.is_thin(members[0]),
            accepted_because=self._acceptance(kind, members) if resolution == UNRESOLVED else None,
            unverified_targets=sorted({canonical.url for canonical in canonicals if canonical.is_unverified}),
        )

    def _common_target(self, members: list[Visit]) -> str | None:
        canonicals = [self.canonicals[member] for member in members if member in self.canonicals]
        targets = {canonical.url for canonical in canonicals}
        if len(targets) != 1 or not all(canonical.is_sound for canonical in canonicals):
            return None
        target = targets.pop()
        return target if all(member in self.canonicals or member.url == target for member in members) else None

    def _resolution(self, members: list[Visit]) -> str:
        indexable = [member for member in members if not member.noindex]
        if len(indexable) <= 1:
            return "noindex"
        remaining = {sound_target(self.canonicals, member) or member.url for member in indexable}
        if len(remaining) == 1:
            return "canonical"
        name_each_other = all(remaining <= self.site.alternates(url) | {url} for url in remaining)
        return "hreflang" if name_each_other else UNRESOLVED

    def _acceptance(self, kind: str, members: list[Visit]) -> str | None:
        """The user's reason, if the members that are left when the accepted are set aside need no fix."""
        reasons = [self.accepted.reason(member.url, f"{kind}_duplicate") for member in members]
        others = [member for member, reason in zip(members, reasons, strict=True) if not reason]
        return next(filter(None, reasons)) if any(reasons) and self._resolution(others) != UNRESOLVED else None

    def _preferred(self, members: list[Visit]) -> tuple[str, str]:
        named = Counter(member.canonical for member in members)
        criteria: list[tuple[Callable[[Visit], int], str]] = [
            (lambda page: not page.noindex, "is indexable"),
            (lambda page: not page.names_other_canonical, "names no other canonical"),
            (lambda page: named[page.url], "is named as canonical by the most members"),
            (lambda page: page.url in self.site.sitemaps, "is in a sitemap"),
            (lambda page: page.url.startswith("https:"), "uses https"),
            (lambda page: "?" not in page.url, "has no query"),
            (lambda page: self.links.count(page.url), "has the most internal links"),
            (lambda page: -len(page.url), "is the shortest"),
        ]
        reasons = []
        for score, reason in criteria:
            best = max(map(score, members))
            leaders = [member for member in members if score(member) == best]
            if len(leaders) < len(members):
                reasons.append(reason)
            members = leaders
        if len(members) > 1:
            reasons.append("comes first in alphabetical order")
        return members[0].url, f"It {' and '.join(filter(None, (', '.join(reasons[:-1]), reasons[-1])))}."


def sound_target(canonicals: dict[Visit, CanonicalCheck], page: Visit) -> str | None:
    """The other URL that a page hands itself over to, if that works."""
    canonical = canonicals.get(page)
    return canonical.url if canonical and not canonical.is_self and canonical.is_sound else None
