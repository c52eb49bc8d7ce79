"""How the pages of a list are addressed, as far as names tell."""

import re

from dupcrawl.urls import parameter_name, split
from dupcrawl.urls.parameters import Role, role_of

_PAGE_WORD = "paged?|seite|pagina"
_NUMBERED_PAGE = re.compile(rf"\b(?:{_PAGE_WORD})[=/-]?\d")
_PAGE_IN_PATH = re.compile(rf"[/_-](?:{_PAGE_WORD})[/_-]?([0-9]+)(?=/?$|\.\w+$)", re.IGNORECASE)
_FIRST_PAGE_NUMBERS = ("", "0", "1")


def is_pager_link(href: str) -> bool:
    """Whether a link leads to a numbered page of a list, by its path or its query."""
    return _NUMBERED_PAGE.search(href) is not None


def is_later_page(url: str) -> bool:
    """Whether the URL asks for a list's second page or a later one."""
    parts = split(url)
    numbers = [pair.partition("=")[2] for pair in parts.parameters if _is_pager(pair)]
    numbers += _PAGE_IN_PATH.findall(parts.path)
    return any(number not in _FIRST_PAGE_NUMBERS for number in numbers)


def without_pager(url: str) -> str:
    """The address of the list that a page belongs to, apart from a trailing slash."""
    parts = split(url)
    query = "&".join(pair for pair in parts.parameters if not _is_pager(pair))
    path = _PAGE_IN_PATH.sub("", parts.path)
    return parts._replace(path=path or "/", query=query).url


def _is_pager(pair: str) -> bool:
    return role_of(parameter_name(pair)) == Role.PAGER
