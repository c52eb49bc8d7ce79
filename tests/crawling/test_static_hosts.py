"""A folder is served as its host would: the host's spellings of a URL, its redirects and its headers."""

import json

import pytest

from dupcrawl.errors import ArgumentError
from tests.support.builds import LIVE, SPELLINGS, build, opened
from tests.support.sites import links

PAGES = dict.fromkeys(("site/index.html", "site/file.html", "site/folder/index.html"), "<p>Text")


def project(tmp_path, files, **given):
    (tmp_path / ".git").mkdir()
    texts = {name: content if isinstance(content, str) else json.dumps(content) for name, content in files.items()}
    return opened(build(tmp_path, PAGES | texts) / "site", **given)


def answers(folder, *paths):
    """The status, or where a redirect leads."""
    routes = (folder.built_site.route(LIVE + path) for path in paths)
    return " ".join(route.location.removeprefix(LIVE) if route.location else str(int(route.status)) for route in routes)


def workers(handling):
    return {"wrangler.toml": f'[assets]\ndirectory = "./site/"\nhtml_handling = "{handling}"'}


@pytest.mark.parametrize(
    ("host", "files", "expected"),
    [
        ("github-pages", {}, "200 404 200 /folder/ 200 200"),
        ("Netlify", {}, "200 /file 200 /folder/ 200 200"),
        ("cloudflare-pages", {}, "200 /file /file /folder/ 200 /folder/"),
        ("vercel", {}, "404 404 200 200 200 200"),
        ("vercel-clean-urls", {}, "200 200 /file 200 200 /folder"),
        ("nginx", {}, "404 404 200 /folder/ 200 200"),
        (None, {"netlify.toml": "[build.processing.html]\npretty_urls = false"}, "200 200 200 200 200 200"),
        (None, {"vercel.json": {"trailingSlash": False}}, "404 /file 200 200 /folder 200"),
        (None, {"vercel.json": {"trailingSlash": True}}, "/file/ 404 200 /folder/ 200 200"),
        (None, {"vercel.json": {"cleanUrls": True, "trailingSlash": False}}, "200 /file /file 200 /folder /folder"),
        (None, {"vercel.json": {"cleanUrls": True, "trailingSlash": True}}, "/file/ 200 /file/ /folder/ 200 /folder/"),
        (None, workers("auto-trailing-slash"), "200 /file /file /folder/ 200 /folder/"),
        (None, workers("force-trailing-slash"), "/file/ 200 /file/ /folder/ 200 /folder/"),
        (None, workers("drop-trailing-slash"), "200 /file /file 200 /folder /folder"),
        (None, workers("none"), "404 404 200 404 404 200"),
    ],
)
def test_each_hosts_answers_and_one_working_url_for_each_unlinked_page(tmp_path, host, files, expected):
    folder = project(tmp_path, files | {"site/v1.2/index.html": "<p>Text"}, host=host)
    assert answers(folder, *SPELLINGS) == expected
    routes = map(folder.built_site.route, folder.built_site.unreached([]))
    assert [route.file for route in routes] == folder.built_site.contents.pages


@pytest.mark.parametrize(
    ("files", "given", "host", "is_doubted"),
    [
        ({}, {}, None, False),
        ({"site/CNAME": "example.org"}, {}, "github-pages", False),
        ({"site/.nojekyll": "", "netlify.toml": '[build]\npublish = "site"'}, {}, "netlify", False),
        ({"netlify.toml": '[build]\npublish = "other"'}, {}, None, False),
        ({"site/_headers": ""}, {}, "netlify", True),
        ({"site/_redirects": ""}, {"live": "https://shop.pages.dev/"}, "cloudflare-pages", False),
        ({"wrangler.jsonc": '{"pages_build_output_dir": "site", /* a */ // b\n}'}, {}, "cloudflare-pages", False),
        ({"wrangler.toml": 'main = "api.js"'}, {}, None, False),
        ({"netlify.toml": "", "vercel.json": {}}, {}, "netlify", True),
        (
            {"netlify.toml": "[broken", "vercel.json": {"cleanUrls": True}},
            {"host": "vercel"},
            "vercel-clean-urls",
            False,
        ),
    ],
)
def test_the_host_is_told_by_its_files(tmp_path, files, given, host, is_doubted):
    folder = project(tmp_path, files, **given)
    assert folder.options.host == host
    assert any("the host may be" in note.subject for note in folder.notes) == is_doubted


@pytest.mark.parametrize(
    "files", [{"vercel.json": "{"}, {"vercel.json": {"redirects": [{}]}}, {"netlify.toml": "build = 1"}, workers("odd")]
)
def test_a_broken_file_of_the_host_is_refused(tmp_path, files):
    with pytest.raises(ArgumentError, match=f"{next(iter(files))}.*mend it"):
        project(tmp_path, files)


REDIRECTS = """
# Moved in spring
/file.html /folder/
/folder/index.html / 301!
/old/:year/* /news/:splat?year=:year 302
/old/2020/a /never
/slash /file
/alias /file.html 200
/retired / 410
https://www.example.org/* https://example.org/:splat 301!
/ /de/ 302! Language=de
"""


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("netlify", "200 / /news/a?year=2020 /file /file?q 200 410 200"),
        ("cloudflare-pages", "/folder/ / /news/a?year=2020 404 /file?q 200 404 200"),
        ("github-pages", "200 200 404 404 404 404 404 200"),
    ],
)
def test_a_file_of_redirects(tmp_path, host, expected):
    folder = project(tmp_path, {"site/_redirects": REDIRECTS}, host=host)
    paths = ("/file.html", "/folder/index.html", "/old/2020/a", "/slash/", "/slash?q", "/alias", "/retired", "/")
    assert answers(folder, *paths) == expected
    assert any(note.subject.endswith(": / in _redirects.") for note in folder.notes) == (host != "github-pages")


def test_a_page_that_a_rule_sends_away_is_not_sought_under_another_spelling(tmp_path):
    files = {"site/_redirects": "/folder/ / 301!\n/loop /loop", "site/file.html": links("/loop")}
    assert project(tmp_path, files).built_site.unreached([f"{LIVE}/"]) == [f"{LIVE}/file.html"]


def test_the_rules_in_netlify_toml_come_after_the_file_of_redirects(tmp_path):
    rules = "".join(f'[[redirects]]\nfrom = "{path}"\nto = "/b"\nforce = true\n' for path in ("/old", "/file"))
    headers = '[[headers]]\nfor = "/folder/*"\n[headers.values]\nx-robots-tag = "noindex"'
    folder = project(tmp_path, {"site/_redirects": "/old /a", "netlify.toml": rules + headers})
    assert answers(folder, "/old", "/file") == "/a /b"
    assert folder.built_site.serve(f"{LIVE}/folder/").headers["X-Robots-Tag"] == "noindex"


def test_a_file_of_rules_is_not_read_through_a_link_out_of_the_folder(tmp_path):
    build(tmp_path, PAGES | {"private": "/old /file"})
    (tmp_path / "site/_redirects").symlink_to(tmp_path / "private")
    assert answers(opened(tmp_path / "site", host="netlify"), "/old") == "404"


def test_vercels_rules(tmp_path):
    config = {
        "redirects": [
            {"source": "/file.html", "destination": "https://example.com/"},
            {"source": "/old/:path*", "destination": "/new/:path*"},
            {"source": "/blog/(.*)", "destination": "/news/$1"},
            {"source": "/((?!en/).*)", "destination": "/en/$1"},
            {"source": "/folder", "destination": "/uk", "has": [{"type": "cookie", "key": "uk"}]},
        ],
        "rewrites": [{"source": "/app/:view", "destination": "/index.html"}],
        "headers": [{"source": "/app/(.*)", "headers": [{"key": "X-Robots-Tag", "value": "noindex"}]}],
    }
    folder = project(tmp_path, {"vercel.json": config})
    paths = ("/file.html", "/old", "/old/a/b", "/blog/a/", "/folder", "/app/cart")
    assert answers(folder, *paths) == "https://example.com/ /new /new/a/b /news/a/ 200 200"
    assert folder.built_site.serve(f"{LIVE}/app/cart").headers["X-Robots-Tag"] == "noindex"
    assert folder.notes[0].subject.endswith(": /((?!en/).*) in vercel.json, /folder in vercel.json.")


def test_a_file_of_headers(tmp_path):
    headers = """
https://:project.pages.dev/*
  X-Robots-Tag: noindex
/f*
  X-Robots-Tag: noindex
  Content-Type: text/plain
/folder/*
  ! X-Robots-Tag
  Link: </docs/:splat>; rel="canonical"
"""
    site = project(tmp_path, {"site/_headers": headers}, host="cloudflare-pages").built_site
    assert [site.serve(LIVE + path).headers for path in ("/", "/file", "/folder/")] == [
        {"Content-Type": "text/html"},
        {"Content-Type": "text/html", "X-Robots-Tag": "noindex"},
        {"Content-Type": "text/html", "Link": '</docs/>; rel="canonical"'},
    ]
