"""The output folder: choosing it, holding it, and finding the audit that it belongs to."""

import itertools
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import orjson
from filelock import FileLock, Timeout

from dupcrawl.closing.outputs import json_document, staged
from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.options.parsers import without_password
from dupcrawl.report.file_names import PAGES
from dupcrawl.store.audits import AuditRecord, find_audit, open_database
from dupcrawl.store.crawl_data import CrawlData

SQLITE = "crawl.sqlite"
POINTER = "audit.json"
_LOCK = ".lock"


class Pointer(NamedTuple):
    """Where an audit that is kept in PostgreSQL is."""

    db: str
    audit: str


class OutputFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self._lock = FileLock(self.path / _LOCK, thread_local=False)

    @classmethod
    def fresh(cls, host: str, job_id: str | None) -> "OutputFolder":
        """`audits/<host>-<time>`, with more added if that is taken."""
        stem = re.sub(r"[^\w.-]", "_", "-".join(filter(None, (host, time.strftime("%Y%m%d-%H%M%S"), job_id))))
        for number in itertools.count(1):
            path = Path("audits", stem if number == 1 else f"{stem}-{number}")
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
        except Timeout:
            raise AuditError(
                f"Another dupcrawl process is using {self.path}; wait for it or choose another out."
            ) from None
        except OSError as error:
            raise ArgumentError(f"Cannot write to the out folder {self.path}: {error.strerror}.") from None

    def release(self) -> None:
        self._lock.release(force=True)

    @property
    def holds_audit(self) -> bool:
        return any((self.path / name).exists() for name in (SQLITE, POINTER, PAGES))

    def pointer(self) -> Pointer | None:
        try:
            stored = orjson.loads((self.path / POINTER).read_bytes())
            return Pointer(stored["db"], stored["audit"])
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (orjson.JSONDecodeError, KeyError, TypeError):
            raise AuditError(f"{self.path / POINTER} is damaged: it should name a db and an audit.") from None

    def point_to(self, db: str, audit: str) -> None:
        self.write(POINTER, json_document(Pointer(without_password(db), audit)._asdict()))

    def write(self, name: str, content: bytes) -> None:
        with staged(self.path, name) as paths:
            paths[name].write_bytes(content)

    def open_audit(self, db: str | None) -> tuple[CrawlData, AuditRecord]:
        """The audit in this folder's own file, or the one it points to; `db` may bring the password for that."""
        pointer = self.pointer()
        if not pointer and not (self.path / SQLITE).is_file():
            raise ArgumentError(f"{self.path} holds no audit: it has neither {SQLITE} nor {POINTER}.")
        database = open_database((db or pointer.db) if pointer else self.path / SQLITE)
        record = find_audit(database, pointer.audit if pointer else None)
        return CrawlData(database, record.id), record

    def forget_audit(self) -> None:
        """Make the folder free for another audit, and remove it if nothing else is in it."""
        for name in (SQLITE, f"{SQLITE}-wal", f"{SQLITE}-shm", POINTER):
            (self.path / name).unlink(missing_ok=True)
        if {path.name for path in self.path.iterdir()} <= {_LOCK}:
            with suppress(OSError):
                (self.path / _LOCK).unlink(missing_ok=True)
                self.path.rmdir()
