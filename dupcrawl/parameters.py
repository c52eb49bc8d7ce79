"""What a URL's parameters do, as far as their names tell: turn the page, set its size, or name an item."""

import re

from dupcrawl.urls import parameter_name

# A name may have a prefix, as in product_page, list.page and tx_news[page].
_PREFIX = r"(?:.*[_\[.-])?"
_PAGE_NUMBER = re.compile(
    rf"{_PREFIX}(?:p|pg|pn|paged?|pagenum(?:ber)?|pageno|page_(?:num(?:ber)?|no)|seite|pagina)\]?"
)
_PAGE_SIZE = re.compile(rf"{_PREFIX}per[_-]?page\]?")
_OFFSET = re.compile(r"offset|start|from|skip|limitstart|cursor|after|before")
_ITEM = re.compile(
    r"(?:.*_)?(?:[pn]|item|product|article|post|page|topic|thread|news|doc)?id"
    r"|sku|item|product|article|post|story|topic|thread|slug|title|t"
)
_FIRST_PAGE_NUMBERS = ("", "0", "1")
_FIRST_OFFSETS = ("", "0")
_NUMBERED_PAGE = re.compile(r"\bpaged?[=/-]?\d")


def is_pager_link(href: str) -> bool:
    """Whether a link leads to a numbered page of a list, by its path or its query."""
    return _NUMBERED_PAGE.search(href) is not None


def selects_other_content(pair: str) -> bool:
    """Whether `name=value` asks for a later page of a list, or for another item."""
    name = parameter_name(pair).lower()
    value = pair.partition("=")[2]
    if _PAGE_SIZE.fullmatch(name):
        return False
    if _PAGE_NUMBER.fullmatch(name):
        return value not in _FIRST_PAGE_NUMBERS
    if _OFFSET.fullmatch(name):
        return value not in _FIRST_OFFSETS
    return _ITEM.fullmatch(name) is not None
