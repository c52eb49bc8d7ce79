"""The texts that the report shows as evidence, and the credit of a copy on another site."""

import random
import re

from playwright.sync_api import expect

from tests.end_to_end.report.browsing import go, rows, url_address
from tests.support.offline import ORIGIN
from tests.support.pages import link_to
from tests.support.products import SHARED
from tests.support.sites import NOINDEX, article, links, page, prose
from tests.support.synthetic import audit_offline


def group_of(audit, path):
    return f"#group={audit.cluster(path, 'near')['cluster_id']}"


def test_both_sides_of_a_diff_are_named_chosen_and_kept_in_the_address(view, demo):
    tab = view(demo, group_of(demo, "/delivery/bath/"))
    tab.locator("select[name=a]").select_option(label="/delivery/york/")
    tab.locator("select[name=b]").select_option(label="/delivery/dundee/")
    for _ in ("as chosen", "after a reload"):
        expect(tab.locator(".diff .url")).to_have_text(["/delivery/york/", "/delivery/dundee/"])
        expect(tab.locator(".diff del")).to_have_text(["york", "york", "two", "york"])
        expect(tab.locator(".diff ins")).to_have_text(["dundee", "dundee", "three", "dundee"])
        tab.reload()


def test_paragraphs_that_only_moved_are_not_marked(view, tmp_path):
    one, two = (f"<p>{prose(name, 12)}</p>" for name in ("one", "two"))
    audit = audit_offline(tmp_path, {"/a": page(f"{one}{two}<p>Bath</p>"), "/b": page(f"{two}{one}<p>York</p>")})
    tab = view(audit, group_of(audit, "/a"))
    assert [words.strip(" .") for words in tab.locator(".diff del, .diff ins").all_inner_texts() if words != "."] == [
        "bath",
        "york",
    ]
    expect(tab.locator("#drawn")).to_contain_text("have only moved")


def test_a_word_that_two_moved_passages_share_by_chance_splits_neither(view, tmp_path):
    first, last = (f"{prose(name, 1)} Meanwhile {prose(f'{name} again', 1)}" for name in ("first", "last"))
    middle = prose("middle", 20)
    site = {"/a": page(f"<p>{first} {middle} {last}</p>"), "/b": page(f"<p>{last} {middle} {first}</p>")}
    tab = view(audit_offline(tmp_path, site), "#view=compare&a=/a&b=/b")
    expect(tab.locator(".side.a .moved")).to_contain_text([". meanwhile the"] * 2)


def test_a_script_without_spaces_is_compared_by_character(view, varied):
    expect(view(varied, group_of(varied, "/ja/a")).locator(".diff del, .diff ins")).to_have_text(["東京", "大阪"])


def test_a_diff_gives_both_texts_back_and_finds_few_changes_in_a_long_one(view, demo):
    tab = view(demo)
    stretches = """(texts) => {
        const tokens = texts.map(tokensOf);
        return stretchesOf(tokens, [matchTokens(...tokens)]);
    }"""
    rng = random.Random(0)
    for _ in range(60):
        texts = ["".join(rng.choices(["a ", "b ", "c ", "dd ", ". "], k=rng.randrange(150))) for _ in range(2)]
        found = tab.evaluate(stretches, texts)
        sides = ["".join("".join(one.get("common") or one["values"][side]) for one in found) for side in (0, 1)]
        assert sides == texts
    words = prose("long", 1500).replace(".", "").split()
    changed = ["changed" if at % 500 == 250 else word for at, word in enumerate(words)]
    found = tab.evaluate(stretches, [" ".join(words), " ".join(changed)])
    assert [one["values"] for one in found if "values" in one] == [[f"{word} ", "changed "] for word in words[250::500]]


def test_a_template_has_a_slot_that_one_page_of_sixty_fills_and_ties_values_to_pages(view, varied):
    section = view(varied, group_of(varied, "/towns/t1")).locator("section", has_text="have in common")
    expect(section).to_contain_text("From all 60 different texts")
    expect(section.locator(".slot")).to_have_text(["1town7", "2by day"])
    assert ["/towns/t41", "town41", "at night"] in rows(section)


def test_a_rewrite_shows_its_aligned_passages(view, varied):
    tab = view(varied, f"#group={varied.rows['/story']['rewritten_group_id']}")
    expect(tab.locator("#drawn")).to_contain_text("passages that say the same in other words")
    removed, added = (tab.locator(f".diff:visible {tag}").all_inner_texts() for tag in ("del", "ins"))
    assert len(removed) > 20
    assert all(words in varied.rows["/story"]["extracted_content_text"] for words in removed)
    assert all(words in varied.rows["/story-retold"]["extracted_content_text"] for words in added)


def test_a_shared_body_stands_unmarked_between_what_differs(view, varied):
    tab = view(varied, f"#group={varied.rows['/jug']['same_body_group_id']}")
    expect(tab.locator(".trail")).to_contain_text("Same body text")
    expect(tab.locator(".side.a del", has_text="40.00")).to_have_count(1)
    unmarked = "sides => sides.flatMap((side) => [...side.childNodes].filter((node) => node.data).map((n) => n.data))"
    assert SHARED.lower() in "".join(tab.locator(".side.b").evaluate_all(unmarked))


def test_shared_text_is_marked_by_source_and_a_twin_is_none(view, tmp_path):
    stitched = page(f"<p>{prose('one', 3)}</p><p>{prose('two', 4)}</p><p>And a few words of its own.</p>")
    site = {f"/{name}": page(article(name, 9)) for name in ("one", "two")}
    site |= {"/stitched": stitched, "/twin": stitched.replace("</head>", link_to(f"{ORIGIN}/stitched") + "</head>")}
    tab = view(audit_offline(tmp_path, site), url_address(f"{ORIGIN}/stitched"))
    expect(tab.locator(".sources a")).to_have_text(["/two", "/one"])
    expect(tab.locator(".excerpt mark")).to_contain_text(
        [f"2{prose('one', 3).lower()[:-1]}", f"1{prose('two', 4).lower()[:-1]}"]
    )


def test_each_copy_is_shown_once_with_its_best_original(view, tmp_path):
    other, post = "https://other.test", article("post", 12)
    site = {
        "/post": page(post),
        "/post?replytocom=1": page(f"{post}<p>Reply to Ann</p>", link_to(f"{ORIGIN}/post")),
        "/a-tag": page(post, NOINDEX),
        "/essay": page(article("essay", 12)),
        f"{other}/copy": page(post, around=links(f"{ORIGIN}/post")),
        f"{other}/copy?replytocom=2": page(f"{post}<p>Reply to Bob</p>", link_to(f"{other}/copy")),
        f"{other}/padded": page(f"{article('essay', 12)}<p>{prose('padding', 30)}</p>"),
    }
    tab = view(audit_offline(tmp_path, site, sites=(ORIGIN, other)), "#view=copies")
    assert [(original.split()[0], copy.split()[0], credit) for original, copy, _, credit, _ in rows(tab)] == [
        ("/post", f"{other}/copy", "By link"),
        ("/essay", f"{other}/padded", "No credit"),
    ]
    go(tab, url_address(f"{other}/padded"))
    expect(tab.locator("#drawn .dot:not(.unique)")).to_have_text("Text also on another site")


def test_copies_on_another_site_show_how_much_the_credit_and_the_passages(view, two_sites):
    tab = view(two_sites)
    expect(tab.locator("#patterns .under").first).to_contain_text("on 127.0.0.1:")
    for credit, original, copy, share in (
        ("none", "/stolen", "/a", "100%"),
        ("canonical", "/syndicated", "/c", "100%"),
        ("link", "/linked", "/b", "49%"),
    ):
        go(tab, f"#view=copies&credit={credit}")
        ((left, right, in_common, _, tasks),) = rows(tab)
        assert (left.split()[0], right.split()[0]) == (original, two_sites.second + copy)
        assert in_common.startswith(f"{share} of the original")
        assert ("Task" in tasks) == bool(two_sites.rows[two_sites.second + copy]["task_ids"])
    tab.get_by_role("link", name="49% of the original").click()
    expect(tab.locator("mark").first).to_have_text(re.compile(f"^{prose('linked', 1).lower()}"))
