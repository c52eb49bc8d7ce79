"""One run's life around the crawl: opening or joining an audit, closing it, and recording a failure."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dupcrawl.closing.close_audit import close_audit
from dupcrawl.closing.outputs import json_document
from dupcrawl.errors import ArgumentError, AuditError, as_audit_error
from dupcrawl.model import Batch, Json, Note, Outcome, QueuedUrl, Topic
from dupcrawl.options.input_files import UrlList, read_url_list
from dupcrawl.options.table import HIDDEN, Options, Use
from dupcrawl.report.file_names import PAGES, SUMMARY
from dupcrawl.report.summary import failure_summary
from dupcrawl.run.output_folder import SQLITE, OutputFolder
from dupcrawl.run.preflight import check_analysis, check_dask
from dupcrawl.run.webhook import send_summary
from dupcrawl.store import audits
from dupcrawl.store.audits import RUNNING, AuditRecord
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import Database
from dupcrawl.store.frontier import StoredFrontier
from dupcrawl.store.results import record_failure
from dupcrawl.urls import key_of, site_of, split


class Job:
    """After `open`, `close` or `fail` ends it."""

    folder: OutputFolder
    queue: StoredFrontier
    name: str
    seeds: list[str]

    def __init__(self) -> None:
        self.options = Options()
        self.summary: Json | None = None
        self.wrote_outputs = False
        self._owns_folder = False
        self._has_joined = False
        self._database: Database | None = None

    def open(self, given: Mapping[str, Any], job_id: str | None) -> None:
        try:
            self._open(given, job_id)
        except Exception as error:
            failure = as_audit_error(error)
            self.fail(failure)
            raise failure from error

    def _open(self, given: Mapping[str, Any], job_id: str | None) -> None:
        # First and by itself, so that it hears of other bad arguments.
        self.options = Options().updated({"webhook": given.get("webhook")})
        self.options = options = Options().updated(given)
        if options.start and options.urls:
            raise ArgumentError("Give either start or urls, not both.")
        if options.resume and not options.out and not (options.db and options.audit):
            raise ArgumentError("resume needs the out folder of the crawl to go on with, or its db and audit.")
        if options.resume and (stored := self._find_stored()):
            self.options = options = self._resumed_options(stored, given)
        check_analysis(options)
        listed = self._read_seeds()
        if not hasattr(self, "folder"):
            self._hold(
                OutputFolder(options.out) if options.out else OutputFolder.fresh(split(self.seeds[0]).host, job_id)
            )
        if self.folder.holds_audit and not options.resume:
            raise ArgumentError(f"{self.folder.path} already holds an audit; choose another out, or set resume=1.")
        self._owns_folder = not self.folder.holds_audit
        self._database = audits.open_database(options.db or self.folder.path / SQLITE)
        check_dask(options, self._database)
        self._join(self._database, listed)

    def _hold(self, folder: OutputFolder) -> None:
        folder.hold()
        self.folder = folder

    def _find_stored(self) -> AuditRecord | None:
        """The audit to resume. A run that was killed before it stored anything has none, and starts afresh."""
        options = self.options
        if options.out and (folder := OutputFolder(options.out)).holds_audit:
            self._hold(folder)
            if pointer := folder.pointer():
                if options.audit not in (None, pointer.audit):
                    raise ArgumentError(f"{folder.path} belongs to the audit {pointer.audit!r}, not {options.audit!r}.")
                self.options = options = replace(options, db=options.db or pointer.db, audit=pointer.audit)
            elif options.db or not (folder.path / SQLITE).exists():
                raise ArgumentError(
                    f"{folder.path} holds no crawl that can be resumed{' with db' if options.db else ''}."
                )
            else:
                return next(iter(audits.list_audits(audits.open_database(folder.path / SQLITE))), None)
        if options.db and options.audit:
            return next(iter(audits.list_audits(audits.open_database(options.db), options.audit)), None)
        return None

    def _resumed_options(self, stored: AuditRecord, given: Mapping[str, Any]) -> Options:
        kept = Options.restored(stored.options)
        if self.options.start or self.options.urls:
            kept = replace(kept, start=(), urls=None)
        options = replace(kept.updated(given), db=self.options.db, audit=stored.name)
        for name in ("auth", "headers", "cookies", "proxy"):
            if stored.options.get(name) == HIDDEN and name not in given and not getattr(options, name):
                raise ArgumentError(
                    f"This crawl used {name}, which is never stored: give it again, or empty to go without."
                )
        return options

    def _read_seeds(self) -> UrlList:
        options = self.options
        if not options.start and not options.urls:
            nothing = "There is no audit to resume; give" if options.resume else "Give"
            raise ArgumentError(f"{nothing} a start URL (start=https://example.org/) or a file of URLs (urls=FILE).")
        listed = read_url_list(options.urls) if options.urls else UrlList(list(options.start), [])
        self.seeds = listed.urls
        return listed

    def _join(self, database: Database, listed: UrlList) -> None:
        options = self.options
        self.name = options.audit or audits.new_name(split(self.seeds[0]).host)
        record = audits.ensure_audit(database, self.name, options.shown())
        self.queue = StoredFrontier(CrawlData(database, record.id))
        digest = Note(Topic.SEEDS, str(key_of(" ".join(sorted(self.seeds)))))
        self._check_fit(record, digest)
        self.queue.join()
        self._has_joined = self._owns_folder = True
        if options.db:
            self.folder.point_to(options.db, self.name)
        if options.resume:
            self.queue.reopen(options.shown())
        notes = [digest, *(Note(Topic.SITE, site) for site in set(map(site_of, self.seeds)))]
        notes += [Note(Topic.START, url) for url in options.start]
        notes += [Note(Topic.WARNING, warning) for warning in listed.warnings]
        queued_urls = [QueuedUrl(url, depth=0 if options.start else 1, listed=True) for url in self.seeds]
        self.queue.commit(Batch(queued_urls=queued_urls, notes=notes))

    def _check_fit(self, record: AuditRecord, digest: Note) -> None:
        options = self.options
        if record.status != RUNNING and not options.resume:
            raise ArgumentError(
                f"The audit {record.name!r} is finished ({record.status}); choose another name, or set resume=1."
            )
        is_same_start = set(record.options["start"]) == set(options.start)
        if not is_same_start or self.queue.pages.notes(Topic.SEEDS) not in ([], [digest]):
            original = " ".join(record.options["start"]) or "a URL list"
            raise ArgumentError(f"This audit has another start: it was begun with {original}.")
        shared = options.shown(Use.CRAWL | Use.ANALYSIS) | {"max_pages": options.max_pages}
        differing = [name for name, value in shared.items() if name != "start" and record.options.get(name) != value]
        if differing and not options.resume:
            raise ArgumentError(
                f"The running audit {record.name!r} has another {differing[0]}; jobs that share it must agree."
            )

    def finished_elsewhere(self) -> bool:
        """Whether another job has closed the audit; its summary then becomes this job's."""
        record = audits.find_audit(self.queue.pages.database, self.name)
        self.summary = record.summary if record.status != RUNNING else None
        return self.summary is not None

    def close(self, announce: Callable[[str], object]) -> None:
        """Close the audit, unless other jobs go on with it or one of them has closed it."""
        if self._is_left_to_close():
            self.summary = close_audit(self.queue.pages, self.name, self.options, self.folder.path, announce)
            self.wrote_outputs = True
        self._end(keeps_folder=self.wrote_outputs or (self.folder.path / PAGES).exists())
        if self.wrote_outputs:
            self._report()

    def _is_left_to_close(self) -> bool:
        if not self.queue.is_closer and not self.queue.leave():
            return False
        while not self.queue.claim_closing():
            time.sleep(0.2)
        return not self.finished_elsewhere()

    def fail(self, error: AuditError) -> None:
        """Say what happened wherever that is still possible: the folder, the store and the webhook."""
        self.summary = failure_summary(str(error), self.name if self._has_joined else None, self.options.shown())
        if self._owns_folder and not isinstance(error, ArgumentError):
            with suppress(OSError):
                self.folder.write(SUMMARY, json_document(self.summary))
        has_pages = self._has_joined
        if self._has_joined:
            with suppress(AuditError):
                # While other jobs live, they carry the audit on.
                if self.queue.leave():
                    record_failure(self.queue.pages, self.summary)
                has_pages = any(outcome == Outcome.PAGE for _, outcome in self.queue.pages.outcomes())
        self._end(keeps_folder=has_pages)
        self._report()

    def _end(self, keeps_folder: bool) -> None:
        """A folder with nothing to keep is left free for another try."""
        if self._database:
            self._database.close()
        if self._owns_folder and not keeps_folder:
            with suppress(OSError):
                self.folder.forget_audit()

    def _report(self) -> None:
        if self.options.webhook and self.summary:
            send_summary(self.options.webhook, self.summary)
