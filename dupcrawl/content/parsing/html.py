"""The one HTML5 parse of a page. Markup from a site must pass `cost.excess_of` first."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

Tree = LexborHTMLParser


def parse(html: str | bytes) -> Tree:
    """Build the tree as a browser with scripting on does. Bytes must be UTF-8."""
    # Mutation events take quadratic time over the options of a select.
    return LexborHTMLParser(html, scripting=True, options=LexborDocumentOptions.WO_EVENTS)
