"""Decides which hosts are sent `auth`, `headers` and `cookies`."""

import logging
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dupcrawl.crawling.access import Logins, login_headers
from dupcrawl.crawling.builds.staging import Staging
from dupcrawl.errors import ArgumentError
from dupcrawl.options.config import with_config
from dupcrawl.options.parsers import site_address
from dupcrawl.options.table import Options, given_options
from dupcrawl.shortening import first_few
from dupcrawl.urls import site_of, split

logger = logging.getLogger(__name__)

LOGIN_OPTIONS = ("auth", "headers", "cookies")
AUTH_HOST = "DUPCRAWL_AUTH_HOST"


def share_out_logins(
    options: Options, given: Mapping[str, Any], seeds: list[str], staging: Staging | None, is_on_scrapyd: bool
) -> tuple[Options, Logins]:
    """The headers for each origin, and the options without a login that none of them gets."""
    own = _without_server_login(options, given) if is_on_scrapyd else options
    logins = dict.fromkeys(_origins(own, seeds), login_headers(own))
    if own == options:
        return options, logins
    host = _auth_host()
    # A request for the live site of a build goes to the staging server, so that is the host which counts.
    on_host = [url for url in seeds if _is_on(staging.base if staging else url, host)]
    if not on_host:
        return own, logins
    return options, logins | dict.fromkeys(_origins(options, on_host), login_headers(options))


def _origins(options: Options, seeds: list[str]) -> set[str]:
    """Those of the start URLs, or of a list's one site. A link export also names whatever the site links to."""
    if not login_headers(options):
        return set()
    if not options.urls:
        return {split(url).origin for url in seeds}
    allowed = [url for url in seeds if re.search(options.allow or "", url)]
    sites = sorted(set(map(site_of, allowed)))
    if len(sites) > 1:
        name = next(name for name in LOGIN_OPTIONS if getattr(options, name))
        raise ArgumentError(
            f"{name} would go to each of the list's sites, {first_few(sites)}; "
            "leave one with allow, like allow=^https://example.org/"
        )
    origins = {split(url).origin for url in allowed}
    # An old link to http:// is no reason to send a password in the clear.
    return {origin for origin in origins if origin.startswith("https:")} or origins


def _without_server_login(options: Options, given: Mapping[str, Any]) -> Options:
    """The jobs of all clients inherit the environment of a Scrapyd server, and a config file that it names."""
    environment = with_config(given_options({}, {}))
    inherited = [name for name in LOGIN_OPTIONS if name in environment and environment[name] == given.get(name)]
    from_start_url = Options().updated({"start": given.get("start")})
    return replace(options, **{name: getattr(from_start_url, name) for name in inherited})


def _is_on(url: str, host: str | None) -> bool:
    parts = split(url)
    return host in (parts.host, parts.authority)


def _auth_host() -> str | None:
    if not (typed := os.environ.get(AUTH_HOST)):
        logger.warning("The login in this server's environment is sent nowhere, since %s names no host.", AUTH_HOST)
        return None
    try:
        return split(site_address(typed)).authority
    except ValueError:
        raise ArgumentError(f"{AUTH_HOST} must be one host, like staging.example.org.") from None
