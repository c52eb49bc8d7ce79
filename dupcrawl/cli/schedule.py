"""Start one shared crawl on several Scrapyd servers.

The project must be deployed to each. All jobs get the same audit name and options. The database is --db,
or else DUPCRAWL_DB as each server has it. Name a server twice to run two jobs there.

Scrapyd logs and lists a job's arguments, so secrets are refused here. Put them in each server's environment
(DUPCRAWL_AUTH with DUPCRAWL_AUTH_HOST, PGPASSWORD), or in a file there, named by -s DUPCRAWL_CONFIG=FILE.

  dupcrawl schedule https://example.org/ --servers http://one:6800 http://two:6800 --db postgresql://user@host/audits
"""

import argparse
import re
import sys
from http.client import HTTPException
from urllib.parse import urlencode

import orjson

from dupcrawl.cli.flags import add_option_flags, given_flags
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.options.config import with_config
from dupcrawl.options.parsers import login_in, typed_urls, without_password
from dupcrawl.options.table import Options
from dupcrawl.report.text.terminal import say
from dupcrawl.run.logins import AUTH_HOST, LOGIN_OPTIONS
from dupcrawl.run.preflight import check_fail_on
from dupcrawl.run.webhook import post
from dupcrawl.store.audits import new_name
from dupcrawl.urls import resolve, split

# Files that these name are read on the servers.
_CHECKED_THERE = ("accept",)
# Scrapy's own, such as HTTPAUTH_PASS and AWS_SECRET_ACCESS_KEY.
_SECRET_SETTING = re.compile("_PASS(?:WORD)?$|SECRET|_TOKEN$")
# As in the URL of a feed, or in DEFAULT_REQUEST_HEADERS.
_PASSWORD_IN_SETTING = re.compile(r'://[^/:\s]*:[^\s"]*@|(?:authorization|cookie)"\s*:', re.IGNORECASE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("addresses", nargs="*", metavar="URL", help="page, sitemap or feed URLs, or bare host names")
    parser.add_argument("--servers", nargs="+", required=True, metavar="URL", help="the Scrapyd servers")
    parser.add_argument("--project", default="dupcrawl", help="the project's name on them (default: dupcrawl)")
    parser.add_argument(
        "-s", dest="settings", action="append", default=[], metavar="NAME=VALUE", help="a Scrapy setting"
    )
    add_option_flags(parser)


def run(parsed: argparse.Namespace) -> int:
    given = _arguments(parsed)
    _refuse_secrets(given, parsed.settings)
    options = Options().updated({name: value for name, value in given.items() if name not in _CHECKED_THERE})
    check_fail_on(options.fail_on)
    if not (options.start or options.urls or options.folder or (options.resume and options.audit)):
        raise ArgumentError("Give a start URL, a file of URLs with --urls, or --resume with --audit.")
    if not all(map(resolve, parsed.servers)):
        raise ArgumentError("servers must be http(s) URLs, like http://127.0.0.1:6800.")
    if options.out and len(set(parsed.servers)) < len(parsed.servers):
        raise ArgumentError("Two jobs on one server cannot share an out folder; leave out --out.")
    given["audit"] = options.audit or new_name(split(options.start[0]).host if options.start else "list")
    fields = [
        ("project", parsed.project),
        ("spider", "site"),
        *given.items(),
        *(("setting", s) for s in parsed.settings),
    ]
    failures = []
    for server in parsed.servers:
        try:
            job = _schedule(server, urlencode(fields).encode())
            say([f"Scheduled job {job} of the audit {given['audit']} on {without_password(server)}."], sys.stdout)
        except (OSError, HTTPException, ValueError) as error:
            failures.append(f"{without_password(server)} ({getattr(error, 'reason', error)})")
    if failures:
        raise AuditError(f"No job was scheduled on {' or '.join(failures)}.")
    return 0


def _arguments(parsed: argparse.Namespace) -> dict[str, str]:
    """The flags, and the config file's options, which is read here. A job would put those above its settings."""
    flags = given_flags(parsed)
    settings = {pair.partition("=")[0] for pair in parsed.settings}
    arguments = with_config(flags)
    arguments.pop("config", None)
    return {
        name: value for name, value in arguments.items() if name in flags or f"DUPCRAWL_{name.upper()}" not in settings
    }


def _refuse_secrets(arguments: dict[str, str], settings: list[str]) -> None:
    """An empty value is no secret, and turns the server's own off."""
    named_values = list(arguments.items())
    for setting in settings:
        name, _, value = setting.partition("=")
        named_values.append((name.removeprefix("DUPCRAWL_").lower() if name.startswith("DUPCRAWL_") else name, value))
    for name, value in named_values:
        if value and (secret := _secret_in(name, value)):
            raise ArgumentError(
                f"Scrapyd would log and list {secret}; leave it out, and give each server {_place_for(name)}."
            )


def _secret_in(name: str, value: str) -> str | None:
    # A webhook's path is often a token.
    if name in (*LOGIN_OPTIONS, "webhook") or _SECRET_SETTING.search(name):
        return name
    if name in ("start", "live", "proxy"):
        has_password = any(map(login_in, typed_urls(value)))
    elif name == "db":
        has_password = without_password(value) != value
    else:
        has_password = name.isupper() and bool(_PASSWORD_IN_SETTING.search(value))
    return f"the password in {name}" if has_password else None


def _place_for(name: str) -> str:
    if name == "db":
        return "PGPASSWORD or a ~/.pgpass"
    if name.isupper():
        return "the setting in the deployed project"
    option = "auth" if name in ("start", "live") else name
    variables = f"DUPCRAWL_{option.upper()}" + (f" and {AUTH_HOST}" if option in LOGIN_OPTIONS else "")
    return f"{variables} in its environment, or a file with {option} that -s DUPCRAWL_CONFIG=FILE names"


def _schedule(server: str, form: bytes) -> str:
    reply = orjson.loads(post(f"{server.rstrip('/')}/schedule.json", form, "application/x-www-form-urlencoded"))
    if reply.get("status") != "ok":
        raise ValueError(str(reply.get("message", "it refused")).strip().rpartition("\n")[2])
    return str(reply["jobid"])
