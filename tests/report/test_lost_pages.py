"""What `diff` says of pages that searchers can no longer find."""

import json
import shutil
from contextlib import closing

import pytest
from markdown_it import MarkdownIt

from dupcrawl.cli.main import main
from dupcrawl.model import Note, Topic
from dupcrawl.store.audits import find_audit, open_database
from dupcrawl.store.crawl_data import CrawlData
from tests.support.builds import build
from tests.support.offline import BLOCKED, ORIGIN, UNANSWERED
from tests.support.sites import NOINDEX, Reply, article, canonical, links, page, prose, redirect
from tests.support.synthetic import audit_offline

GONE = Reply("", 404)
SITE = {"/": page(article("home"))} | {f"/post/{name}": page(article(name)) for name in "abcdefghijklmnoz"}


@pytest.fixture
def diff(tmp_path, capsys):
    def run(before, after, *words, clicks=None, **options):
        for name, site in (("old", before), ("new", after)):
            shutil.rmtree(tmp_path / name, ignore_errors=True)
            (tmp_path / name).mkdir()
            audit_offline(tmp_path / name, site, clicks=clicks, rewrites=False, **options)
        status = main(["diff", str(tmp_path / "old"), str(tmp_path / "new"), "--fail-on", "critical", *words])
        return status, capsys.readouterr().out.replace(ORIGIN, "")

    return run


def lost(printed):
    found = (change for change in json.loads(printed)["new"] if change["code"] == "lost_page")
    return {change["page_url"]: (change["severity"], change["preferred_url"]) for change in found}


def test_each_way_to_lose_a_page_and_each_way_to_move_one(diff):
    edited = "<p>Now with one more line.</p>"
    losing = {
        "/post/a": GONE,
        "/post/b": page(article("b"), NOINDEX),
        "/post/c": BLOCKED,
        "/post/d": redirect("/"),
        "/post/e": page(article("e"), canonical("/")),
        "/post/f": redirect("/nowhere"),
        "/post/g": page(article("g"), canonical("/nowhere")),
        "/post/h": GONE,
        "/post/i": Reply("", 410),
    }
    keeping = {
        "/post/j": redirect("/blog/j"),
        "/post/k": page("Moved", canonical("/blog/k")),
        "/post/l": redirect("/post/l/"),
        "/post/m": page(article("rewritten in place")),
        "/post/n": UNANSWERED,
        "/post/o": page(article("o"), canonical("/post/o/")),
    }
    targets = {
        "/nowhere": GONE,
        "/blog/h": page(article("h")),
        "/blog/i": page(article("i") + edited),
        "/all": page(article("i") + article("more", 40)),
        "/blog/j": page(article("j") + edited),
        "/blog/k": page(article("k")),
        "/post/l/": page(article("rewritten under another spelling")),
        "/post/o/": redirect("/post/o"),
    }
    status, printed = diff(SITE, SITE | losing | keeping | targets, "--json")
    successors = {"/post/h": "/blog/h", "/post/i": "/blog/i"}
    assert (status, lost(printed)) == (3, {url: ("CRITICAL", successors.get(url)) for url in losing})


def test_a_loss_is_critical_with_a_fifth_of_the_pages_or_of_their_clicks(diff):
    site = dict([*SITE.items()][:10])
    one, two = site | {"/post/a": GONE}, site | {"/post/a": GONE, "/post/b": GONE}
    assert diff(site, one, clicks={"/post/a": 19, "/": 81})[0] == 0
    assert diff(site, one, clicks={"/post/a": 20, "/": 80})[0] == 3
    assert diff(site, two)[0] == 3


def test_what_the_plan_sent_away_or_the_user_let_go_is_not_lost(diff):
    extra = {
        "/print/a": page(article("a")),
        "/missing": page("<h1>Page not found</h1>"),
        "/hidden": page(article("hidden"), NOINDEX),
        "/expired": page(article("expired")),
    }
    after = SITE | dict.fromkeys([*extra, "/post/z"], GONE)
    status, printed = diff(SITE | extra, after, "--json", accept=[["/expired", "lost_page", "the offer ended"]])
    assert (status, lost(printed)) == (0, {"/post/z": ("WARNING", None)})


def test_a_page_that_is_closed_to_googlebot_alone_is_lost(diff, tmp_path, capsys):
    diff(SITE, SITE)
    with closing(open_database(tmp_path / "new" / "crawl.sqlite")) as database:
        store = CrawlData(database, find_audit(database, None).id)
        robots_txt = Note(Topic.ROBOTS, ORIGIN, [0, "User-agent: Googlebot\nDisallow: /post/a"])
        database.run(lambda: store.add([], [robots_txt]))
    assert main(["diff", str(tmp_path / "old"), str(tmp_path / "new"), "--json"]) == 0
    assert lost(capsys.readouterr().out) == {f"{ORIGIN}/post/a": ("WARNING", None)}


def test_a_file_missing_from_a_folder_is_lost_unless_its_host_redirects_or_serves_it(diff, tmp_path, capsys):
    before = {"/": SITE["/"]} | {f"/{name}.html": page(article(name)) for name in "abcd"}
    after = {"/": SITE["/"], "/new-a.html": before["/a.html"], "/d": page(article("rewritten"))}
    files = {"index.html": "", "new-a.html": "", "d.html": "", "_redirects": "/a.html /new-a.html\n/b.html /"}
    folder = build(tmp_path / "site", files)
    printed = diff(before, after, "--json", folder=str(folder), live=ORIGIN, host="netlify")[1]
    assert set(lost(printed)) == {"/b.html", "/c.html"}
    shutil.rmtree(folder)
    assert main(["diff", str(tmp_path / "old"), str(tmp_path / "new"), "--json"]) == 0
    printed, warnings = capsys.readouterr()
    assert set(lost(printed.replace(ORIGIN, ""))) == {"/a.html", "/b.html", "/c.html"}
    assert "its redirect rules are unknown" in warnings


def test_the_comment_says_what_is_new_what_it_repeats_and_what_to_do(diff):
    before = SITE | {"/print/a": page(article("a")), "/print/b": page(article("b")), "/soon": page("Soon")}
    after = before | {"/print/c": page(article("c")), "/post/z": GONE, "/blog/z": page(article("z"))}
    status, comment = diff(before, after, "--markdown")
    assert status == 3
    assert "**Failed.** 4 new findings reach fail_on=critical." in comment
    assert "- `/post/z` answers 404; its text is at `/blog/z`" in comment
    assert "**Critical:** 1 URL more, 3 in all\n\n- `/print/c` repeats `/post/c`\n\n**What to change:**" in comment
    assert "/print/a" not in comment
    assert "/soon" not in comment
    assert "**Passed.** Nothing is new" in diff(before, before, "--markdown")[1]


def test_the_comment_gives_no_task_that_would_only_tidy_up_after_a_loss(diff):
    site = {"/": page(article("home"), around=links("/offer")), "/offer": page(article("offer"))}
    comment = diff(site, site | {"/offer": redirect("/")}, "--markdown")[1]
    assert "- `/offer` leads to a page without its text" in comment
    assert "(`linked_redirect`)" in comment
    assert "### New:" not in comment


def test_the_comment_does_not_have_a_noindex_site_clean_its_sitemap(diff):
    site = SITE | {"/print/a": page(article("a"))}
    hidden = {path: html.replace("</head>", f"{NOINDEX}</head>") for path, html in site.items() if path != "/"}
    comment = diff(site, site | hidden, "--markdown", sitemap=site)[1]
    assert "(`sitemap_not_canonical`)" in comment
    assert "### New:" not in comment


def test_the_comment_does_not_have_an_old_page_give_way_to_its_new_copy(diff):
    copies = {"/c": page(article("c")), "/print/c": page(article("c")), "/print/d": page(article("d"))}
    first, *rest = diff(SITE, SITE | copies, "--markdown")[1].split("### ")[1:]
    assert first.startswith("2 new pages with the text of an older one\n")
    assert "- `/c` repeats `/post/c`\n- `/print/c` repeats `/post/c`\n" in first
    listed = [line for section in rest for line in section.splitlines() if line.startswith("- `")]
    assert listed == ["- `/print/d` repeats `/post/d`"]


def test_text_from_a_site_stays_text_in_the_comment(diff):
    paths = ["/[a](x)/*b*/@team/`c`", "/![i](y)/&lt;b&gt;/_d_/www.x.test", "/" + "long/" * 300]
    before = SITE | {f"{path}/gone": page(prose(path)) for path in paths}
    after = SITE | {f"{path}/gone": GONE for path in paths} | {path: page(article("a")) for path in paths}
    comment = diff(before, after, "--markdown")[1]
    parts = [part for block in MarkdownIt().parse(comment) for part in block.children or ()]
    assert {part.type for part in parts} == {"text", "code_inline", "strong_open", "strong_close"}
    assert "/[a](x)/*b*/@team/%60c%60/gone" in {part.content for part in parts if part.type == "code_inline"}
    assert not any("@team" in part.content or "www." in part.content for part in parts if part.type == "text")
    assert "long/" * 200 not in comment
