"""Checks that would otherwise fail only when the crawl is over."""

import difflib

from dupcrawl.analysis.similarity.executor import open_executor
from dupcrawl.content.stages import Stages
from dupcrawl.errors import ArgumentError, AuditError, describe
from dupcrawl.model import Json
from dupcrawl.options.table import Options
from dupcrawl.rules.judging import RULES
from dupcrawl.store.database import Database
from dupcrawl.version import VERSION


def check_analysis(options: Options) -> None:
    Stages.of(options)
    for entry in options.accept:
        if entry.code not in (*RULES, "*"):
            close = difflib.get_close_matches(entry.code, RULES, 1)
            hint = f"; did you mean {close[0]}?" if close else "."
            raise ArgumentError(f"accept names {entry.code!r}, which is no finding's code{hint}")


def check_dask(options: Options, database: Database) -> None:
    if not options.dask:
        return
    with open_executor(options.dask) as executor:
        try:
            (version,) = executor.map(_version_that_reads, [(database, options.shown())])
        except Exception as error:
            raise AuditError(
                f"A Dask worker needs dupcrawl and access to the store, but got {describe(error)}."
            ) from None
    if version != VERSION:
        raise AuditError(f"The Dask workers have dupcrawl {version}, and this job has {VERSION}.")


def _version_that_reads(database: Database, shown: Json) -> str:
    Stages.of(Options.restored(shown))
    database.query("SELECT count(*) FROM audits")
    return VERSION
