"""One run's life around the crawl: opening or joining an audit, closing it, and recording a failure."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from dupcrawl.closing.close_audit import close_audit
from dupcrawl.closing.outputs import json_document
from dupcrawl.crawling.access import Logins
from dupcrawl.crawling.nightly.earlier_audit import EarlierAudit
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.model import Batch, Note, Outcome, QueuedUrl, Topic
from dupcrawl.options.config import with_config
from dupcrawl.options.input_files import TrafficExport, UrlList, read_traffic, read_url_list
from dupcrawl.options.parsers import NEVER
from dupcrawl.options.table import Options, Use
from dupcrawl.processes import Processes
from dupcrawl.report.file_names import PAGES, SUMMARY
from dupcrawl.report.formats import Summary
from dupcrawl.report.gate import exit_status
from dupcrawl.report.summary import EXIT_PARTIAL, failure_summary
from dupcrawl.run.build import Build, read_build, stored_staging
from dupcrawl.run.logins import share_out_logins
from dupcrawl.run.output_folder import SQLITE, OutputFolder
from dupcrawl.run.preflight import check_analysis, check_dask
from dupcrawl.run.resume import begun_audit, resumed_options
from dupcrawl.run.since import open_since, settled_since
from dupcrawl.run.traffic_seeds import FrontierWithTraffic
from dupcrawl.run.webhook import send_summary
from dupcrawl.store import audits
from dupcrawl.store.audits import RUNNING, AuditRecord
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import Database
from dupcrawl.store.frontier import StoredFrontier
from dupcrawl.store.results import record_failure
from dupcrawl.store.traffic import replace_traffic, traffic_source
from dupcrawl.urls import key_of, site_of, split

_CLOSER_POLL_SECONDS = 0.2


class Job:
    """One run's part in an audit. `open` begins it, and `close` or `fail` ends it, also if `open` raised."""

    build: Build
    folder: OutputFolder
    frontier: StoredFrontier
    logins: Logins
    name: str
    seeds: list[str]

    def __init__(self, may_start_processes: bool = False) -> None:
        self.options = Options()
        self.earlier: EarlierAudit | None = None
        self.summary: Summary | None = None
        self.processes = Processes(may_start_processes)
        self.wrote_outputs = False
        self._webhook: str | None = None
        self._holds_folder = False
        self._owns_folder = False  # whether a failure may be written there
        self._has_joined = False
        self._spares_audit = False  # a finished one, until its crawl really goes on
        self._database: Database | None = None

    def open(self, given: Mapping[str, Any], job_id: str | None) -> None:
        """Read the options, take the output folder, and join the audit, which is created if it is new."""
        # First and by itself, so that it hears of other bad arguments, and of a bad config file.
        self._webhook = _read_webhook(given)
        own, given = given, with_config(given)
        self._webhook = _read_webhook(given)
        self.options = Options().updated(given)
        named_folder = OutputFolder(self.options.out) if self.options.out else None
        if self.options.resume:
            self.options = resumed_options(self.options, given, named_folder)
        self.build = read_build(self.options, is_start_typed=bool(given.get("start")))
        self.options = self.build.options
        check_analysis(self.options)
        listed = _read_seeds(self.options)
        self.seeds = listed.urls
        traffic = _read_new_traffic(self.options, named_folder) if given.get("traffic") else None
        is_since_from_config = "since" in given and "since" not in own
        self.options = replace(self.options, since=settled_since(self.options, is_since_from_config))
        self.earlier, since_notes = open_since(self.options, self.seeds, self._seeds_digest(), "since" in given)
        self._take_folder(named_folder or OutputFolder.fresh(split(self.seeds[0]).host, job_id))
        self._database = audits.open_database(self.options.db or self.folder.path / SQLITE)
        check_dask(self.options, self._database)
        self._recall_staging(self._database)
        self.options, self.logins = share_out_logins(
            self.options, given, self.seeds, self.build.staging, is_on_scrapyd=job_id is not None
        )
        self._join(self._database)
        drops_traffic = self.options.resume and "traffic" in given and not self.options.traffic
        self._keep_traffic(traffic, drops_traffic)
        self._seed(listed, [*self.build.notes, *since_notes])

    def _take_folder(self, folder: OutputFolder) -> None:
        folder.hold()
        self.folder = folder
        self._holds_folder = True
        if folder.holds_audit and not self.options.resume:
            raise ArgumentError(f"{folder.path} already holds an audit; choose another out, or set resume=1.")
        self._owns_folder = not folder.holds_audit

    def release_folder(self) -> None:
        if self._holds_folder:
            self.folder.release()

    def _recall_staging(self, database: Database) -> None:
        """A resumed audit of a build need not be told its staging server again."""
        options = self.options
        if options.live and options.is_staged and not self.build.staging:
            store = CrawlData(database, audits.find_audit(database, options.audit).id)
            self.build = self.build._replace(staging=stored_staging(store, options.live))

    def _join(self, database: Database) -> None:
        options = self.options
        self.name = options.audit or audits.new_name(split(self.seeds[0]).host)
        record = audits.ensure_audit(database, self.name, options.shown(), self.seeds)
        self.frontier = FrontierWithTraffic(CrawlData(database, record.id), options)
        self._check_fit(record)
        self.frontier.join()
        self._has_joined = self._owns_folder = True
        if options.db:
            self.folder.point_to(options.db, self.name)
        self._spares_audit = record.status != RUNNING

    def begin(self) -> None:
        """Reopen a resumed audit. Only now, when Scrapy has taken every setting, so that a typo leaves it as it was."""
        if self.options.resume:
            self.frontier.reopen(self.options.shown())
        self._spares_audit = False

    def _keep_traffic(self, traffic: TrafficExport | None, drops_traffic: bool) -> None:
        """Store the figures. Of jobs that share a crawl, the first does."""
        store = self.frontier.pages
        may_replace = self.options.resume or traffic_source(store) is None
        if drops_traffic or (traffic and may_replace):
            replace_traffic(store, traffic)

    def _seed(self, listed: UrlList, more_notes: list[Note]) -> None:
        options = self.options
        notes = [self._seeds_digest(), *(Note(Topic.SITE, site) for site in set(map(site_of, self.seeds)))]
        notes += [Note(Topic.START, url) for url in options.start]
        notes += [Note(Topic.WARNING, warning) for warning in listed.warnings]
        # A job that joins or resumes the audit may find other earlier ones; the first job's stand.
        has_past = bool(self.frontier.pages.notes(Topic.PAST))
        notes += [note for note in more_notes if note.topic != Topic.PAST or not has_past]
        depth = 0 if options.start else 1  # only start URLs may widen the scope
        queued_urls = [QueuedUrl(url, depth=depth, listed=True) for url in self.seeds]
        self.frontier.commit(Batch(queued_urls=queued_urls, notes=notes))

    def _seeds_digest(self) -> Note:
        return Note(Topic.SEEDS, str(key_of(" ".join(sorted(self.seeds)))))

    def _check_fit(self, record: AuditRecord) -> None:
        """Refuse to join an audit that is finished, or was begun with another start or other options."""
        options = self.options
        if record.status != RUNNING and not options.resume:
            raise ArgumentError(
                f"The audit {record.name!r} is finished ({record.status}); choose another name, or set resume=1."
            )
        is_same_start = set(record.options["start"]) == set(options.start)
        if not is_same_start or self.frontier.pages.notes(Topic.SEEDS) not in ([], [self._seeds_digest()]):
            original = " ".join(record.options["start"]) or "a URL list"
            raise ArgumentError(f"This audit has another start: it was begun with {original}.")
        shared = options.shown(Use.CRAWL | Use.ANALYSIS) | {"max_pages": options.max_pages}
        if not options.traffic:  # the figures are in the store
            del shared["traffic"]
        differing = [name for name, value in shared.items() if name != "start" and record.options.get(name) != value]
        if differing and not options.resume:
            raise ArgumentError(
                f"The running audit {record.name!r} has another {differing[0]}; jobs that share it must agree."
            )

    def finished_elsewhere(self) -> bool:
        """Whether another job has closed the audit; its summary then becomes this job's."""
        record = audits.find_audit(self.frontier.pages.database, self.name)
        if record.status != RUNNING:
            self.summary = cast(Summary | None, record.summary)
        return self.summary is not None

    def close(self, announce: Callable[[str], object]) -> None:
        """Close the audit, unless other jobs go on with it or one of them has closed it."""
        if self._is_left_to_close():
            announce = self.folder.guarding(announce)
            store = self.frontier.pages
            self.options = replace(self.options, traffic=traffic_source(store))
            self.summary = close_audit(store, self.name, self.options, self.folder.path, announce, self.processes)
            self.wrote_outputs = True
        self._end(keeps_folder=self.wrote_outputs or (self.folder.path / PAGES).exists())
        if self.wrote_outputs:
            self._report()

    def _is_left_to_close(self) -> bool:
        if not self.frontier.is_closer and not self.frontier.leave():
            return False
        while not self.frontier.claim_closing():
            time.sleep(_CLOSER_POLL_SECONDS)
        return not self.finished_elsewhere()

    def fail(self, error: AuditError) -> None:
        """Say what happened wherever that is still possible: the folder, the store and the webhook."""
        self.summary = failure_summary(str(error), self.name if self._has_joined else None, self.options.shown())
        if self._owns_folder and not self._spares_audit and not isinstance(error, ArgumentError):
            with suppress(OSError, AuditError):
                self.folder.write(SUMMARY, json_document(self.summary))
        has_pages = self._has_joined
        if self._has_joined:
            with suppress(AuditError):
                # While other jobs live, they carry the audit on.
                if self.frontier.leave() and not self._spares_audit:
                    record_failure(self.frontier.pages, self.summary)
                has_pages = any(outcome == Outcome.PAGE for _, outcome in self.frontier.pages.outcomes())
        self._end(keeps_folder=has_pages)
        self._report()

    def _end(self, keeps_folder: bool) -> None:
        """A folder with nothing to keep is left free for another try."""
        self.processes.close()
        if self._database:
            self._database.close()
        if self.earlier:
            self.earlier.data.database.close()
        if self._owns_folder and not keeps_folder:
            with suppress(OSError):
                self.folder.forget_audit()

    def _report(self) -> None:
        if self._webhook and self.summary:
            send_summary(self._webhook, self.summary)


def _read_webhook(given: Mapping[str, Any]) -> str | None:
    return Options().updated({"webhook": given.get("webhook")}).webhook


def _read_seeds(options: Options) -> UrlList:
    if options.urls:
        return read_url_list(options.urls, options.url_column)
    if options.url_column:
        raise ArgumentError("url_column names a column of urls, so give that file instead of start.")
    if options.start:
        return UrlList(list(options.start), [])
    opening = "There is no audit to resume; give" if options.resume else "Give"
    raise ArgumentError(f"{opening} a start URL (start=https://example.org/) or a file of URLs (urls=FILE).")


def _read_new_traffic(options: Options, folder: OutputFolder | None) -> TrafficExport | None:
    """Read the file, unless it is not here and the audit has its figures already."""
    if not options.traffic:
        return None
    if not Path(options.traffic).expanduser().exists():
        record = begun_audit(options, folder)
        if record and record.options.get("traffic") == options.traffic:
            return None
    return read_traffic(options.traffic)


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
