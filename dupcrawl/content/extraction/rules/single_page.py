"""Read a page and apply, in order, the rules that need no more than the page itself."""

from collections.abc import Container, Iterator

from selectolax.lexbor import LexborNode

from dupcrawl.content.extraction.page.address import Address, address_of
from dupcrawl.content.extraction.page.deferred_content import as_displayed, defers_content, with_noscript
from dupcrawl.content.extraction.page.element_kinds import HIDDEN, LARGE_MENU
from dupcrawl.content.extraction.page.outline import Box, Outline
from dupcrawl.content.extraction.page.visible_text import body_of, read
from dupcrawl.content.extraction.rules.boilerplate import drop_boilerplate
from dupcrawl.content.extraction.rules.comments import drop_comments, drop_reviews
from dupcrawl.content.extraction.rules.forums import drop_post_frames
from dupcrawl.content.extraction.rules.heading import drop_site_name, find_heading
from dupcrawl.content.extraction.rules.main_content import drop_surroundings, find_main, narrow_to_main
from dupcrawl.content.extraction.rules.passing_details import drop_passing_details
from dupcrawl.content.extraction.rules.telltale_lines import drop_repeated_links, drop_telltale_lines
from dupcrawl.content.parsing.html import Tree

# Sizes in characters.
_NEXT_TO_NOTHING = 300
_SHORTEST_PAGE = 200


def outline_page(tree: Tree, url: str, ignore: str | None = None) -> Outline:
    """Read a page and drop all that is not content. `ignore` is a selector of elements not to read.

    The outline's boxes may belong to another tree, which is its `tree`.
    """
    page = _outline(tree, address_of(url), ignore, skips_menus=True)
    if page.size(page.body) < _NEXT_TO_NOTHING and any(reason == LARGE_MENU for _, _, reason in page.skipped):
        page = _outline(tree, page.address, ignore)  # on an index, the menu may be the content
    size = page.size(page.body)
    if size >= _NEXT_TO_NOTHING:
        return page
    for fuller in _fuller_readings(page, ignore):
        if fuller.size(fuller.body) >= size + _SHORTEST_PAGE:
            return fuller
    return page


def matching_ids(tree: Tree, css: str | None) -> set[int]:
    """The `mem_id` of each element that a user's selector matches."""
    return {node.mem_id for node in tree.css(css)} if css else set()


def _fuller_readings(page: Outline, ignore: str | None) -> Iterator[Outline]:
    """Other ways to read a page that shows next to nothing."""
    tree = page.tree
    wrappers = set() if page.heading else _hidden_page_wrappers(page)
    if wrappers:
        yield _outline(tree, page.address, ignore, wrappers)
    without_scripts = with_noscript(tree)
    if without_scripts is not tree:
        yield _outline(without_scripts, page.address, ignore)


def _hidden_page_wrappers(page: Outline) -> set[int]:
    """The hidden elements that may be the whole page, waiting for a script to show them or to move them into place.

    Without them, all pages of such a site would have the same text.
    """
    return {
        node.mem_id
        for _, node, reason in page.skipped
        if reason == HIDDEN and (_is_streamed(node) or node.css_first("h1,main"))
    }


def _is_streamed(node: LexborNode) -> bool:
    """Whether the element is sent as streamed parts of a page are: hidden, with an id and a script after it."""
    return "hidden" in node.attributes and node.id is not None and node.next is not None and node.next.tag == "script"


def _outline(
    tree: Tree, address: Address, ignore: str | None, unhidden: Container[int] = (), skips_menus: bool = False
) -> Outline:
    page = read(body_of(tree), matching_ids(tree, ignore), unhidden=unhidden, skips_menus=skips_menus)
    if not unhidden and defers_content(page):
        tree = as_displayed(tree)
        page = read(body_of(tree), matching_ids(tree, ignore))
    page.address = address
    page.measure()
    element = tree.head.css_first("title") if tree.head else None
    title = element.text() if element else ""
    page.main = find_main(page)
    page.heading = find_heading(page, title, page.main)
    if page.main:
        narrow_to_main(page, page.main)
    drop_site_name(page, title)
    clean(page, page.main or page.body)
    return page


def clean(page: Outline, scope: Box) -> None:
    """Drop what is no content from a box that is known to hold the content."""
    drop_comments(page, scope)
    drop_boilerplate(page, scope)
    drop_reviews(page, scope)
    drop_post_frames(page, scope)
    drop_telltale_lines(page, scope)
    drop_passing_details(page, scope)
    drop_repeated_links(page, scope)
    drop_surroundings(page, scope)
    page.measure()
