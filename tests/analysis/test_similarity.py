"""Near groups and shared ratios against brute force, with and without help from MinHash."""

import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dupcrawl import extract_text, normalize
from dupcrawl.analysis.similarity import corpus, prefix_join, profiles, rare_join
from dupcrawl.analysis.similarity.compare import compare_texts
from dupcrawl.analysis.similarity.corpus import Corpus
from dupcrawl.content.shingles import shingle
from dupcrawl.content.signatures import minhash
from dupcrawl.model import TextFacts
from tests.support import farms, reference
from tests.support.sites import prose


class Texts:
    """A text source and an executor in one, which counts the pairs that are compared exactly."""

    def __init__(self, texts, size, proposes):
        self.sets = [shingle(text, size)[0] for text in texts]
        self.proposes = proposes
        self.comparisons = 0

    def shingles(self, ids):
        return [self.sets[id] for id in ids]

    def signatures(self, ids):
        return [minhash(self.sets[id]) if self.proposes else np.full(128, id, np.uint32) for id in ids]

    def map(self, function, tasks):
        for task in tasks:
            self.comparisons += len(task[1]) if function is corpus._count_overlaps else 0
            yield function(*task)


def compared(texts, folder, threshold=0.7, size=4, proposes=True):
    source = Texts(texts, size, proposes)
    facts = [TextFacts(id, "", len(text), 0, len(source.sets[id])) for id, text in enumerate(texts)]
    return compare_texts(Corpus.of(facts, source, source), threshold, folder, sources_for_all=False), source


def assert_as_brute_force(texts, found, threshold=0.7, size=4):
    sets = [reference.shingles(text, size) for text in texts]
    group_of, best = {n: {n} for n in range(len(texts))}, [0] * len(texts)
    for a, b in combinations([n for n, text in enumerate(texts) if len(text) >= 100], 2):
        if (jaccard := len(sets[a] & sets[b]) / len(sets[a] | sets[b])) >= threshold:
            joined = group_of[a] | group_of[b]
            group_of.update(dict.fromkeys(joined, joined))
            best[a], best[b] = max(best[a], jaccard), max(best[b], jaccard)
    assert {tuple(group) for group in found.groups} == {tuple(sorted(g)) for g in group_of.values() if len(g) > 1}
    assert found.similarities.tolist() == best
    for n, own in enumerate(sets):
        assert found.shared_ratios[n] == len(own & set().union(*sets[:n], *sets[n + 1 :])) / len(own)
        assert all(share == len(own & sets[other]) / len(own) for other, share, _ in found.sources_of(n))


PARAGRAPHS = st.lists(st.integers(0, 7), min_size=1, max_size=9).map(lambda seeds: " ".join(prose(s, 1) for s in seeds))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120)
@given(
    st.lists(PARAGRAPHS, min_size=1, max_size=25, unique=True),
    st.sampled_from([0.05, 0.2, 0.5, 2 / 3, 0.7, 0.9, 1.0]),
    st.integers(1, 5),
    st.booleans(),
    st.sampled_from([1, 3, 128]),
    st.sampled_from([1, 4, 128]),
)
def test_any_corpus(tmp_path, monkeypatch, texts, threshold, size, proposes, crowd, rare):
    monkeypatch.setattr(profiles, "RARE_UP_TO", rare)
    monkeypatch.setattr(rare_join, "RARE_UP_TO", rare)
    monkeypatch.setattr(rare_join, "_PAIRS_AT_ONCE", 300)
    monkeypatch.setattr(prefix_join, "_CROWD", crowd)
    monkeypatch.setattr(corpus, "PARTITION_SHINGLES", 500)
    texts = list(map(normalize, texts))
    assert_as_brute_force(texts, compared(texts, tmp_path, threshold, size, proposes)[0], threshold, size)


def farm(kind, count):
    return [normalize(extract_text(farms.KINDS[kind](n))) for n in range(count)]


@pytest.mark.parametrize("proposes", [True, False])
def test_a_farm_whose_pairs_straddle_the_threshold(tmp_path, proposes):
    texts = farm("straddle", 100)
    found = compared(texts, tmp_path, proposes=proposes)[0]
    assert 20 < len(found.groups[0]) < 100
    assert_as_brute_force(texts, found)


@pytest.mark.parametrize(("kind", "sizes"), [("cities", [600]), ("rotated", [600]), ("diluted", [])])
def test_a_farm_takes_a_few_comparisons_a_page(tmp_path, kind, sizes):
    found, source = compared(farm(kind, 600), tmp_path)
    assert list(map(len, found.groups)) == sizes
    assert source.comparisons < 6 * 600
    assert found.shared_ratios.min() >= 0.7
    assert not found.unchecked.any()


def test_a_low_threshold_does_not_compare_pages_that_share_phrases_by_chance(tmp_path, monkeypatch):
    """A scale model: the budget of pairs suffices only if it grows with the prefixes, and some phrases are frequent."""
    monkeypatch.setattr(rare_join, "_LEAST_PAIRS", 0)
    monkeypatch.setattr(rare_join, "_PAIRS_PER_TEXT", 300)
    monkeypatch.setattr(profiles, "RARE_UP_TO", 40)
    monkeypatch.setattr(rare_join, "RARE_UP_TO", 40)
    chance = random.Random(1)
    texts = []
    for n in range(300):
        words = [f"own{n}x{at}" for at in range(100)]
        words += [f"rare{word}" for word in chance.sample(range(3_000), 80)]
        words += [f"frequent{word}" for word in chance.sample(range(120), 24)]
        texts.append(" ".join(words))
    found, source = compared(texts, tmp_path, threshold=0.05, size=1, proposes=False)
    assert not found.unchecked.any()
    assert source.comparisons < 10 * len(texts)


def test_a_search_that_runs_out_of_budget_names_the_texts(tmp_path, monkeypatch):
    monkeypatch.setattr(prefix_join, "LEAST_SCAN_BUDGET", 1000)
    monkeypatch.setattr(prefix_join, "SCAN_BUDGET_PER_TEXT", 0)
    monkeypatch.setattr(prefix_join, "_CROWD", 4)
    monkeypatch.setattr(profiles, "RARE_UP_TO", 4)
    monkeypatch.setattr(rare_join, "RARE_UP_TO", 4)
    texts = [normalize(" ".join(prose(s, 2) for s in random.Random(n).sample(range(30), 12))) for n in range(200)]
    found = compared([*texts, normalize(prose("alone"))], tmp_path)[0]
    assert found.unchecked[:200].sum() > 100
    assert not found.unchecked[200]
