"""Markup that a search engine reads, but that the parser leaves out of the tree: `noscript` and shadow roots."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

from dupcrawl.content.parsing.cost import TooCostly, excess_of
from dupcrawl.content.parsing.html import Tree, parse

_LINK_OR_META = re.compile(r"<(?:a|area|i?frame|meta)\s", re.IGNORECASE)
_WRAPPER = re.compile(r"<(?:noscript|template(?=[^<>]*\sshadowroot(?:mode)?=))", re.IGNORECASE)


def parse_hidden(nodes: Iterable[LexborNode]) -> Tree | None:
    """One tree of what these `noscript` and `template` elements hold, if there is a link or a meta tag in it."""
    markup = "".join(filter(_LINK_OR_META.search, map(_markup_in, nodes)))
    if not markup:
        return None
    html = _WRAPPER.sub("<span", markup).encode(errors="replace")
    if excess := excess_of(html):
        raise TooCostly(excess)
    return parse(html)


def holds_elements(node: LexborNode) -> bool:
    """True only inside SVG, where a `noscript` or `template` hides nothing from the tree, and may hold another."""
    return next(node.iter(), None) is not None


def _markup_in(node: LexborNode) -> str:
    if holds_elements(node):
        return ""
    if node.tag == "noscript":
        return node.text()
    is_shadow_root = "shadowrootmode" in node.attrs or "shadowroot" in node.attrs
    return (node.html or "") if is_shadow_root else ""
