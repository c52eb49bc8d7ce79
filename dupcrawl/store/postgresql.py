"""The store in PostgreSQL. Advisory locks tell which workers live, since they end with their connection."""

import logging
import os
import time
from collections.abc import Callable
from multiprocessing.reduction import ForkingPickler
from typing import Any

import psycopg2
import psycopg2.errorcodes
import psycopg2.extensions

from dupcrawl.errors import ArgumentError, AuditError
from dupcrawl.options.parsers import without_password
from dupcrawl.store.database import Database, NotAllowedError, Row, T

logger = logging.getLogger(__name__)

OUTAGE_SECONDS = 120
PAUSE_SECONDS = 20
NO_PASSWORD = "no password supplied"  # libpq's words
_RETRY_SECONDS = 0.25
_SCHEMA_LOCK = int.from_bytes(b"dupcrawl")
_REFUSALS = (psycopg2.errorcodes.INSUFFICIENT_PRIVILEGE, psycopg2.errorcodes.READ_ONLY_SQL_TRANSACTION)
_BYTEA_OID = 17
_JSONB_OID = 3802
_CONNECTION_DEFAULTS = {
    "connect_timeout": "10",
    "application_name": "dupcrawl",
    "client_encoding": "UTF8",
    "keepalives_idle": "30",
}
_SESSION = {
    "bytea_output": "hex",
    # The server drops a vanished machine's connection, and so its locks, within a minute.
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    # Jobs wait for each other's locks, idle while they hold their own, and publish in one long transaction.
    "lock_timeout": "0",
    "idle_session_timeout": "0",
    "transaction_timeout": "0",
}
# As a URL's password, this says that libpq is not to look for one.
_WITHHELD = "withheld-by-dupcrawl"
_NO_FILE = os.path.join(os.devnull, "none")
# Both come back as they do from SQLite: bytes (sent as \x and hex digits), and JSON as text.
_BYTES = psycopg2.extensions.new_type((_BYTEA_OID,), "BYTES", lambda value, _: value and bytes.fromhex(str(value)[2:]))
_JSON_AS_TEXT = psycopg2.extensions.new_type((_JSONB_OID,), "JSON_AS_TEXT", lambda value, _: value)


class PostgreSQL(Database):
    dialect = "postgresql"

    def __init__(self, address: str, was_reached: bool = False) -> None:
        super().__init__(address)
        self._was_reached = was_reached
        self._locks: set[tuple[int, int]] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the password, since Dask sends its work in the clear. A worker brings its own."""
        address = without_password(self.address)
        return type(self), (withholding_passwords(address) if _WITHHELD in self.address else address, self._was_reached)

    def _reduce_for_own_process(self) -> tuple[Any, ...]:
        return type(self), (self.address, self._was_reached)

    def run(self, work: Callable[[], T], writes: bool = True) -> T:
        give_up_at = None
        while True:
            try:
                if self._connection is None:
                    self._connect()
                with self._connection:
                    return work()
            except psycopg2.Error as error:
                is_cut_off = self._connection is None or self._connection.closed
                if is_cut_off:
                    self.close()
                is_conflict = isinstance(error, psycopg2.extensions.TransactionRollbackError)
                # A server that never answered is a wrong address, not an outage.
                may_pass = self._was_reached and (is_cut_off or is_conflict) and NO_PASSWORD not in str(error)
                if give_up_at is None:
                    give_up_at = time.monotonic() + OUTAGE_SECONDS
                    if may_pass and is_cut_off:
                        logger.warning("Lost PostgreSQL; trying again for %d seconds.", OUTAGE_SECONDS)
                if not may_pass or time.monotonic() > give_up_at:
                    self._was_reached = False
                    raise self._failure(error) from None
                time.sleep(_RETRY_SECONDS)

    def _connect(self) -> None:
        settings = _parsed(self.address)
        if settings is None:
            raise ArgumentError("db is not a valid PostgreSQL URL; percent-encode its password.")
        if "@" in settings.get("host", "") + settings.get("dbname", ""):
            raise ArgumentError("db is not a valid PostgreSQL URL; percent-encode the @ or / in its password.")
        if settings.get("password") == _WITHHELD:
            settings |= {"password": "", "passfile": _NO_FILE}
        self._connection = psycopg2.connect(**{**_CONNECTION_DEFAULTS, **settings})
        for caster in (_BYTES, _JSON_AS_TEXT):
            psycopg2.extensions.register_type(caster, self._connection)
        with self._connection:
            self._configure_session()
            for lock in self._locks:
                self.execute("SELECT pg_advisory_lock(?, ?)", lock)
        self._was_reached = True

    def _configure_session(self) -> None:
        self.execute("SET statement_timeout = 0")  # first, so that it holds for the next statement
        # The server ends the session of a job that is paused in a transaction, which frees the audit's row.
        # When that job goes on, it connects again and repeats the transaction.
        settings = _SESSION | {"idle_in_transaction_session_timeout": f"{PAUSE_SECONDS}s"}
        self.execute(
            "SELECT set_config(name, value, false) FROM unnest(?, ?) AS wanted (name, value)"
            " WHERE current_setting(name, true) IS NOT NULL",  # older servers lack some
            (list(settings), list(settings.values())),
        )

    def _failure(self, error: psycopg2.Error) -> AuditError:
        place = without_password(self.address)
        if _WITHHELD in self.address and NO_PASSWORD in str(error):
            return AuditError(
                f"{place} asks for a password, and none is sent to a server that only audit.json names; "
                "if it is yours, name it with --db or DUPCRAWL_DB."
            )
        reason = str(error).strip().partition("\n")[0] or "the connection was closed"
        for preamble_end in ("FATAL:", " failed: "):
            reason = reason.rpartition(preamble_end)[2]
        reason = " ".join(reason.split())
        kind = NotAllowedError if error.pgcode in _REFUSALS else AuditError
        return kind(f"Cannot use PostgreSQL at {place}: {reason}.")

    def execute(self, statement: str, parameters: Row = ()) -> list[Row]:
        with self._connection.cursor() as cursor:
            cursor.execute(statement.replace("?", "%s"), parameters)
            return list(cursor) if cursor.description else []

    def _script(self, statements: str) -> None:
        with self._connection.cursor() as cursor:
            cursor.execute(statements)

    def _has_tables(self) -> bool:
        """A role that may create tables has its own, in its first schema. Any other uses those that it can see."""
        statement = (
            "SELECT to_regclass(CASE WHEN has_schema_privilege(current_schema(), 'CREATE')"
            " THEN quote_ident(current_schema()) || '.' ELSE '' END || 'dupcrawl_format')"
        )
        return self.execute(statement)[0][0] is not None

    def _lock_schema(self) -> None:
        self.execute("SELECT pg_advisory_xact_lock(?)", (_SCHEMA_LOCK,))

    def try_lock(self, audit_id: int, worker: int) -> bool:
        lock = (audit_id, worker)
        if lock not in self._locks and self.query("SELECT pg_try_advisory_lock(?, ?)", *lock)[0][0]:
            self._locks.add(lock)
        return lock in self._locks

    def unlock(self, audit_id: int, worker: int) -> None:
        if (audit_id, worker) in self._locks:
            self._locks.remove((audit_id, worker))
            self.query("SELECT pg_advisory_unlock(?, ?)", audit_id, worker)

    def lock_holders(self, audit_id: int) -> set[int]:
        statement = (
            "SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND classid = ? AND objsubid = 2 AND granted"
        )
        return {int(row[0]) for row in self.execute(statement, (audit_id,))}

    def row_lock(self, skip_locked: bool = False) -> str:
        return "FOR UPDATE SKIP LOCKED" if skip_locked else "FOR UPDATE"


# The job's own processes are reached through a pipe.
ForkingPickler.register(PostgreSQL, PostgreSQL._reduce_for_own_process)


def withholding_passwords(url: str) -> str | None:
    """The URL such that only a password written in it is sent: none from the environment or a file. None if invalid."""
    # A URL with a password is marked too, since a Dask worker gets it without.
    key = "passfile" if (_parsed(url) or {}).get("password") else "password"
    for candidate in (f"{url}?{key}={_WITHHELD}", f"{url}&{key}={_WITHHELD}"):
        if (_parsed(candidate) or {}).get(key) == _WITHHELD:
            return candidate
    return None


def _parsed(url: str) -> dict[str, Any] | None:
    try:
        return psycopg2.extensions.parse_dsn(url)
    except (psycopg2.ProgrammingError, ValueError):
        return None
