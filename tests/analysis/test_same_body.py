"""Pages with one body under other trimmings."""

import pytest

from dupcrawl.content.blocks import measure_blocks, split_blocks
from dupcrawl.content.normalization import normalize
from tests.support.offline import ORIGIN, judged
from tests.support.pages import alternates, in_language, words
from tests.support.products import SHARED, product, shop
from tests.support.sites import NOINDEX, canonical, prose

NOTE = prose("delivery", 6)


def groups(site, **how):
    return [cluster["urls"] for cluster in judged(site, **how).clusters if cluster["kind"] == "same_body"]


def test_products_that_share_a_description_are_a_group_and_one_is_kept():
    audit = judged(shop() | {"/a": product(20, SHARED), "/bb": product(30, SHARED)})
    assert audit.rows["/a"]["same_body_group_id"] == audit.rows["/bb"]["same_body_group_id"] is not None
    assert (audit.state("/bb", "same_body"), audit.rows["/bb"]["preferred_url"]) == ("actionable", "/a")
    assert audit.evidence("/bb", "same_body")["similarity"] == 1
    assert audit.changes_of("similar_pages") == {("advice", "/bb", "/a")}
    assert audit.state("/p0", "same_body") == "absent"


def test_a_whole_range_is_one_group_although_its_description_names_each_product():
    described = "The {name} is our best. " + SHARED + " Order the {name} today, as the {name} is scarce."
    assert groups(shop() | {f"/r{n}": product(20 + n, described) for n in range(6)}) == [[f"/r{n}" for n in range(6)]]


@pytest.mark.parametrize("sentences", [1, 5])
def test_a_delivery_note_makes_no_group_even_where_it_is_all_the_prose(sentences):
    note = NOTE + " Delivery costs {n} pounds on a weekday."
    assert groups(shop(note, sentences=sentences) | {"/a": product(20, note), "/b": product(30, note)}) == []


def test_a_note_on_a_few_products_is_a_stock_phrase_too():
    few = {f"/q{n}": product(n, prose(f"q{n}", 4), NOTE) for n in range(3)}
    assert groups(shop(count=30) | few | {"/a": product(40, NOTE), "/b": product(45, NOTE)}) == []


def test_the_near_copies_of_a_page_do_not_make_its_sentences_stock_phrases():
    own = prose("edition", 8)
    editions = {f"/e{n}": product(20, SHARED, own + " Revised." * n) for n in range(3)}
    longer = {f"/l{n}": product(30, SHARED, prose("extension", 8) + " Revised." * n) for n in range(3)}
    assert groups(shop() | editions | longer | {"/a": product(40, SHARED), "/b": product(45, SHARED)}) == [["/a", "/b"]]


def test_a_shared_description_is_found_beside_a_note():
    assert groups(shop(NOTE) | {"/a": product(20, SHARED, NOTE), "/b": product(30, SHARED, NOTE)}) == [["/a", "/b"]]


@pytest.mark.parametrize(("length", "expected"), [(73, [["/a", "/b"]]), (72, [])])
def test_bodies_must_reach_the_threshold(length, expected):
    def lettered(count):
        return words(0, count).translate(str.maketrans("0123456789", "abcdefghij"))

    assert groups({"/a": product(0, lettered(103)), "/b": product(30, lettered(length))}) == expected


@pytest.mark.parametrize(("length", "expected"), [(100, [["/a", "/b"]]), (99, [])])
def test_a_body_has_a_hundred_characters(length, expected):
    body = "We sell it in one piece and send it on the very day that you ask " + "x" * (length - 65) + "."
    assert groups({"/a": product(0, body), "/b": product(30, body)}) == expected


def test_pages_of_one_cluster_make_no_group():
    assert groups({"/a": product(0, prose(1, 40)), "/b": product(30, prose(1, 40))}) == []


@pytest.mark.parametrize(
    ("head", "other_head"),
    [("", NOINDEX), (alternates(en="/a", de="/b"),) * 2, ("", canonical("/a"))],
    ids=["noindex", "hreflang", "canonical"],
)
def test_a_group_is_resolved_as_a_cluster_is(head, other_head):
    body = prose("range", 6)
    audit = judged({"/a": product(0, body, head=head), "/b": product(30, body, head=other_head)})
    assert [audit.state(path, "same_body") for path in ("/a", "/b")] == ["handled", "handled"]


def test_untranslated_descriptions_under_translated_labels_are_one_task():
    site = {}
    for n in range(8):
        site[f"/en/{n}"] = in_language("en", product(n, prose(n, 3), "It costs {n} pounds, and leaves us today."))
        german = product(
            n, prose(n, 3), "Es kostet {n} Pfund und geht heute hinaus.", labels=("Code", "Preis", "Lager")
        )
        site[f"/de/{n}"] = in_language("de", german)
    audit = judged(site, start=f"{ORIGIN}/en/0")
    assert audit.task_urls()["other_language"] == [f"/de/{n}" for n in range(8)]


def test_it_works_across_sites_and_in_a_script_without_spaces():
    body = "".join(f"{''.join(chr(0x4E00 + 13 * n + at) for at in range(24))}。" for n in range(5))
    site = {"/a": product(0, body), "https://b.test/a": product(30, body)}
    assert groups(site, sites=[ORIGIN, "https://b.test"]) == [["https://b.test/a", "/a"]]


def test_blocks_are_found_again_in_the_normalized_text():
    raw = "* * *\nBig  SALE\nAll must go, today.\n–"
    text = normalize(raw)
    assert list(split_blocks(text, measure_blocks(raw, text, normalize)))[1:3] == [
        ["big", "sale"],
        ["all", "must", "go,", "today"],
    ]
