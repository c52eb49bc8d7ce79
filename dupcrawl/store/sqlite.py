"""The store as one file. The output folder's lock keeps it to one job."""

import os
import re
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from dupcrawl.errors import AuditError, DamagedStoreError
from dupcrawl.store.database import Database, Row, T

_BUSY_SECONDS = 120
_DETAIL_LENGTH = 100
_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -32000;  -- in KiB
    PRAGMA wal_autocheckpoint = 8000;  -- in pages
    PRAGMA journal_size_limit = 67108864;  -- 64 MiB
"""
_DAMAGE = re.compile("malformed|not a database|no such (table|column)|has no column|Could not decode")


class SQLite(Database):
    dialect = "sqlite"

    def __init__(self, address: str) -> None:
        super().__init__(address)
        self._locks: set[int] = set()

    def run(self, work: Callable[[], T], writes: bool = True) -> T:
        try:
            self._connection = self._connection or self._connect()
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                return work()
        except sqlite3.Error as error:
            if _DAMAGE.search(str(error)):
                raise DamagedStoreError(f"{self.address}: {str(error)[:_DETAIL_LENGTH]}") from error
            hint = "; is the disk full?" if "I/O" in str(error) else "."
            raise AuditError(f"Cannot use {self.address}: {error}{hint}") from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.address, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        connection.executescript(_PRAGMAS)
        return connection

    def execute(self, statement: str, parameters: Row = ()) -> list[Row]:
        return list(self._connection.execute(statement, parameters))

    def copy_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self.run(lambda: self._connection.backup(copy), writes=False)

    def _script(self, statements: str) -> None:
        # `executescript` would commit first.
        statement = ""
        for line in statements.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.execute(statement)
                statement = ""

    def _has_tables(self) -> bool:
        return bool(self.execute("SELECT 1 FROM sqlite_master WHERE name = 'dupcrawl_format'"))

    def try_lock(self, audit_id: int, worker: int) -> bool:
        self._locks.add(worker)
        return True

    def unlock(self, audit_id: int, worker: int) -> None:
        self._locks.discard(worker)

    def lock_holders(self, audit_id: int) -> set[int]:
        return set(self._locks)


class _ReadOnlySQLite(SQLite):
    """Even to read, SQLite makes files beside a store, unless it is told that the store cannot change."""

    def run(self, work: Callable[[], T], writes: bool = True) -> T:
        return super().run(work, writes=False)

    def _connect(self) -> sqlite3.Connection:
        # All of the path is escaped, or a network share would be taken for the URI's host.
        uri = f"file:{quote(self.address, safe='')}?immutable=1"
        return sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)


class TemporaryCopy(SQLite):
    def __init__(self, files: list[Path]) -> None:
        self._folder = TemporaryDirectory(ignore_cleanup_errors=True)
        super().__init__(str(Path(self._folder.name, files[0].name)))
        for file in files:
            shutil.copyfile(file, Path(self._folder.name, file.name))

    def __reduce__(self) -> tuple[type[SQLite], tuple[str]]:
        return SQLite, (self.address,)


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def open_without_writing(path: Path) -> SQLite:
    """The file itself; or a copy, if it must be upgraded or a killed run left its last commits in the log."""
    log = path.with_name(f"{path.name}-wal")
    if log.exists():
        database: SQLite = TemporaryCopy([path, log])
    else:
        database = _ReadOnlySQLite(str(path))
        if not database.is_current():
            database = TemporaryCopy([path])
    database.migrate()
    return database
