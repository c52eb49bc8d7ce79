"""Redirect rules for nginx and Apache.

Rules match the request as the client sent it. A server's own rewriting, such as `/dir/` to `/dir/index.html`,
can therefore never bring a request back to one.
"""

import re

from dupcrawl.tasks.redirects import Redirect
from dupcrawl.urls import split, without_query

_HEADER = """\
# Redirects written by dupcrawl, for exact duplicates that differ only in how the URL is spelled.
# Include this file in each {place} that serves these hosts, before other rewrite rules.
# Behind a proxy that ends TLS, the proxy must send X-Forwarded-Proto: https.
"""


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
        lines.append(
            f'if ($dupcrawl_url ~ "{pattern}") {{ return 301 "{without_query(redirect.target)}$is_args$args"; }}'
        )
    return "\n".join(lines) + "\n"


def apache_rules(redirects: list[Redirect]) -> str:
    lines = [_HEADER.format(place="virtual host"), *(["RewriteEngine On"] if redirects else [])]
    for redirect in redirects:
        negation = "" if redirect.source.startswith("https:") else "!"
        target = without_query(redirect.target).replace("%", r"\%")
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
