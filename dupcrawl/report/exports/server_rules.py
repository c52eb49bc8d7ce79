"""Redirect rules for nginx and Apache.

Rules match the request as the client sent it. A server's own rewriting, such as `/dir/` to `/dir/index.html`,
can therefore never bring a request back to one.
"""

import re
from urllib.parse import unquote

from dupcrawl.tasks.redirects import Redirect
from dupcrawl.urls import split, without_query

_HEADER = """\
# Redirects written by dupcrawl, for exact duplicates that differ only in how the URL is spelled.
# Include this file in each {place} that serves these hosts, before other rewrite rules.
# They answer only GET and HEAD, so that forms keep working.
# Behind a proxy that ends TLS, the proxy must send X-Forwarded-Proto: https.
"""
# A browser turns a form's POST into a GET when it is redirected.
_METHODS = "(?:GET|HEAD)"
# Behind several proxies the header is a list, and the first entry is the visitor's.
_FORWARDED_HTTPS = r"(?i:https)\s*(?:,|$)"
# Browsers send these bare or escaped, whichever way the link had them, or always the one way.
_EITHER_SPELLING = "'|{}^`[]\\"


def nginx_rules(redirects: list[Redirect]) -> str:
    lines = [_HEADER.format(place="server block")]
    if redirects:
        lines += [
            "set $dupcrawl_scheme $scheme;",
            f'if ($http_x_forwarded_proto ~ "^{_FORWARDED_HTTPS}") {{ set $dupcrawl_scheme "https"; }}',
            # $host is set under HTTP/3 too. It has no port.
            'set $dupcrawl_request "$request_method $dupcrawl_scheme://$host$request_uri";',
        ]
    for redirect in redirects:
        source = split(redirect.source)
        pattern = f"^{_METHODS} {source.scheme}://{_literal(source.host)}{_request_pattern(redirect)}$"
        target = without_query(redirect.target)
        lines.append(f'if ($dupcrawl_request ~ "{pattern}") {{ return 301 "{target}$is_args$args"; }}')
    return "\n".join(lines) + "\n"


def apache_rules(redirects: list[Redirect]) -> str:
    lines = [_HEADER.format(place="virtual host")]
    if redirects:
        lines.append("RewriteEngine On")
    for redirect in redirects:
        negation = "" if redirect.source.startswith("https:") else "!"
        target = without_query(redirect.target).replace("%", r"\%")
        lines += [
            "",
            f'RewriteCond "%{{THE_REQUEST}}" "^{_METHODS} {_request_pattern(redirect)} HTTP/"',
            f'RewriteCond "%{{HTTP_HOST}}" "^{_host_pattern(redirect)}$"',
            f'RewriteCond "%{{HTTPS}}:%{{HTTP:X-Forwarded-Proto}}" "{negation}^(?:on:|[a-z]*:{_FORWARDED_HTTPS})"',
            f'RewriteRule "^" "{target}" [R=301,L,NE]',
        ]
    return "\n".join(lines) + "\n"


def _host_pattern(redirect: Redirect) -> str:
    parts = split(redirect.source)
    default_port = "(?::(?:80|443))?" if parts.host == parts.authority else ""
    return f"(?i:{_literal(parts.authority)}){default_port}"


def _request_pattern(redirect: Redirect) -> str:
    parts = split(redirect.source)
    if redirect.any_query:
        return _literal(parts.path) + r"(?:\?\S*)?"
    return _literal(f"{parts.path}?{parts.query}" if parts.query else parts.path)


def _literal(text: str) -> str:
    """A pattern for this text as a client may spell it, in characters that mean nothing to either server."""
    return re.sub(r"%[0-9A-F]{2}|[^A-Za-z0-9/_=&:-]", _spellings, text)


def _spellings(found: re.Match[str]) -> str:
    char = unquote(found[0])
    if char in _EITHER_SPELLING:
        return f"(?:\\x{ord(char):02x}|%(?i:{ord(char):02X}))"
    if found[0].startswith("%"):
        return f"%(?i:{found[0][1:]})"
    return r"\." if char == "." else f"\\x{ord(char):02x}"
