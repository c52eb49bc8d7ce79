"""What the report notes of the rows as they pass, because only the rows have worked it out."""

from collections import Counter
from dataclasses import dataclass

from dupcrawl.analysis.duplicates.cross_site_copies import Copy
from dupcrawl.analysis.facts import SimilarPage
from dupcrawl.model import Outcome
from dupcrawl.report.formats import PageRow
from dupcrawl.report.summary import class_of_row
from dupcrawl.urls import site_of

BANDS = 10


class Digest:
    def __init__(self) -> None:
        self.classes: dict[str, str] = {}  # by URL, as are the others
        self.closest: dict[str, SimilarPage] = {}
        self.copies: dict[str, list[Copy]] = {}

    def add(self, row: PageRow) -> None:
        if row["outcome"] != Outcome.PAGE:
            return
        url = row["page_url"]
        self.classes[url] = class_of_row(row)
        if row["similar_url"] and row["similar_url_similarity"] is not None:
            self.closest[url] = SimilarPage(row["similar_url"], row["similar_url_similarity"])
        if row["copies"]:
            self.copies[url] = row["copies"]

    def band(self, url: str) -> int | None:
        """Which tenth of the scale a page's similarity to its closest other falls in."""
        closest = self.closest.get(url)
        if closest is None:
            return None
        # The margin keeps a similarity of exactly 0.7 out of the band below it.
        return min(int(closest.similarity * BANDS + 1e-9), BANDS - 1)

    def pages_by_band(self) -> Counter[int | None]:
        return Counter(map(self.band, self.closest))


@dataclass
class CopyPair:
    original: str
    copy: str
    credit: str | None  # how the copy credits the original
    credit_back: str | None
    of_original: float | None = None  # the share of the original's text that the copy has, if it is a fifth or more
    of_copy: float | None = None


def pair_copies(copies: dict[str, list[Copy]], sites: list[str]) -> list[CopyPair]:
    """Most copied first. Of two sites, the one that comes first in `sites` is taken for the original's."""

    def rank(url: str) -> tuple[int, str]:
        site = site_of(url)
        return sites.index(site) if site in sites else len(sites), site

    pairs: dict[tuple[str, str], CopyPair] = {}
    for url, others in copies.items():
        for other in others:
            if rank(url) < rank(other["url"]):
                pair = CopyPair(url, other["url"], credit=other["credited"], credit_back=other["credits"])
                pairs.setdefault((pair.original, pair.copy), pair).of_original = other["share"]
            else:
                pair = CopyPair(other["url"], url, credit=other["credits"], credit_back=other["credited"])
                pairs.setdefault((pair.original, pair.copy), pair).of_copy = other["share"]
    return sorted(pairs.values(), key=lambda pair: (-(pair.of_original or 0), -(pair.of_copy or 0)))
