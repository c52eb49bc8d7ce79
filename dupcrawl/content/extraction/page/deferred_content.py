"""Content that is in a page's HTML, but not where the walk reads: streamed parts, shadow roots and `noscript`.

Without it, different pages would have the same text. The tree of a page is never changed, only a copy.
"""

import re

from selectolax.lexbor import LexborNode

from dupcrawl.content.extraction.page.element_kinds import HIDDEN
from dupcrawl.content.extraction.page.outline import Outline
from dupcrawl.content.parsing.cost import excess_of
from dupcrawl.content.parsing.hidden_markup import holds_elements
from dupcrawl.content.parsing.html import Tree, parse

_SHADOW_ROOTS = "template[shadowrootmode],template[shadowroot]"
_TEMPLATE_TAG = re.compile(r"<(/?)template(?=[\s>])([^<>]*)>")
_NOSCRIPT = re.compile(r"<noscript\b.*?(?:(</noscript>)|\Z)", re.DOTALL)
# React sends a part with the id S:n, for the place of the template B:n or P:n.
_STREAMED_PARTS = '[hidden][id*="S:"]'
# Parts within parts are copied once for each level, so all copies together are limited to a multiple of the page.
_MOST_COPIES = 4
# Sizes of markup, in characters.
_LONGEST_PLEA = 1500
_SHORTEST_FALLBACK = 200


def defers_content(page: Outline) -> bool:
    """Whether the walk has passed a shadow root or a streamed part."""
    if any("shadowrootmode" in node.attrs or "shadowroot" in node.attrs for node in page.templates):
        return True
    return any(reason == HIDDEN and "S:" in (node.id or "") for _, node, reason in page.skipped)


def as_displayed(tree: Tree) -> Tree:
    """The page with its shadow roots and streamed parts in place."""
    html = tree.html or ""
    if tree.css_first(_SHADOW_ROOTS):
        tree = _parse_again(_TEMPLATE_TAG.sub(_as_plain_element, html), tree)
    if tree.css_first(_STREAMED_PARTS):
        tree = tree.clone()
        _place_streamed_parts(tree, budget=_MOST_COPIES * len(html))
    return tree


def with_noscript(tree: Tree) -> Tree:
    """The page as it is without scripts; the same tree if `noscript` has only tracking pixels and pleas."""
    real = (node for node in tree.css("body noscript") if not holds_elements(node))
    fallbacks = {node.html or "": node.text() for node in real if _is_fallback(node.text())}
    if not fallbacks:
        return tree
    html = _NOSCRIPT.sub(lambda found: fallbacks.get(found[0], "") if found[1] else found[0], tree.html or "")
    return _parse_again(html, tree)


def _is_fallback(markup: str) -> bool:
    if len(markup) < _SHORTEST_FALLBACK:
        return False
    return len(markup) > _LONGEST_PLEA or "javascript" not in markup.lower()


def _parse_again(html: str, original: Tree) -> Tree:
    """Parse changed markup, unless it breaks the limits on a page's cost."""
    encoded = html.encode(errors="replace")
    return original if excess_of(encoded) else parse(encoded)


def _as_plain_element(tag: re.Match[str]) -> str:
    is_end_tag, attributes = tag.groups()
    if is_end_tag:
        return "</shadow-root>"
    return "<shadow-root>" if "shadowroot" in attributes else f"<shadow-root hidden{attributes}>"


def _place_streamed_parts(tree: Tree, budget: int) -> None:
    """Move each part to the place that is kept for it; failing that, into <main>, or show it where it is."""
    places = {node.id: node for node in tree.css('[id*="B:"],[id*="P:"]')}
    main = tree.css_first("main")
    in_main = {part.mem_id for part in main.css(_STREAMED_PARTS)} if main else set()
    # The last comes first, since its place may be in an earlier part, and moving a part makes a copy.
    for part in reversed(tree.css(_STREAMED_PARTS)):
        name = part.id or ""
        place = places.get(name.replace("S:", "B:")) or places.get(name.replace("S:", "P:"))
        del part.attrs["hidden"]
        if budget < 0:
            continue
        budget -= len(part.html or "")
        if place is not None and not _is_within(place, part):
            place.insert_before(part)
            part.attrs["hidden"] = ""
        elif main is not None and not _is_within(main, part) and part.mem_id not in in_main:
            main.insert_child(part)
            part.attrs["hidden"] = ""


def _is_within(node: LexborNode, part: LexborNode) -> bool:
    """Searches the part, whose size is in the budget, where the node's ancestors would not be."""
    return any(inner.mem_id == node.mem_id for inner in part.traverse())
