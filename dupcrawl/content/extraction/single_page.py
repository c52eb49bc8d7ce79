"""Read a page and apply, in order, the rules that need no more than the page itself."""

from collections.abc import Container

from selectolax.lexbor import LexborNode

from dupcrawl.content.extraction.boilerplate import drop_boilerplate
from dupcrawl.content.extraction.comments import drop_comments
from dupcrawl.content.extraction.forums import drop_post_frames
from dupcrawl.content.extraction.heading import drop_site_name, find_heading
from dupcrawl.content.extraction.main_content import drop_surroundings, find_main, narrow_to_main
from dupcrawl.content.extraction.outline import Box, Outline
from dupcrawl.content.extraction.telltale_lines import drop_repeated_links, drop_telling_lines
from dupcrawl.content.extraction.visible_text import HIDDEN, body_of, read
from dupcrawl.content.parsing.html import Tree

_NEXT_TO_NOTHING = 300
_WHOLE_PAGE = 1000


def survey(tree: Tree, url: str, ignored: Container[int] = ()) -> Outline:
    """The page with all that is not content dropped. `ignored` holds the `mem_id` of elements not to read."""
    page = _judge(read(body_of(tree), ignored), tree, url)
    if page.heading is None and page.size(page.boxes[0]) < _NEXT_TO_NOTHING and (veils := _veils(page)):
        unveiled = _judge(read(body_of(tree), ignored, unhidden=veils), tree, url)
        if unveiled.size(unveiled.boxes[0]) >= _WHOLE_PAGE:
            return unveiled
    return page


def _veils(page: Outline) -> set[int]:
    """Hidden elements that may be the whole page, waiting for a script to show them or to move them into place.

    Without them, all pages of such a site would have the same text.
    """
    return {
        node.mem_id
        for _, node, reason in page.skipped
        if reason == HIDDEN and (_is_streamed(node) or node.css_first("h1,main"))
    }


def _is_streamed(node: LexborNode) -> bool:
    return "hidden" in node.attributes and node.id is not None and node.next is not None and node.next.tag == "script"


def _judge(page: Outline, tree: Tree, url: str) -> Outline:
    page.url = url
    page.measure()
    element = tree.head.css_first("title") if tree.head else None
    title = element.text() if element else ""
    page.main = find_main(page)
    page.heading = find_heading(page, title, page.main)
    if page.main:
        narrow_to_main(page, page.main)
    drop_site_name(page, title)
    clean(page, page.main or page.boxes[0])
    return page


def clean(page: Outline, scope: Box) -> None:
    """Drop what is no content from a box that is known to hold the content."""
    drop_comments(page, scope)
    drop_boilerplate(page, scope)
    drop_post_frames(page, scope)
    drop_telling_lines(page, scope)
    drop_repeated_links(page, scope)
    drop_surroundings(page, scope)
    page.measure()
