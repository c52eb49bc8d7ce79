"""The flags of a command that asks a site for some URLs again, and the crawl that does so."""

import argparse
import sys
from collections.abc import Callable, Collection
from dataclasses import fields
from typing import Any

from dupcrawl.cli.flags import add_config_flag, add_log_level_flag, add_option_flags, add_store_flags, given_flags
from dupcrawl.content.stages import FUNCTION_OPTIONS
from dupcrawl.errors import ArgumentError
from dupcrawl.options.config import with_config
from dupcrawl.options.table import Options, given_options
from dupcrawl.report.text.terminal import say
from dupcrawl.run.logins import LOGIN_OPTIONS
from dupcrawl.run.recheck import Recheck

REQUEST_OPTIONS = ("robots", "rate", "user_agent", "insecure", *LOGIN_OPTIONS, "proxy")


def add_recheck_flags(parser: argparse.ArgumentParser, options: Collection[str]) -> None:
    parser.add_argument(
        "--start", dest="option_start", default=argparse.SUPPRESS, metavar="URL", help="a staging server to ask instead"
    )
    add_option_flags(parser, without=[option.name for option in fields(Options) if option.name not in options])
    add_store_flags(parser)
    add_config_flag(parser, "db and the options above")
    parser.add_argument(
        "-s", dest="settings", action="append", default=[], metavar="NAME=VALUE", help="a Scrapy setting"
    )
    add_log_level_flag(parser)


def recheck_options(parsed: argparse.Namespace, options: Collection[str]) -> dict[str, Any]:
    """Those of `options` that the flags, the environment or the config file give."""
    flags = {name: value for name, value in given_flags(parsed).items() if value is not None}
    flags |= {name: function for name in FUNCTION_OPTIONS if (function := getattr(parsed, name)) is not None}
    return {name: value for name, value in with_config(given_options(flags, {})).items() if name in options}


def fetcher(parsed: argparse.Namespace) -> Callable[[Recheck], None]:
    if not all("=" in pair for pair in parsed.settings):
        raise ArgumentError("Write each -s as NAME=VALUE.")
    settings = dict(pair.split("=", 1) for pair in parsed.settings)
    settings |= {"LOG_LEVEL": parsed.log_level} if parsed.log_level else {}

    def run(job: Recheck) -> None:
        from dupcrawl.verification.fetching import fetch  # loads Scrapy, which most commands do without

        fetch(job, settings)

    return run


def announce(step: str) -> None:
    say([step], sys.stderr)
