"""Guesses which other texts hold much of a text. The guesses are measured exactly afterwards."""

import numpy as np

from dupcrawl.analysis.similarity.arrays import pack, places_in_runs, run_maxima, run_starts, unpack
from dupcrawl.analysis.similarity.corpus import Ints

_SOURCES_TRIED = 5
_LEAST_VOTE_SHARE = 0.05  # of a text's shingles; the source with the most votes is tried in any case


def likely_sources(holders: Ints, totals: Ints, sizes: Ints, first_position: int) -> tuple[Ints, Ints]:
    """Pairs of a text and a likely source. Each shared shingle votes for the first and the last text that holds it.

    `holders` and `totals` have an entry for each shared shingle of each text, and `sizes` one for each text.
    """
    ballots = []
    for end in ("first", "last"):
        is_other_text = totals[end] != holders
        ballots.append(pack(holders, totals[end])[is_other_text])
    pairs, votes = np.unique(np.concatenate(ballots), return_counts=True)
    texts, sources = unpack(pairs)
    if not len(pairs):
        return texts, sources

    has_enough_votes = votes >= _LEAST_VOTE_SHARE * sizes[texts - first_position]
    has_most_votes = votes == run_maxima(votes, run_starts(texts))
    strong = np.flatnonzero(has_enough_votes | has_most_votes)
    ranked = strong[np.lexsort((-votes[strong], texts[strong]))]
    best = ranked[places_in_runs(texts[ranked]) < _SOURCES_TRIED]
    return texts[best], sources[best]
