"""Queries that a site builds from the address before, and that so grow without end. The URL alone shows it."""

import re
from urllib.parse import unquote

from dupcrawl.urls import split

# A character that was escaped three times over, for a URL or for HTML.
_ESCAPED_AGAIN = re.compile(r"%2525[0-9A-Fa-f]{2}|(?:amp(?:;|%(?:25)?3B)){3}")
_ESCAPINGS_UNDONE = 2


def feeds_on_itself(url: str) -> bool:
    query = url.partition("?")[2]
    if not query:
        return False
    return bool(_ESCAPED_AGAIN.search(query)) or any(map(_nests_itself, split(url).parameters))


def _nests_itself(parameter: str) -> bool:
    """Whether the value is an address with this very parameter, as in `next=/signin?next=/a`."""
    name, _, value = parameter.partition("=")
    for _ in range(_ESCAPINGS_UNDONE):
        name, value = unquote(name), unquote(value)
    inner_query = value.partition("?")[2]
    return f"&{name}=" in "&" + inner_query.replace("?", "&")
