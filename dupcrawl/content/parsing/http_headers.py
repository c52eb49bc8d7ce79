"""Response headers with a grammar of their own: `Link` (RFC 8288), `Content-Type` and `Refresh`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_LINK = re.compile(rf'<([^<>]*)>((?:[^,"<]|{_QUOTED})*+)')
_PARAMETER = re.compile(rf";\s*([^\s=;]+)\s*(?:=\s*({_QUOTED}|[^;]*))?")
_LIST_ITEM = re.compile(r'(?:[^,"]++|"[^"]*+"?)++')
_MEDIA_TYPE = re.compile(r"\s*+([^\s/;(]++/[^\s;(]++)")
_CHARSET = re.compile(r';\s*+charset=\s*+"?([^\s;"]++)', re.IGNORECASE)
# The HTML standard's steps for a refresh: the seconds, then perhaps a URL, which may be labelled and quoted.
_REFRESH = re.compile(
    r"""\s*+(?=[0-9.])(?P<seconds>[0-9]*+)[0-9.]*+(?:\Z|(?=[;,\s])\s*+[;,]?\s*+(?:url\s*+=\s*+)?+"""
    r"""(?:"(?P<double>[^"]*)|'(?P<single>[^']*)|(?P<bare>.*)))""",
    re.IGNORECASE | re.DOTALL,
)


class ContentType(NamedTuple):
    media_type: str  # empty if none is stated
    charset: str | None


class Refresh(NamedTuple):
    is_instant: bool
    href: str  # empty if the page only reloads


def parse_links(header: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each link's target and parameters. The first of a repeated parameter counts."""
    for target, tail in _LINK.findall(header):
        parameters: dict[str, str] = {}
        for name, value in _PARAMETER.findall(tail):
            value = re.sub(r"\\(.)", r"\1", value[1:-1]) if value.startswith('"') else value.strip()
            parameters.setdefault(name.lower(), value)
        yield target, parameters


def parse_content_type(headers: list[str]) -> ContentType:
    """The last valid type that is stated. It keeps the charset of an earlier mention of the same type."""
    media_type, charset = "", None
    for stated in _LIST_ITEM.findall(",".join(headers)):
        found = _MEDIA_TYPE.match(stated)
        if not found or found[1] == "*/*":
            continue
        if found[1].lower() != media_type:
            media_type, charset = found[1].lower(), None
        if label := _CHARSET.search(stated):
            charset = label[1]
    return ContentType(media_type, charset)


def parse_refresh(content: str) -> Refresh | None:
    """A `Refresh` header or the content of its meta element, or None if a browser would ignore it."""
    found = _REFRESH.match(content)
    if not found:
        return None
    href = found["double"] or found["single"] or found["bare"] or ""
    return Refresh(is_instant=not found["seconds"].strip("0"), href=href.strip())
