"""Work that is spared, without a change to any text."""

import pytest

from dupcrawl import extract_text
from dupcrawl.content.extraction import ExtractionHints, explain_blocks
from dupcrawl.content.page_reader import PageReader
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.stages import Stages
from dupcrawl.options.table import Options
from tests.support.sites import article, document, page, prose

LINKS = "".join(f'<li><a href="/{n}">Department {n}</a></li>' for n in range(40))
MENU = f'<div class="main-menu"><ul>{LINKS}</ul></div>'
BODY = page(article("a")).encode()


def reader(**options):
    return PageReader(Stages.of(Options().updated(options)))


def text_and_url(tree, url, hints):
    return f"{tree.body.text()} {url}"


def test_a_large_menu_is_one_dropped_block():
    blocks = explain_blocks(parse(document(MENU + article("a"))), "https://shop.test/a", ExtractionHints())
    assert [block.reason for block in blocks if not block.kept] == ["a large menu"]


def test_a_menu_that_is_all_of_an_index_is_its_text():
    assert "Department 39" in extract_text(document(f"<h1>Departments</h1>{MENU}"))


@pytest.mark.parametrize("content", [f"<p>{prose('own', 2)}</p>", f"<div>{prose('own', 20)}</div>"])
def test_a_box_with_content_is_read_although_it_is_named_as_a_menu(content):
    html = document(f'<h1>Title</h1><div class="navbar">{content}<ul>{LINKS}</ul></div><p>{prose("rest", 6)}</p>')
    blocks = explain_blocks(parse(html), "https://shop.test/a", ExtractionHints())
    assert "a large menu" not in {block.reason for block in blocks}


def test_a_body_that_comes_again_is_read_once():
    pages = reader()
    first = pages.read(BODY, "https://shop.test/a")
    assert pages.read(BODY, "https://shop.test/a/?utm_source=mail") is first


@pytest.mark.parametrize(
    "url", ["https://other.test/a", "https://shop.test/de/a", "https://shop.test/2.0/a", "https://shop.test/forum/a"]
)
def test_a_body_is_read_again_where_its_url_may_change_the_reading(url):
    pages = reader()
    first = pages.read(BODY, "https://shop.test/a")
    assert pages.read(BODY, url) is not first


def test_the_teasers_of_one_body_lead_where_each_url_takes_them():
    items = "".join(f'<div><h2><a href="{n}">Post {n}</a></h2><p>{prose(n, 2)}</p></div>' for n in range(8))
    listing, pages = page(f"<h1>Posts</h1>{items}").encode(), reader()
    for folder in ("https://shop.test/news/", "https://shop.test/blog/"):
        assert pages.read(listing, folder).reading.teasers[0].url == f"{folder}0"


def test_an_extractor_of_the_users_is_asked_about_every_url():
    pages = reader(extractor=f"{__name__}.text_and_url")
    assert [pages.read(BODY, f"https://shop.test/{name}").raw_text[-1] for name in "ab"] == ["a", "b"]
