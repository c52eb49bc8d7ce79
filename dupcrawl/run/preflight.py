"""Checks that would otherwise fail only when the crawl is over."""

import difflib
from collections.abc import Iterable
from contextlib import closing

from dupcrawl.analysis.similarity.executor import DaskExecutor
from dupcrawl.content.stages import Stages
from dupcrawl.errors import ArgumentError, AuditError, describe
from dupcrawl.model import Json
from dupcrawl.options.parsers import NEVER
from dupcrawl.options.table import Options
from dupcrawl.report.gate import SEVERITIES
from dupcrawl.rules.judging import RULES
from dupcrawl.store.database import Database
from dupcrawl.version import VERSION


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


def check_dask(options: Options, database: Database) -> None:
    """Every worker must be able to take part in closing the audit."""
    if not options.dask:
        return
    from dupcrawl.store.postgresql import NO_PASSWORD  # only audits that may need it load the driver

    with closing(DaskExecutor(options.dask)) as executor:
        answers = executor.ask_every_worker(_version_that_reads, database, options.shown())
    for worker, answer in sorted(answers.items()):
        if isinstance(answer, AuditError) and NO_PASSWORD in str(answer):
            raise AuditError(
                f"The Dask worker {worker} needs the password of db, which no task carries; "
                "start it with PGPASSWORD, or give it a ~/.pgpass."
            )
        if isinstance(answer, BaseException):
            raise AuditError(
                f"The Dask worker {worker} needs dupcrawl, the stage functions and access to the store, "
                f"but got {describe(answer)}."
            )
        if answer != VERSION:
            raise AuditError(f"The Dask worker {worker} has dupcrawl {answer}, and this job has {VERSION}.")


def _version_that_reads(database: Database, shown: Json) -> str:
    Stages.of(Options.restored(shown))
    database.query("SELECT count(*) FROM audits")
    return VERSION
