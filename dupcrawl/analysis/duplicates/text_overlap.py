"""How much of one page's text another page holds."""

from dataclasses import dataclass

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.similarity.corpus import TextSource
from dupcrawl.content.shingles import overlap
from dupcrawl.model import Visit


@dataclass
class TextOverlap:
    site: Site
    source: TextSource

    def share_held(self, page: Visit, holder: Visit) -> float:
        """The share of the page's shingles that `holder` has too. A page without text loses nothing anywhere."""
        text, other = self.site.text(page), self.site.text(holder)
        if text is None:
            return 1.0
        if other is None:
            return 0.0
        if text.fingerprint == other.fingerprint:
            return 1.0
        return overlap(*self.source.shingles([text.id, other.id])) / text.shingle_count
