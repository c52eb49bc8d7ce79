"""How much of a text is held by sources outside its own family of copies."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.similarity.corpus import Corpus, Ints
from dupcrawl.analysis.similarity.shingle_counts import (
    Partition,
    distinct_hashes,
    likely_sources,
    partition_texts,
    shingle_totals,
)


class Borrowed(NamedTuple):
    """Of the texts of one partition."""

    texts: Ints
    shingles: Ints  # how many of each text's are borrowed
    borrowers: Ints
    sources: Ints  # `sources[i]` seems to hold much of `borrowers[i]`


def count_borrowed(
    corpus: Corpus, family_of: Ints, is_source: Ints, is_asked: Ints, scratch: Path
) -> Iterator[Borrowed]:
    """Count the shingles again, among the sources alone. The result covers the asked texts, and may cover more."""
    # With the sources in the order of their families, a shingle's first and last holder tell if it leaves one.
    sources = np.flatnonzero(is_source)
    sources = sources[np.argsort(family_of[sources], kind="stable")]
    onlookers = np.flatnonzero(is_asked & ~is_source)
    text_at = np.concatenate((sources, onlookers))
    partitions = partition_texts(corpus, sources)
    partitions += [
        replace(partition, first_position=partition.first_position + len(sources), is_counted=False)
        for partition in partition_texts(corpus, onlookers)
    ]
    family_at = family_of[text_at]
    with shingle_totals(corpus, partitions, scratch) as by_partition:

        def calls() -> Iterator[tuple[object, ...]]:
            for number, partition in enumerate(partitions):
                if is_asked[text_at[partition.positions]].any():
                    totals, _ = by_partition.column(number)
                    ends = {end: family_at.take(totals[end], mode="clip") for end in ("first", "last")}
                    yield partition, totals, family_at[partition.positions], ends

        for found in corpus.executor.map(_count_in_partition, calls()):
            yield found._replace(
                texts=text_at[found.texts], borrowers=text_at[found.borrowers], sources=text_at[found.sources]
            )


def _count_in_partition(partition: Partition, totals: Ints, families: Ints, end_families: dict[str, Ints]) -> Borrowed:
    """Texts are named by their positions here."""
    hashes, sizes = partition.shingles()
    numbers = distinct_hashes(hashes).numbers
    holders, own_family = np.repeat(partition.positions, sizes), np.repeat(families, sizes)
    totals = totals[numbers]
    is_borrowed = np.zeros(len(hashes), bool)
    for end, family in end_families.items():
        is_outsider = (totals["count"] > 0) & (family[numbers] != own_family)
        is_borrowed |= is_outsider
        # A vote for the text itself is no vote.
        totals[end] = np.where(is_outsider, totals[end], holders)
    borrowed = np.add.reduceat(is_borrowed, np.cumsum(sizes) - sizes, dtype=np.int64)
    borrowers, sources = likely_sources(holders[is_borrowed], totals[is_borrowed], sizes, partition.first_position)
    return Borrowed(partition.positions, borrowed, borrowers, sources)
