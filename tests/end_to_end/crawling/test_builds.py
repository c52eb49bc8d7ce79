"""A folder or a staging server, audited as the live site."""

import pytest

from tests.support.audits import FAST, crawl, dupcrawl
from tests.support.builds import LIVE, build
from tests.support.sites import NOINDEX, Reply, article, links, page, redirect, serving, sitemap


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


@pytest.fixture
def live_host():
    """A server that must hear nothing."""
    with serving({}) as server:
        yield server
    assert server.requested == []


def test_a_folder_is_served_as_static_hosts_do(tmp_path, out, live_host):
    live = f"{live_host.origin}/docs"
    secret = build(tmp_path / "private", {"secret.html": page(article("secret"))})
    hrefs = (
        "guide",
        "about",
        "caf%C3%A9%20bar.html",
        "leak.html",
        "outside/secret.html",
        "404.html",
        "/above",
        "empty",
    )
    site = build(
        tmp_path / "site",
        {
            "index.html": page(article("home"), around=links(*hrefs)),
            "guide/index.html": page(article("guide")),
            "about.html": page(article("about")),
            "café bar.html": page(article("bar")),
            "404.html": page(article("missing")),
            "empty/notes.txt": "",
            "orphan/index.html": page(article("guide"), around=links("../friend")),
            "friend.html": page(article("friend")),
            "named.html": page(article("named"), canonical(f"{live}/named")),
            "print.html": page(article("about"), canonical(f"{live}/about")),
            ".git/hidden.html": page(article("hidden")),
            "_redirects": "/old /about 301",
        },
    )
    (site / "leak.html").symlink_to(secret / "secret.html")
    (site / "outside").symlink_to(secret)
    audit = crawl(out, origin=live, folder=site, live=live)
    pages = ("/", "/guide/", "/about", "/caf%C3%A9%20bar.html", "/orphan/", "/friend", "/named", "/print.html")
    missing = ("/leak.html", "/outside/secret.html", "/404.html", "/empty")
    statuses = {url: row["status"] for url, row in audit.rows.items()}
    assert statuses == dict.fromkeys(pages, 200) | dict.fromkeys(missing, 404) | {"/guide": 301}
    assert "notes on secret" not in audit.text("pages.jsonl")
    assert "exact_duplicate" in audit.codes("/orphan/")
    assert (audit.summary["status"], audit.summary["probes"]) == ("complete", [])
    assert audit.warns("were not followed: leak.html, outside.")
    assert audit.warns("may answer otherwise: /old in _redirects.")
    assert audit.warns(f"outside the live address that the build stands for: {live_host.origin}/above.")


def test_a_folder_that_would_ship_closed_or_names_another_address_is_partial(tmp_path, out):
    def closed(name):
        return page(article(name), NOINDEX + canonical(f"https://www.example.org/{name}"))

    files = {"index.html": closed(""), "a.html": closed("a"), "robots.txt": "User-agent: *\nDisallow: /"}
    audit = crawl(out, expect=4, folder=build(tmp_path / "site", files), live=LIVE, fail_on="critical")
    noindex, robots, address = audit.summary["incomplete_because"]
    assert "robots.txt forbids everything, which would ship" in robots
    assert "noindex, which takes the site out of search" in noindex
    assert "name https://www.example.org rather than" in address
    assert audit.summary["counts"]["pages"] == 2


def test_a_build_without_a_root_page_and_with_old_links_is_whole(tmp_path, out):
    old_links = links("http://example.org/en/", "http://example.org/en/about", "http://example.org/en/gone")
    files = {
        "de/index.html": '<meta http-equiv="refresh" content="0; url=https://example.de/">',
        "en/index.html": page(article("en"), around=old_links + links("about", "about.html")),
        "en/about.html": page(article("about"), canonical(f"{LIVE}/en/about"), old_links),
    }
    audit = crawl(out, origin=LIVE, folder=build(tmp_path / "site", files), live=LIVE, fail_on="critical")
    assert set(audit.rows) == {"/de/", "/en/", "/en/about", "/en/about.html"}
    assert (audit.summary["status"], audit.summary["options"]["start"]) == ("complete", ["/en/"])
    assert audit.warns("no page for / itself")
    assert audit.summary["options"]["host"] == "github-pages"
    assert audit.warns("which hosts answer differently: /en/about, /en/about.html.")


@pytest.mark.parametrize(("own_links", "status"), [(("/a", "/b"), "complete"), ((), "partial")])
def test_old_links_on_a_staging_server_are_a_gap_only_if_they_hide_pages(out, own_links, status):
    home = page(article("home"), around=links("http://example.org/a", "http://example.org/b", *own_links))
    with serving({"/": home, "/a": page(article("a")), "/b": page(article("b"))}) as staging:
        assert crawl(out, FAST, start=staging.origin, live=LIVE).summary["status"] == status


def test_a_closed_staging_server_gives_the_live_sites_rows_also_when_resumed(tmp_path):
    def site(**headers):
        pages = {
            "/": page(article("home"), around=links("{{origin}}/a", "{{other}}/b", "/moved", "/hidden")),
            "/a": page(article("a"), canonical("{{origin}}/a")),
            "/b": page(article("a"), canonical("{{other}}/b")),
            "/hidden": page(article("a"), NOINDEX),
            "/orphan": page(article("orphan")),
        }
        return {path: Reply(html, headers=headers) for path, html in pages.items()} | {
            "/moved": redirect("{{origin}}/a"),
            "/sitemap.xml": Reply(sitemap("/orphan"), type="text/xml"),
        }

    closed = site(**{"X-Robots-Tag": "noindex"}) | {
        "/robots.txt": Reply("User-agent: *\nDisallow: /", type="text/plain")
    }
    with serving(site()) as live, serving(closed, live.origin) as staging:
        live.other = live.origin
        shipped = crawl(tmp_path / "live", FAST, start=live.origin)
        live.requested.clear()
        crawl(tmp_path / "build", FAST, start=staging.origin, live=live.origin, auth="me:secret", max_pages=2)
        built = crawl(tmp_path / "build", FAST, resume=1, auth="me:secret")
    assert live.requested == []
    assert all(headers["Authorization"] for headers in staging.headers)
    assert built.rows == shipped.rows
    assert built.summary["status"] == "complete"
    assert built.warns("noindex, which was taken as the staging server's own")
    assert built.warns("robots.txt forbids everything, which was taken")
    assert all(staging.origin not in built.text(name) for name in ("summary.json", "fixes.csv", "report.html"))
    compared = dupcrawl("diff", shipped.out, built.out, "--fail-on", "notice")
    assert (compared.returncode, "differ" in compared.stdout + compared.stderr) == (0, False)


def test_a_list_of_live_urls_is_asked_of_the_staging_server(tmp_path, out, live_host):
    (tmp_path / "urls.txt").write_text(f"{live_host.origin}/a\n{live_host.origin}/old\n")
    site = {path: page(article(path), around=links("/")) for path in ("/", "/a", "/b")} | {"/old": redirect("/b")}
    with serving(site) as staging:
        audit = crawl(out, FAST, start=staging.origin, live=live_host.origin, urls=tmp_path / "urls.txt")
    assert audit.summary["status"] == "complete"
    assert audit.summary["counts"]["urls"] == 3
    assert {"/a", "/old", "/b"} <= set(staging.requested)


def test_a_staging_server_that_is_down_is_named(out, live_host):
    with serving({"/": Reply(status=404)}) as staging:
        audit = crawl(out, expect=1, start=staging.origin, live=live_host.origin)
    assert f"the staging server {staging.origin}/" in audit.last_line
