"""Opens a store for a command that only reads it, and so needs no right to write."""

from contextlib import suppress
from pathlib import Path

from dupcrawl.store.database import Database, UpgradeRefusedError
from dupcrawl.store.sqlite import SQLite, is_writable, open_without_writing


def open_to_read(address: str | Path) -> Database:
    """A PostgreSQL URL or a SQLite file's path, brought to the current format where that is allowed."""
    if isinstance(address, Path):
        if not is_writable(address):
            return open_without_writing(address.resolve())
        database: Database = SQLite(str(address.resolve()))
    else:
        from dupcrawl.store.postgresql import PostgreSQL

        database = PostgreSQL(address)
    with suppress(UpgradeRefusedError):
        database.migrate()
    return database
