"""What may fail an audit, and what must not pass it."""

import pytest

from dupcrawl.urls.parameters import Role, role_of
from tests.support.offline import judged
from tests.support.pages import A, B
from tests.support.sites import canonical, page, prose


def test_the_only_member_that_googlebot_may_fetch_resolves_its_cluster():
    audit = judged({"/a": page(A), "/a?sort=up": page(A)}, robots_txt="Disallow: /*?sort=")
    assert (audit.cluster("/a")["resolution"], audit.tasks) == ("robots", [])


def test_a_closed_copy_is_left_alone_while_open_ones_compete():
    audit = judged(dict.fromkeys(["/a", "/a/", "/print/a"], page(A)), robots_txt="Disallow: /print/")
    assert [audit.state(path, "exact_duplicate") for path in ("/a", "/print/a")] == ["actionable", "handled"]
    assert audit.changes == {("redirect", "/a/", "/a")}


def test_a_faulty_canonical_that_googlebot_cannot_read_needs_no_change():
    audit = judged({"/a": page(A, canonical("/b")), "/b": page(B)}, robots_txt="Disallow: /a")
    assert audit.state("/a", "canonical_mismatch") == "handled"


@pytest.mark.parametrize(
    ("path", "heading", "sentences", "state"),
    [
        ("/x", "<h1>Product not found</h1>", 4, "actionable"),
        ("/x", "<h1>Oops! That page can’t be found.</h1>", 4, "actionable"),
        ("/x", "<p>404</p><h1>Seite nicht gefunden</h1>", 4, "actionable"),
        ("/x", "<h1>ページが見つかりません</h1>", 4, "actionable"),
        ("/x", "<h1>Product not found</h1>", 12, "absent"),
        ("/x", "<h1>What to do when a page is not found</h1>", 4, "absent"),
        ("/x", "<h1>Lost property</h1><p>Item not found</p>", 4, "absent"),
        ("/404.html", "<h1>Page not found</h1>", 4, "absent"),
    ],
)
def test_a_short_page_whose_heading_only_says_not_found_is_a_soft_404(path, heading, sentences, state):
    audit = judged({path: page(f"{heading}<p>{prose('sorry', sentences)}</p>")})
    assert audit.state(path, "soft_404") == state


def test_missing_products_are_removed_and_do_not_name_each_other():
    gone = page(f"<h1>Product not found</h1><p>{prose('sorry', 4)}</p>")
    assert judged({"/a": gone, "/b": gone}).changes == {("remove", "/a"), ("remove", "/b")}


@pytest.mark.parametrize(
    ("role", "names"),
    [
        (Role.PAGE_SIZE, "resultsPerPage per_page hitsPerPage itemsOnPage pageSize list[limit] product_list_limit"),
        (Role.PAGER, "page paged pageNumber currentPage product-page tx_news[page] sectionPage"),
        (Role.ITEM, "page_id pageId main_page"),
    ],
)
def test_a_page_size_or_a_page_id_is_no_page_number(role, names):
    assert {name: role_of(name) for name in names.split()} == dict.fromkeys(names.split(), role)


@pytest.mark.parametrize(("rules", "state"), [(150_000, "absent"), (170_000, "actionable")])
def test_a_canonical_counts_only_in_the_first_two_megabytes(rules, state):
    audit = judged({"/a": page(A, f"<style>{'.x{color:red}' * rules}</style>{canonical('/a')}")})
    assert audit.state("/a", "canonical_ignored") == state
    assert audit.rows["/a"]["canonical_url"] == ("/a" if state == "absent" else None)
