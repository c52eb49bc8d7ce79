"""Each criterion for the URL to keep. The winner of a case would lose by a later criterion."""

import pytest

from tests.support.offline import ORIGIN, judged
from tests.support.pages import NEARLY_A, A, B, alternates, in_language, linking, listing_of
from tests.support.sites import NOINDEX, Reply, article, canonical, links, page, redirect

PLAIN = page(A)
HTTP = "http://shop.test"
OTHER = "https://other.test"
ENGLISH_HOME = {"/": in_language("en", page(B))}


def case(site, kept, because, **how):
    return pytest.param(site, kept, because, how, id=f"{kept} {because}")


def linked(**counts):
    return {
        f"/from/{name}{n}": linking(f"/{name}", seed=(name, n)) for name, count in counts.items() for n in range(count)
    }


def versions(*names):
    return {f"/docs/{name}/{n}".replace("//", "/"): page(article(n)) for name in names for n in "abc"}


def current(kept, *others):
    site = versions(kept, *others)
    return case(
        site, f"/docs/{kept}/a".replace("//", "/"), "is in the current version", sitemap=[f"/docs/{others[0]}/a"]
    )


@pytest.mark.parametrize(
    ("site", "kept", "because", "how"),
    [
        case(
            {"/": PLAIN, "/gone": page(A, canonical("/gone"))},
            "/",
            "is no soft 404",
            probes={"/x": ("missing_page", "/", PLAIN)},
            prefer="gone",
        ),
        case({"/a": page(A, NOINDEX), "/b": page(A, canonical("/a"))}, "/b", "is indexable", prefer="/a"),
        case({"/a": PLAIN, "/b": PLAIN}, "/b", "is open to Googlebot", prefer="/a", robots_txt="Disallow: /a"),
        case({"/a": PLAIN, "/b": page(A, canonical("/gone"))}, "/b", "matches prefer", prefer="/b"),
        case(
            {"/a": page(A, canonical("/x")), "/b": PLAIN, "/c": page(A, canonical("/a"))},
            "/b",
            "names no other canonical",
        ),
        case({"/": listing_of("/post"), "/post": page(article("/post", 30))}, "/post", "is no listing"),
        case(
            {f"{OTHER}/a": PLAIN, f"{HTTP}/b": PLAIN}, f"{HTTP}/b", "is on the site named first", sites=[ORIGIN, OTHER]
        ),
        case({f"{HTTP}/a": PLAIN, "/b//c": PLAIN}, "/b//c", "uses https"),
        case({"/": redirect("/a//b"), "/a//b": PLAIN, "/a/b": PLAIN}, "/a/b", "has no doubled slash"),
        case(
            {"/": redirect("/shop/"), "/shop/": PLAIN, "/a": page(A, canonical("/a"))},
            "/shop/",
            "is where the site opens",
        ),
        case(
            {"/a": PLAIN, "/b": page(A, canonical("/b"))},
            "/b",
            "is named as canonical by the most members",
            sitemap=["/a"],
        ),
        case(
            dict.fromkeys(["/a", "/a/"], page(A, around=links("b"))) | {"/a/b": page(B), "/b": Reply(status=404)},
            "/a/",
            "is the spelling under which its relative links work",
            sitemap=["/a"],
        ),
        case(
            {"/a": page(A, around=links("/gone")), "/a/": page(A, around=links("/b"))}
            | {"/b": page(B), "/gone": Reply(status=404)},
            "/a",
            "is the shortest",
        ),
        case(
            ENGLISH_HOME | dict.fromkeys(["/a", "/de/a"], in_language("de", PLAIN)),
            "/de/a",
            "is in the section of its own language",
        ),
        case(
            ENGLISH_HOME | {"/long": in_language("en", PLAIN), "/de/a": in_language("de", PLAIN)},
            "/long",
            "is in the start URL's language",
            sitemap=["/de/a"],
        ),
        case(
            {"/en-gb/a": PLAIN, "/en/a": PLAIN}, "/en-gb/a", "is in the start URL's language", start=f"{ORIGIN}/en-gb/"
        ),
        current("", "stable", "2.0"),
        current("stable", "latest"),
        current("latest", "9.0"),
        current("1.10", "1.9"),
        current("2.x", "2.1"),
        current("v10", "v9"),
        current("15", "9"),
        current("1.0", "next", "dev", "beta", "2.0-beta"),
        case(versions("2023", "2024"), "/docs/2023/a", "comes first in alphabetical order"),
        case({f"/page/{n}/a": PLAIN for n in (1, 2)}, "/page/1/a", "comes first in alphabetical order"),
        case({f"/item/{n}/a": PLAIN for n in (1, 2)}, "/item/1/a", "comes first in alphabetical order"),
        case(
            {"/a?sid=1": PLAIN, "/a?v=1000": PLAIN},
            "/a?v=1000",
            "has no tracking or session parameter",
            clicks={"/a?sid=1": 9},
        ),
        case({"/a": PLAIN, "/b": PLAIN}, "/b", "has the most clicks", clicks={"/a": 8, "/b": 9}, sitemap=["/a"]),
        case({"/a": PLAIN, "/a-copy": PLAIN}, "/a", "is not named as a copy of the other", sitemap=["/a-copy"]),
        case({"/a": PLAIN, "/b": page(A, alternates(en="/b"))}, "/b", "has hreflang links", sitemap=["/a"]),
        case({"/a": PLAIN, "/b?x": PLAIN}, "/b?x", "is in a sitemap", sitemap=["/b?x"]),
        case({"/t/7": PLAIN, "/t/7/1": PLAIN, "/": linking("/t/7/1")}, "/t/7", "is the plain address"),
        case({"/t/7": PLAIN, "/t/7/tea": PLAIN}, "/t/7/tea", "is the plain address"),
        case({"/t/7/": PLAIN, "/t/7/print/": PLAIN}, "/t/7/", "is the plain address"),
        case({"/node/5": PLAIN, "/blog/tea-time": PLAIN}, "/blog/tea-time", "ends in words, not in an id"),
        case({"/tag/a": PLAIN, "/category/a": PLAIN}, "/category/a", "is a category, not a tag or an author"),
        case({"/A": PLAIN, "/long": PLAIN}, "/long", "is in lower case"),
        case({"/a?x": PLAIN, "/long": PLAIN, "/": linking("/a?x")}, "/long", "has no query"),
        case({"/a": PLAIN, "/long": PLAIN, **linked(long=10)}, "/long", "has far more internal links"),
        case({"/a": PLAIN, "/long": PLAIN, **linked(long=9)}, "/a", "is the shortest"),
        case({"/a": PLAIN, "/long": PLAIN, **linked(a=11, long=21)}, "/a", "is the shortest"),
        case({"/aa": PLAIN, "/b": PLAIN}, "/b", "is the shortest"),
        case({"/b": PLAIN, "/a": PLAIN}, "/a", "comes first in alphabetical order"),
    ],
)
def test_a_criterion_outranks_the_next(site, kept, because, how):
    audit = judged(site, **how)
    cluster = next(cluster for cluster in audit.clusters if kept in cluster["urls"])
    assert (cluster["preferred_url"], cluster["preferred_because"]) == (kept, f"It {because}.")


def test_every_criterion_that_narrowed_the_choice_is_named():
    site = {"/a": page(A, NOINDEX), "/b?x": PLAIN, "/cc": PLAIN, "/d": PLAIN}
    assert judged(site).cluster("/a")["preferred_because"] == "It is indexable, has no query and is the shortest."


def test_a_consolidated_cluster_keeps_its_target():
    cluster = judged({"/a": page(A, canonical("/long?x")), "/long?x": PLAIN}, sitemap=["/a"]).cluster("/a")
    assert (cluster["preferred_url"], cluster["resolution"]) == ("/long?x", "canonical")


def test_alternates_are_kept_and_a_copy_gives_way_in_its_own_language():
    both = page(A, alternates(en="/en/a", de="/de/a"))
    rows = judged({"/en/a": both, "/de/a": both, "/en/copy": PLAIN, "/de/copy": PLAIN, "/other": page(B)}).rows
    kept = {path: row["preferred_url"] for path, row in rows.items()}
    assert kept == {"/en/a": "/en/a", "/de/a": "/de/a", "/en/copy": "/en/a", "/de/copy": "/de/a", "/other": None}


def test_a_row_names_the_url_to_keep_of_its_closest_unresolved_cluster():
    site = {"/long": PLAIN, "/print": page(A, NOINDEX), "/b": page(NEARLY_A)}
    assert judged(site).rows["/long"]["preferred_url"] == "/b"
    assert judged(site | {"/print": PLAIN}).rows["/long"]["preferred_url"] == "/long"


def test_soft_404s_keep_no_url():
    audit = judged({"/a": PLAIN, "/b": PLAIN}, probes={"/x": ("missing_page", "/", PLAIN)})
    assert [row["preferred_url"] for row in audit.rows.values()] == [None, None]
    assert audit.task_urls() == {"soft_404": ["/a", "/b"]}
