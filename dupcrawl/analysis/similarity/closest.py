"""Finds the closest text to each member of a group, by measuring all of the group's pairs."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from dupcrawl.analysis.similarity.arrays import run_starts
from dupcrawl.analysis.similarity.corpus import Corpus, Floats, Ints, TextSource, joined, slices
from dupcrawl.content.shingles import Shingles

_COLUMNS_AT_ONCE = 50_000


def closest_partners(corpus: Corpus, groups: list[Ints]) -> Iterator[tuple[Ints, Ints, Floats]]:
    """For each group: its texts, the closest to each, and their similarities."""
    shingles_per_group = np.array([corpus.sizes[group].sum() for group in groups])
    batches = [groups[part] for part in slices(shingles_per_group)]
    tasks = ((corpus.source, [corpus.ids[group] for group in batch]) for batch in batches)
    for batch, found in zip(batches, corpus.executor.map(_closest_within, tasks), strict=True):
        for group, (closest, similarities) in zip(batch, found, strict=True):
            yield group, group[closest], similarities


def _closest_within(source: TextSource, groups: list[Ints]) -> list[tuple[Ints, Floats]]:
    loaded = iter(source.shingles(joined(groups).tolist()))
    found = []
    for group in groups:
        jaccard = _jaccard_of_all_pairs(list(islice(loaded, len(group))))
        np.fill_diagonal(jaccard, -1)  # no text is its own partner
        found.append((jaccard.argmax(axis=1), jaccard.max(axis=1)))
    return found


def _jaccard_of_all_pairs(sets: list[Shingles]) -> Floats:
    """The common shingles of all pairs are the product of the text-by-shingle matrix with itself."""
    sizes = np.array(list(map(len, sets)))
    hashes = np.concatenate(sets)
    by_hash = np.argsort(hashes)
    holders = np.repeat(np.arange(len(sets)), sizes)[by_hash]
    shingle_bounds = np.append(run_starts(hashes[by_hash]), len(hashes))
    common = np.zeros((len(sets), len(sets)))
    for first in range(0, len(shingle_bounds) - 1, _COLUMNS_AT_ONCE):
        bounds = shingle_bounds[first : first + _COLUMNS_AT_ONCE + 1]
        column_count = len(bounds) - 1
        rows = holders[bounds[0] : bounds[-1]]
        columns = np.repeat(np.arange(column_count), np.diff(bounds))
        matrix = np.zeros((len(sets), column_count), np.float32)
        matrix[rows, columns] = 1
        common += matrix @ matrix.T
    return np.asarray(common / (sizes[:, None] + sizes - common))
