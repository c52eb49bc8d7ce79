import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dupcrawl.content.parsing.robots_txt import RobotsTxt, product_token, robots_text
from dupcrawl.urls import resolve


def rules(text, token="dupcrawl"):
    return RobotsTxt(robots_text(text if isinstance(text, bytes) else text.encode())).rules_for(token)


def allows(text, path):
    return rules(text).allows(resolve(path, "http://a.test/"))


@pytest.mark.parametrize(
    ("lines", "forbidden", "allowed"),
    [
        ("Disallow: /a", "/a.html", "/A"),
        ("Disallow: /*?", "/a?b", "/why%3F"),
        ("Disallow: /*?\nAllow: /en/", "/a?p=2", "/en/a?p=2"),
        ("Disallow: /a\nAllow: /a\nDisallow: /ab", "/ab", "/a"),
        ("Disallow: /\nAllow: /$", "/a", "/"),
        ("Disallow: /*.php$", "/a.php/b.php", "/a.php?b"),
        ("Disallow: /a%2Fb", "/a%2fb", "/a/b"),
        ("Disallow: /%62%61%7A", "/baz", "/ba"),
        ("Disallow: /thé", "/th%c3%a9", "/the"),
        ("Disallow: /%e4%ee%ec", "/%E4%EE%EC", "/%EA%EE%F2"),
        ("Disallow: /a-%2A.html", "/a-*.html", "/a-b.html"),
        ("Disallow: /a$b", "/a$b", "/a"),
        ("Disallow: /a|b c", "/a%7Cb%20c", "/a"),
        ("Disallow: /100%", "/100%", "/100"),
        ("Disallow:\nDisallow: /a # why", "/a", "/b"),
        ("DISSALLOW /a", "/a", "/b"),
        ("Disallow: *.pdf", "/a.pdf", "/a"),
    ],
)
def test_matching(lines, forbidden, allowed):
    assert not allows(f"User-agent: *\n{lines}", forbidden)
    assert allows(f"User-agent: *\n{lines}", allowed)


@pytest.mark.parametrize(
    "text",
    [
        "User-agent: *\nDisallow: /b\nUser-agent: DupCrawl/2.1\nDisallow: /a",
        "User-agent: dupcrawl\nDisallow: /c\nUser-agent: x\nDisallow: /b\nUser-agent: dupcrawl\nDisallow: /a",
        "User-agent: dupcrawl\nNote: ours\nSitemap: /map\n\nUser-agent: x\nDisallow: /a",
        "User-agent: dup\nUser-agent: dupcrawler\nDisallow: /b\nUser-agent: *\nDisallow: /a",
        "User-agent: dupcrawl\nDisallow: /a\nUser-agent: dupcrawl\nDisallow:\nUser-agent: x\nDisallow: /b",
        "Disallow: /b\rUser-agent: *\rDisallow: /a",
        "\ufeffUser-agent: *\nDisallow: /a",
        "User-agent: *\r\nDisallow: /a".encode("utf-16"),
        b"# \xe9\nUser-agent: *\nDisallow: /a",
    ],
)
def test_groups(text):
    assert (allows(text, "/a"), allows(text, "/b")) == (False, True)


def test_a_crawl_delay_is_only_for_the_agents_before_it():
    text = "User-agent: *\nCrawl-delay: 1.5\n\nUser-agent: slowbot\nCrawl-delay: 60\nUser-agent: x\nCrawl-delay: inf"
    assert [rules(text, token).delay for token in ("dupcrawl", "slowbot", "x")] == [1.5, 60, 0]


def test_our_name():
    assert product_token("dupcrawl/1.0 (duplicate-content audit)") == "dupcrawl"
    assert product_token("Mozilla/5.0 (compatible; Googlebot/2.1; +http://a.test/bot)") == "googlebot"


@given(st.text("ab/*", max_size=8), st.booleans(), st.text("ab/", max_size=10))
def test_wildcards_agree_with_a_regular_expression(pattern, is_anchored, path):
    rule = f"/x{pattern}" + "$" * is_anchored
    assert allows(f"User-agent: *\nDisallow: {rule}", f"/x{path}") != bool(
        re.match(rule.replace("*", ".*"), f"/x{path}")
    )


def test_wildcards_that_would_stall_a_regular_expression():
    assert allows("User-agent: *\nDisallow: /" + "*a" * 500 + "*b", "/" + "a" * 15_000)
