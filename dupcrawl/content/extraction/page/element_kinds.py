"""What an element's tag and attributes say about it, and which elements are therefore not read."""

import re

from selectolax.lexbor import LexborNode

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.names import kinds_of
from dupcrawl.content.extraction.page.outline import HEADINGS

Attributes = dict[str, str | None]

HIDDEN = "hidden"
LARGE_MENU = "a large menu"
IS_HIDDEN = 1 << 32  # one more kind, beside those of `names`
TELLING_TAGS = frozenset([*names.BY_TAG, "dialog"])
TELLING_ATTRIBUTES = frozenset(["id", "role", "itemprop", "rel", "hidden", "style"])

# The id of a heading or an anchor is usually made from its title, and says nothing of its purpose.
_TAGS_WITH_TITLE_IDS = HEADINGS | {"dt", "a", "span"}
_LONG_ID = 32
_HIDING_STYLE = re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.I)
_LARGE_MENU_LINKS = 25
_LARGE_MENU_LINK_SHARE = 0.6
_SIGNS_OF_CONTENT = "main,article,h1,p"


def kinds_by_tag(tag: str, attributes: Attributes) -> int:
    if tag == "dialog":
        return names.OVERLAY if "open" in attributes else IS_HIDDEN
    return names.BY_TAG[tag]


def kinds_by_attribute(tag: str, attributes: Attributes) -> int:
    """The kinds that any attribute but `class` suggests."""
    kinds = 0
    name = attributes.get("id")
    if name and tag not in _TAGS_WITH_TITLE_IDS and len(name) < _LONG_ID and "." not in name:
        kinds |= kinds_of(name) & ~names.UNSEEN
    if "role" in attributes:
        kinds |= names.BY_ROLE.get(attributes["role"] or "", 0)
    if "itemprop" in attributes:
        kinds |= names.BY_PROPERTY.get(attributes["itemprop"] or "", 0)
    if "rel" in attributes:
        for word in (attributes["rel"] or "").split():
            kinds |= names.BY_RELATION.get(word, 0)
    if "hidden" in attributes and attributes["hidden"] != "until-found":
        kinds |= IS_HIDDEN
    if "style" in attributes and _HIDING_STYLE.search(attributes["style"] or ""):
        kinds |= IS_HIDDEN
    return kinds


def name_of_blank_field(attributes: Attributes) -> str:
    """The name or type of an <input> that a visitor is to fill in; "" for others, such as a preset quantity."""
    kind = (attributes.get("type") or "text").lower()
    if kind not in ("text", "email", "tel") or attributes.get("value"):
        return ""
    return attributes.get("name") or kind


def reason_to_skip(node: LexborNode, kinds: int) -> str:
    """Why not to read an element; "" for one that wraps the content, as an unclosed <nav> does."""
    if kinds & IS_HIDDEN:
        return HIDDEN
    if kinds & names.UNSEEN:
        return "" if node.css_first("main") else "hidden by its class"
    if node.css_first("main,h1"):
        return ""
    return "navigation" if kinds & names.NAVIGATION else "a control"


def is_large_menu(node: LexborNode) -> bool:
    """Whether an element that is named as navigation has many links and little else.

    The rules would drop it anyway, and on some sites it has most of a page's elements.
    """
    links = node.css("a")
    if len(links) < _LARGE_MENU_LINKS or node.css_first(_SIGNS_OF_CONTENT):
        return False
    linked = sum(len(link.text(strip=True)) for link in links)
    return linked >= _LARGE_MENU_LINK_SHARE * len(node.text(strip=True))
