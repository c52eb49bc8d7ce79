"""The output folder: choosing it, holding it, and finding the audit that it belongs to."""

import itertools
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import orjson
from filelock import FileLock, Timeout

from dupcrawl.closing.outputs import json_document
from dupcrawl.closing.replacing import replacing
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.options.parsers import database_url, without_password
from dupcrawl.report.file_names import FILES, PAGES
from dupcrawl.store.audits import AuditRecord, find_audit, open_database
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.reading import open_to_read

SQLITE = "crawl.sqlite"
POINTER = "audit.json"
DEFAULT_PARENT = "audits"
_LOCK = ".lock"
_STORE_FILES = (SQLITE, f"{SQLITE}-wal", f"{SQLITE}-shm", POINTER)


class Pointer(NamedTuple):
    """Where an audit that is kept in PostgreSQL is. Anyone may have written it, so its `db` gets no password."""

    db: str
    audit: str


class OutputFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self._lock = FileLock(self.path / _LOCK, thread_local=False)
        self._held_file: os.stat_result | None = None

    @classmethod
    def fresh(cls, host: str, job_id: str | None) -> "OutputFolder":
        """`audits/<host>-<time>`, with more added if that is taken."""
        stem = re.sub(r"[^\w.-]", "_", "-".join(filter(None, (host, time.strftime("%Y%m%d-%H%M%S"), job_id))))
        for number in itertools.count(1):
            path = Path(DEFAULT_PARENT, stem if number == 1 else f"{stem}-{number}")
            with suppress(FileExistsError):
                path.mkdir(parents=True)
                break
            if not path.parent.is_dir():
                raise ArgumentError(f"{path.parent} is not a folder; name another with out.")
        return cls(path)

    def hold(self) -> None:
        """Keep other runs out until `release`, or the end of this process."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
            self._held_file = self._held_file or (self.path / _LOCK).stat()
        except Timeout:
            raise AuditError(
                f"Another dupcrawl process is using {self.path}; wait for it or choose another out."
            ) from None
        except OSError as error:
            raise ArgumentError(f"Cannot write to the out folder {self.path}: {error.strerror}.") from None

    def release(self) -> None:
        self._lock.release(force=True)
        self._held_file = None

    @property
    def is_held(self) -> bool:
        """False also if the folder was moved or deleted since `hold`: another run may have its path by now."""
        try:
            return self._held_file is not None and os.path.samestat(self._held_file, (self.path / _LOCK).stat())
        except OSError:
            return False

    def check_held(self) -> None:
        if not self.is_held:
            raise AuditError(
                f"{self.path} was moved, deleted or replaced during the run, so the audit was not written there."
            )

    def guarding(self, announce: Callable[[str], object]) -> Callable[[str], object]:
        """`announce`, made to stop the closing stage before any step that would write to a folder no longer held."""

        def check_and_announce(step: str) -> None:
            self.check_held()
            announce(step)

        return check_and_announce

    @property
    def is_writable(self) -> bool:
        lock = self.path / _LOCK
        return os.access(lock if lock.exists() else self.path, os.W_OK)

    def reserves(self, path: Path) -> bool:
        """Whether the audit itself writes to this path. Windows and macOS ignore the case of a name."""
        path = path.resolve()
        is_here = path.parent.is_dir() and path.parent.samefile(self.path)
        return is_here and path.name.lower() in (*FILES, *_STORE_FILES, _LOCK)

    @property
    def holds_audit(self) -> bool:
        return any((self.path / name).exists() for name in (SQLITE, POINTER, PAGES))

    def pointer(self) -> Pointer | None:
        try:
            stored = orjson.loads((self.path / POINTER).read_bytes())
            db, audit = _without_our_passwords(database_url(stored["db"])), stored["audit"]
            if db and isinstance(audit, str):
                return Pointer(db, audit)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, KeyError, TypeError):
            pass
        raise AuditError(f"{self.path / POINTER} is damaged: it should name a db and an audit.")

    def point_to(self, db: str, audit: str) -> None:
        self.write(POINTER, json_document(Pointer(without_password(db), audit)._asdict()))

    def write(self, name: str, content: bytes) -> None:
        self.check_held()
        with replacing(self.path, name) as paths:
            paths[name].write_bytes(content)

    def open_audit(self, db: str | None, to_read: bool = False) -> tuple[CrawlData, AuditRecord]:
        """The audit in this folder's own file, or the one it points to; `db` may bring the password for that."""
        pointer = self.pointer()
        if not pointer and not (self.path / SQLITE).is_file():
            raise ArgumentError(f"{self.path} holds no audit: it has neither {SQLITE} nor {POINTER}.")
        address = (db or pointer.db) if pointer else self.path / SQLITE
        database = open_to_read(address) if to_read else open_database(address)
        record = find_audit(database, pointer.audit if pointer else None)
        return CrawlData(database, record.id), record

    def forget_audit(self) -> None:
        """Make the folder free for another audit, and remove it if nothing else is in it."""
        if not self.is_held:
            return
        for name in _STORE_FILES:
            (self.path / name).unlink(missing_ok=True)
        if {path.name for path in self.path.iterdir()} <= {_LOCK}:
            # Windows deletes no file that is open. Elsewhere, another run could lock it between release and deletion.
            if os.name == "nt":
                self.release()
            with suppress(OSError):
                (self.path / _LOCK).unlink(missing_ok=True)
                self.path.rmdir()


def _without_our_passwords(db: str) -> str | None:
    from dupcrawl.store.postgresql import withholding_passwords  # only audits in PostgreSQL load its driver

    return withholding_passwords(db)
