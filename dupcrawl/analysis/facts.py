"""Everything that the closing stage has worked out, as the rules, the tasks and the outputs ask for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.duplicates.borrowed_text import Borrowing
from dupcrawl.analysis.duplicates.clusters import Cluster, ClusterKind, Clusters, Resolution
from dupcrawl.analysis.duplicates.preferred_url import UrlChooser
from dupcrawl.analysis.duplicates.rivalry import Rivalry
from dupcrawl.analysis.duplicates.shared_values import SharedValues
from dupcrawl.analysis.duplicates.text_overlap import TextOverlap
from dupcrawl.analysis.references.canonicals import Canonicals
from dupcrawl.analysis.references.hreflang import Hreflangs
from dupcrawl.analysis.references.links import Links
from dupcrawl.analysis.references.relinking import Relinking
from dupcrawl.analysis.similarity.compare import Similarity, Source
from dupcrawl.analysis.structure.parameter_effects import ParameterEffects
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.model import Visit
from dupcrawl.urls.languages import language_of, plain_code


class SimilarPage(NamedTuple):
    url: str
    similarity: float


@dataclass
class Facts:
    site: Site
    links: Links
    canonicals: Canonicals
    hreflangs: Hreflangs
    sections: Sections
    rivalry: Rivalry
    chooser: UrlChooser
    similarity: Similarity
    overlap: TextOverlap
    clusters: Clusters
    partners: dict[ClusterKind, dict[int, tuple[int, float]]]  # in a group: each text's closest other, and how close
    unchecked: dict[ClusterKind, list[int]]  # the texts whose place in a group a budget may have hidden
    borrowings: dict[Visit, Borrowing]
    accepted: Accepted

    @property
    def exact(self) -> dict[Visit, Cluster]:
        return self.clusters.by_kind[ClusterKind.EXACT]

    @property
    def near(self) -> dict[Visit, Cluster]:
        return self.clusters.by_kind[ClusterKind.NEAR]

    @cached_property
    def parameters(self) -> ParameterEffects:
        return ParameterEffects(self.site)

    @cached_property
    def relinking(self) -> Relinking:
        return Relinking(self.site, self.links, self.sections)

    @cached_property
    def titles(self) -> SharedValues:
        return SharedValues(self.site, self._competing, self.hreflangs.intended, lambda page: page.title)

    @cached_property
    def descriptions(self) -> SharedValues:
        return SharedValues(self.site, self._competing, self.hreflangs.intended, lambda page: page.description)

    @cached_property
    def _competing(self) -> list[Visit]:
        return [page for page in self.site.pages if self.rivalry.competes(page)]

    def url_of_text(self, text: int) -> str:
        """The page that best stands for a text."""
        first = self.site.holders[text][0]
        kept = self.exact[first].kept if first in self.exact else []
        return kept[0].url if kept else first.url

    def partner(self, page: Visit, kind: ClusterKind = ClusterKind.NEAR) -> SimilarPage | None:
        """A page with another text in this page's cluster or group of that kind, and how close the two are."""
        if page not in self.clusters.by_kind[kind]:
            return None
        text = self.site.text_numbers[page]
        if kind == ClusterKind.NEAR:
            other, similarity = self.similarity.partners[text], self.similarity.similarities[text]
        else:
            other, similarity = self.partners[kind][text]
        return SimilarPage(self.url_of_text(other), float(similarity))

    def closest_source(self, page: Visit) -> SimilarPage | None:
        """The most similar of the texts that hold part of this page's."""
        sources = self.sources(page)
        if not sources:
            return None
        closest = max(sources, key=lambda source: source.similarity)
        return SimilarPage(self.url_of_text(closest.text), closest.similarity)

    def was_search_bounded(self, page: Visit) -> bool:
        """Whether a budget may have hidden a near duplicate of this page."""
        text = self.site.text_numbers.get(page)
        return text is not None and bool(self.similarity.unchecked[text])

    def shared_ratio(self, page: Visit) -> float | None:
        return None if self.site.is_thin(page) else float(self.similarity.shared_ratios[self.site.text_numbers[page]])

    def sources(self, page: Visit) -> list[Source]:
        return [] if self.site.is_thin(page) else self.similarity.sources_of(self.site.text_numbers[page])

    def keeper(self, page: Visit, cluster: Cluster) -> str | None:
        """The URL that a member gives way to, or its own if it is kept. A cluster of soft 404s keeps none."""
        if not cluster.kept:
            return cluster.preferred_url if cluster.is_consolidated else None
        if len(cluster.kept) == 1:
            return cluster.kept[0].url
        return max(cluster.kept, key=lambda kept: self._closeness(page, kept)).url

    def preferred_url(self, page: Visit) -> str | None:
        """The keeper in the closest of a page's clusters and groups that is unresolved, else in the closest."""
        clusters = self.clusters.of(page)
        unresolved = [cluster for cluster in clusters if cluster.resolution == Resolution.NONE]
        return self.keeper(page, (unresolved or clusters)[0]) if clusters else None

    def _closeness(self, page: Visit, kept: Visit) -> tuple[bool, ...]:
        """Sorts first the kept URL that the page is or names, and then the one in its language."""
        return (
            kept is page,
            kept.url == self.site.named_url(page),
            self.sections.language_section(kept.url) == self.sections.language_section(page.url),
            plain_code(kept.language) == plain_code(page.language),
            language_of(kept.language) == language_of(page.language),
        )
