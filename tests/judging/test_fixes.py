"""Which change each kind of copy gets, and why it is said to exist."""

import pytest

from tests.judging.pages import NEARLY_A, A, B, alternates, in_language, linking
from tests.support.offline import ORIGIN, judged
from tests.support.sites import canonical, page, redirect

PLAIN = page(A)
OTHER_SITE = "https://other.test"


@pytest.mark.parametrize(
    ("kept", "copy", "html", "action", "cause"),
    [
        ("/a", "/a/", PLAIN, "redirect", "trailing_slash"),
        ("/a/", "/a/index.html", PLAIN, "redirect", "index_file"),
        ("/a", "/A", PLAIN, "redirect", "letter_case"),
        ("/a", "http://shop.test/a", PLAIN, "redirect", "scheme"),
        ("/a", "https://www.shop.test/a", PLAIN, "redirect", "host"),
        ("/a", "/a/?ref=1", PLAIN, "canonical", "parameter:ref trailing_slash"),
        ("/a", "/b", PLAIN, "canonical", "different_path"),
        ("http://shop.test/a", "/a", PLAIN, "canonical", "scheme"),
        ("/$a", "/$a/", PLAIN, "canonical", "trailing_slash"),
        ("/a", "/a/", page(NEARLY_A), "advice", "trailing_slash"),
        ("/a", "/b", page(NEARLY_A), "advice", "similar_pages"),
        ("/a", "/a/", in_language("de", PLAIN), "advice", "other_language"),
        ("/a", "/a/", page(A, alternates(en="/a")), "advice", "other_language"),
        ("/a", f"{OTHER_SITE}/a", PLAIN, "advice", "other_site"),
    ],
)
def test_the_change_for_a_copy(kept, copy, html, action, cause):
    audit = judged({kept: in_language("en", PLAIN), copy: html}, sitemap=[kept], sites=[ORIGIN, OTHER_SITE])
    fixes = [(fix["action"], fix["target"], fix["cause"]) for fix in audit.fixes if fix["url"] == copy]
    assert fixes == [(action, kept, cause)]
    assert (copy in audit.redirects) == (action == "redirect")


def test_a_redirect_brings_along_links_sitemap_entries_and_older_redirects():
    site = {"/a": page(A, canonical("/a")), "/a/": PLAIN, "/old": redirect("/a/"), "/": linking("/a/")}
    assert judged(site, sitemap=["/a/"]).changes == {
        ("redirect", "/a/", "/a"),
        ("link", "/a/", "/a", "/"),
        ("sitemap", "/a/", "/a", "/sitemap.xml"),
        ("advice", "/old", "/a"),
    }


@pytest.mark.parametrize(("content", "is_relinked"), [(A, True), (B, False)])
def test_a_link_is_changed_only_if_the_canonical_shows_the_same(content, is_relinked):
    site = {"/a": PLAIN, "/a?sort=up": page(content, canonical("/a")), "/": linking("/a", "/a?sort=up")}
    assert (("link", "/a?sort=up", "/a", "/") in judged(site).changes) == is_relinked
