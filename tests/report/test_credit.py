"""The credit of a copy on another site."""

import pytest

from tests.support.offline import ORIGIN, judged
from tests.support.pages import link_to, linking
from tests.support.sites import Reply, article, links, page, redirect

OTHER = "https://other.test"


@pytest.mark.parametrize(
    ("head", "href", "fetched", "credit"),
    [
        ("", f"{ORIGIN}/moved", {"/moved": redirect("/post")}, "link"),
        ("", "/out?to=1", {f"{OTHER}/out?to=1": redirect(f"{ORIGIN}/post")}, "link"),
        ("", f"{ORIGIN}/post/", {}, "link"),
        ("", "http://www.shop.test/post", {}, "link"),
        ("", f"{ORIGIN}/post?utm_source=x", {"/post?utm_source=x": page(article("post"))}, "link"),
        ("", f"{ORIGIN}/post?id=2", {"/post?id=2": page(article("another"))}, None),
        ("", f"{ORIGIN}/post/", {"/post/": Reply(status=404)}, None),
        ("", f"{ORIGIN}/", {}, None),
        (link_to(f"{ORIGIN}/moved"), "/", {"/moved": redirect("/post")}, "canonical"),
        (link_to(f"{ORIGIN}/post/?utm_source=x"), "/", {}, "canonical"),
        (link_to(f"{ORIGIN}/post/"), "/", {"/post/": Reply(status=404)}, None),
    ],
)
def test_a_copy_credits_its_source_under_any_address_that_leads_there(head, href, fetched, credit):
    site = {"/": linking("/post"), "/post": page(article("post")), **fetched}
    site[f"{OTHER}/copy"] = page(article("post"), head, around=links(href))
    (copy,) = judged(site, sites=(ORIGIN, OTHER)).rows[f"{OTHER}/copy"]["copies"]
    assert copy["credits"] == credit
