"""Opens a store for a command that only reads it, and so neither changes it nor needs the right to."""

from contextlib import closing
from datetime import datetime
from pathlib import Path

from dupcrawl.store.audits import RESULT_TABLES, open_database
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import Database
from dupcrawl.store.sqlite import SQLite, TemporaryCopy, is_writable, open_without_writing

_ROWS_PER_FETCH = 200


def open_to_read(address: str | Path) -> Database:
    """A file of an earlier format is upgraded in a temporary copy. PostgreSQL's tables keep theirs: see `own_copy`."""
    if not isinstance(address, Path):
        from dupcrawl.store.postgresql import PostgreSQL

        server = PostgreSQL(address)
        server.check_not_newer()
        return server
    if is_writable(address):  # another run may be changing it
        file = SQLite(str(address.resolve()))
        if file.is_current():
            return file
        file.close()
    return open_without_writing(address.resolve())


def own_copy(store: CrawlData, path: Path) -> CrawlData:
    """The audit's crawl in a file of the current format, which may be changed. The original is closed."""
    source = store.database
    if isinstance(source, TemporaryCopy):
        return store
    with closing(source):
        if isinstance(source, SQLite):
            source.copy_to(path)
        else:
            with closing(SQLite(str(path))) as copy:
                _copy_from_server(store, copy)
    return CrawlData(open_database(path), store.audit_id)


def _copy_from_server(store: CrawlData, copy: SQLite) -> None:
    """At each format, both drivers have the same tables and columns."""
    copy.migrate(up_to=store.database.format_number())
    for (table,) in copy.query("SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table not in (*RESULT_TABLES, "dupcrawl_format"):
            _copy_table(store, copy, table)


def _copy_table(store: CrawlData, copy: SQLite, table: str) -> None:
    server = store.database
    columns = ", ".join(name for (name,) in copy.query("SELECT name FROM pragma_table_info(?)", table))
    owner = "id" if table == "audits" else "audit_id"

    def copy_rows() -> None:
        server.execute(f"DECLARE copied CURSOR FOR SELECT {columns} FROM {table} WHERE {owner} = ?", (store.audit_id,))
        while rows := server.execute(f"FETCH {_ROWS_PER_FETCH} FROM copied"):
            cells = ([cell.isoformat() if isinstance(cell, datetime) else cell for cell in row] for row in rows)
            copy.insert(f"{table} ({columns})", cells, "ON CONFLICT DO NOTHING")  # an outage starts it anew

    copy.run(lambda: server.run(copy_rows, writes=False))
