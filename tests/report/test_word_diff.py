from hypothesis import given
from hypothesis import strategies as st

from dupcrawl import limits
from dupcrawl.report.word_diff import diff_pieces, split_words, stretches
from dupcrawl.shortening import short_url
from tests.support.sites import prose
from tests.support.synthetic import ORIGIN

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


def test_a_passage_that_only_moved_is_no_difference():
    one, two = prose("one", 5), prose("two", 7)
    pieces = list(diff_pieces(f"{one} {two} bath", f"{two} {one} york", whole=True))
    assert marked(pieces) == [["bath ", "york "]]
    assert pieces[0] == f"{one} {two} "


def test_texts_past_the_limit_are_aligned_part_by_part(monkeypatch):
    monkeypatch.setattr(limits, "WORDS_ALIGNED", 3)
    assert marked(diff_pieces("a b c d e f g", "a x c d y f g h")) == [["b ", "x "], ["e ", "y "], ["", "h "]]


def test_a_script_without_spaces_is_compared_by_character():
    assert marked(diff_pieces("東京の水道を修理します", "大阪の水道を修理します")) == [["東京", "大阪"]]


def test_urls_show_their_letters_but_no_hidden_characters():
    assert short_url(f"{ORIGIN}/caf%C3%A9/a%20b%E2%80%AE", ORIGIN) == "/café/a%20b%E2%80%AE"
    assert short_url(f"{ORIGIN}.example.com/", ORIGIN) == f"{ORIGIN}.example.com/"
