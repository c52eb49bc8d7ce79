"""Content that is in a page's HTML, but not where the walk reads: streamed parts, shadow roots and `noscript`.

Without it, different pages would have the same text. Each function leaves its tree alone, and returns another.
"""

import re

from selectolax.lexbor import LexborNode

from dupcrawl.content.parsing.cost import excess_of
from dupcrawl.content.parsing.html import Tree, parse

_SHADOW_ROOTS = "template[shadowrootmode],template[shadowroot]"
_TEMPLATE_TAG = re.compile(r"<(/?)template(?=[\s>])([^<>]*)>")
# React sends a part with the id S:n, for the place of the template B:n or P:n.
_STREAMED_PARTS = '[hidden][id*="S:"]'
_MOST_STREAMED_PARTS = 200
# Sizes of markup, in characters.
_LONGEST_PLEA = 1500
_SHORTEST_FALLBACK = 200


def as_displayed(tree: Tree) -> Tree:
    """The page with its shadow roots and streamed parts in place; the same tree if it has none."""
    source = tree.raw_html  # far quicker to search than the tree
    if (b"shadowroot" in source or b"shadowRoot" in source) and tree.css_first(_SHADOW_ROOTS):
        tree = _parse_again(_TEMPLATE_TAG.sub(_as_plain_element, tree.html or ""), tree)
    if b"S:" in source and tree.css_first(_STREAMED_PARTS):
        tree = tree.clone()
        _place_streamed_parts(tree)
    return tree


def with_noscript(tree: Tree) -> Tree:
    """The page as it is without scripts; the same tree if `noscript` has only tracking pixels and pleas."""
    fallbacks = {node.html or "": node.text() for node in tree.css("body noscript") if _is_fallback(node.text())}
    if not fallbacks:
        return tree
    html = re.sub(r"<noscript\b.*?</noscript>", lambda found: fallbacks.get(found[0], ""), tree.html or "", flags=re.S)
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


def _place_streamed_parts(tree: Tree) -> None:
    """Move each part to the place that is kept for it; failing that, into <main>, or show it where it is."""
    parts = tree.css(_STREAMED_PARTS)
    places = {node.id: node for node in tree.css('[id*="B:"],[id*="P:"]')}
    main = tree.css_first("main")
    # The last comes first, since its place may be in an earlier part, and moving a part makes a copy.
    for number, part in reversed(list(enumerate(parts))):
        name = part.id or ""
        place = places.get(name.replace("S:", "B:")) or places.get(name.replace("S:", "P:"))
        del part.attrs["hidden"]
        if number >= _MOST_STREAMED_PARTS:
            continue
        if place is not None and not _is_within(place, part):
            place.insert_before(part)
            part.attrs["hidden"] = ""
        elif main is not None and not _is_within(main, part) and not _is_within(part, main):
            main.insert_child(part)
            part.attrs["hidden"] = ""


def _is_within(node: LexborNode | None, outer: LexborNode) -> bool:
    while node is not None and node.mem_id != outer.mem_id:
        node = node.parent
    return node is not None
