"""URL identity (RFC 3986 sections 5.2, 6.2.2 and 6.2.3, and no more) and the sites that URLs belong to.

`urljoin` and `canonicalize_url` merge URLs that an audit must keep apart, so neither is used.
"""

import ipaddress
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

import idna
from xxhash import xxh3_64_intdigest

_REFERENCE = re.compile(r"(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://+([^/?]*))?(.*)", re.DOTALL)
_PLAIN_PATH = re.compile(r"(?!//)[A-Za-z0-9._~/-]+")
_HOST_AND_PORT = re.compile(r"(\[[^\]]*\]|[^:]*)(?::([0-9]{0,5}))?", re.DOTALL)
_HOST = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*\.?")
_NEEDS_ATTENTION = re.compile(r"%[0-9a-fA-F]{2}|%|[^A-Za-z0-9\-._~!$&'()*+,;=:@/?\[\]%]+")
_UNRESERVED = re.compile(r"[A-Za-z0-9\-._~]")
_PATH_PARAMETER = re.compile(r";([^;/=]+=[^;/]*)")
_LINE_BREAKS = dict.fromkeys(map(ord, "\t\n\r"))
_PADDING = "".join(map(chr, range(33)))
_LONGEST_HOST = 254  # that of DNS, with a final dot
_LONGEST_SPELLED_HOST = 12 * _LONGEST_HOST  # a character is at most four escaped bytes
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Parts(NamedTuple):
    scheme: str
    authority: str
    path: str
    query: str

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def host(self) -> str:
        return self.authority if self.authority.endswith("]") else self.authority.rsplit(":", 1)[0]

    @property
    def url(self) -> str:
        # The HTTP client cannot send a bare "?", so an empty query counts as none.
        return f"{self.origin}{self.path}?{self.query}" if self.query else f"{self.origin}{self.path}"

    @property
    def parameters(self) -> list[str]:
        """The `name=value` pairs as they are spelled, in order."""
        return self.query.split("&") if self.query else []

    @property
    def path_parameters(self) -> list[str]:
        """The `name=value` pairs after a `;` in the path, where Java servers put a session."""
        return _PATH_PARAMETER.findall(self.path) if ";" in self.path else []

    @property
    def bare_path(self) -> str:
        return _PATH_PARAMETER.sub("", self.path) if ";" in self.path else self.path


def split(url: str) -> Parts:
    """The parts of a URL that `resolve` returned."""
    address, _, query = url.partition("?")
    scheme, _, authority, path = address.split("/", 3)
    return Parts(scheme[:-1], authority, f"/{path}", query)


def resolve(reference: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """The one spelling of an http(s) URL, or None for anything else. `encoding` is the page's, used in queries."""
    if encoding.startswith("utf"):  # also from a page in UTF-16, as browsers do
        encoding = "utf-8"
    if base and _PLAIN_PATH.fullmatch(reference):  # as most links are
        return _with_plain_path(reference, split(base))
    reference = reference.strip(_PADDING).partition("#")[0].translate(_LINE_BREAKS)
    address, mark, query = reference.partition("?")
    match = _REFERENCE.match(address.replace("\\", "/"))
    scheme, authority, path = match.groups() if match else (None, None, "")
    parent = split(base) if base else None
    scheme = scheme.lower() if scheme else parent and parent.scheme
    if scheme not in ("http", "https"):
        return None
    if authority is not None:
        authority = _normal_authority(authority, scheme)
    elif parent and parent.scheme == scheme:
        authority = parent.authority
        if not path:
            path, query = parent.path, query if mark else parent.query
        elif not path.startswith("/"):
            path = parent.path[: parent.path.rfind("/") + 1] + path
    if not authority:
        return None
    return Parts(scheme, authority, _without_dots(_escaped(path, "utf-8") or "/"), _escaped(query, encoding)).url


def _with_plain_path(path: str, parent: Parts) -> str:
    if not path.startswith("/"):
        path = parent.path[: parent.path.rfind("/") + 1] + path
    return parent.origin + _without_dots(path)


def _normal_authority(authority: str, scheme: str) -> str | None:
    host_and_port = authority.rpartition("@")[2]
    if len(host_and_port) > _LONGEST_SPELLED_HOST:
        return None
    return _normal_host_and_port(host_and_port, scheme)


@lru_cache(maxsize=4096)
def _normal_host_and_port(host_and_port: str, scheme: str) -> str | None:
    match = _HOST_AND_PORT.fullmatch(host_and_port)
    if not match:
        return None
    host, port = unquote(match[1]).lower(), int(match[2] or _DEFAULT_PORTS[scheme])
    try:
        if host.startswith("["):
            host = f"[{ipaddress.IPv6Address(host[1:-1]).compressed}]"
        elif not _HOST.fullmatch(host := host if host.isascii() else idna.encode(host, uts46=True).decode()):
            return None
    except ValueError:
        return None
    if len(host) > _LONGEST_HOST or not 0 < port < 65536:
        return None
    return host if port == _DEFAULT_PORTS[scheme] else f"{host}:{port}"


def _escaped(text: str, encoding: str) -> str:
    def respell(match: re.Match[str]) -> str:
        found = match[0]
        if found[0] != "%" or found == "%":
            return quote(found, safe="", encoding=encoding, errors="xmlcharrefreplace")
        char = chr(int(found[1:], 16))
        return char if _UNRESERVED.match(char) else found.upper()

    return _NEEDS_ATTENTION.sub(respell, text)


def _without_dots(path: str) -> str:
    if "/." not in path:
        return path
    segments = path.split("/")[1:]
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)


def key_of(text: str) -> int:
    """A signed 64-bit name, which fits an index however long the URL is."""
    return xxh3_64_intdigest(text.encode()) - (1 << 63)


def parameter_name(pair: str) -> str:
    return unquote(pair.partition("=")[0])


def is_domain(host: str) -> bool:
    """False for IP addresses and `localhost`, which have no `www.` form."""
    return "." in host and not host.startswith("[") and not host.replace(".", "").isdigit()


def site_of(url: str) -> str:
    """The host without `www.`, and the port if it is explicit."""
    authority = url.split("/", 3)[2]
    return authority[4:] if authority.startswith("www.") and is_domain(authority[4:].split(":")[0]) else authority


class Scope:
    """The sites that may be requested."""

    def __init__(self, sites: Iterable[str], subdomains: bool) -> None:
        self.sites = set(sites)
        self._subdomains = subdomains

    def __contains__(self, url: str) -> bool:
        site = site_of(url)
        while self._subdomains and "." in site and site not in self.sites:
            site = site.partition(".")[2]
        return site in self.sites


def path_and_query(url: str) -> str:
    return "/" + url.split("/", 3)[3]


def without_query(url: str) -> str:
    return url.partition("?")[0]


def without_parameter(url: str, name: str) -> str:
    parts = split(url)
    path = _PATH_PARAMETER.sub(lambda found: "" if parameter_name(found[1]) == name else found[0], parts.path)
    query = "&".join(pair for pair in parts.parameters if parameter_name(pair) != name)
    return parts._replace(path=path, query=query).url


def has_doubled_slash(url: str) -> bool:
    return "//" in split(url).path


def is_relative(reference: str) -> bool:
    """Whether a link leaves out its scheme or its host."""
    return not reference.strip().lower().startswith(("http://", "https://"))
