import pytest
from hypothesis import given
from hypothesis import strategies as st

from dupcrawl.content.parsing.http_headers import parse_links, says_noindex
from dupcrawl.crawling.responses import read_answer
from dupcrawl.model import QueuedUrl
from tests.support.sites import article, document, page

URL = "https://shop.example/d/page?x=1"


def answer(html, status=200, **headers):
    headers = {"Content-Type": "text/html"} | {name.replace("_", "-"): value for name, value in headers.items()}
    return read_answer(
        QueuedUrl(URL, depth=1), status, lambda name: [headers[name].encode()] if name in headers else [], html.encode()
    )


TOKEN = st.text("abcdef", min_size=1)
LINK = st.tuples(st.text("/a,;=? "), st.dictionaries(TOKEN, st.text('ab ,;<>="\\')))


@given(st.lists(LINK))
def test_link_headers_survive_a_round_trip(links):
    def quoted(value):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'

    header = " , ".join(
        f"<{target}>" + "".join(f" ; {name.upper()}={quoted(value)}" for name, value in parameters.items())
        for target, parameters in links
    )
    assert list(parse_links(header)) == links


@pytest.mark.parametrize(
    ("directives", "noindex"),
    [
        ("NoIndex, follow", True),
        ("none", True),
        ("googlebot: nofollow, noindex", True),
        ("otherbot: nofollow, noindex", False),
        ("max-image-preview:none", False),
        ("unavailable_after: Friday, 25 Jun 2030 15:00:00 PST, noindex", True),
    ],
)
def test_noindex(directives, noindex):
    assert says_noindex(directives) is noindex


@pytest.mark.parametrize(
    ("head", "link", "canonical"),
    [
        ('<LINK REL="Canonical" HREF=" /a#top ">', "", "https://shop.example/a"),
        ('<base href="/e/"><link rel=canonical href=a>', "", "https://shop.example/e/a"),
        ("<noscript><img src=pixel></noscript><link rel=canonical href=/a>", "", "https://shop.example/a"),
        ('<base href="/e/">', '</x,y>; rel=preload, <a>; rel="canonical"', "https://shop.example/d/a"),
        ("<link rel=canonical href=/a>", "</b>; rel=canonical", None),
        ("<img src=x><link rel=canonical href=/a>", "", None),
        ("<link rel=canonical hreflang=de href=/a>", "", None),
        ("", "</a>; rel=canonical; anchor=#part", None),
    ],
)
def test_which_canonical_counts(head, link, canonical):
    assert answer(page(article("a"), head), Link=link).visit.canonical == canonical


def test_links_follow_the_base_and_one_bad_link_costs_no_other():
    body = '<a href="http://[shop"></a><a href=b></a><a href="?y"></a><area href=" /c"><a href="b#2"></a><a>'
    links = answer(document(body, '<base href="/e/f">')).metadata.links
    assert list(links.values()) == [f"https://shop.example{path}" for path in ("/e/b", "/e/f?y", "/c")]


@pytest.mark.parametrize(
    ("content", "location"),
    [
        ("0; URL='/next'", "https://shop.example/next"),
        ("0,next", "https://shop.example/d/next"),
        ("5; url=/next", None),
        ("0", None),
    ],
)
def test_only_an_instant_meta_refresh_is_a_redirect(content, location):
    assert answer(document("Moved", f'<meta http-equiv=Refresh content="{content}">')).visit.location == location


def test_a_bot_challenge_is_told_from_a_page_about_one():
    challenge = "<title>Just a moment...</title><p>Checking your browser before you go on.<script>solve()</script>"
    assert answer(challenge).visit.is_challenge
    assert answer(challenge, 403).visit.is_challenge
    assert answer(challenge + article("bot checks")).visit.outcome == "page"
