"""The response headers that speak to search engines: `Link` (RFC 8288) and `X-Robots-Tag`."""

import re
from collections.abc import Iterator

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_LINK = re.compile(rf'<([^<>]*)>((?:[^,"<]|{_QUOTED})*+)')
_PARAMETER = re.compile(rf";\s*([^\s=;]+)\s*(?:=\s*({_QUOTED}|[^;]*))?")
_DIRECTIVES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
SEARCH_ROBOTS = ("robots", "googlebot")


def parse_links(header: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each link's target and parameters. The first of a repeated parameter counts."""
    for target, tail in _LINK.findall(header):
        parameters: dict[str, str] = {}
        for name, value in _PARAMETER.findall(tail):
            value = re.sub(r"\\(.)", r"\1", value[1:-1]) if value.startswith('"') else value.strip()
            parameters.setdefault(name.lower(), value)
        yield target, parameters


def says_noindex(directives: str) -> bool:
    """Whether a robots tag or header keeps the page out of search. Orders to other named robots do not."""
    addressed = True
    for part in directives.lower().split(","):
        name, colon, rest = (piece.strip() for piece in part.partition(":"))
        if colon and (name in _DIRECTIVES_WITH_VALUES or " " in name):
            part = name
        elif colon:
            addressed, part = name in SEARCH_ROBOTS, rest.partition(":")[0]
        if addressed and {"noindex", "none"} & set(part.replace(";", " ").split()):
            return True
    return False
