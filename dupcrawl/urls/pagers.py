"""How the pages of a list are addressed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl import limits
from dupcrawl.urls import parameter_name, split, without_parameter
from dupcrawl.urls.parameters import Role, role_of

_PAGE_WORD = "paged?|seite|pagina|página"
_NUMBERED_PAGE = re.compile(rf"\b(?:{_PAGE_WORD})[=/-]?\d")
_PAGE_COUNT = re.compile(rf"\W*\b(?:{_PAGE_WORD}) [0-9]+(?: ?(?:of|von|de|sur|di|/) ?[0-9]+)?\W*")
# The last number of a path, as in /page/2/, /blog/2 and /index2.html.
_PATH_COUNTER = re.compile(rf"([/_-](?:{_PAGE_WORD}))?[/_-]?(?<![0-9])([0-9]{{1,9}})(?=/?$|\.\w+$)", re.IGNORECASE)
_NUMBER = re.compile("[0-9]{0,9}")


class Count(NamedTuple):
    """A number in a URL that may say which page of a list it is."""

    parameter: str  # empty if it is in the path
    number: int
    list_url: str  # the URL without it
    is_named: bool  # as a pager
    spelling: str  # like ?page=2 or /page/2


def counts_in(url: str) -> Iterator[Count]:
    parts = split(url)
    for pair in parts.parameters[: limits.PARAMETERS_COMPARED]:
        name, value = parameter_name(pair), pair.partition("=")[2]
        role = role_of(name)
        if role in (Role.PAGER, Role.UNKNOWN) and _NUMBER.fullmatch(value):
            yield Count(name, int(value or 0), without_parameter(url, name), role == Role.PAGER, f"?{pair}")
    if found := _PATH_COUNTER.search(parts.path):
        path = parts.path[: found.start()] + parts.path[found.end() :]
        yield Count("", int(found[2]), parts._replace(path=path or "/").url, bool(found[1]), found[0])


def is_pager_link(href: str) -> bool:
    """Whether a link leads to a numbered page of a list, by its path or its query."""
    return _NUMBERED_PAGE.search(href) is not None


def without_page_count(words: str) -> str:
    """A heading or title in lower case, without the likes of "page 2 of 9"."""
    return _PAGE_COUNT.sub(" ", words).strip()
