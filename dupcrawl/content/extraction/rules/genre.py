"""What kind of page this is, where that changes the meaning of a date, a reply or a list of links."""

import re

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.address import FORUM_URL
from dupcrawl.content.extraction.page.outline import Outline
from dupcrawl.urls.pagers import is_pager_link

_FORUM_TYPE = re.compile(r"\b(?:DiscussionForumPosting|QAPage)\b")
_EVENT_TYPE = re.compile(r'(?:schema\.org/|"@type"\s*:\s*")[A-Za-z]{0,12}Event\b')


def is_forum(page: Outline) -> bool:
    has_forum_url = page.address.is_forum
    if has_forum_url is None:
        has_forum_url = bool(FORUM_URL.search(_canonical(page)))
    return has_forum_url or bool(_genres(page) & names.FORUM)


def _canonical(page: Outline) -> str:
    """The address that a page gives itself, for one that is read without its URL."""
    link = page.tree.css_first("link[rel=canonical]")
    return (link.attrs.get("href") or "") if link else ""


def is_event(page: Outline) -> bool:
    return bool(_genres(page) & names.EVENT)


def is_paginated(page: Outline) -> bool:
    if page.is_paginated is None:
        links = page.body.node.css('a[href*="page"]')
        page.is_paginated = any(is_pager_link(link.attrs.get("href") or "") for link in links)
    return page.is_paginated


def _genres(page: Outline) -> int:
    """The kinds that structured data and the names around the main heading suggest. Found once, when asked for."""
    if page.genres is None:
        body = page.body.node
        kinds = names.kinds_of((body.attrs.get("class") or "")[: names.LONGEST_NAMES])
        for box in page.heading.lineage() if page.heading else []:
            kinds |= box.kinds
        for node in (body.parent or body).css('[itemtype],script[type="application/ld+json"]'):
            declared = node.text() if node.tag == "script" else node.attrs.get("itemtype") or ""
            if _FORUM_TYPE.search(declared):
                kinds |= names.FORUM
            if "Event" in declared and _EVENT_TYPE.search(declared):
                kinds |= names.EVENT
        page.genres = kinds
    return page.genres
