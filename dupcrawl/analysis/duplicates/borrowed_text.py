"""Pages whose text mostly stands on other pages too, although no cluster says so."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.duplicates.clusters import ClusterKind, Clusters
from dupcrawl.analysis.duplicates.rivalry import Rivalry
from dupcrawl.analysis.similarity.borrowing import count_borrowed
from dupcrawl.analysis.similarity.corpus import Corpus, Floats, Ints, joined
from dupcrawl.model import SHARED_RATIO, Visit

_FAMILY_KINDS = (ClusterKind.NEAR, ClusterKind.SAME_BODY)


class Borrowing(NamedTuple):
    ratio: float  # of the page's shingles that competing pages outside its clusters hold
    sources: list[tuple[int, float]]  # texts with the share that each holds, largest first


def find_borrowings(
    site: Site, corpus: Corpus, shared_ratios: Floats, clusters: Clusters, rivalry: Rivalry, scratch: Path
) -> dict[Visit, Borrowing]:
    """`shared_ratios` count every other text, and so tell which pages need a closer look."""
    copies = _told_as_copies(clusters, rivalry)
    suspects = [
        page
        for page, text in site.text_numbers.items()
        if shared_ratios[text] >= SHARED_RATIO and not site.is_thin(page) and page not in copies
    ]
    if not suspects:
        return {}
    is_suspect = np.zeros(len(corpus), bool)
    is_suspect[[site.text_numbers[page] for page in suspects]] = True
    is_source = np.array([any(_is_source(page, site, rivalry) for page in pages) for pages in site.holders])
    ratios = np.zeros(len(corpus))
    borrowers, sources = [], []
    for found in count_borrowed(corpus, _families(site, clusters), is_source, is_suspect, scratch):
        ratios[found.texts] = found.shingles / corpus.sizes[found.texts]
        is_wanted = is_suspect[found.borrowers] & (ratios[found.borrowers] >= SHARED_RATIO)
        borrowers.append(found.borrowers[is_wanted])
        sources.append(found.sources[is_wanted])
    shares = _shares(corpus, joined(borrowers), joined(sources))
    texts = {page: site.text_numbers[page] for page in suspects}
    return {page: Borrowing(float(ratios[text]), shares[text]) for page, text in texts.items() if text in shares}


def _told_as_copies(clusters: Clusters, rivalry: Rivalry) -> set[Visit]:
    """The pages that contend in a cluster, or would if the user had not accepted it."""
    pages: set[Visit] = set()
    for cluster in clusters.of_kinds((ClusterKind.EXACT, *_FAMILY_KINDS)):
        if not cluster.accepted_because:
            pages |= cluster.contenders
        elif cluster.kind == ClusterKind.EXACT:
            pages.update(cluster.members)
        else:
            pages |= rivalry.contenders(cluster.members, told_already=lambda *_: False)
    return pages


def _is_source(page: Visit, site: Site, rivalry: Rivalry) -> bool:
    return page not in site.listings and page not in site.soft_404s and rivalry.competes(page)


def _families(site: Site, clusters: Clusters) -> Ints:
    """A number for each text, the same for all that a near cluster or a same-body group joins."""
    family_of = np.arange(len(site.holders))
    for cluster in clusters.of_kinds(_FAMILY_KINDS):
        texts = [site.text_numbers[member] for member in cluster.members]
        family_of[texts] = family_of[texts].min()
    return family_of


def _shares(corpus: Corpus, borrowers: Ints, sources: Ints) -> dict[int, list[tuple[int, float]]]:
    shares = corpus.overlaps(borrowers, sources) / corpus.sizes[borrowers]
    by_borrower = defaultdict(list)
    for at in np.lexsort((sources, -shares)).tolist():
        by_borrower[int(borrowers[at])].append((int(sources[at]), float(shares[at])))
    return by_borrower
