"""Everything that the closing stage has worked out, as the rules and the outputs ask for it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.canonicals import Canonicals, sound_target
from dupcrawl.analysis.clusters import FINDING_CODES, Cluster, ClusterKind
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.links import Links
from dupcrawl.analysis.probes import not_found_texts
from dupcrawl.analysis.similarity.compare import Similarity, Source
from dupcrawl.analysis.url_differences import INDEX_FILE
from dupcrawl.model import Visit
from dupcrawl.urls import site_of, split


class SimilarPage(NamedTuple):
    url: str
    similarity: float


@dataclass
class Facts:
    site: Site
    links: Links
    canonicals: Canonicals
    similarity: Similarity
    clusters: list[Cluster]
    accepted: Accepted

    @cached_property
    def exact(self) -> dict[Visit, Cluster]:
        return {
            member: cluster
            for cluster in self.clusters
            if cluster.kind == ClusterKind.EXACT
            for member in cluster.members
        }

    @cached_property
    def near(self) -> dict[Visit, Cluster]:
        return {
            member: cluster
            for cluster in self.clusters
            if cluster.kind == ClusterKind.NEAR
            for member in cluster.members
        }

    def url_of_text(self, text: int) -> str:
        """The page that best stands for a text."""
        first = self.site.holders[text][0]
        preferred = self.site.visits.get(self.exact[first].preferred_url) if first in self.exact else None
        return preferred.url if preferred and self.exact.get(preferred) is self.exact[first] else first.url

    def partner(self, page: Visit) -> SimilarPage | None:
        """A page with another text at or above the threshold, and how similar it is."""
        if page not in self.near:
            return None
        text = self.site.text_numbers[page]
        return SimilarPage(self.url_of_text(self.similarity.partners[text]), float(self.similarity.similarities[text]))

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

    def soft_404_proof(self, page: Visit) -> str | None:
        """The probe for a missing page that gave this page's text."""
        if not self._not_found_texts:
            return None
        proof = self._not_found_texts.get((site_of(page.url), self.site.fingerprint(page) or ""))
        return proof if proof and not self._is_home(page) else None

    def competitors(self, cluster: Cluster) -> list[Visit]:
        """The members of an open cluster that still compete with its preferred URL."""
        if not cluster.is_open:
            return []
        return [member for member in cluster.members if self._competes(member, cluster)]

    def _competes(self, member: Visit, cluster: Cluster) -> bool:
        if member.url == cluster.preferred_url or member.noindex or sound_target(self.canonicals, member):
            return False
        if self.accepted.reason(member.url, FINDING_CODES[cluster.kind]):
            return False
        if cluster.kind == ClusterKind.NEAR and member in self.exact:
            # An exact copy is its exact cluster's matter.
            return self.exact[member].preferred_url == member.url
        return True

    @cached_property
    def shared_titles(self) -> dict[Visit, list[Visit]]:
        return self._sharing(lambda page: page.title)

    @cached_property
    def shared_descriptions(self) -> dict[Visit, list[Visit]]:
        return self._sharing(lambda page: page.description)

    def _sharing(self, value_of: Callable[[Visit], str | None]) -> dict[Visit, list[Visit]]:
        """For each indexable page whose value a different text has too: one page for each text with that value."""
        texts: dict[str, dict[str | None, list[Visit]]] = defaultdict(dict)
        for page in self.site.pages:
            if not page.noindex and (value := value_of(page)):
                texts[value.casefold()].setdefault(self.site.fingerprint(page), []).append(page)
        sharing = {}
        for by_text in (by_text.values() for by_text in texts.values() if len(by_text) > 1):
            one_for_each = [pages[0] for pages in by_text]
            sharing.update({page: one_for_each for pages in by_text for page in pages})
        return sharing

    @cached_property
    def _not_found_texts(self) -> dict[tuple[str, str], str]:
        return not_found_texts(self.site)

    def _is_home(self, page: Visit) -> bool:
        parts = split(page.url)
        return INDEX_FILE.sub("", parts.path) == "/" or self.site.final_url(f"{parts.origin}/") == page.url
