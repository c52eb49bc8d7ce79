"""How a run ended."""

from typing import NamedTuple

from dupcrawl.options.parsers import NEVER
from dupcrawl.report.formats import Summary
from dupcrawl.report.gate import exit_status
from dupcrawl.report.summary import EXIT_PARTIAL
from dupcrawl.run.job import Job


class Result(NamedTuple):
    exit_status: int
    message: str | None  # the last word; always there if the status is not 0
    summary: Summary | None = None


def result_of(job: Job) -> Result:
    """The result of a job that ended without an error."""
    if not job.summary:
        needs_verdict = job.options.fail_on != NEVER
        return Result(EXIT_PARTIAL if needs_verdict else 0, f"Left the audit {job.name!r} to its other jobs.")
    status, reason = exit_status(job.summary, job.options.fail_on)
    if not reason and not job.wrote_outputs:
        reason = f"Another job closed the audit {job.name!r}; its verdict is {job.summary['verdict']}."
    return Result(status, reason, job.summary)
