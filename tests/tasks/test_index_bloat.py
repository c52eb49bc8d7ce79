"""Filters, searches, forms, empty pages and archives each get one task, whether or not their texts match."""

import re
from dataclasses import replace

import pytest

from tests.support.generated_sites import Page, cards
from tests.support.offline import judged
from tests.support.plan_checks import plan_faults
from tests.support.sites import prose

GOODS = [f"/p/{name}" for name in ("kettle", "lamp", "rug", "chair", "tent", "stove", "rope", "map", "mug")]
HOME = {"/": Page("Welcome", f"<p>{prose('home')}</p>", links=GOODS[:1])}


def shelf(heading, items, intro="", **more):
    return Page(heading, (f"<p>{prose(intro, 3)}</p>" if intro else "") + cards(items), **more)


def audit_of(pages, **how):
    goods = {path: Page(path.title(), f"<p>{prose(path)}</p>") for path in GOODS}
    audit = judged({path: page.html() for path, page in (HOME | goods | pages).items()}, **how)
    assert plan_faults(audit) == []
    return audit


def fates(audit):
    return {change for change in audit.changes if change[0] in ("canonical", "noindex", "remove", "redirect")}


SHOES = {"/shoes": shelf("Shoes", GOODS[:3]), "/shoes?page=2": shelf("Shoes", GOODS[3:6])}


def test_filters_name_the_same_page_of_the_plain_list_or_else_become_noindex():
    views = {
        "/shoes?sort=up": shelf("Shoes", GOODS[5:2:-1]),
        "/shoes?sort=up&page=2": shelf("Shoes", GOODS[2::-1]),
        "/shoes?sort=up&page=3": shelf("Shoes", GOODS[6:]),
        "/shoes?maker=7": shelf("Shoes", GOODS[1:3]),
        "/shoes?maker=9": Page("Shoes", "<p>Nothing matches.</p>"),
    }
    audit = audit_of(SHOES | views)
    assert fates(audit) == {
        *(("canonical", f"/shoes?{query}", "/shoes") for query in ("sort=up", "maker=7", "maker=9")),
        ("canonical", "/shoes?sort=up&page=2", "/shoes?page=2"),
        ("noindex", "/shoes?sort=up&page=3"),
    }
    assert [task["disallow"] for task in audit.tasks] == [["/*?maker=", "/*?sort="], ["/*?sort="]]
    assert "Once they have left the index" in audit.tasks[0]["action"]


@pytest.mark.parametrize(
    ("heading", "how"),
    [("Red shoes", {}), ("Shoes", {"sitemap": ["/shoes?color=red"]}), ("Shoes", {"clicks": {"/shoes?color=red": 10}})],
)
def test_a_filter_that_is_meant_as_a_landing_page_stays_and_is_not_disallowed(heading, how):
    views = {"/shoes?color=red": shelf(heading, GOODS[:2]), "/shoes?color=blue": shelf("Shoes", GOODS[2:4])}
    audit = audit_of(SHOES | views, **how)
    assert fates(audit) == {("canonical", "/shoes?color=blue", "/shoes")}
    assert (audit.tasks[0]["disallow"], audit.tasks[0]["action"][:18]) == ([], "On these URLs only")


def test_filters_in_the_path_are_one_task_and_subcategories_are_none():
    below = {f"/shoes/{tag}": shelf("Shoes", GOODS[:3]) for tag in ("new", "red")}
    audit = audit_of(SHOES | below | {"/shoes/boots": shelf("Boots", GOODS[:3])})
    assert fates(audit) == {("canonical", path, "/shoes") for path in below}
    assert [task["cause"] for task in audit.tasks] == ["indexable_filter"]


@pytest.mark.parametrize("form", ["/news?block_7={}", "/news/{}", "/news{}"])
def test_a_pager_of_any_name_is_told_by_what_it_shows(form):
    paths = ["/news", form.format(2), form.format(3)]
    audit = audit_of({path: shelf("News", GOODS[3 * n : 3 * n + 3], canonical="/news") for n, path in enumerate(paths)})
    assert fates(audit) == {("canonical", path, path) for path in paths[1:]}
    assert audit.tasks[0]["title"].startswith("Later pages name the first page")


def test_empty_pages_past_the_end_are_removed_but_not_one_with_a_lone_item():
    first = shelf("Shoes", GOODS[:3], "shoes")
    empty = Page("Shoes", f"<p>{prose('shoes', 3)}</p><p>Nothing here.</p>")
    lone = Page("Shoes", f'<p>{prose("shoes", 3)} And <a href="{GOODS[8]}">one</a> more.</p>')
    audit = audit_of({"/shoes": first, "/shoes?page=2": lone, "/shoes?page=3": empty})
    assert fates(audit) == {("remove", "/shoes?page=3")}


def test_later_pages_that_show_the_first_again_are_one_task():
    lists = {
        f"/{name}{page}": shelf(name, items)
        for name, items in (("a", GOODS[:3]), ("b", GOODS[3:6]))
        for page in ("", "/page/2", "/page/3")
    }
    assert [(task["urls"], task["title"]) for task in audit_of(lists).tasks] == [
        (4, "Later pages of lists show the first page again: /a/page/* and /b/page/*")
    ]


def test_an_archive_with_a_categorys_items_becomes_noindex_with_its_later_pages():
    tags = {
        "/tag/feet": shelf("Feet", GOODS[4:0:-1], "feet"),
        "/tag/feet?page=2": shelf("Feet", [GOODS[0], GOODS[5]], "feet"),
    }
    audit = audit_of(SHOES | tags | {"/tag/other": shelf("Other", GOODS[5:])})
    assert fates(audit) == {("noindex", path) for path in tags}
    assert "not to others of their kind" in audit.tasks[0]["action"]
    assert (
        fates(audit_of(SHOES | tags, clicks={"/tag/feet": 10}))
        == fates(audit_of(SHOES | tags, prefer="/tag/"))
        == set()
    )


def test_a_category_that_is_only_near_its_parent_needs_no_change_and_one_like_its_sibling_waits():
    assert audit_of({"/a": shelf("All", GOODS), "/a/b": shelf("Some", GOODS)}).tasks == []
    assert audit_of({"/a": shelf("All", GOODS), "/b": shelf("Some", GOODS)}).changes == {("advice", "/b", "/a")}


@pytest.mark.parametrize(("short", "hidden"), [(3, 3), (2, 0)])
def test_short_archives_become_noindex_where_their_pattern_mostly_has_such(short, hidden):
    tags = {f"/tag/t{n}": shelf(f"Tag {n}", GOODS[2 * n : 2 * n + (2 if n < short else 3)]) for n in range(4)}
    assert fates(audit_of(tags)) == {("noindex", path) for path in list(tags)[:hidden]}


def test_an_article_in_parts_is_noindex_as_a_whole_unless_the_parts_name_that():
    def article(names=None):
        parts = {path: Page("Walk", f"<p>{prose(path)}</p>", canonical=names) for path in ("/walk", "/walk?page=2")}
        return parts | {"/walk?showall=1": Page("Walk", "".join(part.content for part in parts.values()))}

    assert fates(audit_of(article())) == {("noindex", "/walk?showall=1")}
    assert fates(audit_of(article("/walk?showall=1"))) == set()


def test_forms_and_searches_become_noindex_and_nothing_else_is_said_of_them():
    form = "<form><input name=user><input type=password></form>"
    pages = {f"/{code}/login": Page("Sign in", form, code) for code in ("en", "de")}
    pages |= {"/search?q=tent": shelf("Results", GOODS[:3]), "/tag/search": shelf("Search", GOODS[3:7])}
    audit = audit_of(pages)
    assert audit.changes == {("noindex", path) for path in pages if path != "/tag/search"}
    assert [task["disallow"] for task in audit.tasks] == [[], ["/*?q="]]


def test_the_hreflang_links_of_later_pages_get_the_page_number():
    versions = {"en": "/en/all", "de": "/de/all"}
    lists = {
        f"{first}{page}": shelf(code, items, code, language=code, hreflangs=versions)
        for code, first in versions.items()
        for page, items in (("", GOODS[:4]), ("?page=2", GOODS[4:8]))
    }
    changes = audit_of(lists).changes_of("hreflang_invalid")
    assert changes == {
        ("hreflang", to, f"{to}?page=2", f"{on}?page=2") for to in versions.values() for on in versions.values()
    }


def headed_by_its_first_item(title, item, rest=""):
    """As some themes print a list: the first item in full, under the page's only h1."""
    html = Page(f'<a href="{item}">{item.title()}</a>', f"<p>{prose(item)}</p>{rest}").html()
    return re.sub("<title>.*</title>", f"<title>Shop - {title}</title>", html)


def with_goods(pages):
    goods = {path: Page(path.title(), f"<p>{prose(path)}</p>") for path in GOODS}
    audit = judged({path: page.html() for path, page in (HOME | goods).items()} | pages)
    assert plan_faults(audit) == []
    return audit


@pytest.mark.parametrize("change", [("noindex", "/tag/a"), ("advice", "/category/a", GOODS[0])])
def test_a_page_never_gives_way_to_the_list_that_shows_it_alone(change):
    path = change[1]
    audit = with_goods({path: headed_by_its_first_item("A", GOODS[0])})
    assert audit.rows[path]["page_type"] == "listing"
    assert audit.changes == {change}
    assert audit.tasks[0]["title"].startswith("Lists print" if change[0] == "advice" else "Archives hold only one")


def test_a_list_that_shows_one_bare_title_is_told_to_write_nothing():
    html = headed_by_its_first_item("A", GOODS[0]).replace(prose(GOODS[0]), "June 2024")
    assert with_goods({"/tag/a": html}).tasks == []


def test_two_tags_of_one_item_are_not_one_list_at_two_addresses():
    audit = with_goods({f"/tag/{name}": headed_by_its_first_item(name, GOODS[0]) for name in "ab"})
    assert fates(audit) == {("noindex", "/tag/a"), ("noindex", "/tag/b")}


def test_a_page_under_a_categorys_folder_is_no_list_of_itself():
    copy = Page(GOODS[0].title(), f"<p>{prose(GOODS[0])}</p>", links=GOODS[:1]).html()
    audit = with_goods({"/category/kettle": copy})
    assert {audit.rows[path]["page_type"] for path in ("/category/kettle", GOODS[0])} == {"content"}


def test_lists_that_are_headed_by_their_first_item_are_paged_by_their_title():
    lists = {
        path: headed_by_its_first_item("News", GOODS[at], cards(GOODS[at + 1 : at + 4]))
        for path, at in (("/news.html", 0), ("/news2.html", 4))
    }
    assert with_goods(lists).state("/news2.html", "duplicate_title") == "handled"


@pytest.mark.parametrize("below", [("tag/a", "tag/b"), ("category/a", "category/b"), ("index.html", "tag/a")])
def test_archives_and_index_files_below_a_list_are_no_filters_of_it(below):
    lists = {
        f"/blog/{name}": shelf("Blog", GOODS[:4] if name == "index.html" else GOODS[3 + at : 6 + at])
        for at, name in enumerate(below)
    }
    audit = audit_of({"/blog/": shelf("Blog", GOODS[:4])} | lists)
    assert "indexable_filter" not in audit.task_urls()


def test_a_short_index_of_other_pages_needs_no_text_but_an_empty_page_does():
    index = "<ul>" + "".join(f'<li><a href="{path}">{path.title()}</a></li>' for path in GOODS[:3]) + "</ul>"
    audit = audit_of({"/all": Page("All", index), "/none": Page("None", "<p>Soon.</p>")})
    assert (audit.state("/all", "thin_content"), audit.state("/none", "thin_content")) == ("handled", "actionable")


def test_no_disallow_line_is_given_where_it_would_cut_off_a_page_that_stays():
    def site(link_to_more):
        return {
            "/": replace(HOME["/"], links=["/shoes"]),
            "/shoes": shelf("Shoes", GOODS[:3], links=["/shoes?sort=up", link_to_more]),
            "/shoes?sort=up": shelf("Shoes", GOODS[2::-1], links=["/shoes?page=2"]),
            "/shoes?page=2": shelf("Shoes", GOODS[3:]),
        }

    assert audit_of(site("/shoes?page=2")).tasks[0]["disallow"] == ["/*?sort="]
    (task,) = audit_of(site("/")).tasks
    assert (task["disallow"], "robots.txt" in task["action"]) == ([], False)


def test_a_view_of_all_items_that_the_list_names_as_canonical_is_left_alone():
    whole = "/shoes?view=all"
    views = {
        "/shoes": GOODS[:3],
        "/shoes?page=2": GOODS[3:6],
        "/shoes?sort=up": GOODS[:5:-1],
        "/shoes?sort=up&page=2": GOODS[5:2:-1],
        whole: GOODS,
    }
    audit = audit_of({path: shelf("Shoes", items, canonical=whole) for path, items in views.items()})
    assert fates(audit) == set()
    assert all(audit.state(path, "canonical_mismatch") != "actionable" for path in views)


@pytest.mark.parametrize(("paths", "is_removed"), [(["/archive"], False), (["/p/gone", "/p/lost"], True)])
def test_the_list_that_missing_urls_fall_back_to_is_not_removed(paths, is_removed):
    index = shelf("Archive", GOODS)
    probes = {"/archives/missing": ("missing_page", "/", index.html())}
    audit = audit_of(dict.fromkeys(paths, index), probes=probes)
    assert (("remove", paths[0]) in fates(audit)) == is_removed


@pytest.mark.parametrize(("path", "is_form"), [("/index.php?a=recover", True), ("/how-to-reset-your-router", False)])
def test_a_form_is_told_by_its_name_and_not_by_a_word_in_an_articles(path, is_form):
    audit = audit_of({path: Page("Help", f"<p>{prose('help', 3)}</p><form><input type=email></form>")})
    assert fates(audit) == ({("noindex", path)} if is_form else set())


def test_an_item_that_a_script_shows_at_its_lists_path_is_no_filter():
    thread = Page("Archive", f"<p>{prose('thread', 60)}</p>")
    audit = audit_of({"/archive": shelf("Archive", GOODS[:3]), "/archive?thread-1.html": thread})
    assert fates(audit) == set()


def test_a_sort_form_may_send_other_fields_along():
    audit = audit_of(
        {"/list?fid=2": shelf("Shoes", GOODS[:4]), "/list?fid=2&days=0&tag=0&sort=up": shelf("Shoes", GOODS[3::-1])}
    )
    assert fates(audit) == {("canonical", "/list?fid=2&days=0&tag=0&sort=up", "/list?fid=2")}


def test_lists_with_different_ids_are_not_one_list():
    assert fates(audit_of({f"/who?tid={n}": shelf("Who posted", GOODS[:4]) for n in range(2)})) == set()


def test_a_link_that_selects_other_items_is_not_changed_although_its_canonical_drops_that():
    part = shelf("Boots", GOODS[:3], canonical="/shoes")
    audit = audit_of(
        {"/shoes": shelf("Shoes", GOODS[:4]), "/shoes?c=boots": part, "/": replace(HOME["/"], links=["/shoes?c=boots"])}
    )
    assert audit.state("/shoes?c=boots", "linked_not_canonical") == "handled"
