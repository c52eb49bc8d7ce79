"""Opens a finished audit, by its folder or its name in `db`, for a command that only reads it.

Files that are in `db` are fetched to a temporary folder, and those of an earlier version are written anew there.
"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from dupcrawl.analysis.gather_facts import Announce
from dupcrawl.closing.close_audit import close_audit
from dupcrawl.errors import AuditError
from dupcrawl.finished_audits.lookup import find_by_name, is_name, read_summary, stored_summary
from dupcrawl.options.table import Options
from dupcrawl.report.file_names import FILES
from dupcrawl.report.history import has_plan
from dupcrawl.run.output_folder import SQLITE, OutputFolder
from dupcrawl.run.preflight import check_analysis
from dupcrawl.run.stored_options import restore_to_run
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.files import restore_files
from dupcrawl.store.reading import open_to_read, own_copy


class FinishedAudit:
    """`files` is the folder that has the output files, as this version writes them."""

    def __init__(self, typed: str, db: str | None, cleanup: ExitStack) -> None:
        self._folder, self._db, self._cleanup = OutputFolder(typed), db, cleanup
        self._named: CrawlData | None = None
        if db and is_name(typed):
            database = open_to_read(db)
            cleanup.callback(database.close)
            record = find_by_name(database, typed)
            self._named = CrawlData(database, record.id)
            self.files, self.summary = self._scratch, stored_summary(record)
            self._needs_analysis = not restore_files(self._named, FILES, self.files)
            if not self._needs_analysis:
                self.summary = read_summary(self.files)
        else:
            self.files, self.summary = self._folder.path, read_summary(self._folder.path)
            self._needs_analysis = not has_plan(self.summary)

    @cached_property
    def store(self) -> CrawlData:
        """Opened on first use, since up-to-date files can be compared and exported without it."""
        store = self._named or self._folder.open_audit(self._db, to_read=True)[0]
        if self._needs_analysis or not store.database.is_current():
            store = own_copy(store, self._scratch / SQLITE)
        self._cleanup.callback(store.database.close)
        return store

    @cached_property
    def _scratch(self) -> Path:
        return Path(self._cleanup.enter_context(TemporaryDirectory(prefix="dupcrawl-", ignore_cleanup_errors=True)))

    def bring_up_to_date(self, functions: Mapping[str, str], announce: Announce) -> None:
        if not self._needs_analysis:
            return
        stored = self.summary["options"]
        try:
            options = replace(restore_to_run(stored, functions).updated(functions), max_pages=stored["max_pages"])
            check_analysis(options)
            store = self.store
        except AuditError as error:
            # A CI job may keep only the files, which are enough for a comparison if they have tasks.
            if self._named or "tasks" not in self.summary:
                raise
            announce(f"An earlier version wrote {self.files}, and its files are read as they are. {error}")
            return
        announce(
            f"An earlier version wrote {self._folder.path}, so its stored pages are analyzed in a temporary copy; "
            "dupcrawl analyze does that once and for all."
        )
        self.summary = close_audit(store, str(self.summary["audit"]), options, self._scratch, announce)
        self.files = self._scratch


@contextmanager
def open_finished(
    folder: str, db: str | None, functions: Mapping[str, str], announce: Announce
) -> Iterator[FinishedAudit]:
    """With `db`, `folder` may be an audit's name. `functions` are the stage functions that the user vouches for."""
    with ExitStack() as cleanup:
        audit = FinishedAudit(folder, Options().updated({"db": db}).db, cleanup)
        audit.bring_up_to_date(functions, announce)
        yield audit
