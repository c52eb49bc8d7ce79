"""Finds the groups of rewritten copies among the distinct texts of a crawl."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from dupcrawl.analysis.rewrites.candidates import Candidates, SearchedTexts, TextReader, propose
from dupcrawl.analysis.rewrites.compared_text import MOST_WORDS, ComparedText, Flags
from dupcrawl.analysis.rewrites.score import ALIKE_PAIR, are_copies, find_templated, measure
from dupcrawl.analysis.similarity.arrays import pack, run_starts
from dupcrawl.analysis.similarity.components import components
from dupcrawl.analysis.similarity.corpus import Floats, Ints, slices
from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.model import TextFacts

_LEAST_BUDGET = 20_000_000  # words to align
_BUDGET_PER_WORD = 10
_MOST_ROUNDS = 8
_SMALL_GROUP = 10  # up to this size, candidates within a group are aligned too
_STRONG_SUPPORT = 0.15
_TEXTS_KEPT_INDEXED = 8


@dataclass
class Rewrites:
    """Texts are given by their numbers."""

    groups: list[list[int]]  # of two or more texts
    partners: dict[int, tuple[int, float]]  # for each grouped text, the closest copy that was found, and its score
    unchecked: list[int]  # the texts whose copies a limit may have hidden


def find_rewrites(
    texts: Sequence[TextFacts],
    is_searched: Flags,
    near_groups: Sequence[Ints],
    reader: TextReader,
    executor: Executor,
    scratch: Path,
) -> Rewrites:
    """Group the searched texts that are rewrites of each other. Two texts of one near group never are."""
    numbers = np.array(sorted(np.flatnonzero(is_searched).tolist(), key=lambda number: texts[number].fingerprint))
    if len(numbers) < 2:
        return Rewrites([], {}, [])
    near_group_of = np.arange(len(texts))
    for group in near_groups:
        near_group_of[group] = group[0]
    ids = np.array([texts[number].id for number in numbers], np.int64)
    lengths = np.array([max(1, texts[number].word_count) for number in numbers], np.int64)
    searched = SearchedTexts(reader, executor, ids, lengths, near_group_of[numbers])

    search = _Search(searched)
    search.try_candidates(propose(searched, scratch))
    search.try_near_duplicates()

    grouped, partners, scores = search.closest_copies()
    members = defaultdict(list)
    closest = {}
    for text, partner, score in zip(grouped, partners, scores, strict=True):
        number = int(numbers[text])
        members[search.group_of[text]].append(number)
        closest[number] = (int(numbers[partner]), float(score))
    return Rewrites(sorted(map(sorted, members.values())), closest, sorted(numbers[search.unchecked].tolist()))


class _Search:
    """Aligns pairs in rounds. What a round holds depends only on the rounds before, never on who works on it."""

    def __init__(self, texts: SearchedTexts) -> None:
        self.group_of = np.arange(len(texts))
        self.unchecked = texts.lengths > MOST_WORDS
        self._texts = texts
        self._is_in_near_group = np.bincount(texts.near_groups)[texts.near_groups] > 1
        self._words_left = max(_LEAST_BUDGET, _BUDGET_PER_WORD * int(texts.lengths.sum()))
        self._alike = self._copies = np.zeros(0, ALIKE_PAIR)

    def try_candidates(self, candidates: Candidates) -> None:
        """Align each text with its best candidate, and then with those others that may change a verdict."""
        a, b, ranks, support = candidates
        is_open = ranks > 0
        self._align(a[~is_open], b[~is_open])
        for rank in range(1, _MOST_ROUNDS):
            # A grouped text's other candidates may join two groups, or show that a template is at work.
            group_sizes = np.bincount(self.group_of)[self.group_of]
            is_grouped = (group_sizes[a] > 1) | (group_sizes[b] > 1)
            is_settled = (self.group_of[a] == self.group_of[b]) & (group_sizes[a] > _SMALL_GROUP)
            is_promising = (support >= _STRONG_SUPPORT) & ~find_templated(self._alike, len(self._texts))[a]
            is_due = is_open & (ranks <= rank) & ~is_settled & (is_grouped | is_promising)
            self._align(a[is_due], b[is_due])
            is_open &= ~is_due

    def try_near_duplicates(self) -> None:
        """Align the other texts of a near group with the copy that was found for one of them."""
        near_groups = self._texts.near_groups
        grouped, partners, _ = self.closest_copies()
        copy_of_group = np.full(near_groups.max() + 1, -1)
        with_copy, firsts = np.unique(near_groups[grouped], return_index=True)
        copy_of_group[with_copy] = partners[firsts]
        copies = copy_of_group[near_groups]
        copies[grouped] = -1
        a = np.flatnonzero(copies >= 0)
        b = copies[a]
        is_new = ~np.isin(pack(np.maximum(a, b), np.minimum(a, b)), pack(self._alike["a"], self._alike["b"]))
        self._align(a[is_new], b[is_new])

    def closest_copies(self) -> tuple[Ints, Ints, Floats]:
        """The texts that have a copy, the one with the best score for each, and that score."""
        texts = np.concatenate((self._copies["a"], self._copies["b"]))
        partners = np.concatenate((self._copies["b"], self._copies["a"]))
        scores = np.tile(self._copies["score"], 2)
        order = np.lexsort((partners, -scores, texts))
        best = order[run_starts(texts[order])]
        return texts[best], partners[best], scores[best]

    def _align(self, a: Ints, b: Ints) -> None:
        texts = self._texts
        a, b = self._affordable(a, b)
        order = np.lexsort((a, b))  # many texts have one candidate, which is then indexed once
        a, b = a[order], b[order]
        parts = slices(texts.lengths[a] + texts.lengths[b])
        calls = ((texts.reader, a[part], b[part], texts.ids[a[part]], texts.ids[b[part]]) for part in parts)
        self._alike = np.concatenate([self._alike, *texts.executor.map(_find_alike, calls)])
        self._copies = self._alike[are_copies(self._alike, self._is_in_near_group)]
        self.group_of = components(len(texts), self._copies["a"], self._copies["b"])

    def _affordable(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        """The pairs that the budget pays for. Marks the texts of the others as unchecked."""
        lengths = self._texts.lengths
        costs = lengths[a] + lengths[b]
        is_paid = np.cumsum(costs) <= self._words_left
        self._words_left -= int(costs[is_paid].sum())
        self.unchecked[a[~is_paid]] = self.unchecked[b[~is_paid]] = True
        return a[is_paid], b[is_paid]


def _find_alike(reader: TextReader, a: Ints, b: Ints, a_ids: Ints, b_ids: Ints) -> Ints:
    """Those of the pairs `a[i]`, `b[i]` that are alike, as `ALIKE_PAIR`s."""
    texts = reader.texts([*a_ids.tolist(), *b_ids.tolist()])
    compared = lru_cache(_TEXTS_KEPT_INDEXED)(lambda id: ComparedText(texts[id]))
    alike = []
    for one, other, one_id, other_id in np.column_stack((a, b, a_ids, b_ids)).tolist():
        found = measure(compared(one_id), compared(other_id))
        if found:
            alike.append((one, other, *found))
    return np.array(alike, ALIKE_PAIR)
