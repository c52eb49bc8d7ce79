"""What the user vouched for by naming a host: its credentials, and its place in the network."""

import asyncio
import ipaddress
from collections.abc import Awaitable, Callable, Iterable

from w3lib.http import basic_auth_header

from dupcrawl.options.table import Options
from dupcrawl.urls import site_of, split

Resolver = Callable[[str], Awaitable[str | None]]
Logins = dict[str, dict[str, str]]  # by origin, the headers that go there


def basic_authorization(login: str) -> str:
    """The Authorization header for `user:password`."""
    user, _, password = login.partition(":")
    return basic_auth_header(user, password, encoding="utf-8").decode()


def login_headers(options: Options) -> dict[str, str]:
    headers = dict(options.headers)
    if options.auth:
        headers["Authorization"] = basic_authorization(options.auth)
    if options.cookies:
        headers["Cookie"] = options.cookies
    return headers


def _as_https(origin: str) -> str:
    return origin.replace("http:", "https:", 1)


class Access:
    def __init__(self, named_urls: Iterable[str], logins: Logins, resolver: Resolver) -> None:
        origins = {split(url).origin for url in named_urls}
        # What was given for http may go to https too, but never the other way.
        self._origins = origins | set(map(_as_https, origins))
        self._logins = {_as_https(origin): headers for origin, headers in logins.items()} | logins
        self._resolver = resolver
        self._private_sites: dict[str, bool] | None = None
        self.credentials = {header for headers in logins.values() for header in headers.items()}

    def credentials_for(self, url: str) -> dict[str, str]:
        return self._logins.get(split(url).origin, {}) if self.credentials else {}

    async def may_reach(self, url: str) -> bool:
        """A crawl that starts on a public address is never led to a private, loopback or link-local one."""
        if split(url).origin in self._origins or not await self._is_private(url):
            return True
        if self._private_sites is None:
            homes = [f"{origin}/" for origin in sorted(self._origins)]
            answers = await asyncio.gather(*map(self._is_private, homes))
            self._private_sites = dict(zip(map(site_of, homes), answers, strict=True))
        return self._private_sites.get(site_of(url), False) or all(self._private_sites.values())

    async def _is_private(self, url: str) -> bool:
        host = split(url).host.strip("[]")
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            if not (resolved := await self._resolver(host)):
                return False
            address = ipaddress.ip_address(resolved)
        return not (getattr(address, "ipv4_mapped", None) or address).is_global or address.is_multicast
