"""One relaunch with a case of each kind, and what `migrate` refuses."""

import re
from html import escape

import pytest

from dupcrawl.cli.main import main
from dupcrawl.migration.passages import Passage, passages
from tests.support.migrations import NEW, OLD, migrated, stored
from tests.support.offline import UNANSWERED
from tests.support.pages import listing_of, posts, titled
from tests.support.sites import NOINDEX, Reply, article, page, prose, redirect

HOSTILE = "</p><script>alert(1)</script>"


def text(*seeds, sentences=14, head=""):
    return page("".join(f"<p>{prose(seed, sentences)}</p>" for seed in seeds), head)


def edited(seed):
    words = prose(seed).split()[20:]
    return page(f"<p>{' '.join('indeed' if at % 30 == 0 else word for at, word in enumerate(words))}</p>")


def variant(colour):
    return page(f"<p>{prose('boot', 20)} This one is {colour}, a {colour} that stays {colour}.</p>")


def listing(**new_paths):
    html = listing_of(*(f"/{name}" for name in new_paths))
    for name, path in new_paths.items():
        html = html.replace(f'href="/{name}"', f'href="{path}"')
    return html


# Each case has the old page, and the new URL, kind and review that its row must have.
CASES = {
    "/": (text("old welcome"), "/", "moved", False),
    "/edited": (text("edited"), "/n/edited", "moved", False),
    "/merged-1": (text("m1"), "/n/merged", "merged", False),
    "/merged-2": (text("m2"), "/n/merged", "merged", False),
    "/split": (page(f"<p>{prose('s1', 18)}</p><p>{prose('s2', 12)}</p>"), "/n/large-part", "split", False),
    "/scattered": (text(*"abcdef"), None, "split", True),
    "/gone": (text("gone", "shared"), "", "gone", False),
    "/sibling-1": (text("sibling 1", "shared"), "/n/sibling-1", "moved", False),
    "/sibling-2": (text("sibling 2", "shared"), "/n/sibling-2", "moved", False),
    "/teased": (text("teased", "never again"), "", "gone", False),
    "/faint": (text("faint", "lost 1", "lost 2", "lost 3"), "/n/faint", "moved", True),
    "/red": (variant("red"), "/n/red", "moved", False),
    "/blue": (variant("blue"), "/n/blue", "moved", False),
    "/green": (variant("green"), None, "merged", True),
    "/hidden": (text("hidden"), "/n/hidden", "moved", True),
    "/copied": (text("copied"), "/n/copied", "moved", False),
    "/print": (text("copied", head=f'<link rel="canonical" href="{OLD}/copied">'), "/n/copied", "moved", False),
    "/older": (redirect("/edited"), "/n/edited", "moved", False),
    "/our-history.html": (titled("Our history", text("history")), "/about/our-history/", "moved", True),
    "/contact.php": (titled("Contact us", page("<p>Write to us.</p>")), "/help/contact/", "moved", True),
    "/tag/1": (listing(p1="/p1", p2="/p2", p3="/p3"), "/topic/x", "moved", True),
    "/tag/2": (listing(p4="/p4", p5="/p5", p6="/p6"), "/topic/y", "moved", True),
    "/p1": (page(article("/p1", 30)), "/q1", "moved", False),
    "/files/price-list.pdf": (Reply(b"%PDF", type="application/pdf"), "/media/price-list.pdf", "moved", True),
    "/long-dead": (Reply("", 404), "", "gone", True),
    "/hostile": (titled(escape(HOSTILE), page(f"<p>{escape(HOSTILE)} {prose('h')}</p>")), "/n/h", "moved", False),
}
OLD_SITE = posts(*(f"/p{n}" for n in range(1, 7))) | {path: case[0] for path, case in CASES.items()}
OLD_SITE["/private"] = text("private", head=NOINDEX)
NEW_SITE = {
    "/": text("new welcome", "teased"),
    "/n/edited": edited("edited"),
    "/n/handbook": text("edited", "copied", "more", "and more"),
    "/n/merged": text("m1", "m2"),
    "/n/large-part": text("s1", sentences=18),
    "/n/small-part": text("s2", sentences=12),
    **{f"/n/part-{seed}": text(seed) for seed in "abcdef"},
    "/n/sibling-1": text("sibling 1", "shared"),
    "/n/sibling-2": text("sibling 2", "shared"),
    "/n/faint": text("faint"),
    "/n/red": variant("red"),
    "/n/blue": variant("blue"),
    "/n/hidden": text("hidden", head=NOINDEX),
    "/n/copied": text("copied"),
    "/n/c": text("copied", head=f'<link rel="canonical" href="{NEW}/n/copied">'),
    "/about/our-history/": titled("Our history", text("rewritten")),
    "/help/contact/": titled("Contact us", page("<p>Send a message.</p>")),
    "/topic/x": listing(p1="/q1", p2="/q2", p3="/q3"),
    "/topic/y": listing(p6="/q6", p5="/q5", p4="/q4"),
    **{f"/q{n}": page(article(f"/p{n}", 30)) for n in range(1, 7)},
    "/media/price-list.pdf": Reply(b"%PDF", type="application/pdf"),
    "/n/h": page(f"<p>{escape(HOSTILE)} {prose('h')}</p>"),
}
CLICKS = {"/edited": 600, "/gone": 245, "/print": 70, "/faint": 50, "/older": 20, "/files/price-list.pdf": 10}
CLICKS["/long-dead"] = 5


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("relaunch")


@pytest.fixture(scope="module")
def rows(folder):
    return migrated(folder, OLD_SITE, NEW_SITE, CLICKS | {"/never-fetched": 7})


@pytest.mark.parametrize("path", CASES)
def test_each_page_finds_its_successor(rows, path):
    _, new_url, kind, review = CASES[path]
    row = rows[path]
    assert (row["kind"], row["review"]) == (kind, str(review).lower())
    assert row["new_url"] == new_url or (new_url is None and re.fullmatch("/n/(part-.|red|blue)", row["new_url"]))
    assert bool(row["note"]) == review


def test_the_map_has_what_search_may_know_and_the_most_clicked_first(rows):
    assert set(rows) == set(OLD_SITE) - {"/private"}
    assert [(path, int(row["clicks"])) for path, row in rows.items()][: len(CLICKS)] == list(CLICKS.items())
    assert rows["/merged-1"]["share"] == "1.0"
    assert float(rows["/split"]["share"]) == pytest.approx(0.6, abs=0.02)


def test_a_note_says_why_there_was_no_text_to_go_by(rows):
    assert rows["/long-dead"]["note"].startswith("It gave no page in the old audit")
    assert rows["/files/price-list.pdf"]["note"].startswith("It is a file")
    assert rows["/contact.php"]["note"].startswith("It has little text")
    assert rows["/our-history.html"]["note"].startswith("Its text was not found")


def test_only_sure_moves_get_a_rule(rows, folder):
    lines = (folder / "map" / "redirects.apache.txt").read_text().splitlines()
    sure = {path: NEW + row["new_url"] for path, row in rows.items() if row["new_url"] and row["review"] == "false"}
    assert dict(line.split() for line in lines) == sure


def test_the_report_opens_with_the_clicks_at_risk_and_keeps_text_as_text(rows, folder):
    report = (folder / "map" / "report.html").read_text("utf-8")
    assert "<h1>310 of 1,000 clicks (31%) are at risk</h1>" in report
    assert "lacks URLs with 7 clicks" in report
    assert prose("m1").lower()[:100] in report
    assert "<script" not in report
    assert "script&gt;alert(1)" in report


def test_passages_are_found_wherever_they_stand():
    first, lost, last = (prose(seed, 2).lower() for seed in "abc")
    found = passages(f"{first} {lost} {last}", f"{last} something else {first}")
    assert found == [Passage(first, 20, True), Passage(lost, 20, False), Passage(last, 20, True)]


def test_a_url_that_the_new_site_uses_is_never_redirected(tmp_path):
    old = {"/stays": text(1), "/reused": text(2), "/rewritten": text(3), "/brief": page("<p>Soon.</p>")}
    new = {"/stays": edited(1), "/copy": text(1), "/reused": text(4), "/two": text(2), "/rewritten": text(5)}
    copy = text(1, head=f'<link rel="canonical" href="{OLD}/stays">')
    old |= {"/print": copy, "/stays?size=2": copy}
    new |= {"/print": copy}
    rows = migrated(
        tmp_path,
        old,
        clicks={"/print": 1, "/stays?size=2": 1},
        new=new | {"/brief": page("<p>Sold out.</p>")},
        new_origin=OLD,
    )
    assert {path: (row["new_url"], row["kind"], row["review"]) for path, row in rows.items()} == {
        "/stays": ("/stays", "same", "false"),
        "/print": ("/print", "same", "false"),
        "/stays?size=2": ("/stays", "moved", "true"),
        "/reused": ("/two", "moved", "true"),
        "/rewritten": ("/rewritten", "same", "true"),
        "/brief": ("/brief", "same", "false"),
    }
    assert (tmp_path / "map" / "redirects.apache.txt").read_text() == ""


def test_a_dropped_variant_is_not_surely_the_one_that_was_added(tmp_path):
    rows = migrated(
        tmp_path, {"/red": variant("red"), "/green": variant("green")}, {"/1": variant("red"), "/2": variant("tan")}
    )
    assert {path: row["review"] for path, row in rows.items()} == {"/green": "true", "/red": "false"}


def test_only_the_root_is_surely_sent_to_the_home_page(tmp_path):
    old = {"/": redirect("/en/"), "/en/": text("english"), "https://blog.old.test/": text("blog")}
    old |= {"/en/about": text("about"), "/offer": redirect("/"), "/index.html": redirect("/")}
    new = {"/": redirect("/de/"), "/de/": text("german"), "/english/": text("english"), "/us/": text("about")}
    rows = migrated(tmp_path, old, new, clicks={"/": 2, "/offer": 1, "/index.html": 1})
    assert {path: (row["new_url"], row["review"]) for path, row in rows.items()} == {
        "/": ("/de/", "false"),
        "/index.html": ("/de/", "false"),
        "/offer": ("/english/", "true"),
        "/en/": ("/english/", "false"),
        "/en/about": ("/us/", "false"),
        "https://blog.old.test/": ("/de/", "true"),
    }


def test_no_page_is_surely_gone_if_the_new_audit_missed_some(tmp_path):
    rows = migrated(tmp_path, {"/a": text(1), "/b": text(2)}, {"/x": text(1), "/y": UNANSWERED})
    assert [(row["kind"], row["review"]) for row in rows.values()] == [("moved", "false"), ("gone", "true")]


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        ("old nothing --out out", "holds no finished audit"),
        ("old unrelated --out out", "have no text in common"),
        ("old new --out old", "holds an audit"),
        ("old new --out out --start http://127.0.0.1/", "add --check"),
        ("old new --out out --check --rate fast", "rate must be"),
    ],
)
def test_a_refusal_is_one_sentence_and_writes_nothing(rows, folder, monkeypatch, capsys, words, sentence):
    monkeypatch.chdir(folder)
    if not (folder / "unrelated").exists():
        stored(folder / "unrelated", NEW, {"/": text("unrelated")})
    report = (folder / "old" / "report.html").read_bytes()
    assert main(["migrate", *words.split()]) == 2
    assert sentence in capsys.readouterr().err.splitlines()[-1]
    assert not (folder / "out").exists()
    assert (folder / "old" / "report.html").read_bytes() == report
