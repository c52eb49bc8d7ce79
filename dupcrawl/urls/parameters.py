"""What a URL's parameters do, as far as their names tell."""

import re
from enum import Enum, auto

from dupcrawl.urls import parameter_name, split


class Role(Enum):
    PAGE_SIZE = auto()
    PAGER = auto()
    TRACKING = auto()  # a campaign, a referrer or a session
    SORTING = auto()
    FILTER = auto()
    LANGUAGE = auto()
    ITEM = auto()
    UNKNOWN = auto()


# A name may have a prefix, as in product_page, list.page and tx_news[page].
_PREFIX = r"(?:.*[_\[.-])?"
_PER_PAGE = r"(?:per|par|pro|s[_-]?on)[_-]?(?:page|seite)"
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
    Role.PAGER: rf"{_PREFIX}(?:p|pg|pn|seite|pagina)\]?|.*page(?![_-]?(?:id|name|type|slug)).*|{_OFFSET}",
    Role.SORTING: rf"{_PREFIX}(?:sort\w*|order(?:_?by)?|dir(?:ection)?)\]?",
    Role.FILTER: rf"{_PREFIX}(?:filter|facet)s?(?:[\W_].*)?|(?:min|max)_?price|price(?:_\w+)?|colou?r|size|brand",
    Role.LANGUAGE: r"lang(?:uage)?|locale|hl|lng",
    Role.ITEM: (
        r"(?:.*_)?(?:[pn]|page|item|product|article|post|topic|thread|news|doc)?id"
        r"|sku|item|product|article|post|story|topic|thread|slug|title|t"
    ),
}
_ROLE_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
_LONGEST_NAME = 100


def role_of(name: str) -> Role:
    name = name[:_LONGEST_NAME].lower()
    return next((role for role, pattern in _ROLE_PATTERNS.items() if pattern.fullmatch(name)), Role.UNKNOWN)


def has_tracking(url: str) -> bool:
    """Whether a campaign, a referrer or a session is named in the query, or after a `;` in the path."""
    parts = split(url)
    pairs = [*parts.parameters, *parts.path_parameters]
    return any(role_of(parameter_name(pair)) == Role.TRACKING for pair in pairs)
