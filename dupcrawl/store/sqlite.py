"""The store as one file. The output folder's lock keeps it to one job."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from dupcrawl.errors import AuditError
from dupcrawl.store.database import Database, Row, T

_BUSY_SECONDS = 120
_PRAGMAS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -32000;  -- in KiB
    PRAGMA wal_autocheckpoint = 8000;  -- in pages
    PRAGMA journal_size_limit = 67108864;  -- 64 MiB
"""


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

    def try_lock(self, audit_id: int, worker: int) -> bool:
        self._locks.add(worker)
        return True

    def unlock(self, audit_id: int, worker: int) -> None:
        self._locks.discard(worker)

    def lock_holders(self, audit_id: int) -> set[int]:
        return set(self._locks)
