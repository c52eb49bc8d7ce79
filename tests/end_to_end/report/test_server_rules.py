"""The generated rules, deployed to real servers."""

import http.client
from contextlib import closing
from urllib.parse import quote, urlsplit

import pytest

from dupcrawl.report.exports.server_rules import apache_rules, nginx_rules
from dupcrawl.tasks.redirects import Redirect
from tests.support.audits import audit_of, crawl
from tests.support.programs import public_folder
from tests.support.sites import article, links, page
from tests.support.web_servers import apache, nginx

SERVERS = [(nginx, "redirects.nginx.conf", nginx_rules), (apache, "redirects.apache.conf", apache_rules)]
ODD = "é \"{a};b'(c)|#%2[1]+*\\"


def get(origin, target, method="GET", **headers):
    with closing(http.client.HTTPConnection(urlsplit(origin).netloc)) as connection:
        connection.request(method, target, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        return response.status, response.getheader("Location")


def texts(audit):
    return {row["extracted_content_text"] for row in audit.rows.values() if row["outcome"] == "page"}


@pytest.mark.parametrize(("server", "rules"), [entry[:2] for entry in SERVERS])
def test_deployed_rules_remove_the_duplicates_and_keep_every_text(tmp_path, server, rules):
    files = {"dir/index.html": "dir", "Page.html": "page", "page.html": "page", "one.html": "twin", "two.html": "twin"}
    files |= {f"{ODD}/index.html": "odd", "cost$1/index.html": "dollar", "other.html": "other"}
    paths = [f"/{quote(name, safe='/$;()[]+*')}" for name in files]
    paths += [path.removesuffix("index.html") for path in paths if path.endswith("index.html")]
    with public_folder() as root:
        for name, seed in files.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(page(article(seed)))
        (root / "index.html").write_text(page(article("home"), around=links(*paths, "/index.html")))
        with server(root) as first:
            before = crawl(tmp_path / "before", origin=first.origin, start=first.origin)
        with server(root, before.out / rules, first.port):
            after = crawl(tmp_path / "after", origin=first.origin, start=first.origin)
            assert get(first.origin, "/dir/index.html?a=%20&b") == (301, f"{first.origin}/dir/?a=%20&b")
    assert len(before.groups("exact")) == 6
    assert after.groups("exact") == [["/cost$1/", "/cost$1/index.html"], ["/one.html", "/two.html"]]
    assert texts(after) == texts(before)
    moved = [row for row in after.rows.values() if row["outcome"] == "redirect"]
    assert len(moved) == 4
    assert all(after.rows[row["final_url"]]["outcome"] == "page" for row in moved)


@pytest.mark.parametrize(("server", "write"), [entry[::2] for entry in SERVERS])
def test_host_scheme_and_query_rules_match_nothing_else(tmp_path, server, write):
    redirects = [
        Redirect("http://shop.test/a", "https://shop.test/a", True),
        Redirect("https://www.shop.test/b", "https://shop.test/b", True),
        Redirect("http://shop.test/C?id=$1", "http://shop.test/c?id=$1", False),
        Redirect("http://shop.test/D?q=it's%7Cx", "http://shop.test/d?q=it's%7Cx", False),
    ]
    (tmp_path / "rules").write_text(write(redirects))
    with public_folder() as root, server(root, tmp_path / "rules") as (origin, _):
        assert get(origin, "/a?x", Host="shop.test") == (301, "https://shop.test/a?x")
        assert get(origin, "/b", Host="WWW.shop.test", X_Forwarded_Proto="https") == (301, "https://shop.test/b")
        assert get(origin, "/C?id=$1", Host="shop.test") == (301, "http://shop.test/c?id=$1")
        for query in ("q=it's%7Cx", "q=it%27s|x", "q=it%27s%7cx"):
            assert get(origin, f"/D?{query}", Host="shop.test") == (301, f"http://shop.test/d?{query}")
        for proto in ("https", "HTTPS", "https, https", "https,http"):
            assert get(origin, "/a", Host="shop.test", X_Forwarded_Proto=proto) == (404, None)
        assert get(origin, "/a", Host="shop.test", X_Forwarded_Proto="http, https")[0] == 301
        assert get(origin, "/a", "HEAD", Host="shop.test")[0] == 301
        assert get(origin, "/a", "POST", Host="shop.test")[1] is None
        for target, host in (
            ("/a", "shopxtest"),
            ("/a/", "shop.test"),
            ("/C?id=2", "shop.test"),
            ("/b", "www.shop.test"),
        ):
            assert get(origin, target, Host=host) == (404, None)


def test_a_path_whose_queries_show_other_pages_is_redirected_only_without_a_query(out):
    site = dict.fromkeys(["/d/", "/d/index.php"], page(article("d"))) | {"/d/index.php?id=5": page(article("five"))}
    assert 'index\\.php$")' in audit_of(site, out, probe=0).text("redirects.nginx.conf")
