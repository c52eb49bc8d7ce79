"""Every option with its default, its reader and its help, once."""

import difflib
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from enum import Flag, auto
from typing import Any, TypeVar
from urllib.parse import unquote

from dupcrawl.errors import ArgumentError
from dupcrawl.model import Json
from dupcrawl.options import parsers as parsers
from dupcrawl.options.input_files import Acceptance
from dupcrawl.options.static_hosts import HOSTS, host_name
from dupcrawl.urls import resolve, site_of

T = TypeVar("T")
HIDDEN = "(given)"


class Use(Flag):
    CRAWL = auto()  # shapes the crawl; jobs that share one must agree, and a resume keeps it
    ANALYSIS = auto()  # the same, and `dupcrawl analyze` may change it
    RUN = auto()  # holds for one run only
    OFFLINE = auto()  # `dupcrawl analyze` takes it too
    SECRET = auto()  # never shown or stored
    PATH = auto()  # names a file or a folder, which in a config file is relative to that


def _option(default: T, read: Callable[[Any], T], use: Use, description: str) -> T:
    return field(default=default, repr=Use.SECRET not in use, metadata={"read": read, "use": use, "help": description})


ANY_USE = ~Use(0)
_LOGIN = Use.CRAWL | Use.SECRET
_EITHER_RUN = Use.RUN | Use.OFFLINE
_ANALYSIS_FILE = Use.ANALYSIS | Use.PATH


@dataclass(frozen=True)
class Options:
    start: tuple[str, ...] = _option((), parsers.start_urls, Use.CRAWL, "page, sitemap or feed URLs")
    urls: str | None = _option(
        None, parsers.text, Use.RUN | Use.PATH, "a text, CSV or xlsx file of the URLs to audit, instead of start"
    )
    url_column: str | None = _option(None, parsers.one_line, Use.CRAWL, "the heading, number or letter of urls' column")
    live: str | None = _option(None, parsers.site_address, Use.CRAWL, "the address that start or folder stands for")
    folder: str | None = _option(None, parsers.text, Use.CRAWL | Use.PATH, "a built site on disk, instead of start")
    host: str | None = _option(None, host_name, Use.CRAWL, f"what will serve folder: {', '.join(HOSTS)}")
    config: str | None = _option(None, parsers.text, _EITHER_RUN, "a TOML file of options")
    out: str | None = _option(None, parsers.text, _EITHER_RUN | Use.PATH, "the output folder")
    db: str | None = _option(None, parsers.database_url, _EITHER_RUN | Use.SECRET, "a PostgreSQL URL")
    audit: str | None = _option(None, parsers.one_line, Use.RUN, "the audit's name in db")
    dask: str | None = _option(None, parsers.text, _EITHER_RUN, "a Dask scheduler's address, for the closing stage")
    resume: bool = _option(False, parsers.switch, Use.RUN, "go on with the crawl in out")
    fail_on: str = _option(
        parsers.NEVER, parsers.severities_and_codes, _EITHER_RUN, "exit with 3 on critical, warning, notice or codes"
    )
    webhook: str | None = _option(None, parsers.web_address, Use.RUN | Use.SECRET, "a URL to POST the summary to")
    max_pages: int = _option(1_000_000, parsers.whole_number(1), Use.RUN, "the most URLs fetched as rows")

    since: str | None = _option(
        None, parsers.text, Use.CRAWL | Use.PATH, "an earlier audit's folder, its name in db, or latest"
    )
    trust_sitemap: bool = _option(False, parsers.switch, Use.CRAWL, "with since: go by the sitemap's lastmod")
    allow: str | None = _option(None, parsers.pattern, Use.CRAWL, "fetch only URLs that match this expression")
    deny: str | None = _option(None, parsers.pattern, Use.CRAWL, "fetch no URL that matches this expression")
    depth: int | None = _option(None, parsers.whole_number(0), Use.CRAWL, "the most clicks from a start URL")
    subdomains: bool = _option(False, parsers.switch, Use.CRAWL, "crawl the start hosts' subdomains too")
    ignore_params: tuple[str, ...] = _option((), parsers.names, Use.CRAWL, "parameters to strip from links, like utm_*")
    follow_actions: bool = _option(False, parsers.switch, Use.CRAWL, "follow cart, wishlist and logout links")
    probe: bool = _option(True, parsers.switch, Use.CRAWL, "try unlinked variants of a few URLs")
    robots: bool = _option(True, parsers.switch, Use.CRAWL, "obey robots.txt; turn off only on your own site")
    rate: float | None = _option(None, parsers.rate, Use.CRAWL, "the most requests a second to one host")
    user_agent: str | None = _option(None, parsers.one_line, Use.CRAWL, "the User-Agent header")
    insecure: bool = _option(False, parsers.switch, Use.CRAWL, "accept any TLS certificate, for staging sites")
    auth: str | None = _option(None, parsers.credentials, _LOGIN, "user:password for basic authentication")
    headers: tuple[tuple[str, str], ...] = _option((), parsers.headers, _LOGIN, "'Name: value', several parted by ||")
    cookies: str | None = _option(None, parsers.one_line, _LOGIN, "a Cookie header, like 'a=1; b=2'")
    proxy: str | None = _option(None, parsers.proxy_address, _LOGIN, "an HTTP proxy's URL")

    content: str | None = _option(None, parsers.text, Use.ANALYSIS, "CSS selector: where the content is")
    ignore: str | None = _option(None, parsers.text, Use.ANALYSIS, "CSS selector: what to drop")
    shingle_size: int = _option(4, parsers.whole_number(1, 50), Use.ANALYSIS, "words in a shingle")
    threshold: float = _option(0.7, parsers.share, Use.ANALYSIS, "the similarity of near duplicates")
    accept: tuple[Acceptance, ...] = _option((), parsers.acceptances, _ANALYSIS_FILE, "a file of accepted findings")
    traffic: str | None = _option(None, parsers.text, _ANALYSIS_FILE, "Search Console's export of pages, with clicks")
    prefer: str | None = _option(None, parsers.pattern, Use.ANALYSIS, "an expression that the URL to keep should match")
    rewrites: bool = _option(True, parsers.switch, Use.ANALYSIS, "look for rewritten copies")
    extractor: str = _option(
        "dupcrawl.content.extraction.extract", parsers.function_name, Use.ANALYSIS, "removes boilerplate"
    )
    normalizer: str = _option(
        "dupcrawl.content.normalization.normalize", parsers.function_name, Use.ANALYSIS, "normalizes a text"
    )
    fingerprinter: str = _option(
        "dupcrawl.content.normalization.fingerprint", parsers.function_name, Use.ANALYSIS, "fingerprints a text"
    )
    signer: str = _option(
        "dupcrawl.content.signatures.minhash", parsers.function_name, Use.ANALYSIS, "signs a text's shingles"
    )

    @property
    def is_staged(self) -> bool:
        """Whether the pages come from a staging server."""
        return bool(self.live) and not self.folder

    def updated(self, given: Mapping[str, Any]) -> "Options":
        """These options with the given ones read in. An empty value means the default."""
        changes = {name: _read(name, value) for name, value in given.items()}
        if changes.get("start") and (login := _start_login(given["start"])):
            changes["auth"] = changes.get("auth") or login
        return replace(self, **changes)

    def shown(self, use: Use = ANY_USE) -> Json:
        """The options as they are stored and reported, without secrets."""
        shown: Json = {}
        for option in options_for(use):
            value = getattr(self, option.name)
            if Use.SECRET in option.metadata["use"]:
                value = (parsers.without_password(value) if option.name == "db" else HIDDEN) if value else None
            if isinstance(value, tuple):
                value = [list(part) if isinstance(part, tuple) else part for part in value]
            shown[option.name] = value
        return shown

    @classmethod
    def restored(cls, shown: Json) -> "Options":
        """What a later run takes over from a stored audit."""
        kept = {option.name for option in options_for(Use.CRAWL | Use.ANALYSIS)} | {"urls"}
        return cls().updated({name: value for name, value in shown.items() if name in kept and value != HIDDEN})


_BY_NAME = {option.name: option for option in fields(Options)}


def options_for(use: Use) -> list[Field[Any]]:
    return [option for option in _BY_NAME.values() if option.metadata["use"] & use]


def given_options(arguments: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments, over `DUPCRAWL_*` settings, over environment variables of the same names."""
    given = {name: os.environ[key] for name in _BY_NAME if (key := f"DUPCRAWL_{name.upper()}") in os.environ}
    for key, value in settings.items():
        if key.startswith("DUPCRAWL_"):
            given[key.removeprefix("DUPCRAWL_").lower()] = value
    return given | dict(arguments)


def option_named(name: str) -> Field[Any]:
    if name not in _BY_NAME:
        close = difflib.get_close_matches(name, _BY_NAME, 1)
        hint = f"did you mean {close[0]}?" if close else "see dupcrawl crawl --help."
        raise ArgumentError(f"There is no argument {name!r}; {hint}")
    return _BY_NAME[name]


def _read(name: str, value: Any) -> Any:
    option = option_named(name)
    if value is None or value in ("", [], ()):
        return option.default
    try:
        # Python hands on bytes that are not UTF-8 as lone surrogates, which no store or summary can hold.
        if Use.SECRET not in option.metadata["use"] and re.search("[\ud800-\udfff]", str(value)):
            raise ValueError("written in UTF-8")
        return option.metadata["read"](value)
    except ValueError as error:
        typed = "" if Use.SECRET in option.metadata["use"] or "@" in str(value) else f", not {value!r}"
        raise ArgumentError(f"{name} must be {error}{typed}.") from None


def _start_login(start: Any) -> str | None:
    typed = parsers.typed_urls(start)
    logins = {parsers.login_in(url) for url in typed}
    if len(logins) > 1 and len({site_of(url) for url in map(resolve, typed) if url}) > 1:
        raise ArgumentError(
            "A password in one start URL would be sent to the other sites too; use auth if you mean so."
        )
    return next((unquote(login) for login in logins if login), None)
