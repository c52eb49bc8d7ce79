"""How a folder or a staging server is opened as the live site."""

import gzip

import pytest

from dupcrawl.crawling.builds.staging import Staging, folder_of
from dupcrawl.errors import ArgumentError
from dupcrawl.run.job import Job
from tests.support.builds import LIVE, build, opened


@pytest.mark.parametrize(
    "path", ["..%2Fsecret.html", "%2E%2E/secret.html", "%2F{tmp}%2Fsecret.html", "a%00", "a" * 999]
)
def test_no_url_leads_out_of_the_folder(tmp_path, path):
    build(tmp_path, {"secret.html": "secret", "site/index.html": "home"})
    url = f"{LIVE}/{path.format(tmp=str(tmp_path).replace('/', '%2F'))}"
    assert opened(tmp_path / "site").built_site.serve(url).status == 404


def test_a_folders_typed_start_is_used(tmp_path):
    build(tmp_path, dict.fromkeys(("de/index.html", "en/index.html"), "<p>Home"))
    assert opened(tmp_path, start=f"{LIVE}/en/").options.start == (f"{LIVE}/en/",)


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
    ("own", "stated", "live", "shipped"),
    [
        ("http", "http", "https", "https"),
        ("http", "https", "https", "https"),
        ("https", "https", "http", "http"),
        ("https", "http", "https", "http"),
        ("http", "https", "http", "https"),
    ],
)
def test_a_canonical_keeps_a_scheme_that_is_not_the_staging_servers(own, stated, live, shipped):
    html = '<link rel="canonical" href="{0}/a"><link rel="next" href="{1}/b"><a href="{1}/c">'
    served = html.format(f"{stated}://stage.test", f"{stated}://stage.test")
    translated = Staging(f"{own}://stage.test/", f"{live}://shop.test/").as_live(served.encode())
    assert translated.decode() == html.format(f"{shipped}://shop.test", f"{live}://shop.test")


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
