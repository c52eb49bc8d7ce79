"""The one HTML5 parse of a page. Markup from a site must pass `excess_of` first."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from dupcrawl.content.parsing.cost import excess_of

__all__ = ["Tree", "excess_of", "parse"]

Tree = LexborHTMLParser


def parse(html: str | bytes) -> Tree:
    """Build the tree as a browser with scripting on does. Bytes must be UTF-8."""
    # Mutation events take quadratic time over the options of a select.
    return LexborHTMLParser(html, scripting=True, options=LexborDocumentOptions.WO_EVENTS)
