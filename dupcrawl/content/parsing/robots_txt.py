"""The rules of a robots.txt, read and matched as RFC 9309 says."""

import codecs
import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from w3lib.encoding import html_to_unicode

from dupcrawl.urls import path_and_query

GOOGLEBOT = "googlebot"
_ANYONE = "*"
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_LINE_END = re.compile(r"[\r\n]+")
# Googlebot forgives a missing colon, and these misspellings.
_RECORD = re.compile(r"\s*+(user agent|[a-z-]++)(?:\s*+:|\s)(.*)", re.IGNORECASE)
_MISSPELLINGS = {
    **dict.fromkeys(("useragent", "user agent"), "user-agent"),
    **dict.fromkeys(("dissallow", "dissalow", "disalow", "diasllow", "disallaw"), "disallow"),
    "site-map": "sitemap",
}
_TOKEN = re.compile(r"\*(?!\S)|[a-z0-9_-]*")
_SECONDS = re.compile(r"[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+")
_ESCAPE_OR_PERCENT = re.compile(r"%([0-9a-fA-F]{2})?")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_KEPT_IN_URLS = "!$&'()*+,;=:@/?[]%"


class _Directive(NamedTuple):
    """An Allow or Disallow line."""

    length: int
    allows: bool
    start: str  # up to the first wildcard
    rest: tuple[str, ...]  # what follows each wildcard
    is_anchored: bool  # by a final $

    def matches(self, path: str) -> bool:
        """Each piece is taken at its first place, which leaves the most for the others, so nothing is tried twice."""
        if not path.startswith(self.start):
            return False
        at = len(self.start)
        for piece in self.rest:
            at = path.find(piece, at)
            if at < 0:
                return False
            at += len(piece)
        if not self.is_anchored:
            return True
        if self.rest:
            return path.endswith(self.rest[-1])
        return at == len(path)


class Permissions:
    """What one crawler may fetch."""

    def __init__(self, rules: Iterable[_Directive] = (), delay: float = 0.0) -> None:
        self._rules = sorted(set(rules), reverse=True)  # the longest wins, and among equals one that allows
        self.delay = delay

    def allows(self, url: str) -> bool:
        if not self._rules:
            return True
        # A rule names a literal * or $ by its escape.
        path = path_and_query(url).replace("*", "%2A").replace("$", "%24")
        for rule in self._rules:
            if rule.matches(path):
                return rule.allows
        return True


@dataclass
class _Group:
    agents: set[str] = field(default_factory=set)
    rules: list[_Directive] = field(default_factory=list)
    has_rule_lines: bool = False  # an empty Disallow is one, though it is no rule


class RobotsTxt:
    def __init__(self, text: str) -> None:
        """`text` comes from `robots_text`."""
        self.sitemaps: list[str] = []
        self._groups = [_Group(has_rule_lines=True)]  # rules before any user-agent line are for nobody
        self._delays: list[tuple[set[str], float]] = []
        # Crawl-delay ends no group, but is meant only for the agents named since the one before.
        delayed: set[str] = set()
        previous = ""
        for name, value in _records(text):
            if name == "user-agent":
                if previous != name:
                    delayed = set()
                delayed.add(_first_token(value))
                self._add_agent(_first_token(value))
            elif name in ("allow", "disallow"):
                self._add_rule(value, allows=name == "allow")
            elif name == "crawl-delay" and _SECONDS.fullmatch(value):
                self._delays.append((delayed, float(value)))
            elif name == "sitemap" and value:
                self.sitemaps.append(value)
            previous = name

    def rules_for(self, token: str) -> Permissions:
        """The rules of all groups that name a crawler or, if none does, of those for anyone."""
        if not any(token in group.agents for group in self._groups):
            token = _ANYONE
        rules = [rule for group in self._groups if token in group.agents for rule in group.rules]
        delays = [seconds for agents, seconds in self._delays if token in agents]
        return Permissions(rules, max(delays, default=0.0))

    def _add_agent(self, token: str) -> None:
        if self._groups[-1].has_rule_lines:
            self._groups.append(_Group())
        if token:
            self._groups[-1].agents.add(token)

    def _add_rule(self, pattern: str, allows: bool) -> None:
        group = self._groups[-1]
        group.has_rule_lines = True
        if pattern:
            group.rules.append(_rule(pattern, allows))


def robots_text(body: bytes) -> str:
    """The file in ASCII. Other bytes are escaped as they stand, since rules are compared by octets."""
    if body.startswith(_BYTE_ORDER_MARKS):
        body = html_to_unicode(None, body)[1].encode(errors="replace")
    return quote(body, safe=string.printable)


def product_token(user_agent: str) -> str:
    """The name that a crawler goes by: the header's first token, or the one after `compatible;`."""
    return _first_token(user_agent.lower().rpartition("compatible;")[2])


def _first_token(text: str) -> str:
    token = _TOKEN.match(text.strip().lower())
    return token[0] if token else ""


def _records(text: str) -> Iterator[tuple[str, str]]:
    for line in _LINE_END.split(text):
        record = _RECORD.match(line.partition("#")[0])
        if record:
            name = record[1].lower()
            yield _MISSPELLINGS.get(name, name), record[2].strip()


def _rule(pattern: str, allows: bool) -> _Directive:
    """A rule, spelled as `urls.resolve` spells the URLs that it is held against."""
    pattern = _ESCAPE_OR_PERCENT.sub(_normal_escape, quote(pattern, safe=_KEPT_IN_URLS))
    start, *rest = pattern.removesuffix("$").replace("$", "%24").split("*")
    return _Directive(
        length=len(pattern), allows=allows, start=start, rest=tuple(rest), is_anchored=pattern.endswith("$")
    )


def _normal_escape(escape: re.Match[str]) -> str:
    if not escape[1]:
        return "%25"
    char = chr(int(escape[1], 16))
    return char if char in _UNRESERVED else escape[0].upper()
