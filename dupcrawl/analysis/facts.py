"""Everything that the closing stage has worked out, as the rules and the outputs ask for it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.canonicals import CanonicalCheck
from dupcrawl.analysis.clusters import Cluster, sound_target
from dupcrawl.analysis.crawled_site import Links, Site
from dupcrawl.analysis.probes import not_found_texts
from dupcrawl.analysis.similarity.compare import Similarity, Source
from dupcrawl.analysis.url_differences import INDEX_FILE
from dupcrawl.model import Visit
from dupcrawl.urls import site_of, split


@dataclass
class Facts:
    site: Site
    links: Links
    canonicals: dict[Visit, CanonicalCheck]
    similarity: Similarity
    clusters: list[Cluster]
    accepted: Accepted

    @cached_property
    def exact(self) -> dict[Visit, Cluster]:
        return {member: cluster for cluster in self.clusters if cluster.kind == "exact" for member in cluster.members}

    @cached_property
    def near(self) -> dict[Visit, Cluster]:
        return {member: cluster for cluster in self.clusters if cluster.kind == "near" for member in cluster.members}

    def url_of_text(self, text: int) -> str:
        """The page that best stands for a text."""
        first = self.site.holders[text][0]
        preferred = self.site.visits.get(self.exact[first].preferred_url) if first in self.exact else None
        return preferred.url if preferred and self.exact.get(preferred) is self.exact[first] else first.url

    def partner(self, page: Visit) -> tuple[str, float] | None:
        """A page with another text at or above the threshold, and how similar it is."""
        if page not in self.near:
            return None
        text = self.site.text_numbers[page]
        return self.url_of_text(self.similarity.partners[text]), float(self.similarity.similarities[text])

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

    def strays(self, cluster: Cluster) -> list[Visit]:
        """The members of an open cluster that still compete with its preferred URL."""
        return [
            member
            for member in (cluster.members if cluster.is_open else ())
            if member.url != cluster.preferred_url
            and not member.noindex
            and not sound_target(self.canonicals, member)
            and not self.accepted.reason(member.url, f"{cluster.kind}_duplicate")
            # An exact copy is its exact cluster's matter.
            and (cluster.kind == "exact" or member not in self.exact or self.exact[member].preferred_url == member.url)
        ]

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
