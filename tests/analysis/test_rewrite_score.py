import random

import numpy as np
import pytest

from dupcrawl.analysis.rewrites.compared_text import ComparedText
from dupcrawl.analysis.rewrites.score import measure
from dupcrawl.analysis.similarity.components import components
from tests.analysis import brute_force
from tests.support.spun_texts import CHARACTERS, WORDS, original, reordered, swapped, with_junk, with_lookalikes

VOCABULARIES = [WORDS[:6], WORDS[:40], WORDS, CHARACTERS[:200], [*WORDS[:30], *CHARACTERS[:30], "x_1", "42", "v2"]]


def measured(a, b):
    return measure(ComparedText(" ".join(a)), ComparedText(" ".join(b)))


def random_pair(seed):
    rng = random.Random(seed)
    vocabulary = VOCABULARIES[seed % len(VOCABULARIES)]
    a = b = original(seed, rng.choice((3, 20, 60, 90)), vocabulary)
    edits = [
        lambda text: swapped(text, rng.choice((0.03, 0.2, 0.5)), seed, rng.choice((vocabulary, WORDS))),
        lambda text: with_junk(text, rng.randint(2, 7), rng.choice((1, 1, 4, 6)), rng.choice((WORDS, ["7"], ["win"]))),
        lambda text: text + original(-seed, 30, vocabulary),
        reordered,
        with_lookalikes,
    ]
    for edit in rng.sample(edits, 2):
        b = edit(b)
    return rng.sample([a, b], 2)


def test_the_measure_is_that_of_the_definition():
    alike = 0
    for seed in range(120):
        a, b = random_pair(seed)
        expected, found = brute_force.measure(a, b), measured(a, b)
        if expected["score"] >= 0.28 or expected["coverage"] >= 0.5:
            alike += 1
            assert found._asdict() == pytest.approx(expected), seed
        else:
            assert found is None, seed
    assert 40 < alike < 110


def test_the_order_of_the_two_texts_does_not_matter():
    for seed in range(60):
        a, b = random_pair(seed)
        assert measured(a, b) == measured(b, a), seed


@pytest.mark.parametrize("other", [[], ["a"], ["a"] * 200, ["?!"], original(2)])
def test_texts_with_nothing_to_align_are_not_alike(other):
    assert measured(original(1), other) is None
    assert measured(other, original(1)) is None


def test_a_verbatim_copy_is_no_rewrite():
    assert measured(original(1), original(2, 50) + original(1)) is None


def test_components_are_those_of_a_plain_search():
    for seed in range(30):
        a, b = np.random.default_rng(seed).integers(60, size=(2, 10 + 2 * seed))
        lowest = list(range(60))
        for _ in range(60):
            for one, other in zip(a.tolist(), b.tolist(), strict=True):
                lowest[one] = lowest[other] = min(lowest[one], lowest[other])
        assert components(60, a, b).tolist() == lowest
