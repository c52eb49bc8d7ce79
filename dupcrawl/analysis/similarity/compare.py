"""How the distinct texts of a crawl resemble each other: near groups, shared ratios and sources."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.similarity.corpus import Corpus, Floats, Ints, joined
from dupcrawl.analysis.similarity.near_groups import NearGroups, closest_partners
from dupcrawl.analysis.similarity.prefix_join import join_by_prefixes
from dupcrawl.analysis.similarity.profiles import PREFIX_ENTRY, profile_texts
from dupcrawl.analysis.similarity.rare_join import RareJoin
from dupcrawl.analysis.similarity.shingle_counts import hash_range_count
from dupcrawl.analysis.similarity.shuffle import hash_bounds, open_shuffle
from dupcrawl.analysis.similarity.sketches import candidate_pairs, sketch_texts

CLOSEST_KNOWN_UP_TO = 200  # texts in a group


class Source(NamedTuple):
    text: int
    share: float  # of the asking text's shingles
    similarity: float


class _SourceTable(NamedTuple):
    """The sources of text n are the entries from `bounds[n]` up to `bounds[n + 1]`."""

    bounds: Ints
    texts: Ints
    shares: Floats
    similarities: Floats


class _SharedText(NamedTuple):
    shingles: Ints  # how many of each text's occur in another
    crossing: Ints  # how many in a text that MinHash did not join it with
    borrowers: Ints
    sources: Ints  # `sources[i]` seems to hold much of `borrowers[i]`


@dataclass
class Similarity:
    """Arrays are indexed by text."""

    groups: list[Ints]  # of two or more texts
    group_of: Ints  # a number that only the texts of one group share
    partners: Ints  # another text at or above the threshold, or -1
    similarities: Floats
    shared_ratios: Floats
    shared_with_outsiders: Ints  # at most so many of its shingles occur outside its group
    unchecked: Ints  # true where a bounded search may have missed a partner
    _sources: _SourceTable

    def sources_of(self, text: int) -> list[Source]:
        """The other texts found to hold most of this one, largest share first."""
        table = self._sources
        return [
            Source(text=int(table.texts[at]), share=float(table.shares[at]), similarity=float(table.similarities[at]))
            for at in range(table.bounds[text], table.bounds[text + 1])
        ]


def compare_texts(corpus: Corpus, threshold: float, scratch: Path, sources_for_all: bool) -> Similarity:
    """Group the near texts, and measure what each text shares with others.

    Sources are measured for texts outside near groups, or with `sources_for_all` for every text.
    """
    if not len(corpus):
        nothing = joined([])
        return Similarity(
            [], nothing, nothing, nothing, nothing, nothing, nothing, _SourceTable(nothing, nothing, nothing, nothing)
        )

    sketches = sketch_texts(corpus)
    near_groups = NearGroups(corpus, threshold, sketches.bitmaps)
    for a, b in candidate_pairs(corpus, sketches.bands):
        near_groups.join_if_near(a, b)
    shared = _count_and_complete(near_groups, scratch)

    groups = near_groups.groups()
    small_groups = [group for group in groups if len(group) <= CLOSEST_KNOWN_UP_TO]
    for group, partners, similarities in closest_partners(corpus, small_groups):
        near_groups.partners[group] = partners
        near_groups.similarities[group] = similarities

    is_ungrouped = near_groups.partners < 0
    needs_sources = corpus.is_long & (sources_for_all | is_ungrouped)
    is_wanted = needs_sources[shared.borrowers]
    return Similarity(
        groups=groups,
        group_of=near_groups.group_of,
        shared_with_outsiders=shared.crossing,
        partners=near_groups.partners,
        similarities=near_groups.similarities,
        shared_ratios=shared.shingles / corpus.sizes,
        unchecked=near_groups.unchecked,
        _sources=_measure_sources(corpus, shared.borrowers[is_wanted], shared.sources[is_wanted]),
    )


def _count_and_complete(near_groups: NearGroups, scratch: Path) -> _SharedText:
    """Count all shingles, join the near pairs that MinHash missed, and return what else the counts tell."""
    corpus = near_groups.corpus
    shared_shingles = np.zeros(len(corpus))
    crossing = np.zeros(len(corpus), np.int64)
    borrowers, sources = [], []
    rare_join = RareJoin(near_groups)
    with open_shuffle(scratch, PREFIX_ENTRY, hash_range_count(corpus)) as prefixes:
        for profiles in profile_texts(near_groups, scratch):
            shared_shingles[profiles.texts] = profiles.shared
            crossing[profiles.texts] = profiles.crossing["rare"] + profiles.crossing["frequent"]
            borrowers.append(profiles.borrowers)
            sources.append(profiles.sources)
            prefixes.add_row(profiles.prefixes, hash_bounds(profiles.prefixes["hash"], prefixes.column_count))
            rare_join.add(profiles)
        rare_join.run(prefixes.columns(), scratch)
        most_holders = rare_join.most_holders()
        left_out = (entries[entries["count"] > most_holders] for entries in prefixes.columns())
        join_by_prefixes(near_groups, left_out, rare_join.possible_among_the_rest)
    return _SharedText(shared_shingles, crossing, joined(borrowers), joined(sources))


def _measure_sources(corpus: Corpus, borrowers: Ints, sources: Ints) -> _SourceTable:
    common = corpus.overlaps(borrowers, sources)
    order = np.lexsort((sources, -common, borrowers))  # by borrower, then the largest share first
    borrowers, sources, common = borrowers[order], sources[order], common[order]
    return _SourceTable(
        bounds=np.searchsorted(borrowers, np.arange(len(corpus) + 1)),
        texts=sources,
        shares=common / corpus.sizes[borrowers],
        similarities=corpus.jaccard(borrowers, sources, common),
    )
