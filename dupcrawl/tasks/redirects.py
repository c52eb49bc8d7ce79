"""The redirects that are safe to deploy, and their rules for nginx and Apache.

Rules match the request as the client sent it. A server's own rewriting, such as `/dir/` to `/dir/index.html`,
can therefore never bring a request back to one.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Visit
from dupcrawl.tasks.causes import causes_of
from dupcrawl.urls import split

_REDIRECTABLE = {"trailing_slash", "index_file", "letter_case", "scheme", "host"}
_LONGEST_URL = 900  # four times this, once escaped, still fits one nginx parameter
_HEADER = """\
# Redirects written by dupcrawl, for exact duplicates that differ only in how the URL is spelled.
# Include this file in each {place} that serves these hosts, before other rewrite rules.
# Behind a proxy that ends TLS, the proxy must send X-Forwarded-Proto: https.
"""


class Redirect(NamedTuple):
    source: str
    target: str
    any_query: bool


def plan_redirects(facts: Facts) -> dict[str, Redirect]:
    moves = {
        member.url: cluster.preferred_url
        for cluster in facts.clusters
        if cluster.kind == "exact"
        for member in facts.strays(cluster)
        if causes_of(facts, member, cluster) <= _REDIRECTABLE and _can_be_written(member.url, cluster.preferred_url)
    }
    sources, targets = {_address(url) for url in moves}, {_address(url) for url in moves.values()}
    with_query: dict[str, list[Visit]] = defaultdict(list)
    for url, visit in facts.site.visits.items():
        if "?" in url and _address(url) in sources:
            with_query[_address(url)].append(visit)

    def suits_any_query(source: str, target: str) -> bool:
        """Not if that could start a chain, or if a known query shows something that the target may not."""
        if "?" in source or source in targets or target in sources:
            return False
        own = facts.site.fingerprint(facts.site.visits[source])
        for variant in with_query[source]:
            counterpart = facts.site.visits.get(f"{target}?{split(variant.url).query}")
            if facts.site.fingerprint(variant) != (facts.site.fingerprint(counterpart) if counterpart else own):
                return False
            if counterpart and not counterpart.reading:
                return False
        return True

    return {
        source: Redirect(source, target, suits_any_query(source, target)) for source, target in sorted(moves.items())
    }


def _address(url: str) -> str:
    return url.partition("?")[0]


def _can_be_written(source: str, target: str) -> bool:
    """Never from https down to http; and nginx has no way to write a literal `$` in a target."""
    is_downgrade = source.startswith("https:") and target.startswith("http:")
    return not is_downgrade and "$" not in _address(target) and max(len(source), len(target)) <= _LONGEST_URL


def nginx_rules(redirects: list[Redirect]) -> str:
    lines = [_HEADER.format(place="server block")]
    if redirects:
        lines += [
            "set $dupcrawl_scheme $scheme;",
            'if ($http_x_forwarded_proto = "https") { set $dupcrawl_scheme "https"; }',
            'set $dupcrawl_url "$dupcrawl_scheme://$http_host$request_uri";',
        ]
    for redirect in redirects:
        pattern = f"^{split(redirect.source).scheme}://{_host_pattern(redirect)}{_request_pattern(redirect)}$"
        lines.append(f'if ($dupcrawl_url ~ "{pattern}") {{ return 301 "{_address(redirect.target)}$is_args$args"; }}')
    return "\n".join(lines) + "\n"


def apache_rules(redirects: list[Redirect]) -> str:
    lines = [_HEADER.format(place="virtual host"), *(["RewriteEngine On"] if redirects else [])]
    for redirect in redirects:
        negation = "" if redirect.source.startswith("https:") else "!"
        target = _address(redirect.target).replace("%", r"\%")
        lines += [
            "",
            f'RewriteCond "%{{THE_REQUEST}}" "^\\S+ {_request_pattern(redirect)} HTTP/"',
            f'RewriteCond "%{{HTTP_HOST}}" "^{_host_pattern(redirect)}$"',
            f'RewriteCond "%{{HTTPS}}:%{{HTTP:X-Forwarded-Proto}}" "{negation}^on:|:https$"',
            f'RewriteRule "^" "{target}" [R=301,L,NE]',
        ]
    return "\n".join(lines) + "\n"


def _host_pattern(redirect: Redirect) -> str:
    parts = split(redirect.source)
    default_port = "(?::(?:80|443))?" if parts.host == parts.authority else ""
    return f"(?i:{_literal(parts.authority)}){default_port}"


def _request_pattern(redirect: Redirect) -> str:
    parts = split(redirect.source)
    query = r"(?:\?\S*)?" if redirect.any_query else _literal(f"?{parts.query}" if parts.query else "")
    return _literal(parts.path) + query


def _literal(text: str) -> str:
    """A pattern for exactly this text, in characters that mean nothing to either server's configuration."""

    def spell(found: re.Match[str]) -> str:
        if found[0].startswith("%"):
            return f"%(?i:{found[0][1:]})"
        return r"\." if found[0] == "." else f"\\x{ord(found[0]):02x}"

    return re.sub(r"%[0-9A-F]{2}|[^A-Za-z0-9/_=&:-]", spell, text)
