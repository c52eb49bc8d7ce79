import pytest

from tests.content.pages import link_list, prose, story, story_text, text_of

CARDS = "".join(f"<div><a href=/{n}>Walking boots {n}</a><p>£{n}9.00</p></div>" for n in range(4))
FRAMES = ["<main>{}</main>", "<article>{}</article>", "<div class=x>{}</div>", "{}"]


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    "byline",
    [
        "<p>By Ann Lee, 3 March 2024</p>",
        "<p>Posted on March 3, 2024 by <a href=/ann>ann</a></p>",
        "<div>By Ann Lee</div><div>2024-03-03</div>",
        "<p>March 3, 2024 | by Ann Lee</p>",
        "<p>Ann Lee · Mar 3 · 5 min read</p>",
        "<p>Veröffentlicht am 3. März 2024 von Anna</p>",
        "<p>Publié le 3 mars 2024 par Anne</p>",
        "<p class=byline>Ann Lee</p>",
        "<div class=entry-meta><a href=/ann>Ann Lee</a> <time>3 March 2024</time></div>",
        "<p><span class=author>Ann Lee</span> <time>3 March 2024</time></p>",
        "<p><a rel=author href=/ann>Ann Lee</a>, <time>3 March 2024</time></p>",
    ],
)
def test_bylines_go(frame: str, byline: str) -> None:
    assert text_of(frame.format(f"<h1>About a</h1>{byline}<p>{prose('a')}</p>")) == story_text("a")


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    "extra",
    [
        "<p>Tags: <a href=/a>oak</a>, <a href=/b>elm</a></p>",
        "<p><a rel=tag href=/a>oak</a> <a rel=tag href=/b>elm</a></p>",
        "<ul class=tags><li><a href=/a>oak</a><li><a href=/b>elm</a></ul>",
        "<div class=tags><span>oak</span> <span>elm</span></div>",
        "<h3>Tags</h3><ul><li><a href=/a>oak</a><li><a href=/b>elm</a></ul>",
        f"<footer>{prose('footer', 30)}</footer>",
        f"<div class=site-footer>{prose('footer', 3)}</div>",
        f"<aside><h2>Elsewhere</h2>{link_list(1, 12)}</aside>",
        f"<div class=sidebar>{link_list(1, 40)}</div>",
        f"<div role=navigation>{link_list(1)}</div>",
        f"<h2>Related posts</h2>{link_list(1)}",
        f"<section><h2>Customers also bought</h2>{CARDS}</section>",
        f"<div class=related-products>{CARDS}</div>",
        "<div class=share><a href=/s>Post it</a></div>",
        "<div id=cookie-notice>We count visits.</div>",
        "<p>Page generated in 0.04 seconds</p>",
        "<p>Built in 3 ms</p>",
        "<p>© 2024 Example Ltd</p>",
        "<p><a href=/>Back to the article</a></p>",
        "<p><a rel=prev href=/1>Older story</a> <a rel=next href=/3>Newer story</a></p>",
    ],
)
def test_template_goes_even_inside_the_content(frame: str, extra: str) -> None:
    assert text_of(frame.format(story("a") + extra)) == story_text("a")


@pytest.mark.parametrize(
    "body",
    [
        f"<main><div>{story('a')}</div><div><h3>Elsewhere</h3>{link_list(1)}</div></main>",
        f"<main><article>{story('a')}</article><div>{link_list(1, 20)}</div></main>",
        f"<main><h1>About a</h1><div><div><p>{prose('a')}</p></div><div>{link_list(1)}</div></div></main>",
        f"<table><tr><td>{link_list(1, 30)}<td>{story('a')}</table>",
        f"<div>Free delivery</div><div>{story('a')}</div><div><a href=/>Home</a> | <a href=/t>Terms</a></div>",
        f"<header><h1>Example</h1><p>Good things</p></header><div>{story('a')}</div>",
        f"<header><h1><a href=/>Example</a></h1></header><main><h2>About a</h2><p>{prose('a')}</p></main>",
        f"<header><h1>About a</h1>{link_list(1)}</header><main><p>{prose('a')}</p></main><p>{prose('end')}</p>",
        f"<article>{story('a')}</article><aside>{prose('tip', 20)}</aside>",
        f"<div class=sidebar>{story('a')}</div>",
        f"<h1>About a</h1><div class='sidebar share menu'><p>{prose('a')}</p></div>",
        f"<h1>About a</h1><div class=comments-wrapper><p>{prose('a')}</p></div>",
        f"<form><nav><a href=/>Home</a><main>{story('a')}</main>",
        f"<p>Example</p>{story('a')}<p>Printed from example.org</p>",
    ],
)
def test_one_story_in_many_layouts(body: str) -> None:
    assert text_of(body, "About a | Example") == story_text("a")


@pytest.mark.parametrize("frame", ["<main>{}{}</main>", "<main><article>{}</article>{}</main>", "<div>{}</div>{}"])
@pytest.mark.parametrize(
    ("detail", "words"),
    [
        ("<p class=price>19.00</p>", "19.00"),
        ("<aside><p>£19.00</p><a href=/cart>Buy now</a></aside>", "£19.00"),
        ("<div class=sidebar><p>19,00 €</p><a href=/cart>In den Korb</a></div>", "19,00 €"),
        ("<div class=product_meta>SKU: AB-12 Category: <a rel=tag href=/c>Boots</a></div>", "AB-12"),
        ("<div class=meta><span class=sku>ABC</span> <a href=/c>Boots</a></div>", "ABC"),
        ("<form><p>$19</p><button>Buy</button></form>", "$19"),
        ("<form><p>Colour: red</p><button>Buy</button></form>", "Colour: red"),
        ("<p><time>12 May 2025</time></p>", "12 May 2025"),
        ("<p class=date>Monday 12 May 2025</p>", "12 May 2025"),
        ("<div class=meta><a href=/hall>Town hall</a> 12 May 2025, 19:30</div>", "12 May 2025"),
        ("<div class=event-meta><a href=/hall>Town hall</a> 12 May 2025</div>", "12 May 2025"),
        ("<p>Built in 1920</p>", "1920"),
        ("<p>By March 2025 the bridge will have been rebuilt in stone.</p>", "bridge"),
        ("<table><tr><th>Weight<td>15 kg</table>", "15 kg"),
        ("<blockquote>Splendid<footer>A. Lee</footer></blockquote>", "A. Lee"),
        ("<section id=cookies><h2>Cookies</h2><p>How a jar stores them.</p></section>", "jar"),
        ("<div class='has-sidebar tag-social'><p>More to say.</p></div>", "More to say."),
    ],
)
def test_what_tells_pages_apart_stays(frame: str, detail: str, words: str) -> None:
    text = text_of(frame.format(story("a"), detail))
    assert text.startswith(story_text("a"))
    assert words in text


def test_a_price_beside_main_stays() -> None:
    assert text_of(f"<main>{story('a')}</main><div>£19.00</div><div>Hello</div>") == story_text("a") + "\n£19.00"


def test_an_events_date_stays_where_a_byline_would_go() -> None:
    body = "<article class={}><h1>Fair</h1><div class=entry-date>12 May 2025</div><p>Stalls and music.</p></article>"
    assert text_of(body.format("event")) == "Fair\n12 May 2025\nStalls and music."
    assert text_of(body.format("post")) == "Fair\nStalls and music."


@pytest.mark.parametrize(
    "body",
    [
        f"<main><h1>Boots</h1>{link_list('x')}</main>",
        f"<main>{story('boots', 30)}{link_list('x')}</main>",
        f"<div>{story('boots')}{link_list('x')}</div>",
        f"<main><div>{story('boots')}</div><div>{link_list('x', 12)}</div></main>",
        f"<main><div>{story('boots')}</div><div class=products>{link_list('x')}</div></main>",
        f"<main><div>{story('boots')}</div><div>{link_list('x')}</div><nav class=pagination>2</nav></main>",
        f"<main><div>{story('boots')}</div><div>{link_list('x')}</div><nav><a rel=next href=?page=2>2</a></nav></main>",
        f"<main>{story('boots', 3)}<div class=search-results>{link_list('x')}</div></main>",
        f"<main><h1>Boots</h1><div class=sidebar>{link_list('x')}</div></main>",
        f"<main><h1>News</h1><h2>Latest posts</h2>{link_list('x')}</main>",
        f"<main>{story('news', 2)}<h2>Latest posts</h2>{link_list('x', 12)}</main>",
        link_list("x"),
    ],
)
def test_a_listings_items_stay_though_they_are_links(body: str) -> None:
    assert "Entry x number 4" in text_of(body)


def test_a_link_that_every_item_repeats_goes() -> None:
    items = "".join(f"<h2><a href=/{n}>Item {n}</a></h2><p><a href=/{n}>Read more</a></p>" for n in range(4))
    assert text_of(f"<h1>All</h1>{items}") == "All\nItem 0\nItem 1\nItem 2\nItem 3"


def test_a_heading_without_a_heading_tag_survives_its_header() -> None:
    body = f"<div class=header>{link_list(1)}<div class=title>Reed class</div></div><p>{prose('a')}</p>"
    assert text_of(body, "Lib: Reed class") == f"Reed class\n{prose('a')}"


def test_a_named_title_beats_section_headings() -> None:
    body = f"<div class=header><div class=title>Reeds</div></div><p>{prose('a')}</p><h1>Cutting</h1><p>{prose('b')}</p>"
    assert text_of(body, "Lib: Reeds") == f"Reeds\n{prose('a')}\nCutting\n{prose('b')}"


@pytest.mark.parametrize(
    "notice",
    [
        "<div>(Redirected from <a href=/b>B</a>)</div>",
        "<div class=noprint>From the village wiki</div>",
        "<p>This is the printable version of the page.</p>",
        "<div class=toc><a href=#one>One</a> <a href=#two>Two</a></div>",
    ],
)
def test_notices_about_the_view_go(notice: str) -> None:
    assert text_of(f"<h1>About a</h1>{notice}<p>{prose('a')}</p>") == story_text("a")


def test_a_chapter_that_is_its_table_of_contents_keeps_it() -> None:
    assert "Entry x number 4" in text_of(f"{story('a', 2)}<div class=toc>{link_list('x')}</div>")


def test_a_short_aside_beside_an_article_stays() -> None:
    assert text_of(f"<article>{story('a')}</article><aside>12 May 2025</aside>") == story_text("a") + "\n12 May 2025"


def test_related_teasers_go_however_short_their_links_and_so_do_short_tags():
    teasers = "".join(f"<div><a href=/{n}>No {n}</a><p>{prose(n, 2)}</p></div>" for n in range(3))
    assert text_of(f"<main>{story('a')}<div><h3>You may like</h3>{teasers}</div></main>") == story_text("a")
    assert text_of(f"<main>{story('a')}<p>Tags: <a href=/c>C</a>, <a href=/r>R</a></p></main>") == story_text("a")
