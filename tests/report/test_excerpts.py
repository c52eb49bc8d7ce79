from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from dupcrawl.report.excerpts import Excerpts, diff_pieces
from dupcrawl.report.html.charts import section_map
from dupcrawl.report.shortening import short_url
from dupcrawl.report.word_alignment import split_words, stretches
from tests.report.synthetic import ORIGIN
from tests.support.sites import prose

word_lists = st.lists(st.sampled_from("abcdefgh"), max_size=150)


def marked(pieces):
    return [piece for piece in pieces if isinstance(piece, list)]


@given(word_lists, word_lists)
def test_stretches_give_both_texts_back(a, b):
    found = list(stretches(a, b))
    assert [word for stretch in found for word in stretch.left] == a
    assert [word for stretch in found for word in stretch.right] == b


def test_a_long_text_without_a_rare_word_shows_only_its_changes():
    words = split_words(prose("long", 3000))
    changed = [("new " if at % 500 == 250 else word) for at, word in enumerate(words)]
    differences = marked(diff_pieces("".join(words), "".join(changed)))
    assert differences == [[word, "new "] for word in words[250::500]]


def test_a_script_without_spaces_is_compared_by_character():
    assert marked(diff_pieces("東京の水道を修理します", "大阪の水道を修理します")) == [["東京", "大阪"]]


def test_a_farm_has_slots_for_what_is_replaced_added_or_missing():
    texts = [
        "call us in bath today for a quote",
        "call us in new york today for a quote",
        "call us in ely for a quote now",
    ]
    assert Excerpts(str, 10_000).farm(texts)["pieces"] == [
        "call us in ",
        ["bath today", "new york today", "ely"],
        "for a quote ",
        ["", "now"],
    ]


def test_texts_with_little_in_common_are_no_farm():
    assert Excerpts(str, 10_000).farm([prose(seed) for seed in range(4)]) is None


def test_only_whole_shingles_count_as_copied():
    found = Excerpts(str, 10_000).passages(
        "one two three four five six seven eight", ["two three four five", "seven eight"], 4
    )
    assert found == {"pieces": ["one ", ["two three four five ", 1], "six seven eight "], "is_cut": False}


def test_a_huge_text_is_cut_and_says_so():
    excerpts = Excerpts(str, 50_000)
    assert excerpts.diff(prose("a", 2000), prose("a", 2000) + " more")["is_cut"]
    assert excerpts.is_spent
    assert not excerpts.diff("a b", "a c")["is_cut"]


def test_urls_show_their_letters_but_no_hidden_characters():
    assert short_url(f"{ORIGIN}/caf%C3%A9/a%20b%E2%80%AE", ORIGIN) == "/café/a%20b%E2%80%AE"
    assert short_url(f"{ORIGIN}.example.com/", ORIGIN) == f"{ORIGIN}.example.com/"


def test_the_map_looks_inside_a_folder_that_holds_everything():
    found = section_map([(f"{ORIGIN}/en/news/{n}", f"{ORIGIN}/en/blog/{n}") for n in range(3)], ORIGIN)
    cells = Counter(
        {(name, to): n for name, row in found["rows"] for to, (n, _) in zip(found["columns"], row, strict=True)}
    )
    assert +cells == {("/en/news/", "/en/blog/"): 3}
