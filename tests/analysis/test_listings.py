"""Listings and pages of content, on one site that has every kind."""

import pytest

from tests.content.pages import document, prose
from tests.support.offline import judged


def page(content, title="Page", head=""):
    return document(f"<main>{content}</main>", title).replace("</head>", f"{head}</head>")


def post(n):
    return f"<h1>About {n}</h1><p>{prose(n, 30)}</p>"


def each(template, numbers=range(4), sentences=3):
    return "".join(template.format(n=n, text=prose(n, sentences), own=prose(("own", n), sentences)) for n in numbers)


CARD = '<article><h2><a href="/p{n}">About {n}</a></h2><p>{text}</p></article>'
PRODUCT = '<div class=c><a href="/p{n}">Copper kettle, size {n}</a><div>$2{n}.00</div></div>'
RESULT = '<div class=r><div><a href="/p{n}">About {n}</a></div><div>{text}</div></div>'
LISTINGS = {
    "category": page(f"<h1>Kilns</h1><p>{prose('kilns', 2)}</p>{each(CARD)}"),
    "summaries-written-for-the-list": page(f"<h1>Kilns</h1>{each(CARD.replace('{text}', '{own}'))}"),
    "one-teaser": page(f"<h1>Tagged moss</h1>{each(CARD, [1])}"),
    "one-whole-post": page(f"<h1>Tagged peat</h1>{each(CARD, [2], 30)}"),
    "last-page-without-a-heading": page(each(CARD, [3], 30), "Blog, page 3"),
    "without-wrappers": page("<h1>News</h1>" + each('<h2><a href="p{n}">About {n}</a></h2><p>{text}</p>')),
    "overlay-links": page("<h1>News</h1>" + each('<div><h2>About {n}</h2><p>{own}</p><a href="/p{n}"></a></div>')),
    "one-overlay-after-a-footer": page(
        "<h1>News</h1>" + each('<article><h2>About {n}</h2><p>{text}</p><footer>Ann</footer><a href="/p{n}"></a>', [1])
    ),
    "read-more": page("<h1>News</h1>" + each('<div><h2>About {n}</h2><p>{text}</p><a href="/p{n}">More</a></div>')),
    "archive": page("<h1>Archive</h1><ul>" + each('<li><a href="/p{n}">About {n}</a> 3 May</li>', range(20)) + "</ul>"),
    "forum": page(
        "<h1>Kilns</h1><table>" + each('<tr><td><a href="/t{n}">Which kiln, {n}?</a><td>3<td>Ann') + "</table>"
    ),
    "search": page(f"<h1>Results</h1>{each(RESULT)}"),
    "shelf-with-a-long-text": page(f"<h1>Kettles</h1>{each(PRODUCT, range(12))}<p>{prose('kettles', 20)}</p>"),
    "one-post-under-a-byline": page(
        '<h1>Tagged elm</h1><article><header><h2><a href="/p1">About 1</a></h2><div><a href="/ann">Ann Lee</a></div>'
        f"<div>Editor</div></header><div><p>{prose(1, 30)}</p></div></article>"
    ),
    "shelf": page(f"<h1>Kettles</h1><p>Showing 1 to 4 of 4</p>{each(PRODUCT)}"),
}
CONTENT = {
    "p2": page(post(2)),
    "many-links": page("<h1>Guide</h1>" + each('<p>{own} See <a href="/p{n}">the notes about {n}</a>.</p>')),
    "best-of": page(f"<h1>The four best</h1>{each(CARD.replace('{text}', '{own}'), sentences=20)}"),
    "product": page(f"<h1>Tin kettle</h1><p>$12.00</p><p>Holds a litre.</p><h2>Goes with</h2>{each(CARD)}"),
    "thread": page(f"<h1>Which kiln?</h1>{each(RESULT.replace('{text}', '{own}'))}"),
    "functions": page("<h1>API</h1><dl>" + each('<dt>int open{n}(<a href="/p{n}">Kiln</a> *k)<dd>{own}') + "</dl>"),
    "other-sites": page("<h1>Friends</h1>" + each(CARD.replace("/p{n}", "https://example.net/{n}"))),
    "questions": page("<h1>Questions</h1>" + each(CARD.replace("/p{n}", "#q{n}"))),
    "p1?from=feed": page(f'<article><h2><a href="/p1">About 1</a></h2><p>{prose(1, 30)}</p></article>', "About 1"),
    "only-a-heading": page('<h1><div><a href="/p1">About 1</a></div></h1>'),
    "short-replies": page("<h1>Hi</h1>" + each('<div><h4><a href="/p{n}">user{n}</a></h4><p>{own}</p></div>')),
    "p1/print": page(f'<p><a href="/p1">About 1</a></p>{post(1)}'),
}


@pytest.fixture(scope="module")
def rows():
    posts = {f"p{n}": page(post(n)) for n in range(4)}
    return judged({f"/{path}": html for path, html in (posts | LISTINGS | CONTENT).items()}).rows


@pytest.mark.parametrize("path", LISTINGS)
def test_a_page_of_teasers_is_a_listing(rows, path):
    assert rows[f"/{path}"]["page_type"] == "listing"


@pytest.mark.parametrize("path", CONTENT)
def test_a_page_with_a_text_of_its_own_is_content(rows, path):
    assert rows[f"/{path}"]["page_type"] == "content"


def test_a_listing_is_known_within_the_users_content_selector():
    site = {"/kilns": LISTINGS["category"], "/p2": CONTENT["p2"]}
    rows = judged(site, content="main").rows
    assert [rows[path]["page_type"] for path in site] == ["listing", "content"]


@pytest.mark.parametrize(("is_described", "page_type"), [(True, "listing"), (False, "content")])
def test_a_teaser_may_quote_the_description_of_its_page(is_described, page_type):
    def described(n):
        return f'<meta name="description" content="{prose(("own", n), 3)}">' if is_described else ""

    site = {f"/p{n}": page(post(n), head=described(n)) for n in range(4)}
    site["/x"] = page(f"<h1>Results</h1>{each(RESULT.replace('{text}', '{own}'))}")
    assert judged(site).rows["/x"]["page_type"] == page_type
