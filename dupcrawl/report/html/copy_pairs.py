"""The copies on other sites as pairs of an original and its copy."""

from dataclasses import dataclass

from dupcrawl.analysis.duplicates.cross_site_copies import Copy
from dupcrawl.urls import site_of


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
