"""How the distinct texts of a crawl resemble each other: near groups, shared ratios and sources."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.similarity.corpus import Corpus, Floats, Ints, TextSource, joined, run_starts, slices
from dupcrawl.analysis.similarity.near_groups import NearGroups
from dupcrawl.analysis.similarity.prefix_join import link_remaining
from dupcrawl.analysis.similarity.rare_join import RareJoin
from dupcrawl.analysis.similarity.shingle_counts import PREFIX_ENTRY, bucket_count, profile_texts
from dupcrawl.analysis.similarity.shuffle import Shuffle, hash_bounds

CLOSEST_KNOWN_UP_TO = 200
_COLUMNS_AT_ONCE = 50_000


class Source(NamedTuple):
    text: int
    share: float  # of the asking text's shingles
    similarity: float


@dataclass
class Similarity:
    """Arrays are indexed by text."""

    groups: list[Ints]  # of two or more texts
    partners: Ints  # another text at or above the threshold, or -1
    similarities: Floats
    shared_ratios: Floats
    unchecked: Ints  # true where a bounded search may have missed a partner
    _source_bounds: Ints
    _sources: tuple[Ints, Floats, Floats]

    def sources_of(self, text: int) -> list[Source]:
        """The other texts found to hold most of this one, largest share first."""
        part = slice(self._source_bounds[text], self._source_bounds[text + 1])
        return [Source(*found) for found in zip(*(column[part].tolist() for column in self._sources), strict=True)]


def compare_texts(corpus: Corpus, threshold: float, scratch: Path, sources_for_all: bool) -> Similarity:
    """Sources are measured for texts outside near groups, or with `sources_for_all` for every text."""
    if not len(corpus):
        nothing = joined([])
        return Similarity([], nothing, nothing, nothing, nothing, nothing, (nothing, nothing, nothing))
    near_groups = NearGroups(corpus, threshold)
    near_groups.link_proposed()
    shared = np.zeros(len(corpus))
    holders, sources = [], []
    buckets = bucket_count(corpus)
    with ExitStack() as stack:
        outward, homeward, prefix_file = (stack.enter_context(TemporaryFile(dir=scratch)) for _ in range(3))
        prefixes, rare_join = Shuffle(prefix_file, PREFIX_ENTRY), RareJoin(near_groups)
        for profile in profile_texts(corpus, near_groups.groups.copy(), threshold, outward, homeward):
            shared[profile.texts] = profile.shared
            holders.append(profile.sources[0])
            sources.append(profile.sources[1])
            prefixes.add_row(profile.prefixes, hash_bounds(profile.prefixes["hash"], buckets))
            rare_join.expect(profile)
        homeward.truncate(0)
        most_holders = rare_join.link(prefixes.columns(buckets), outward)
        link_remaining(near_groups, (entries[entries["count"] > most_holders] for entries in prefixes.columns(buckets)))
    groups = _groups(near_groups.groups)
    _find_closest(near_groups, [group for group in groups if len(group) <= CLOSEST_KNOWN_UP_TO])

    a, b = joined(holders), joined(sources)
    wanted = corpus.is_long[a] & (sources_for_all | (near_groups.partners[a] < 0))
    a, b = a[wanted], b[wanted]
    common = corpus.overlaps(a, b)
    order = np.lexsort((b, -common, a))
    a, b, common = a[order], b[order], common[order]
    return Similarity(
        groups,
        near_groups.partners,
        near_groups.similarities,
        shared / corpus.sizes,
        near_groups.unchecked,
        np.searchsorted(a, np.arange(len(corpus) + 1)),
        (b, common / corpus.sizes[a], corpus.jaccard(a, b, common)),
    )


def _groups(labels: Ints) -> list[Ints]:
    members = defaultdict(list)
    for text in np.flatnonzero(np.bincount(labels)[labels] > 1).tolist():
        members[labels[text]].append(text)
    return list(map(np.array, members.values()))


def _find_closest(near_groups: NearGroups, groups: list[Ints]) -> None:
    corpus = near_groups.corpus
    batches = [groups[part] for part in slices(np.array([corpus.sizes[group].sum() for group in groups]))]
    tasks = ((corpus.source, [corpus.ids[group] for group in batch]) for batch in batches)
    for batch, found in zip(batches, corpus.executor.map(_closest_within, tasks), strict=True):
        for group, (closest, similarities) in zip(batch, found, strict=True):
            near_groups.partners[group], near_groups.similarities[group] = group[closest], similarities


def _closest_within(source: TextSource, groups: list[Ints]) -> list[tuple[Ints, Floats]]:
    """All pairs of each group at once, as the product of its text-by-shingle matrix with itself."""
    loaded = iter(source.shingles(joined(groups).tolist()))
    found = []
    for group in groups:
        sets = [next(loaded) for _ in group]
        sizes = np.array(list(map(len, sets)))
        hashes = np.concatenate(sets)
        order = np.argsort(hashes)
        rows = np.repeat(np.arange(len(sets)), sizes)[order]
        starts = np.append(run_starts(hashes[order]), len(hashes))
        common = np.zeros((len(sets), len(sets)))
        for at in range(0, len(starts) - 1, _COLUMNS_AT_ONCE):
            lengths = np.diff(edges := starts[at : at + _COLUMNS_AT_ONCE + 1])
            matrix = np.zeros((len(sets), len(lengths)), np.float32)
            matrix[rows[edges[0] : edges[-1]], np.repeat(np.arange(len(lengths)), lengths)] = 1
            common += matrix @ matrix.T
        jaccard = common / (sizes[:, None] + sizes - common)
        np.fill_diagonal(jaccard, -1)
        found.append((jaccard.argmax(axis=1), jaccard.max(axis=1)))
    return found
