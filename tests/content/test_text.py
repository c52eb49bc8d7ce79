import numpy as np
import pytest
from datasketch import MinHash
from hypothesis import example, given
from hypothesis import strategies as st

from dupcrawl import normalize, similarity
from dupcrawl.content.shingles import overlap, shingle
from dupcrawl.content.signatures import minhash
from tests.support import reference
from tests.support.sites import prose


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("  Café\xa0 SALE!!! ", "café sale"),
        ("… cafe\u0301 sa\xadle\u200b\ufeff!! now..", "café sale! now"),
        ("a\x00b\x1fc\td\x85e", "abc d e"),
        ("Wait?!?! 1.5 kg -- $$5 ++", "wait?!?! 1.5 kg - $$5 ++"),
        ("«—» ...", ""),
    ],
)
def test_normalization(text, normal):
    assert normalize(text) == normal


@given(st.text(st.characters() | st.sampled_from(" .!\xad\u0301\u030cJΣİ\u200b")))
@example("J\u030c")
@example("e\xad\u0301")
def test_normalization_is_idempotent(text):
    assert normalize(normalize(text)) == normalize(text)


def test_similarity_is_the_exact_jaccard_index():
    a = "The swift brown fox jumped over the lazy dog."
    b = "My old lady swears that she saw the lazy dog jump over the swift brown fox."
    assert similarity(a, b) == 1 / 18
    assert similarity("One two", "ONE, two!") == 1
    assert similarity("a b c", "a b d", shingle_size=1) == 0.5


SPACED = st.text(st.sampled_from("ab1_ ,-é\u0301ж—²€हि"), max_size=60)


@given(SPACED, SPACED, st.integers(1, 5))
def test_similarity_agrees_with_sets_of_tuples(a, b, size):
    x, y = (reference.shingles(normalize(text), size) for text in (a, b))
    assert similarity(a, b, size) == len(x & y) / len(x | y)


def test_a_character_of_an_unspaced_script_is_half_a_word():
    shingles, words = shingle("古い道具を磨いて市場へ", 4)
    assert (len(shingles), words) == (4, 11)
    assert np.isin(shingle("one two three four", 4)[0], shingle("古い one two three four", 4)[0]).all()


@pytest.mark.parametrize("sizes", [(0, 50), (5, 5), (10, 500), (500, 10)])
def test_overlap_counts_the_same_whatever_the_sizes(sizes):
    a, b = (np.sort(np.random.default_rng(size + at).permutation(600)[:size]) for at, size in enumerate(sizes))
    assert overlap(a, b) == len(set(a) & set(b))


def test_whole_arrays_give_the_signature_that_datasketch_gives_one_by_one():
    shingles = shingle(prose("long", 600), 4)[0]
    one_by_one = MinHash(num_perm=128, seed=1, scheme="affine32", hashfunc=lambda value: int(value) >> 16 & 0xFFFFFFFF)
    one_by_one.update_batch(shingles)
    assert minhash(shingles).tolist() == one_by_one.hashvalues.tolist()
