"""Everything that the closing stage has worked out, as the rules, the tasks and the outputs ask for it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.duplicates.borrowed_text import Borrowing
from dupcrawl.analysis.duplicates.clusters import Cluster, ClusterBuilder, ClusterKind, Clusters, Resolution
from dupcrawl.analysis.duplicates.preferred_url import UrlChooser
from dupcrawl.analysis.duplicates.rivalry import Rivalry
from dupcrawl.analysis.duplicates.shared_values import SharedValues
from dupcrawl.analysis.references.canonicals import Canonicals
from dupcrawl.analysis.references.hreflang import Hreflangs
from dupcrawl.analysis.references.links import Links
from dupcrawl.analysis.references.relinking import Relinking
from dupcrawl.analysis.similarity.compare import Similarity, Source
from dupcrawl.analysis.structure.lists import Lists
from dupcrawl.analysis.structure.parameter_effects import ParameterEffects
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.analysis.structure.subjects import Subjects
from dupcrawl.analysis.structure.url_patterns import UrlPatterns
from dupcrawl.analysis.text_overlap import TextOverlap
from dupcrawl.model import Visit
from dupcrawl.urls import site_of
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
    patterns: UrlPatterns
    lists: Lists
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
    def subjects(self) -> Subjects:
        return Subjects(self.site)

    @cached_property
    def relinking(self) -> Relinking:
        return Relinking(self.site, self.links, self.sections, self.lists)

    @cached_property
    def titles(self) -> SharedValues:
        return SharedValues(self.site, self._competing, self.hreflangs.intended, lambda page: page.title, self._family)

    @cached_property
    def descriptions(self) -> SharedValues:
        return SharedValues(
            self.site, self._competing, self.hreflangs.intended, lambda page: page.description, self._family
        )

    @cached_property
    def _competing(self) -> list[Visit]:
        return [page for page in self.site.pages if self.rivalry.competes(page)]

    @property
    def cluster_builder(self) -> ClusterBuilder:
        return ClusterBuilder(self.site, self.canonicals, self.hreflangs, self.chooser, self.rivalry, self.accepted)

    def _family(self, page: Visit) -> str:
        """The same for the pages of one list or thread, and for the versions and languages of one page."""
        url = self.lists.pagers.list_url(self.lists.list_of(page))
        return self.sections.without_language(self.sections.without_version(url)).rstrip("/")

    def is_same_edition(self, page: Visit, other: Visit) -> bool:
        """Whether two pages are on one site and for one language or region, as far as they say."""
        if site_of(page.url) != site_of(other.url) or other.url in self.hreflangs.intended.of(page.url) - {page.url}:
            return False
        codes = {self.hreflangs.code_of(page.url), self.hreflangs.code_of(other.url)}
        if len(codes - {None}) > 1:
            return False
        sections = self.sections
        if page.language is None or other.language is None:
            return sections.language_folder(page.url) == sections.language_folder(other.url)
        return sections.language(page) == sections.language(other)

    def url_of_text(self, text: int) -> str:
        """The page that best stands for a text."""
        first = self.site.holders[text][0]
        preferred = self.exact[first].preferred_pages if first in self.exact else []
        return preferred[0].url if preferred else first.url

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

    def preferred_url(self, page: Visit) -> str | None:
        """The URL to keep in the closest of a page's clusters and groups that is unresolved, else in the closest."""
        clusters = self.clusters.of(page)
        if not clusters:
            return None
        cluster = next((cluster for cluster in clusters if cluster.resolution == Resolution.NONE), clusters[0])
        if len(cluster.preferred_pages) <= 1:
            return cluster.preferred_url
        return max(cluster.preferred_pages, key=lambda preferred: self._closeness(page, preferred)).url

    def _closeness(self, page: Visit, preferred: Visit) -> tuple[bool, ...]:
        """Sorts first the URL that the page is or names, and then the one in its language."""
        return (
            preferred is page,
            preferred.url == self.site.named_url(page),
            self.sections.language_section(preferred.url) == self.sections.language_section(page.url),
            plain_code(preferred.language) == plain_code(page.language),
            language_of(preferred.language) == language_of(page.language),
        )
