"""A migration's rules, deployed to real servers as their headers say."""

import pytest

from dupcrawl.migration.moves import Move
from dupcrawl.migration.pages import Page
from dupcrawl.migration.server_maps import apache_map, apache_rules, nginx_rules, redirect_table
from dupcrawl.model import Outcome
from dupcrawl.urls import resolve
from tests.support.migrations import SERVERS, deployed

SITE, NEW = "https://shop.test", "https://new.test"
ODD = "/a$1;b'(c)*&%22%20%23%25%3F%7B%7D%5C[1]"
LONG = "/" + "%D0%B6" * 150
MOVES = {
    "/a": "/b",
    "/Page": "/page",
    "/Twin": "/one",
    "/twin": "/two",
    "/dir/index.html": "/dir/",
    "/index.php": "/start",
    "/index.php?id=7": "/seven",
    "/index.php?q=it's%7Cx%5C": "/search?q=x",
    "/caf%C3%A9": "/th%C3%A9?x=%26$host",
    ODD: f"/new{ODD}${{x}}%1",
    LONG: f"/new{LONG}$1",
    f"/q?{LONG}": f"/r?{LONG}",
    "/kept": f"{NEW}/kept",
    "/port": "https://shop.test:8443/port",
    "https://blog.shop.test/a": "/blog/a",
}
ANSWERS = {
    "/a": "/b",
    "/a?x=%20&y=%3f": "/b?x=%20&y=%3f",
    "/a/": None,
    "/Page": "/page",
    "/page": None,
    "/Twin": "/one",
    "/twin?x": "/two?x",
    "/dir/index.html": "/dir/",
    "/dir/": None,
    "/index.php": "/start",
    "/index.php?utm_source=a": "/start?utm_source=a",
    "/index.php?id=7": "/seven",
    "/index.php?id=7&utm_source=a&fbclid=b": "/seven?utm_source=a&fbclid=b",
    "/index.php?id=70": None,
    "/index.php?utm_source=a&id=8": None,
    "/index.php?q=it%27s|x\\": "/search?q=x",
    "/index.php?q=it's%7cx%5c&gclid=1": "/search?q=x&gclid=1",
    "/caf%C3%A9": "/th%C3%A9?x=%26$host",
    "/caf%c3%a9?y": "/th%C3%A9?x=%26$host&y",
    ODD: f"/new{ODD}$%7Bx%7D%251",
    LONG: f"/new{LONG}$1",
    f"/q?{LONG}": f"/r?{LONG}",
    "/a?%0d%0aSet-Cookie:x=${dupcrawl:/a}%1": "/b?%0d%0aSet-Cookie:x=${dupcrawl:/a}%1",
    "/unknown|https://elsewhere.test/": None,
}


def page_at(url):
    url = resolve(url, f"{SITE}/")
    return Page(url, url, Outcome.PAGE, True, False, False, True, "", None, 100, None, None)


def table_of(pairs):
    moves = [Move(page_at(old), page_at(new), 1.0) for old, new in pairs.items()]
    return redirect_table(moves, [move.new for move in moves]), moves


def deployed_table(server, table):
    return deployed(server, nginx_rules(table), apache_rules(table), apache_map(table), SITE)


@pytest.mark.parametrize("server", SERVERS)
def test_the_rules_redirect_the_old_urls_and_nothing_else(server):
    table, moves = table_of(MOVES)
    assert not any(move.doubt for move in moves)
    with deployed_table(server, table) as ask:
        assert {target: ask(target) for target in ANSWERS} == ANSWERS
        assert (ask("/a", method="HEAD"), ask("/a", method="POST")) == ("/b", None)
        assert (ask("/a", "staging.test:8000"), ask("/a", "Blog.shop.test:443")) == ("/b", "/blog/a")
        assert (ask("/kept"), ask("/kept", "new.test")) == (f"{NEW}/kept", None)
        assert (ask("/port"), ask("/port", "shop.test:8443")) == (":8443/port", None)


@pytest.mark.parametrize("server", ["nginx", "apache"])
def test_rules_without_a_redirect_can_be_deployed(server):
    with deployed_table(server, table_of({"/a": "/a"})[0]) as ask:
        assert ask("/a") is None


def test_a_move_that_no_rule_can_serve_is_reported():
    pairs = {"http://shop.test/a": "/a", "http://shop.test/b": "/c", "/d": "/b", "/" + "x" * 3000: "/e"}
    table, moves = table_of(pairs)
    assert (table.targets, table.only_change_scheme) == ({"/d": f"{SITE}/b"}, 1)
    assert [bool(move.doubt) for move in moves] == [False, True, False, True]
