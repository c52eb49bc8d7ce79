"""Which change each kind of copy and fault gets."""

import pytest

from dupcrawl.report.exports import fixes_csv
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.task import Fix
from tests.support.offline import BLOCKED, ORIGIN, judged
from tests.support.pages import NEARLY_A, A, B, alternates, in_language, link_to, linking, words
from tests.support.sites import NOINDEX, Reply, canonical, links, page, prose, redirect

PLAIN = page(A)
OTHER_SITE = "https://other.test"
LONG = "/" + "x" * (899 - len(ORIGIN) - 1)


@pytest.mark.parametrize(
    ("kept", "copy", "html", "action", "cause"),
    [
        ("/a", "/a/", PLAIN, "redirect", "trailing_slash"),
        ("/a/", "/a/index.html", PLAIN, "redirect", "index_file"),
        ("/a", "/index.php/a", PLAIN, "redirect", "index_file"),
        ("/a", "/a.html", PLAIN, "redirect", "extension"),
        ("/a/b", "/a//b", PLAIN, "redirect", "double_slash"),
        ("/a", "/A", PLAIN, "redirect", "letter_case"),
        ("/a", "http://shop.test/a", PLAIN, "redirect", "scheme"),
        ("/a", "https://www.shop.test/a", PLAIN, "redirect", "host"),
        (LONG, f"{LONG}/", PLAIN, "redirect", "trailing_slash"),
        (f"{LONG}x", f"{LONG}x/", PLAIN, "canonical", "trailing_slash"),
        ("/a", "/a/?ref=1", PLAIN, "canonical", "parameter:ref"),
        ("/a", "/a;jsessionid=1", PLAIN, "canonical", "parameter:jsessionid"),
        ("/a?x=1&y=2", "/a?y=2&x=1", PLAIN, "canonical", "parameter_order"),
        ("/a", "/b", PLAIN, "canonical", "different_path"),
        ("/$a", "/$a/", PLAIN, "canonical", "trailing_slash"),
        ("/a", "/a/", page(NEARLY_A), "canonical", "trailing_slash"),
        ("/a", "/a?view=full", page(NEARLY_A), "canonical", "parameter:view"),
        ("/a", "/a?page=2", page(NEARLY_A), "advice", "similar_pages"),
        ("/a?city=bath", "/a?city=york", page(NEARLY_A), "advice", "similar_pages"),
        ("/a", "/b", page(NEARLY_A), "advice", "similar_pages"),
        ("/a", "/a/", in_language("de", PLAIN), "advice", "other_language"),
        ("/a", f"{OTHER_SITE}/a", PLAIN, "advice", "other_site"),
    ],
)
def test_the_change_for_a_copy(kept, copy, html, action, cause):
    prefer = f"^{ORIGIN * kept.startswith('/')}{kept}$".replace("?", "[?]").replace("/$a", "/[$]a")
    audit = judged({kept: in_language("en", PLAIN), copy: html}, prefer=prefer, sites=[ORIGIN, OTHER_SITE])
    fixes = [fix for fix in audit.fixes if fix["url"] == copy]
    assert [(fix["action"], fix["target"], fix["cause"]) for fix in fixes] == [(action, kept, cause)]
    assert (copy in audit.redirects) == (action == "redirect")
    assert fixes[0]["review"] == (cause in ("different_path", "parameter:view"))


def test_a_url_that_goes_brings_along_whatever_names_it():
    versions = alternates(en="/a/", de="/b")
    site = {
        "/a": page(A, alternates(de="/b")),
        "/a/": page(A, versions),
        "/b": page(B, versions),
        "/near": page(NEARLY_A, canonical("/a/")),
        "/old": redirect("/a/"),
        "/": linking("/a/"),
        "/hidden": page("Soon", NOINDEX, links("/a/")),
    }
    audit = judged(site, sitemap=["/a/"], prefer="/a$")
    assert audit.changes_of("trailing_slash") == {
        ("redirect", "/a/", "/a"),
        ("advice", "/old", "/a"),
        ("canonical", "/near", "/a"),
        ("sitemap", "/a/", "/a", "/sitemap.xml"),
        ("hreflang", "/a/", "/a", "/b"),
        ("link", "/a/", "/a", "/"),
    }


def test_an_hreflang_link_goes_if_the_kept_page_does_not_link_back():
    versions = alternates(en="/copy", de="/b")
    audit = judged({"/a": PLAIN, "/copy": page(A, versions), "/b": page(B, versions)}, prefer="/a$")
    assert ("hreflang", "/copy", "/b") in audit.changes


@pytest.mark.parametrize(
    ("target", "more", "mended"),
    [
        (redirect("/u"), {"/u": page(NEARLY_A)}, "/u"),
        (redirect("/u"), {"/u": page(B)}, "/x"),
        (redirect("/x"), {}, "/x"),
        (page(NEARLY_A, canonical("/u")), {"/u": page(f"{NEARLY_A} Too.")}, "/u"),
        (page(NEARLY_A, canonical("/u")), {"/u": page(B)}, "/t"),
        (Reply(status=404), {}, "/x"),
        (BLOCKED, {}, "/x"),
        (page(A, NOINDEX), {}, "/x"),
        (page(B), {}, "/x"),
    ],
)
def test_a_faulty_canonical_is_given_the_end_of_its_chain_or_the_page_itself(target, more, mended):
    audit = judged({"/x": page(A, canonical("/t")), "/t": target, **more})
    assert {fix["target"] for fix in audit.fixes if (fix["action"], fix["url"]) == ("canonical", "/x")} == {mended}


def test_an_http_canonical_is_given_its_https_form():
    site = {
        "/x": page(A, link_to("http://shop.test/t")),
        "/t": page(NEARLY_A),
        "/y": page(B, link_to("http://shop.test/y")),
    }
    assert judged(site).changes_of("canonical_insecure") == {("canonical", "/x", "/t"), ("canonical", "/y", "/y")}


def test_the_kept_page_stops_naming_its_copy():
    audit = judged({"/a": page(A, canonical("/b")), "/b": page(A, canonical("/a")), "/c": page(A, canonical("/gone"))})
    assert {change for change in audit.changes if change[0] == "canonical"} == {
        ("canonical", path, "/a") for path in audit.rows
    }


def test_a_near_copy_is_not_canonicalised_to_a_page_with_under_half_of_its_text():
    site = {f"/a?v{n}" if n else "/a": page(words(10 * n, 100 + 10 * n)) for n in range(7)}
    assert {("canonical", "/a?v4", "/a"), ("advice", "/a?v5", "/a")} <= judged(site).changes


def test_copies_give_way_within_their_language_while_that_waits_for_a_decision():
    site = {"/en/a": PLAIN, "/de/a": PLAIN, "/de/a/": PLAIN, "/de/a?ref=1": PLAIN}
    assert judged(site, prefer="/en/").changes >= {
        ("advice", "/de/a", "/en/a"),
        ("redirect", "/de/a/", "/de/a"),
        ("canonical", "/de/a?ref=1", "/de/a"),
    }


@pytest.mark.parametrize(
    ("reply", "change"),
    [
        (redirect("/t"), ("sitemap", "/x", "/t", "/sitemap.xml")),
        (page(A, canonical("/t")), ("sitemap", "/x", "/t", "/sitemap.xml")),
        (page(B, link_to(f"{OTHER_SITE}/x")), ("sitemap", "/x", "/sitemap.xml")),
        (page(B, NOINDEX), ("sitemap", "/x", "/sitemap.xml")),
        (Reply(status=410), ("sitemap", "/x", "/sitemap.xml")),
        (Reply(status=503), ("advice", "/x")),
    ],
)
def test_the_change_for_a_sitemap_entry(reply, change):
    assert judged({"/x": reply, "/t": PLAIN}, sitemap=["/x"]).changes_of("sitemap_not_canonical") == {change}


@pytest.mark.parametrize(
    ("variants", "any_query"),
    [
        ({}, True),
        ({"/a/?x=1": PLAIN}, True),
        ({"/a/?x=1": page(B)}, False),
        ({"/a/?x=1": page(B), "/a?x=1": page(B)}, True),
        ({"/a/?x=1": PLAIN, "/a?x=1": page(B)}, False),
        ({"/a/?x=1": Reply(status=404), "/a?x=1": Reply(status=404)}, False),
    ],
)
def test_a_redirect_takes_any_query_along_only_if_no_known_page_is_lost(variants, any_query):
    assert judged({"/a": PLAIN, "/a/": PLAIN, **variants}).redirects["/a/"]["any_query"] == any_query


def test_links_past_the_limit_are_counted_and_each_task_keeps_a_row(tmp_path, monkeypatch):
    monkeypatch.setattr(fixes_csv, "MOST_LINK_ROWS", 2)
    fixes = [Fix(Action.LINK, "/a", "/b", "", "", f"/{n}", task_id=task) for task in "xy" for n in range(3)]
    warnings = fixes_csv.write_fixes(tmp_path / "fixes.csv", fixes)
    assert [line[-2] for line in (tmp_path / "fixes.csv").read_text().splitlines()[1:]] == ["x", "x", "y"]
    assert warnings == ["fixes.csv has rows for the first 2 links to change, and leaves out 3 more."]


def test_a_sitemap_that_is_right_makes_no_task_beside_a_wrong_canonical():
    assert judged({"/x": page(B, canonical("/t")), "/t": PLAIN}, sitemap=["/x"]).task_urls() == {
        "canonical_mismatch": ["/x"],
        "duplicate_title": ["/t"],
    }


def test_no_canonical_is_led_to_a_soft_404():
    gone = page(f"<h1>Product not found</h1><p>{prose('sorry', 4)}</p>")
    alike = page(f"<h1>Sold out</h1><p>{prose('sorry', 4)}</p>", canonical("/old"))
    changes = judged({"/x": alike, "/old": redirect("/gone"), "/gone": gone}).changes
    assert changes == {("canonical", "/x", "/x"), ("remove", "/gone")}


def test_a_copy_of_a_noindex_page_becomes_noindex_and_does_not_take_its_place():
    audit = judged({"/a": page(A, NOINDEX), "/a?ref=1": page(A, canonical("/a"))})
    assert audit.changes == {("noindex", "/a?ref=1")}


def test_a_change_that_the_dry_run_shows_to_do_harm_becomes_advice():
    """Naming itself, the page would have a tracking parameter in its canonical."""
    audit = judged({"/a?utm_source=x": page(A, canonical("/gone")), "/gone": Reply(status=404)})
    assert audit.changes == {("advice", "/a?utm_source=x")}
    assert [task["cause"] for task in audit.tasks] == ["unsafe"]


def test_prefer_turns_a_page_round_that_names_its_copy():
    audit = judged({"/a": PLAIN, "/b": page(A, canonical("/a")), "/c": PLAIN}, prefer="/b")
    assert audit.changes == {("canonical", path, "/b") for path in ("/a", "/b", "/c")}


def test_a_canonical_that_nothing_links_to_is_not_changed():
    audit = judged({"/a": page(A, canonical("/a")), "/a?x": page(A, canonical("/a"))})
    assert audit.changes_of("canonical_unlinked") == {("advice", "/a?x", "/a")}
