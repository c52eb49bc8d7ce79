"""The main job, end to end."""

import csv
import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from dupcrawl.report.file_names import FILES
from tests.support import farms, reference
from tests.support.audits import audit_of, audited, crawl, with_home
from tests.support.programs import free_port
from tests.support.sites import (
    NOINDEX,
    Reply,
    article,
    canonical,
    document,
    links,
    page,
    prose,
    redirect,
    serving,
    sitemap,
)

A, B, C, D = map(article, "abcd")
VARIANTS = ["/A", "/a", "/a/", "/a?x", "/a?x=", "/a?x=1&y=2", "/a?y=2&x=1"]
CITIES = [f"/city/{n}" for n in range(20)]
SITE = {
    "/robots.txt": Reply("\ufeffUser-agent: *\nDisallow: /private\n", type="text/plain"),
    "/sitemap.xml": Reply(sitemap("/orphan", "/b"), type="application/xml"),
    **dict.fromkeys(VARIANTS, page(A)),
    "/b": page(B, canonical("/b"), links("/th%c3%a9#top", "/x/../thé", "{{other}}/", "/robots.txt", "/sitemap.xml")),
    "/b?print=1": page(B, canonical("/b"), "<footer>Built in 3 ms</footer>"),
    "/th%C3%A9": page(C),
    "/orphan": page(D),
    "/stitched": page(f"{C}<p>{prose('d')}</p>"),
    **{path: page(farms.cities(n)) for n, path in enumerate(CITIES)},
    "/99": document(f"<p>{'x' * 99}</p>", "<title>=1+1</title>"),
    "/formula": "<title>=SUM(A1)</title>" + article("formula"),
    "/100": page(f"<p>{'y' * 100}</p>"),
    "/short": page("<p>Gone fishing</p>", NOINDEX),
    "/empty1": document("<div id=app></div><script src=app.js></script>"),
    "/empty2": document("<div id=root></div><script src=app.js></script>"),
    "/old": redirect("/mid"),
    "/mid": redirect("/a", 302),
    "/refresh": document("Moved", '<meta http-equiv=refresh content="0;url=/a">'),
    "/loop1": redirect("/loop2"),
    "/loop2": redirect("/loop1"),
    "/out": redirect("{{other}}/landing"),
    "/nowhere": Reply(status=302),
    "/gone": Reply(page(A), 404),
    "/file": Reply(b"%PDF-1.4" * 20_000, type="application/pdf"),
    **{f"/private/{n}": page(A) for n in range(12)},
}


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    flags = ["-O", folder / "feed.jsonl", "-O", folder / "feed.csv"]
    return audit_of(SITE, folder / "out", unlinked=["/orphan", "/mid"], flags=flags, fail_on="critical", expect=3)


def test_rows_agree_with_brute_force(audit):
    assert reference.faults(list(audit.rows.values())) == []
    assert set(audit.rows) == {"/", *SITE} - {"/robots.txt", "/sitemap.xml"}


def test_clusters(audit):
    assert audit.groups("exact") == [VARIANTS, ["/b", "/b?print=1"]]
    assert audit.groups("near") == [sorted(CITIES)]
    assert {"exact_duplicate", "duplicate_not_consolidated"} <= audit.codes("/a")
    assert "(exact_duplicate)" in audit.codes("/b")
    assert audit.rows["/b?print=1"]["duplicate_content_is_consolidated"] is True


def test_a_stitched_page_names_its_sources(audit):
    sources = audit.evidence("/stitched", "shared_content")["sources"]
    assert {source["url"] for source in sources} == {"/th%C3%A9", "/orphan"}
    assert all(0.45 < source["share"] < 0.55 for source in sources)


def test_thin_pages(audit):
    assert "thin_content" in audit.codes("/99") - audit.codes("/100")
    assert "(thin_content)" in audit.codes("/short")
    assert audit.rows["/empty1"]["exact_content_fingerprint"] is None
    assert audit.warns("JavaScript")


@pytest.mark.parametrize(
    ("path", "outcome", "status", "final_url", "size"),
    [
        ("/old", "redirect", 301, "/a", 7),
        ("/refresh", "redirect", 200, "/a", 7),
        ("/loop1", "redirect", 301, None, None),
        ("/nowhere", "http_error", 302, "/nowhere", None),
        ("/gone", "http_error", 404, "/gone", None),
        ("/file", "not_html", 200, "/file", None),
        ("/private/3", "blocked", None, "/private/3", None),
    ],
)
def test_what_is_not_a_page(audit, path, outcome, status, final_url, size):
    row = audit.rows[path]
    assert [row[name] for name in ("outcome", "status", "final_url", "duplicate_cluster_size")] == [
        outcome,
        status,
        final_url,
        size,
    ]
    assert ({finding["code"] for finding in row["findings"]} - {"linked_redirect"}, row["indexable"]) == (set(), False)


def test_only_what_is_allowed_is_asked_for_and_only_a_few_pages_twice(audit):
    assert audit.other.requested == []
    assert audit.rows["/out"]["final_url"] == f"{audit.other.origin}/landing"
    assert not [path for path in audit.server.requested if path.startswith("/private")]
    times = Counter(audit.server.requested.count(path) for path in audit.rows)
    assert max(times) == 2
    assert times[2] <= 8


def test_sitemaps_and_inlinks(audit):
    assert [(audit.rows[path]["in_sitemap"], audit.rows[path]["inlinks"]) for path in ("/orphan", "/th%C3%A9")] == [
        (True, 0),
        (False, 2),
    ]


def test_files_and_last_words(audit):
    assert {path.name for path in audit.out.iterdir()} - {".lock"} == {*FILES, "crawl.sqlite"}
    assert (audit.summary["status"], audit.summary["verdict"]) == ("complete", "fail")
    assert "Verdict: FAIL" in audit.printed
    assert "[scrapy." not in audit.printed
    assert "fail_on=critical" in audit.last_line


def test_feeds_get_the_finished_rows(audit):
    assert audit.lines("../feed.jsonl") == audit.lines("pages.jsonl")
    cells = {row["page_url"]: row for row in csv.DictReader(audit.text("../feed.csv").splitlines())}
    assert cells["/formula"]["title"] == "'=SUM(A1)"
    assert cells["/b"]["duplicate_urls"] == "/b /b?print=1"
    assert cells["/b"]["findings"].startswith("(exact_duplicate)")


def test_page_audit_in_sqlite(audit):
    with closing(sqlite3.connect(audit.out / "crawl.sqlite")) as store:
        statement = "SELECT extracted_content_text, duplicate_urls FROM page_audit WHERE page_url = ?"
        text, urls = store.execute(statement, [f"{audit.origin}/old"]).fetchone()
    assert (text, len(json.loads(urls))) == (audit.rows["/a"]["extracted_content_text"], 7)


def test_an_audit_is_never_overwritten(audit):
    before = audit.text("summary.json")
    assert "already holds an audit" in crawl(audit.out, start=audit.origin, expect=2).last_line
    assert audit.text("summary.json") == before


def test_max_pages_is_never_overshot_and_a_resume_goes_on(out):
    site = {path: SITE[path] for path in ("/robots.txt", *CITIES, "/private/1", "/private/2")}
    with audited(site, out, max_pages=8, fail_on="critical", expect=4) as audit:
        assert audit.summary["counts"]["outcomes"]["page"] == 8
        assert (audit.summary["status"], audit.summary["verdict"]) == ("partial", "incomplete")
        resumed = crawl(out, origin=audit.origin, resume=1, max_pages=21)
        assert (resumed.summary["status"], len(resumed.rows)) == ("complete", 23)
        # Each of the two runs ends by fetching two pages again.
        assert sum(audit.server.requested.count(path) - 1 for path in CITIES) <= 4


def test_a_start_that_redirects_adopts_the_other_site(out):
    with serving(with_home({"/a": page(A)})) as moved, serving({"/": redirect(moved.origin)}) as old:
        audit = crawl(out, origin=moved.origin, start=f"  {old.origin} ")
    assert sorted(audit.rows) == ["/", "/a", f"{old.origin}/"]


def test_a_sitemap_as_start(out):
    audit = audit_of(
        {"/map": sitemap("/a"), "/a": page(A, around=links("/b")), "/b": page(B)}, out, start="{{origin}}/map"
    )
    assert list(audit.rows) == ["/a", "/b"]


def test_a_url_list_fetches_only_its_urls_their_redirects_and_canonicals(out, tmp_path):
    site = {
        "/a": page(A, canonical("/t"), links("/c")),
        "/t": page(A),
        "/r": redirect("/b"),
        "/b": page(B),
        "/c": page(C),
    }
    with serving(site) as server:
        (tmp_path / "list.txt").write_text(f"{server.origin}/a\n{server.origin}/r\n")
        audit = crawl(out, origin=server.origin, urls=tmp_path / "list.txt")
    assert sorted(set(server.requested)) == ["/a", "/b", "/r", "/robots.txt", "/t"]
    assert audit.groups("exact") == [["/a", "/t"]]


def test_options_that_narrow_the_crawl(out):
    site = {
        "/robots.txt": Reply("User-agent: dupcrawl\nDisallow: /", type="text/plain"),
        "/": page(A, around=links("/in/1?utm_a=1&k=2", "/in/secret", "/outside")),
        "/in/1?k=2": page(B, around=links("/in/2")),
        "/in/2": page(C, around=links("/in/3")),
    }
    audit = audit_of(site, out, allow="/in/", deny="secret", depth=2, ignore_params="utm_*", robots=0, probe=0)
    assert sorted(audit.server.requested) == ["/", "/in/1?k=2", "/in/2", "/robots.txt", "/sitemap.xml"]
    assert all(map(audit.warns, ("match deny", "do not match allow", "over 2 clicks")))
    assert audit.summary["status"] == "complete"


@pytest.mark.parametrize(
    ("site", "words"),
    [
        ({"/": Reply(status=404)}, "answered 404"),
        ({"/robots.txt": Reply(status=503)}, "robots.txt answered 503"),
        ({"/robots.txt": Reply("User-agent: dupcrawl\nDisallow: /")}, "forbidden by robots.txt"),
        ({"/": Reply("<title>Just a moment...</title>", 403)}, "bot challenge"),
    ],
)
def test_no_audit_is_one_sentence(out, site, words):
    audit = audit_of(site, out, flags=["-s", "RETRY_TIMES=0"], expect=1)
    assert words in audit.last_line
    assert (audit.summary["status"], audit.summary["verdict"]) == ("failed", "incomplete")
    assert {path.name for path in out.iterdir()} - {".lock"} == {"summary.json"}


def test_an_unreachable_start(out):
    audit = crawl(out, ["-s", "RETRY_TIMES=0"], start=f"http://127.0.0.1:{free_port()}/", expect=1)
    assert "connection was refused" in audit.last_line
