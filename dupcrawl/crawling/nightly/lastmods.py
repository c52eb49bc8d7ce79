"""When a sitemap says that its pages last changed."""

import re
from datetime import datetime, timedelta

from parsel import Selector
from w3lib.encoding import html_to_unicode

from dupcrawl import limits
from dupcrawl.content.parsing.gzip_streams import GZIP_START, gunzip
from dupcrawl.urls import key_of, resolve

_DATE = re.compile(r"[0-9]{4}[0-9TZ:.+ -]{0,36}", re.IGNORECASE)
_WESTERNMOST_ZONE = timedelta(hours=12)


def read_lastmods(body: bytes, url: str) -> dict[int, str]:
    """By each page's key. Only for a body that was read as a sitemap, and so is within the limits."""
    if body.startswith(GZIP_START):
        body = gunzip(body, limits.SITEMAP_BYTES).data
    _, text = html_to_unicode(None, body, url=url)
    if "lastmod" not in text:
        return {}
    lastmods: dict[int, str] = {}
    for entry in Selector(text=text, type="xml").root.iter("{*}url"):
        page = resolve(entry.findtext("{*}loc") or "")
        lastmod = (entry.findtext("{*}lastmod") or "").strip()
        if page and _DATE.fullmatch(lastmod):
            lastmods[key_of(page)] = max(lastmod, lastmods.get(key_of(page), ""))
    return lastmods


def is_unchanged(then: str | None, now: str | None, audited_at: datetime) -> bool:
    """A bare date cannot tell of a change later on the day of the earlier audit, in whatever time zone."""
    if not then or then != now:
        return False
    has_time = ":" in then
    day_of_audit = (audited_at - _WESTERNMOST_ZONE).date().isoformat()
    return has_time or then < day_of_audit[: len(then)]
