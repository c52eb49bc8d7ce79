"""Picks the subcommand, and turns any failure into one sentence and an exit status."""

import argparse
import logging
import sys
from typing import NoReturn

from dupcrawl.cli import analyze, audits, crawl, demo, diff, explain, export, migrate, schedule, verify
from dupcrawl.errors import ArgumentError, AuditError, as_audit_error
from dupcrawl.report.text.terminal import make_log_printable, say
from dupcrawl.version import VERSION

logger = logging.getLogger(__name__)

_COMMANDS = (crawl, demo, analyze, explain, export, verify, diff, migrate, audits, schedule)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments"):
            # Only the flags: the value of a misspelled one may be a password.
            flags = [word.partition("=")[0] for word in message.split() if word.startswith("-")]
            message = f"unrecognized arguments {' '.join(flags)}" if flags else "too many arguments"
        raise ArgumentError(f"{message[0].upper()}{message[1:]}; see {self.prog} --help.")


def main(arguments: list[str] | None = None) -> int:
    parser = _Parser(prog="dupcrawl", description="Audit a website for duplicate content.")
    parser.add_argument("--version", action="version", version=f"dupcrawl {VERSION}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in _COMMANDS:
        description = command.__doc__ or ""
        subparser = subparsers.add_parser(
            command.__name__.rpartition(".")[2],
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    make_log_printable()
    try:
        parsed = parser.parse_args(arguments)
        return int(parsed.run(parsed))
    except (Exception, KeyboardInterrupt) as error:
        logger.debug("The command failed", exc_info=error)
        failure = AuditError("Stopped by Ctrl-C.") if isinstance(error, KeyboardInterrupt) else as_audit_error(error)
        say([str(failure)], sys.stderr)
        return failure.exit_status
