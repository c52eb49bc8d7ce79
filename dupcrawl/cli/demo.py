"""Audit a small bundled shop, served on this machine.

The shop has one fault of each main kind, so its report shows what dupcrawl finds. No network is needed.

  dupcrawl demo --out demo-audit
"""

import argparse
import os
import sys

from dupcrawl.cli.crawl import crawl
from dupcrawl.cli.flags import add_option_flags, given_flags
from dupcrawl.report.text.terminal import say

# The shop has a new port in each run, and asks for no login.
_NOT_FOR_THE_SHOP = (
    "start",
    "urls",
    "url_column",
    "resume",
    "subdomains",
    "insecure",
    "auth",
    "headers",
    "cookies",
    "proxy",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_option_flags(parser, without=_NOT_FOR_THE_SHOP)


def run(parsed: argparse.Namespace) -> int:
    from dupcrawl.demo.shop import open_shop

    # No proxy can reach this machine's loopback.
    os.environ["no_proxy"] = "127.0.0.1"
    with open_shop() as address:
        say([f"Auditing the demo shop at {address}"], sys.stderr)
        return crawl(dict.fromkeys(_NOT_FOR_THE_SHOP, "") | given_flags(parsed) | {"start": address})
