import random

import pytest

from dupcrawl.analysis.rewrites import candidates
from dupcrawl.analysis.rewrites import search as searching
from dupcrawl.analysis.rewrites.compared_text import ComparedText
from dupcrawl.analysis.rewrites.score import measure
from dupcrawl.analysis.similarity import corpus
from tests.support.spun_texts import (
    CHARACTERS,
    WORDS,
    as_text,
    original,
    reordered,
    search,
    spintax,
    swapped,
    with_junk,
    with_lookalikes,
)

OTHERS = [original(f"other {n}") for n in range(20)]
TEXT, SHORT = original("text"), original("short", 120)
CHINESE = original("chinese", 600, CHARACTERS)
REWRITES = {
    "a fifth swapped": (TEXT, swapped(TEXT, 0.2)),
    "half swapped": (TEXT, swapped(TEXT, 0.5)),
    "swapped and reordered": (TEXT, reordered(swapped(TEXT, 0.33))),
    "a tenth of a short text swapped": (SHORT, swapped(SHORT, 0.1)),
    "swapped and padded": (SHORT, swapped(SHORT, 0.33) + original("padding", 600)),
    "junk": (TEXT, with_junk(TEXT, 2)),
    "one junk word throughout": (TEXT, with_junk(TEXT, 4, junk=["casino"])),
    "numbers as junk": (TEXT, with_junk(TEXT, 4, junk=list(map(str, range(999))))),
    "four junk words in a row": (TEXT, with_junk(TEXT, 4, in_a_row=4)),
    "eight junk words in a row": (TEXT, with_junk(TEXT, 4, in_a_row=8)),
    "look-alike letters": (TEXT, with_lookalikes(TEXT)),
    "no spaces": ("".join(CHINESE), "".join(swapped(CHINESE, 0.2, vocabulary=CHARACTERS))),
}


def filled_in(template, n, slots):
    """A page of a template, with words of its own at the same places as the others."""
    own = iter(random.Random(n).sample(WORDS[5_000:], slots))
    step = len(template) // slots
    return [next(own) if at % step == 0 and at < step * slots else word for at, word in enumerate(template)]


def numbered(text, model):
    """The text with a model's own figures in it."""
    return [f"{model}{at:03}" if at % 6 == 5 else word for at, word in enumerate(text)]


@pytest.mark.parametrize("kind", REWRITES)
def test_a_rewrite_is_grouped_with_its_original(kind):
    found = search([*REWRITES[kind], *OTHERS])
    assert found.groups == [[0, 1]]
    score = measure(*(ComparedText(as_text(text)) for text in REWRITES[kind])).score
    assert found.partners == {0: (1, score), 1: (0, score)}
    assert found.unchecked == []


def test_a_farm_is_one_group_and_each_page_has_a_partner_in_it():
    found = search([*(spintax(TEXT, n) for n in range(60)), *OTHERS])
    assert found.groups == [list(range(60))]
    assert all(found.partners[n][0] in set(range(60)) - {n} for n in range(60))


def test_the_partner_is_the_closest_copy():
    light = swapped(TEXT, 0.15, seed=1)
    found = search([TEXT, light, swapped(TEXT, 0.45, seed=2)])
    assert found.groups == [[0, 1, 2]]
    assert (found.partners[0][0], found.partners[1][0]) == (1, 0)


def test_pages_of_a_template_are_no_rewrites_though_two_alone_would_be():
    pages = [filled_in(SHORT, n, slots=12) for n in range(6)]
    assert search(pages).groups == []
    assert search(pages[:2]).groups == [[0, 1]]


def test_a_templated_text_needs_more_new_words():
    def page(n, slots, model):
        return numbered(filled_in(TEXT, n, slots), model)

    few, many = [page(0, 25, model=1), page(1, 25, model=1)], [page(0, 50, model=1), page(1, 50, model=1)]
    assert search(few).groups == [[0, 1]]
    assert search([*few, page(0, 25, model=2)]).groups == []
    assert search([*many, page(0, 50, model=2)]).groups == [[0, 1, 2]]


@pytest.mark.parametrize(
    "texts",
    [
        (TEXT, original("own", 200) + TEXT[:150]),
        (numbered(TEXT, 1), numbered(TEXT, 2)),
        (TEXT, random.Random(0).sample(TEXT, len(TEXT))),
    ],
    ids=["a quotation", "other figures", "the same words"],
)
def test_other_likenesses_are_no_rewrites(texts):
    assert search(texts).groups == []


def test_texts_of_one_near_group_and_texts_that_are_not_searched_are_left_out():
    texts = [TEXT, swapped(TEXT, 0.2), *OTHERS]
    assert search(texts, near_groups=[[0, 1]]).groups == []
    assert search(texts, skipped=[1]).groups == []


def test_a_copy_of_a_large_near_group_is_grouped_with_all_of_it():
    near = [[*TEXT, f"town{n}"] for n in range(40)]
    assert search([*near, swapped(TEXT, 0.3)], near_groups=[range(40)]).groups == [list(range(41))]


@pytest.mark.parametrize("texts", [[], [TEXT], ["?" * 200, "!" * 200], ["a " * 200, "a " * 300]])
def test_nothing_to_compare(texts):
    assert search(texts).groups == []


def test_neither_the_order_of_texts_nor_the_size_of_partitions_changes_the_result(monkeypatch):
    texts = [*(spintax(TEXT, n) for n in range(25)), *OTHERS, *(swapped(text, 0.3) for text in OTHERS[:8])]

    def copies(order):
        found = search([texts[n] for n in order])
        partners = {order[n]: (order[partner], score) for n, (partner, score) in found.partners.items()}
        return partners, sorted(sorted(order[n] for n in group) for group in found.groups)

    expected = copies(range(len(texts)))
    assert len(expected[1]) == 9
    monkeypatch.setattr(corpus, "PARTITION_SHINGLES", 2_000)
    monkeypatch.setattr(candidates, "_TEXTS_PER_COLUMN", 7)
    assert copies(random.Random(1).sample(range(len(texts)), len(texts))) == expected


def test_texts_that_the_budget_leaves_out_are_named(monkeypatch):
    monkeypatch.setattr(searching, "_LEAST_BUDGET", 1_200)
    monkeypatch.setattr(searching, "_BUDGET_PER_WORD", 0)
    found = search([*OTHERS[:5], *(swapped(text, 0.3, n) for n, text in enumerate(OTHERS[:5]))])
    assert len(found.groups) == 2
    assert found.unchecked == [n for n in range(10) if n not in found.partners]


def test_a_text_that_is_compared_in_part_is_named():
    assert search([TEXT, TEXT * 340]).unchecked == [1]
