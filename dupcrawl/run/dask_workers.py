"""Checks before the crawl that every Dask worker can take part in closing the audit."""

from contextlib import closing

from dupcrawl.analysis.similarity.executor import DaskExecutor
from dupcrawl.content.stages import Stages
from dupcrawl.errors import AuditError, describe
from dupcrawl.model import Json
from dupcrawl.options.table import Options
from dupcrawl.store.database import Database
from dupcrawl.version import VERSION


def check_dask(options: Options, database: Database) -> None:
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
