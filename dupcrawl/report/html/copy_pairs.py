"""Each page that copies another site, once, with its best original."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from dupcrawl.analysis.duplicates.cross_site_copies import Copy
from dupcrawl.tasks.plan import Plan
from dupcrawl.urls import site_of


@dataclass
class CopyPair:
    original: str
    copy: str
    credit: str | None  # how the copy credits the original
    credit_back: str | None
    of_original: float | None = None  # the share of the original's text that the copy has, if it is a fifth or more
    of_copy: float | None = None


def pair_copies(copies: dict[str, list[Copy]], sites: list[str], plan: Plan) -> list[CopyPair]:
    """Most copied first. Of two sites, the one that comes first in `sites` is taken for the original's."""
    site = plan.site

    def is_list(url: str) -> bool:
        return site.visits[url] in site.listings or plan.fates.facts.lists.is_list(site.visits[url])

    def fitness(pair: CopyPair) -> tuple[bool, bool, bool, float, int]:
        stands = plan.fates.end_of(pair.original) == pair.original
        shares = (pair.of_original or 0) + (pair.of_copy or 0)
        return not is_list(pair.original), stands, bool(pair.credit), shares, -len(pair.original)

    by_copy = defaultdict(list)
    for pair in _all_pairs(copies, sites):
        by_copy[pair.copy].append(pair)

    def is_told_elsewhere(pair: CopyPair) -> bool:
        """Another address of a copy adds nothing, nor does a list that only shows copies."""
        end = plan.fates.end_of(pair.copy)
        is_other_address = end != pair.copy and end in by_copy
        is_copied_list = is_list(pair.original) and pair.of_original == 1
        return is_other_address or (is_list(pair.copy) and not is_copied_list)

    best = (max(pairs, key=fitness) for pairs in by_copy.values())
    shown = (pair for pair in best if not is_told_elsewhere(pair))
    return sorted(shown, key=lambda pair: (-(pair.of_original or 0), -(pair.of_copy or 0)))


def _all_pairs(copies: dict[str, list[Copy]], sites: list[str]) -> Iterable[CopyPair]:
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
    return pairs.values()
