import json

from dupcrawl.report.aligned_passages import aligned_passages
from tests.support.spun_texts import CHARACTERS, original, reordered, swapped, with_junk, with_lookalikes

TEXT = original("text")


def shown(a, b, **limit):
    return aligned_passages(" ".join(a), " ".join(b), **limit)


def marked(evidence, side):
    return [piece[0] for passage in evidence["passages"] for piece in passage[side] if isinstance(piece, list)]


def whole(side):
    return "".join(piece if isinstance(piece, str) else piece[0] for piece in side)


def test_swapped_and_inserted_words_are_marked_and_punctuation_is_kept():
    evidence = aligned_passages(
        "our kettle boils fast, and its handle stays cool (even when full) all day",
        "our kettle heats fast, and its big handle stays cold (even when full) all day",
    )
    assert evidence["passages"] == [
        {
            "left": ["our kettle ", ["boils"], " fast, and its handle stays ", ["cool"], " (even when full) all day"],
            "right": [
                *("our kettle ", ["heats"], " fast, and its ", ["big"]),
                *(" handle stays ", ["cold"], " (even when full) all day"),
            ],
        }
    ]
    assert (evidence["score"], evidence["new_words"], evidence["is_cut"]) == (round(24 / 29, 4), 3, False)


def test_only_the_junk_is_marked():
    evidence = shown(TEXT, with_junk(TEXT, 5, in_a_row=4, junk=["casino"]))
    assert marked(evidence, "left") == []
    assert set(marked(evidence, "right")) == {"casino casino casino casino"}
    assert " ".join(whole(passage["left"]) for passage in evidence["passages"]) == " ".join(TEXT)


def test_look_alike_letters_are_marked():
    disguised = with_lookalikes(TEXT)
    assert marked(shown(TEXT, disguised), "right") == [word for word in disguised if not word.isascii()]


def test_sentences_that_moved_stand_beside_their_originals():
    copy = reordered([f"{word}x" if at % 5 == 2 else word for at, word in enumerate(TEXT)])
    passages = shown(TEXT, copy, most=None)["passages"]
    alike = [whole(passage["left"]) == whole(passage["right"]).replace("x", "") for passage in passages]
    assert sum(alike) >= 15


def test_a_script_without_spaces():
    text = original("chinese", 200, CHARACTERS)
    copy = ["猫" if at % 10 == 5 else character for at, character in enumerate(text)]
    evidence = aligned_passages("".join(text), "".join(copy))
    assert marked(evidence, "right") == ["猫"] * 20
    assert "".join(whole(passage["left"]) for passage in evidence["passages"]) == "".join(text)


def test_long_texts_are_cut_and_say_so():
    text = original("long", 5_000)
    evidence = shown(text, swapped(text, 0.3))
    assert evidence["is_cut"]
    assert len(json.dumps(evidence)) < 20_000
    assert not shown(text, swapped(text, 0.3), most=None)["is_cut"]


def test_unrelated_texts_have_none():
    assert shown(TEXT, original("other")) is None
