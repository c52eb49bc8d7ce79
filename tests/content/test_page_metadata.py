import pytest
from hypothesis import given
from hypothesis import strategies as st

from dupcrawl.content.parsing.http_headers import parse_links
from dupcrawl.content.parsing.robots_tags import says_noindex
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
        ("max-snippet:-1 noindex", True),
        ("max-image-preview: large noindex", True),
        ("index follow max-image-preview: none", False),
        ("unavailable_after: 2020-01-01", True),
        ("unavailable_after: 2020-01-01T10:00:00+02:00", True),
        ("googlebot: unavailable_after: 25 Jun 2010 15:00:00 PST", True),
        ("unavailable_after: Friday, 25-Jun-10 15:00:00 GMT", True),
        ("unavailable_after: 25 June 2010", True),
        ("unavailable_after: 2999-01-01", False),
        ("unavailable_after: 25 Jun 2999 15:00:00 none", True),
        ("unavailable_after: 2020-13-45", False),
        ("otherbot: unavailable_after: 2020-01-01", False),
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
        ("0; url=", None),
        ("0; url=''", None),
        (".5 ; url = /next", "https://shop.example/next"),
        ("soon; url=/next", None),
    ],
)
def test_only_an_instant_refresh_is_a_redirect(content, location):
    assert answer(document("Moved"), Refresh=content).visit.location == location
    assert answer(document("Moved", f'<meta http-equiv=Refresh content="{content}">')).visit.location == location


@pytest.mark.parametrize(
    ("html", "headers"),
    [
        ("<frameset><frame src=/to></frameset>", {}),
        ("<iframe src=/to></iframe>", {}),
        ('<meta http-equiv=refresh content="2; url=/to">', {}),
        ("<p>Wait", {"Refresh": "2; url=/to"}),
        ("<link rel=next href=/to>", {}),
        ("<link rel='Prev nofollow' href=/to>", {}),
        ("<p>List", {"Link": "</to>; rel=next"}),
        ("<p><noscript><a href=/to>More</a></noscript>", {}),
        ("<div><template shadowrootmode=open><a href=/to>More</a></template></div>", {}),
        ("<p><template shadowrootmode=open><b><template shadowrootmode=closed><a href=/to></template></template>", {}),
        ("<template><a href=/{{id}}></a></template><a href=/to>More</a>", {}),
    ],
)
def test_what_counts_as_a_link(html, headers):
    assert list(answer(html, **headers).metadata.links.values()) == ["https://shop.example/to"]


def test_noindex_counts_in_noscript_and_on_files():
    assert answer(page(article("a"), "<noscript><meta name=robots content=noindex></noscript>")).visit.noindex
    assert answer("%PDF", Content_Type="application/pdf", X_Robots_Tag="noindex").visit.noindex
    assert not answer("%PDF", Content_Type="application/pdf").visit.noindex


def test_markup_in_noscript_is_under_the_limits_too():
    assert answer("<p><noscript><a href=/to>" + "<div>" * 20_000).visit.outcome == "too_large"


def test_too_many_names_are_noticed_in_well_formed_markup():
    assert "names" in answer(page("".join(f"<br a{n}>" for n in range(50_001)))).visit.error


def test_a_bot_challenge_is_told_from_a_page_about_one():
    challenge = "<title>Just a moment...</title><p>Checking your browser before you go on.<script>solve()</script>"
    assert answer(challenge).visit.is_challenge
    assert answer(challenge, 403).visit.is_challenge
    assert answer(challenge + article("bot checks")).visit.outcome == "page"
