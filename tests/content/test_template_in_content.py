"""Template that stands in or right beside the content, and the content that looks like it."""

import pytest

from dupcrawl.content.extraction import ExtractionHints
from tests.content.pages import audit, document, prose, story, story_text, text_of

FIELDS = "<h2>Tell other buyers</h2><label>Name</label><input><textarea></textarea><p>We read each opinion first.</p>"
PRODUCT = f"<h1>Tin kettle</h1><p>$12.00</p><p>{prose('kettle', 3)}</p>"
PRODUCT_TEXT = f"Tin kettle\n$12.00\n{prose('kettle', 3)}"
REVIEWS = f"<div class=reviews><p>{prose('first', 9)}</p><p>{prose('second', 9)}</p></div>"


def in_main(content):
    return document(f"<main>{content}</main>")


@pytest.mark.parametrize(
    "page",
    [
        "<span class=pill>Release: {version}</span><div><h1>About {n}</h1><p>{text}</p></div>",
        "<div>You are reading about release {version}, which is not the latest.</div><h1>About {n}</h1><p>{text}</p>",
    ],
)
def test_a_version_badge_is_template(page):
    pages = [(version, n) for version in ("1.0", "2.0", "Next") for n in range(6)]
    site = {f"/{v}/{n}": in_main(page.format(version=v, n=n, text=prose(n))) for v, n in pages}
    found = audit(site)
    assert all(found.texts[f"/{version}/{n}"] == story_text(n) for version, n in pages)
    pasted = ExtractionHints(ignore=found.learned.selectors[0]["selector"])
    assert audit({"/a": site["/1.0/0"]}, hints=pasted).texts["/a"] == story_text(0)


def test_a_badge_under_the_heading_is_template_if_the_url_names_its_version():
    page = "<h1>About {n}</h1><p>Release {version}</p><p>{text}</p>"
    pages = {(v, n): in_main(page.format(version=v, n=n, text=prose(n))) for v in ("1.0", "2.0") for n in range(8)}
    assert audit({f"/{v}/{n}": html for (v, n), html in pages.items()}).texts["/1.0/3"] == story_text(3)
    assert "Release 1.0" in audit({f"/{n}-{v}": html for (v, n), html in pages.items()}).texts["/3-1.0"]


def test_a_line_that_numbers_each_page_stays():
    texts = audit({f"/{n}": in_main(f"<p>Episode {n}</p>{story(n)}") for n in range(8)}).texts
    assert texts["/3"] == f"Episode 3\n{story_text(3)}"


def test_a_review_form_goes_with_or_without_its_tag():
    assert text_of(f"{PRODUCT}<form>{FIELDS}</form>") == PRODUCT_TEXT
    assert audit({f"/{n}": in_main(f"{story(n)}<div>{FIELDS}</div>") for n in range(5)}).texts["/1"] == story_text(1)


def test_reviews_go_from_a_product_but_not_from_a_page_of_reviews():
    assert text_of(PRODUCT + REVIEWS) == PRODUCT_TEXT
    assert prose("first", 9) in text_of(PRODUCT.replace("Tin kettle", "Reviews of the tin kettle") + REVIEWS)
    assert prose("first", 9) in text_of(story("kettles") + REVIEWS)


@pytest.mark.parametrize("languages", [2, 24])
def test_a_short_page_loses_the_links_that_long_pages_lose(languages):
    def chapter(language, n):
        bar = f'<ul class=q><li><a href="/">Back {language}</a><li>The book {language}<li><a href="/">On</a></ul>'
        return document(f"{bar.replace('On', f'On {language}')}<div>{story((n, n and language), 12 if n else 2)}</div>")

    names = "abcdefghijklmnopqrstuvwx"[:languages]
    texts = audit({f"/{language}/{n}": chapter(language, n) for language in names for n in range(6)}).texts
    assert {texts[f"/{language}/0"] for language in names} == {story_text((0, 0), 2)}


def test_text_that_no_block_wraps_can_be_template():
    page = "<center><div>{}</div><small>" + prose("legal") + "</small></center>"
    found = audit({f"/{n}": document(page.format(story(n))) for n in range(5)})
    assert found.texts["/1"] == story_text(1)
    assert [entry["selector"] for entry in found.learned.selectors] == ["body > center > small"]


def test_a_tag_with_an_odd_name_gets_a_valid_selector():
    site = {f"/{n}": document(f"<info@shop.test><div>{prose('top')}</div><div>{story(n)}</div>") for n in range(5)}
    pasted = ExtractionHints(ignore=audit(site).learned.selectors[0]["selector"])
    assert audit({"/1": site["/1"]}, hints=pasted).texts["/1"] == story_text(1)


@pytest.mark.parametrize("age", ["2m", "14h", "asked 3 hours ago", "vor 5 Minuten", "just now"])
def test_ages_and_avatar_letters_go(age):
    row = f'<div><div>K</div><div><a href="/k">kestrel</a></div><div>{age}</div><div>Which kiln?</div></div>'
    assert text_of(f"<h1>Topics</h1>{row}") == "Topics\nkestrel\nWhich kiln?"


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("<div>2m</div>", "2m"),
        ('<div><div><a href="/c">Cable</a></div><div>2m</div><div>$5</div></div>', "2m"),
        ('<table><tr><th><a href="/l">Length</a><td>2m</table>', "2m"),
        ("<p>We met two hours ago, or 3 hours ago.</p>", "We met two hours ago, or 3 hours ago."),
        ('<div>L</div><div><a href="/s">Size guide</a></div>', "L"),
    ],
)
def test_measures_and_sentences_stay(body, kept):
    assert kept in text_of(f"<h1>Cable</h1>{body}").split("\n")


def test_a_subject_line_with_links_stays():
    subject = '<div>Extend the guide <a href="/t">tip</a> <a href="/d">development</a></div>'
    assert text_of(f"<div>{subject}<div>{prose('diff')}</div></div>").startswith("Extend the guide")


def test_a_long_line_counts_once_except_in_a_table():
    line = prose("twice", 2)
    assert text_of(f"<h1>Title</h1><p>{line}</p><div>{line}</div>").count(line) == 1
    assert text_of(f"<h1>Title</h1><table><tr><td>{line}<tr><td>{line}</table>").count(line) == 2


def test_cards_named_as_promotions_stay_if_they_are_the_page():
    cards = "".join(f"<div class=promo><p>{prose(n, 2)}</p></div>" for n in range(4))
    assert prose(0, 2) in text_of(f"<h1>Trails</h1>{cards}")
    assert prose(0, 2) not in text_of(story("a", 30) + cards)
