"""The flags that subcommands share: the audit's options, and those that reach a finished audit's store."""

import argparse
import logging
import os
import sys
from collections.abc import Container
from contextlib import AbstractContextManager
from typing import Any

from dupcrawl.content.stages import FUNCTION_OPTIONS
from dupcrawl.finished_audits.opening import FinishedAudit, open_finished
from dupcrawl.options.config import with_config
from dupcrawl.options.table import ANY_USE, Use, given_options, options_for
from dupcrawl.report.text.terminal import say

AUDIT_HELP = "an audit's output folder, or its name in db"
_PREFIX = "option_"
_STRAY_ADDRESSES = "addresses_after_switches"


class _Switch(argparse.Action):
    """In `--insecure https://example.org/` the word after the flag is an address, not its value."""

    def __call__(self, parser: object, parsed: argparse.Namespace, word: Any, flag: str | None = None) -> None:
        if not word.isalnum():
            vars(parsed).setdefault(_STRAY_ADDRESSES, []).append(word)
        setattr(parsed, self.dest, word if word.isalnum() else "1")


def add_option_flags(parser: argparse.ArgumentParser, use: Use = ANY_USE, without: Container[str] = ()) -> None:
    for option in (option for option in options_for(use) if option.name not in without):
        flags = dict.fromkeys((f"--{option.name.replace('_', '-')}", f"--{option.name}"))
        is_switch = isinstance(option.default, bool)
        default = int(option.default is True) if is_switch else option.default
        parser.add_argument(
            *flags,
            dest=_PREFIX + option.name,
            default=argparse.SUPPRESS,
            metavar="1|0" if is_switch else "VALUE",
            help=option.metadata["help"] + (f" (default: {default})" if default or is_switch else ""),
            **({"nargs": "?", "const": "1", "action": _Switch} if is_switch else {}),  # type: ignore[arg-type]
        )


def add_config_flag(parser: argparse.ArgumentParser, taken: str) -> None:
    """For a command that takes few options."""
    parser.add_argument(
        "--config",
        dest=_PREFIX + "config",
        default=os.environ.get("DUPCRAWL_CONFIG"),
        metavar="FILE",
        help=f"a TOML file of options, for its {taken}",
    )


def add_log_level_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-L",
        dest="log_level",
        type=str.upper,
        choices=list(logging.getLevelNamesMapping()),
        metavar="LEVEL",
        help="the log level, such as INFO, or DEBUG to see a failure's traceback",
    )


def given_flags(parsed: argparse.Namespace) -> dict[str, Any]:
    given = {name.removeprefix(_PREFIX): value for name, value in vars(parsed).items() if name.startswith(_PREFIX)}
    if addresses := [*getattr(parsed, "addresses", ()), *getattr(parsed, _STRAY_ADDRESSES, ())]:
        given["start"] = " ".join([*addresses, given.get("start", "")])
    return given


def add_store_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", metavar="URL", help="a PostgreSQL URL, to take audits by name (or set DUPCRAWL_DB)")
    for option in FUNCTION_OPTIONS:
        parser.add_argument(f"--{option}", metavar="FUNCTION", help="as for analyze, for an earlier version's audit")


def opened(folder: str, parsed: argparse.Namespace) -> AbstractContextManager[FinishedAudit]:
    db = parsed.db or (with_config(given_flags(parsed)) | given_options({}, {})).get("db")
    functions = {option: name for option in FUNCTION_OPTIONS if (name := getattr(parsed, option)) is not None}
    return open_finished(folder, db, functions, lambda step: say([step], sys.stderr))
