import itertools

from dupcrawl import limits
from dupcrawl.closing.close_audit import evaluate
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.sqlite import SQLite
from tests.support.audits import audit_of, crawl
from tests.support.sites import Reply, article, links, page, redirect, serving, sitemap


def test_traps_are_named_while_a_cyclic_sitemap_is_read_whole(out):
    tokens = itertools.count(10**15)
    deep = "/x" * 12

    def elsewhere(path):
        if path.startswith("/list"):
            return page("<p>Nothing found.</p>", around=links(f"/list?page={int(path.partition('=')[2]) + 1}"))
        onward = f"/a;jsessionid={next(tokens)}" if path.startswith("/a") else "more/"
        return page(article(path[:2]), around=links(onward))

    index = "".join(f"<sitemap><loc>{{{{origin}}}}{path}</loc></sitemap>" for path in ("/sitemap.xml", "/map"))
    site = {
        "/": page(article("home"), around=links("/a", "/grow/", "/list?page=1")),
        "/sitemap.xml": Reply(f"<sitemapindex>{index}</sitemapindex>"),
        "/map": Reply(sitemap(deep), type="image/png", gzipped=True),
        "/robots.txt": Reply(status=404),
        deep: page(article("listed")),
        "*": elsewhere,
    }
    audit = audit_of(site, out, probe=0, max_pages=200)
    assert {trap["kind"] for trap in audit.summary["traps"]} == {"growing_path", "session_parameter", "endless_chain"}
    assert audit.summary["status"] == "complete"
    assert audit.rows[deep]["in_sitemap"]


def test_sitemaps_and_rules_are_found_away_from_the_usual_place(out):
    head = '<link rel=sitemap href="/named.xml"><link rel=amphtml href="/docs/amp">'
    found = ["/in-folder", "/in-named", "/in-cdn", "/in-feed"]
    site = {
        "/docs/": page(article("home"), head, links("/private")),
        "/docs/amp": page(article("amp")),
        "/docs/sitemap.xml": sitemap("/in-folder"),
        "/named.xml": sitemap("/in-named"),
        "/feed": "<rss><item><link>/in-feed</link></item></rss>",
        "/robots.txt": redirect("{{other}}/rules.txt"),
        **{path: page(article(path)) for path in found},
    }
    elsewhere = {
        "/rules.txt": "User-agent: *\nDisallow: /private\nSitemap: {{origin}}/index.xml\nSitemap: {{other}}/feed",
        "/index.xml": "<sitemapindex><sitemap><loc>{{origin}}/part.txt</loc></sitemap></sitemapindex>",
        "/part.txt": "{{other}}/in-cdn\n{{origin}}/foreign-page",
    }
    with serving(elsewhere) as cdn, serving(site, cdn.origin) as server:
        cdn.other = server.origin
        audit = crawl(out, origin=server.origin, start=f"{server.origin}/docs/", auth="me:hush", probe=0)
    assert {path for path, row in audit.rows.items() if row["in_sitemap"]} == set(found)
    assert [audit.rows[path]["outcome"] for path in ("/docs/amp", "/private")] == ["page", "blocked"]
    assert sorted(cdn.requested) == ["/index.xml", "/part.txt", "/robots.txt", "/rules.txt"]
    assert not any("Authorization" in headers for headers in cdn.headers)
    assert audit.summary["status"] == "complete"


def test_declared_sitemaps_that_were_not_read_are_gaps_and_what_was_left_out_is_counted(out, tmp_path):
    site = {
        "/robots.txt": "User-agent: *\nDisallow: /in/private\nSitemap: /failing\nSitemap: /cut\nSitemap: /loop",
        "/failing": Reply(status=500),
        "/cut": sitemap("/in/1")[:-5],
        "/loop": redirect("/loop"),
        "/": page(article("home"), around=links("/in/private", "/in/secret", "/out/1", "/out/2")),
        "/in/1": page(article(1), around=links("/in/2")),
        "/in/big": Reply(type="application/octet-stream", headers={"Content-Length": str(2 * limits.BODY_BYTES)}),
        "/sitemap.xml": sitemap("/in/big"),
    }
    narrowed = {"allow": "/in/", "deny": "secret", "depth": 1}
    audit = audit_of(site, out, flags=["-s", "RETRY_TIMES=0"], fail_on="critical", expect=4, **narrowed)
    assert sorted(gap.rpartition(" ")[2] for gap in audit.summary["incomplete_because"]) == [
        "/cut.",
        "/failing.",
        "/loop.",
    ]
    assert audit.rows["/in/big"]["outcome"] == "not_html"

    database = SQLite(str(out / "crawl.sqlite"))
    store = CrawlData(database, database.query("SELECT id FROM audits")[0][0])
    options = Options().updated({"start": audit.origin, **narrowed})
    coverage = evaluate(store, "counted", options, tmp_path, lambda step: None).coverage
    assert coverage.left_out == {"allow": 2, "deny": 1, "depth": 1, "robots": 1}
