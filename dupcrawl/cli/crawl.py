"""Crawl a site and audit it.

The same as `scrapy crawl site -a start=URL`, from any folder.

  dupcrawl crawl https://example.org/ --out audit --fail-on critical
"""

import argparse
import os
from collections.abc import Iterable, Mapping

from dupcrawl.cli.flags import add_log_level_flag, add_option_flags, given_flags


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("addresses", nargs="*", metavar="URL", help="page, sitemap or feed URLs, or bare host names")
    add_option_flags(parser)
    scrapy = parser.add_argument_group("passed to Scrapy")
    scrapy.add_argument(
        "-O", dest="feeds", action="append", default=[], metavar="FILE", help="also write the rows here"
    )
    scrapy.add_argument(
        "-s", dest="settings", action="append", default=[], metavar="NAME=VALUE", help="a Scrapy setting"
    )
    add_log_level_flag(parser)


def run(parsed: argparse.Namespace) -> int:
    scrapy_flags = [f"--overwrite-output={feed}" for feed in parsed.feeds]
    scrapy_flags += [f"--set={pair}" for pair in parsed.settings]
    if parsed.log_level:
        scrapy_flags.append(f"--loglevel={parsed.log_level}")
    return crawl(given_flags(parsed), scrapy_flags)


def crawl(arguments: Mapping[str, str], scrapy_flags: Iterable[str] = ()) -> int:
    from scrapy.cmdline import execute

    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "dupcrawl.settings")
    pairs = [word for name, value in arguments.items() for word in ("-a", f"{name}={value}")]
    try:
        execute(["scrapy", "crawl", "site", *pairs, *scrapy_flags])
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0
