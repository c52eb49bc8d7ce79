"""What a URL's parameters do, as far as their names tell."""

import re
from enum import StrEnum, auto
from functools import lru_cache

from dupcrawl import limits
from dupcrawl.urls import parameter_name, split, without_parameter


class Role(StrEnum):
    PAGE_SIZE = auto()
    PAGER = auto()
    TRACKING = auto()  # a campaign, a referrer or a session
    SORTING = auto()
    FILTER = auto()
    SEARCH = auto()
    LANGUAGE = auto()
    ITEM = auto()
    UNKNOWN = auto()


# With one of these a list shows its items in another selection or order.
VIEW_ROLES = (Role.SORTING, Role.FILTER, Role.PAGE_SIZE)

# With one of these a script that serves the whole site is told which template to show.
ROUTING_PARAMETERS = ("action", "do", "task", "route", "controller", "op", "cmd", "main_page")

# A name may have a prefix, as in product_page, list.page and tx_news[page].
_PREFIX = r"(?:.*[_\[.-])?"
_PER_PAGE = r"(?:per|par|pro|s[_-]?on)[_-]?(?:page|seite)"
_PAGE_NUMBER = r"(?!main_|front|home).*page(?![_-]?(?:id|name|type|slug)).*"
_OFFSET = "offset|start|from|skip|limitstart|cursor|after|before"
_SESSION = r"\w*sess(?:ion)?_?(?:id|key|token)?|o?s?c?sid|zenid|cfid|cftoken"
_CAMPAIGN = (
    r"(?:utm|mc|pk|mtm|hsa)_\w+|\w*clid|[gw]braid|_ga|_gl|_hs\w+|igshid|srsltid|mkt_tok"
    r"|ref|ref_?src|referr?er|source|src|campaign|aff(?:iliate)?(?:_?id)?|trk|tracking"
)
# The first that fits counts.
_ROLES = {
    Role.PAGE_SIZE: rf"(?:.*{_PER_PAGE}|.*page[_-]?(?:size|limit|length)|{_PREFIX}limit)\]?",
    Role.TRACKING: f"{_SESSION}|{_CAMPAIGN}",
    Role.PAGER: rf"{_PREFIX}(?:p|pg|pn|seite|pagina)\]?|{_PAGE_NUMBER}|{_OFFSET}",
    Role.SORTING: rf"{_PREFIX}(?:sort\w*|order(?:_?by)?|dir(?:ection)?)\]?",
    Role.FILTER: rf"{_PREFIX}(?:filter|facet)s?(?:[\W_].*)?|(?:min|max)_?price|price(?:_\w+)?|colou?r|size|brand",
    Role.SEARCH: rf"[qs]|{_PREFIX}(?:search\w*|query|keys|keywords?|suche)\]?",
    Role.LANGUAGE: r"lang(?:uage)?|locale|hl|lng",
    Role.ITEM: (
        r"(?:.*_)?(?:[fnptu]|page|item|product|article|post|topic|thread|news|doc)?id"
        r"|sku|item|product|article|post|story|topic|thread|slug|title|t|main_page|route"
    ),
}
_ROLE_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
_LONGEST_NAME = 100
SESSION_NAME = re.compile(_SESSION, re.IGNORECASE)
TOKEN = re.compile(
    r"""[\w.-]*?(?:
        [a-z]{24}
        | [0-9]{12}
        | (?=[a-z]{0,7}[0-9]) (?=[0-9]{0,7}[a-z]) [0-9a-z]{8}  # letters and digits mixed
    )""",
    re.IGNORECASE | re.VERBOSE,
)


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role:
    name = name[:_LONGEST_NAME].lower()
    return next((role for role, pattern in _ROLE_PATTERNS.items() if pattern.fullmatch(name)), Role.UNKNOWN)


def names_in(url: str) -> list[str]:
    """The names of a URL's first parameters, in the query or after a `;` in the path."""
    if "?" not in url and ";" not in url:
        return []
    parts = split(url)
    pairs = [*parts.path_parameters, *parts.parameters][: limits.PARAMETERS_COMPARED]
    return list(dict.fromkeys(map(parameter_name, pairs)))


def without_tracking(url: str) -> str:
    """The URL without the parameters that name a campaign, a referrer or a session."""
    for name in names_in(url):
        if role_of(name) == Role.TRACKING:
            url = without_parameter(url, name)
    return url
