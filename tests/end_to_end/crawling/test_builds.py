"""A folder or a staging server, audited as the live site."""

import gzip
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from dupcrawl.crawling.builds.staging import Staging, folder_of
from dupcrawl.errors import ArgumentError
from dupcrawl.options.table import Options
from dupcrawl.run.build import read_build
from dupcrawl.run.job import Job
from tests.support.audits import FAST, ROOT, Audit, crawl, dupcrawl, environment
from tests.support.sites import NOINDEX, Reply, article, links, page, redirect, serving, sitemap

LIVE = "https://example.org"


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def build(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return folder


def opened(folder, **given):
    return read_build(Options().updated({"folder": folder, "live": LIVE, **given}), is_start_typed=True)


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


@pytest.mark.parametrize(
    "path", ["..%2Fsecret.html", "%2E%2E/secret.html", "%2F{tmp}%2Fsecret.html", "a%00", "a" * 999]
)
def test_no_url_leads_out_of_the_folder(tmp_path, path):
    build(tmp_path, {"secret.html": "secret", "site/index.html": "home"})
    url = f"{LIVE}/{path.format(tmp=str(tmp_path).replace('/', '%2F'))}"
    assert opened(tmp_path / "site").built_site.serve(url).status == 404


def test_a_folder_that_would_ship_closed_or_names_another_address_is_partial(tmp_path, out):
    def closed(name):
        return page(article(name), NOINDEX + canonical(f"https://www.example.org/{name}"))

    files = {"index.html": closed(""), "a.html": closed("a"), "robots.txt": "User-agent: *\nDisallow: /"}
    audit = crawl(out, expect=4, folder=build(tmp_path / "site", files), live=LIVE, fail_on="critical")
    robots, noindex, address = audit.summary["incomplete_because"]
    assert "robots.txt forbids everything, which would ship" in robots
    assert "noindex, which would ship" in noindex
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


def test_a_folders_typed_start_is_used(tmp_path):
    build(tmp_path, dict.fromkeys(("de/index.html", "en/index.html"), "<p>Home"))
    assert opened(tmp_path, start=f"{LIVE}/en/").options.start == (f"{LIVE}/en/",)


@pytest.mark.parametrize(("own_links", "status"), [(("/a", "/b"), "complete"), ((), "partial")])
def test_old_links_on_a_staging_server_are_a_gap_only_if_they_hide_pages(out, own_links, status):
    home = page(article("home"), around=links("http://example.org/a", "http://example.org/b", *own_links))
    with serving({"/": home, "/a": page(article("a")), "/b": page(article("b"))}) as staging:
        assert crawl(out, FAST, start=staging.origin, live=LIVE).summary["status"] == status


def test_linked_folders_are_searched_but_not_without_end(tmp_path):
    site = build(tmp_path / "site", dict.fromkeys(("index.html", "1.2/index.html", "1.3/index.html"), "<p>Text"))
    targets = {"stable": "1.2", "1.2/next": "../1.3", "1.3/last": "../1.2", "1.3/up": "..", "self": "self", "out": ".."}
    for name, target in targets.items():
        (site / name).symlink_to(target)
    folder = opened(site)
    paths = [url.removeprefix(LIVE) for url in folder.built_site.unreached([f"{LIVE}/", f"{LIVE}/1.2/"])]
    assert paths == ["/1.2/next/", "/1.3/", "/1.3/last/", "/stable/"]
    assert [note.subject.partition(": ")[2] for note in folder.notes] == [
        "out.",
        "1.2/next/last, 1.2/next/up, 1.3/last/next and 2 more.",
    ]


@pytest.mark.parametrize(
    ("name", "start", "is_read"),
    [
        ("release.tar.gz", "", False),
        ("installer", "", False),
        ("dump.xml", "<rows>", False),
        ("map.xml", "<urlset>", True),
        ("sitemap.txt", LIVE, True),
        ("robots.txt", "#", True),
        ("about", "<html>", True),
        ("about.html", "", True),
    ],
)
def test_only_the_start_of_a_download_is_read(tmp_path, name, start, is_read):
    site = opened(build(tmp_path, {"index.html": "<p>Home", name: start.ljust(100_000)})).built_site
    assert (len(site.serve(f"{LIVE}/{name}").body) == 100_000) == is_read
    assert len(site.serve(f"{LIVE}/{name}", is_needed_whole=True).body) == 100_000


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


def test_a_staging_server_that_is_down_is_named(out, live_host):
    with serving({"/": Reply(status=404)}) as staging:
        audit = crawl(out, expect=1, start=staging.origin, live=live_host.origin)
    assert f"the staging server {staging.origin}/" in audit.last_line


@pytest.mark.parametrize(
    ("typed", "folder"),
    [("/", "/"), ("/docs/sitemap.xml", "/docs/"), ("/docs/index.html", "/docs/")]
    + [(path, f"{path}/") for path in ("/docs", "/v1.2", "/three.js", "/Plots.jl", "/example.org")],
)
def test_the_folder_that_an_address_means(typed, folder):
    assert folder_of(LIVE + typed) == LIVE + folder


def test_a_preview_in_a_folder_of_its_own():
    staging = Staging("http://stage.test:81/pr-7/", f"{LIVE}/docs/")
    assert staging.staging_url(f"{LIVE}/docs/a?b") == "http://stage.test:81/pr-7/a?b"
    assert staging.staging_url(f"{LIVE}/robots.txt") is None
    html = b'<a href="/pr-7/a"> //stage.test:81/pr-7/b http://stage.test:81/pr-7 http://stage.test:81/pr-70/'
    expected = f'<a href="/docs/a"> {LIVE}/docs/b {LIVE}/docs http://stage.test:81/pr-70/'.encode()
    assert staging.as_live(html) == staging.as_live(gzip.compress(html)) == expected
    assert staging.live_location(b"/pr-7/a/", f"{LIVE}/docs/a") == f"{LIVE}/docs/a/".encode()
    assert staging.live_location(b"https://stage.test:81/pr-7/", f"{LIVE}/docs/") == b"https://stage.test:81/pr-7/"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"folder": "site"}, "folder needs live"),
        ({"live": LIVE}, "give a staging server's start, or folder"),
        ({"live": LIVE, "urls": "list.txt"}, "give a staging server's start, or folder"),
        ({"live": LIVE, "folder": "gone"}, "There is no folder"),
        ({"live": LIVE, "folder": "empty"}, "holds no HTML page"),
        ({"live": LIVE, "folder": "site", "start": "http://stage.test/"}, "either start or folder"),
        ({"live": LIVE, "folder": "site", "out": "site/audit"}, "would ship with the site"),
        ({"live": LIVE, "folder": "."}, "would ship with the site"),
        ({"live": LIVE, "folder": "site", "out": "caf\udce9"}, "out must be written in UTF-8"),
        ({"live": LIVE, "folder": "site", "host": "geocities"}, "host must be one of github-pages, netlify"),
        ({"start": LIVE, "host": "netlify"}, "host says how a folder is served"),
        ({"live": LIVE, "start": LIVE}, "the live address itself"),
        ({"live": LIVE, "start": "http://stage.test/ http://other.test/"}, "must lie under http://stage.test/"),
        ({"live": f"{LIVE} {LIVE}/b", "folder": "site"}, "live must be one http"),
    ],
)
def test_a_refusal_changes_nothing_on_disk(tmp_path, monkeypatch, given, words):
    monkeypatch.chdir(build(tmp_path, {"site/index.html": "<p>Home", "empty/404.html": "<p>Missing"}))
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(ArgumentError, match=words):
        Job().open(given, None)
    assert sorted(tmp_path.rglob("*")) == before


def test_the_manuals_ci_job_fails_on_a_copy_and_passes_without(tmp_path):
    section = (ROOT / "docs/builds-and-nightly-audits.md").read_text("utf-8").split("### A CI job")[1]
    config, script = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)[:2]
    files = {"site/index.html": page(article("home"), around=links("guide/")), "dupcrawl.toml": config}
    build(tmp_path, files | dict.fromkeys(("site/guide/index.html", "site/copy/index.html"), page(article("guide"))))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def job():
        return subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment(PATH=path), capture_output=True)

    assert job().returncode == 3
    assert Audit(tmp_path / "audit", LIVE).groups("exact") == [["/copy/", "/guide/"]]
    (tmp_path / "site/copy/index.html").unlink()
    assert job().returncode == 0
