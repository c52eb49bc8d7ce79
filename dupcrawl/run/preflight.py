"""Checks that would otherwise fail only when the crawl is over."""

import difflib
from collections.abc import Iterable

from dupcrawl.content.stages import Stages
from dupcrawl.errors import ArgumentError
from dupcrawl.options.parsers import NEVER
from dupcrawl.options.table import Options
from dupcrawl.report.gate import SEVERITIES
from dupcrawl.rules.judging import RULES


def check_analysis(options: Options) -> None:
    Stages.of(options)
    check_fail_on(options.fail_on)
    for entry in options.accept:
        if entry.code not in (*RULES, "*"):
            raise ArgumentError(f"accept names {entry.code!r}, which is no finding's code{_hint(entry.code, RULES)}")


def check_fail_on(fail_on: str) -> None:
    known = [NEVER, *SEVERITIES, *RULES]
    for word in fail_on.split(","):
        if word not in known:
            raise ArgumentError(
                f"fail_on names {word!r}, which is not never, critical, warning, notice or a finding's code"
                + _hint(word, known)
            )


def _hint(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about a word that may be misspelled."""
    close = difflib.get_close_matches(word, known, 1)
    return f"; did you mean {close[0]}?" if close else "."
