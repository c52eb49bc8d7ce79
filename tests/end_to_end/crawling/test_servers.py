"""Busy, failing and guarded servers, and whom credentials go to."""

import time
from itertools import pairwise

import pytest

from dupcrawl import limits
from tests.support.audits import audit_of, audited, crawl, with_home
from tests.support.sites import Reply, article, links, page, redirect, serving
from tests.support.tls import serving_tls

NO_RETRIES = ["-s", "RETRY_TIMES=0"]


def pages(count):
    return {f"/{n}": page(article(n)) for n in range(count)}


def test_retries_wait_as_told_and_failed_pages_are_tried_again_on_resume(out):
    asked = []

    def busy(path):
        asked.append(time.monotonic())
        return page(article("busy")) if len(asked) > 1 else Reply(status=429, headers={"Retry-After": "2"})

    site = {"/busy": busy, "/drop": lambda _: None, "/500": Reply(status=500)}
    with audited(site, out, probe=0) as audit:
        assert asked[1] - asked[0] >= 2
        assert [audit.rows[path]["outcome"] for path in site] == ["page", "failed", "http_error"]
        assert audit.server.requested.count("/500") == 4
        assert audit.summary["status"] == "partial"
        audit.server.site.update({path: page(article(path)) for path in site})
        assert crawl(out, resume=1).summary["counts"]["pages"] == 4
        assert audit.server.requested.count("/busy") == 2


def test_retry_after_holds_for_the_host_and_a_long_one_stops_the_crawl(out):
    asked = []
    pauses = {2: "1", 4: "86400"}

    def answer(path):
        asked.append(time.monotonic())
        if len(asked) in pauses:
            return Reply(status=429, headers={"Retry-After": pauses[len(asked)]})
        return page(article(path))

    flags = ["-s", "CONCURRENT_REQUESTS_PER_DOMAIN=1"]
    with audited(dict.fromkeys(pages(8), answer), out, flags=flags, fail_on="critical", expect=4) as audit:
        assert len(asked) == 4
        assert asked[2] - asked[1] >= 1
        assert "86,400 seconds" in audit.summary["incomplete_because"][0]
        resumed = crawl(out, resume=1)
    assert (resumed.summary["status"], resumed.summary["counts"]["pages"]) == ("complete", 9)


@pytest.mark.parametrize(("robots", "arguments"), [("User-agent: *\nCrawl-delay: 0.3", {}), ("", {"rate": "3.3"})])
def test_requests_keep_their_distance(out, robots, arguments):
    asked = []
    site = dict.fromkeys(pages(6), lambda path: asked.append(time.monotonic()) or page(article(path)))
    audit_of(site | {"/robots.txt": Reply(robots, type="text/plain")}, out, probe=0, **arguments)
    assert sum(b - a for a, b in pairwise(asked)) > 4 * 0.3


def test_endless_redirects_and_endless_bodies_are_bounded(out):
    site = {
        "/": page(article("home"), around=links("/hop/0", "/slow")),
        "/slow": Reply("<p>Wait", headers={"Content-Length": "999"}),
    }
    site["*"] = lambda path: redirect(f"/hop/{int(path[5:]) + 1}") if path.startswith("/hop/") else Reply(status=404)
    audit = audit_of(site, out, flags=[*NO_RETRIES, "-s", "DOWNLOAD_TIMEOUT=3"], probe=0)
    assert len(audit.rows) == 23
    assert audit.warns("over 20 redirects")
    assert audit.rows["/slow"]["error"] == "the answer took too long"


def test_a_site_that_goes_down_stops_the_crawl(out):
    site = with_home(dict.fromkeys(pages(300), lambda _: server.site.update({"/": lambda _: None})))
    with serving(site) as server:
        audit = crawl(out, NO_RETRIES, start=server.origin)
    assert (audit.summary["status"], audit.warns("no longer answers")) == ("partial", True)
    assert len(audit.rows) < 200


def test_a_site_that_turns_to_503_stops_the_crawl_before_any_url_has_used_up_its_retries(out):
    def unavailable(_):
        server.site["/"] = Reply("Later", 503)
        time.sleep(1)  # so that all are out together
        return server.site["/"]

    flags = ["-s", "CONCURRENT_REQUESTS=32", "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=32", "-s", "AUTOTHROTTLE_ENABLED=0"]
    with serving(with_home(dict.fromkeys(pages(100), unavailable))) as server:
        audit = crawl(out, flags, start=server.origin)
    assert audit.warns("no longer answers (HTTP 503)")
    assert audit.summary["counts"]["outcomes"]["http_error"] == 0


def test_max_pages_bounds_a_tree_of_sitemaps(out):
    def index(path):
        below = "".join(f"<sitemap><loc>{{{{origin}}}}{path}-{n}</loc></sitemap>" for n in range(5))
        return Reply(f"<sitemapindex>{below}</sitemapindex>", type="application/xml")

    with serving({"/": page(article("a")), "/robots.txt": Reply("", 404), "*": index}) as server:
        audit = crawl(out, ["-s", "AUTOTHROTTLE_ENABLED=0"], start=server.origin, max_pages=10, probe=0)
    assert audit.summary["status"] == "partial"
    assert sum("sitemap" in path for path in server.requested) == limits.FEWEST_SITEMAPS


@pytest.mark.parametrize(
    ("reply", "words"),
    [(Reply("No", 403), "403"), ("<title>Shop</title><p>Please verify you are human.", "bot challenge")],
)
def test_a_site_that_mostly_refuses_is_neither_clean_nor_one_cluster(out, reply, words):
    audit = audit_of(dict.fromkeys(pages(10), reply), out)
    assert (audit.summary["verdict"], audit.clusters) == ("incomplete", [])
    assert words in audit.summary["incomplete_because"][0]


def test_an_authority_in_ssl_cert_file_is_trusted_without_the_systems(out, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "none"))
    with serving_tls({"/": page(article("a"))}, tmp_path) as host:
        assert crawl(out, start=f"https://{host}/", probe=0).summary["status"] == "complete"


def test_certificates_are_verified_unless_told_otherwise(out, tmp_path):
    site = {"/": page(article("a"), '<link rel=canonical href="http://elsewhere.test/">')}
    with serving_tls(site, tmp_path) as host:
        assert "insecure=1" in crawl(out, NO_RETRIES, start=host, expect=1).last_line
        assert "canonical_insecure" in crawl(out, origin=f"https://{host}", start=host, insecure=1).codes("/")


def test_credentials_go_only_to_the_named_host_and_are_kept_nowhere(out):
    secrets = {"auth": "me:hush1", "cookies": "id=hush2", "headers": "X-Key: hush3"}
    with serving(with_home(pages(2))) as adopted, serving({"/": redirect(adopted.origin)}) as named:
        audit = crawl(out, ["-L", "DEBUG"], start=named.origin, user_agent="auditor/2", **secrets)
    sent = [[headers[name] for name in ("Authorization", "Cookie", "X-Key", "User-Agent")] for headers in named.headers]
    assert sent == [["Basic bWU6aHVzaDE=", "id=hush2", "hush3", "auditor/2"]] * 2
    assert not any(name in headers for headers in adopted.headers for name in ("Authorization", "Cookie", "X-Key"))
    kept = audit.printed.encode() + b"".join(path.read_bytes() for path in out.iterdir())
    assert not [secret for secret in (b"hush", b"bWU6aHVzaDE") if secret in kept]
    assert "Telnet" not in audit.printed
    assert "auth" in crawl(out, resume=1, expect=2).last_line


def test_the_guard_stands_in_the_crawl(out):
    """The resolver is a stub and the only connections go to the test's own proxy."""
    with serving({"http://shop.test/": redirect("http://intranet.test/")}) as proxy:
        flags = ["-s", "TWISTED_DNS_RESOLVER=tests.support.plugins.PublicResolver"]
        audit = crawl(out, flags, start="http://shop.test/", proxy=proxy.origin, expect=1)
    assert "private address" in audit.last_line
    assert proxy.requested == ["http://shop.test/robots.txt", "http://shop.test/"]
