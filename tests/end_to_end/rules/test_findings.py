"""Every finding, on one site that has each fault once."""

import csv

import pytest

from tests.support.audits import audit_of, crawl
from tests.support.sites import NOINDEX, Reply, article, canonical, links, page, redirect, serving, sitemap

OPEN = "exact_duplicate duplicate_not_consolidated"
DESCRIPTION = '<meta name=Description content="Tools and advice">'


def copies(name, *heads):
    return {f"/{name}{n}": page(article(name), head) for n, head in enumerate(heads, 1)}


def twins(name, head):
    return copies(name, head, head)


def alternates(*paths):
    return "".join(f'<link rel=alternate hreflang={path[-5:]} href="{{{{origin}}}}{path}">' for path in paths)


SITE = {
    "/robots.txt": Reply("User-agent: *\nDisallow: /shut", type="text/plain"),
    "/sitemap.xml": Reply(sitemap("/ok1", "/ok2", "/moved", "/hidden", "/dir/"), type="application/xml"),
    **copies("ok", "", "<link rel=canonical href=ok1>", canonical("/ok1#top"), canonical("/ok1") * 2),
    **copies(
        "bad",
        "",
        "<img src=x>" + canonical("/bad1"),
        canonical("/bad1") + canonical("/bad2"),
        "<link rel=canonical href=''>",
    ),
    **twins("error", canonical("/gone")),
    **twins("blocked", canonical("/shut")),
    **twins("mismatch", canonical("/")),
    **twins("redirect", canonical("/moved")),
    "/moved": redirect("/redirect1"),
    **twins("noindex", canonical("/hidden")),
    "/hidden": Reply(page(article("noindex")), headers={"X-Robots-Tag": "none"}),
    **copies("chain", canonical("/chain2"), canonical("/chain3"), canonical("/chain3")),
    **copies("loop", canonical("/loop2"), canonical("/loop1")),
    **twins("external", '<link rel=canonical href="{{other}}/x">'),
    **copies("print", "", NOINDEX),
    **copies("mixed", "", canonical("/mixed1"), NOINDEX),
    **dict.fromkeys(["/en-us", "/en-gb"], page(article("english"), alternates("/en-us", "/en-gb"))),
    "/en-us?ref=1": page(article("english"), canonical("/en-us")),
    "/de-de": page(article("german"), alternates("/de-de", "/de-at")),
    "/de-at": page(article("german")),
    "/shoes": page(article("shoes")),
    **{
        f"/shoes?{query}": page(article(query), canonical("/shoes"))
        for query in ("sort=up", "page=2", "id=5", "per_page=50")
    },
    **copies("unlinked", DESCRIPTION + canonical("/unlinked2"), DESCRIPTION),
    "/described": page(article("described"), DESCRIPTION),
    "/near": page(article("near"), canonical("/near")),
    "/near?v=2": page(article("near") + "<p>Now in green.</p>", canonical("/near")),
    **dict.fromkeys(["/list", "/list?page=1", "/list?utm=a", "/list?utm=b", "/list?utm=c"], page(article("list"))),
    "/list?page=2": page(article("list 2")),
    **dict.fromkeys(["/dir/", "/dir", "/dir/index.html"], page(article("dir"))),
    **dict.fromkeys(["/thin1", "/thin2"], page("<p>Loading your shop</p>")),
}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    return audit_of(SITE, tmp_path_factory.mktemp("findings"), unlinked=["/unlinked2"])


@pytest.mark.parametrize(
    ("path", "codes"),
    [
        ("/ok1", "(exact_duplicate)"),
        ("/ok2", "(exact_duplicate) canonical_relative sitemap_not_canonical linked_not_canonical"),
        ("/ok3", "(exact_duplicate) canonical_fragment linked_not_canonical"),
        ("/ok4", "(exact_duplicate) canonical_multiple linked_not_canonical"),
        ("/bad1", f"{OPEN} canonical_missing"),
        ("/bad2", f"{OPEN} canonical_missing canonical_ignored"),
        ("/bad3", f"{OPEN} canonical_missing canonical_conflict"),
        ("/bad4", f"{OPEN} canonical_missing canonical_invalid"),
        ("/error1", f"{OPEN} canonical_to_error linked_not_canonical"),
        ("/blocked1", f"{OPEN} canonical_to_blocked linked_not_canonical"),
        ("/mismatch1", f"{OPEN} canonical_mismatch canonical_unlinked linked_not_canonical"),
        ("/redirect1", f"{OPEN} canonical_to_redirect linked_not_canonical"),
        ("/noindex1", f"{OPEN} canonical_to_noindex linked_not_canonical"),
        ("/moved", "sitemap_not_canonical linked_redirect"),
        ("/chain1", f"{OPEN} canonical_chain linked_not_canonical"),
        ("/chain2", f"{OPEN} linked_not_canonical"),
        ("/loop1", f"{OPEN} canonical_chain canonical_loop linked_not_canonical"),
        ("/external1", "(exact_duplicate) canonical_external linked_not_canonical"),
        ("/print1", "(exact_duplicate) (duplicate_not_consolidated)"),
        ("/shoes?sort=up", "(canonical_mismatch) (linked_not_canonical)"),
        ("/shoes?per_page=50", "(canonical_mismatch) (linked_not_canonical)"),
        ("/shoes?page=2", "canonical_mismatch linked_not_canonical"),
        ("/shoes?id=5", "canonical_mismatch linked_not_canonical"),
        ("/unlinked1", "(exact_duplicate) canonical_unlinked linked_not_canonical"),
        ("/near?v=2", "(near_duplicate) linked_not_canonical"),
        ("/thin1", "thin_content (exact_duplicate) (duplicate_not_consolidated) (canonical_missing)"),
    ],
)
def test_findings(audit, path, codes):
    assert audit.codes(path) - {"duplicate_title"} == set(codes.split())


def test_titles_count_on_indexable_pages_only(audit):
    assert "duplicate_title" in audit.codes("/print1") - audit.codes("/print2")


@pytest.mark.parametrize(
    ("path", "resolution", "preferred", "because"),
    [
        ("/ok2", "canonical", "/ok1", "Every member names it as canonical."),
        ("/print2", "noindex", "/print1", "It is indexable."),
        ("/mixed2", "canonical", "/mixed1", "It is indexable and names no other canonical."),
        (
            "/en-gb",
            "hreflang",
            "/en-us",
            "It has no tracking or session parameter and is named as canonical by the most members.",
        ),
        ("/de-de", "none", "/de-de", "It has hreflang links."),
        ("/chain1", "none", "/chain3", "It names no other canonical."),
        ("/dir", "none", "/dir/", "It is in a sitemap."),
        ("/list?utm=a", "none", "/list", "It is the plain address."),
    ],
)
def test_resolution_and_preferred_url(audit, path, resolution, preferred, because):
    cluster = audit.cluster(path)
    assert (cluster["resolution"], cluster["preferred_url"], cluster["preferred_because"]) == (
        resolution,
        preferred,
        because,
    )


def test_an_unfetched_target_is_reported_as_unverified(audit):
    assert audit.cluster("/external1")["unverified_targets"] == [f"{audit.other.origin}/x"]
    assert audit.warns("unverified")


def test_a_clusters_causes_are_how_its_urls_differ(audit):
    assert audit.cluster("/dir")["causes"] == ["index_file", "trailing_slash"]


def test_fixes(audit):
    rows = csv.DictReader(audit.text("fixes.csv").splitlines())
    fixes = {(row["action"], row["url"], row["target"], row["on_page"], row["review"]) for row in rows}
    assert {fix[1] for fix in fixes if fix[0] == "redirect"} == {"/dir", "/dir/index.html"}
    assert {
        ("link", "/dir", "/dir/", "/", "false"),
        ("link", "/ok2", "/ok1", "/", "false"),
        ("sitemap", "/ok2", "/ok1", "/sitemap.xml", "false"),
        ("sitemap", "/hidden", "", "/sitemap.xml", "false"),
        ("canonical", "/list?utm=a", "/list", "", "false"),
        ("canonical", "/bad2", "/bad1", "", "true"),
        ("advice", "/de-at", "/de-de", "", "false"),
        ("advice", "/thin1", "", "", "false"),
    } <= fixes
    assert not [fix for fix in fixes if fix[:2] in (("link", "/shoes?page=2"), ("canonical", "/list?page=2"))]


def test_probes_find_soft_404s_and_unlinked_variants_and_add_no_rows(out):
    site = {"/": page(article("a"), around=links("/was-here", "/b")), "*": page(article("nothing found"))}
    audit = audit_of(
        site | dict.fromkeys(["/b", "/b/"], page(article("b"))) | {"/robots.txt": "User-agent: *\nDisallow: /*?"}, out
    )
    assert list(audit.rows) == ["/", "/b", "/was-here"]
    assert "soft_404" in audit.codes("/was-here") - audit.codes("/b")
    results = {probe["url"]: probe["result"] for probe in audit.summary["probes"]}
    assert (results["/b/"], results["/B"], results["/b?dupcrawl_probe=1"]) == ("duplicate", "different", "blocked")
    assert len(results) <= 20
    assert not [path for path in audit.server.requested if "?" in path]


def test_a_mirror_and_a_staging_host(out):
    """The test's server stands in as the proxy, so that the site can have a domain name."""
    staging = '<link rel=canonical href="http://staging.test/{}">'
    site = {
        f"http://{host}/": page(article("home"), around=links("/a", "/b")) for host in ("shop.test", "www.shop.test")
    }
    site |= {f"http://shop.test/{name}": page(article(name), staging.format(name)) for name in "ab"}
    with serving(site) as proxy:
        audit = crawl(
            out,
            ["-s", "TWISTED_DNS_RESOLVER=tests.support.plugins.PublicResolver"],
            start="http://shop.test/",
            proxy=proxy.origin,
        )
    mirror, foreign = audit.summary["findings"]
    assert (mirror["code"], mirror["evidence"]["origins"]) == (
        "site_mirror",
        ["http://shop.test", "http://www.shop.test"],
    )
    assert (foreign["code"], foreign["evidence"]["host"]) == ("canonical_foreign_host", "staging.test")
    assert (audit.summary["verdict"], len(audit.rows)) == ("fail", 3)
