"""What a page's scripts and meta tags give away, without running anything."""

import re

from dupcrawl.content.parsing.html import Tree

# Only at a script's start, or after a line or two that build the address. Deeper down it waits for an event.
_MOST_SCRIPT_LENGTH = 600
_LEAVES = re.compile(r"\blocation(?:\.href)?\s*=(?!=)|\blocation\.(?:replace|assign)\s*\(")
_WAITS_FOR_VISITOR = re.compile(r"click|submit|change|\bif\b", re.IGNORECASE)
_SHOPIFY_TAG = 'meta[name^="shopify-"]'


def redirects_by_script(tree: Tree) -> bool:
    """Whether a short inline script sends every visitor on to another address."""
    for script in tree.css("script:not([src])"):
        code = script.text(deep=False)
        if len(code) <= _MOST_SCRIPT_LENGTH and _LEAVES.search(code) and not _WAITS_FOR_VISITOR.search(code):
            return True
    return False


def generators(tree: Tree) -> list[str]:
    """What the page says it was made with, in lower case."""
    names = [(tag.attrs.get("content") or "").lower() for tag in tree.css('meta[name="generator" i]')]
    if tree.css_first(_SHOPIFY_TAG):
        names.append("shopify")
    return names
