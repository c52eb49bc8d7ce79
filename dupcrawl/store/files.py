"""An audit's output files in PostgreSQL, for commands on a machine that does not have its folder."""

from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path

import zstandard

from dupcrawl.store.crawl_data import CrawlData

_PART_BYTES = 4 << 20


def add_files(store: CrawlData, paths: Iterable[Path]) -> None:
    """Inside a transaction. An empty file has one empty part."""
    for path in paths:
        with path.open("rb") as file:
            for part in count():
                content = file.read(_PART_BYTES)
                store.database.insert("files", [(store.audit_id, path.name, part, zstandard.compress(content))])
                if len(content) < _PART_BYTES:
                    break


def restore_files(store: CrawlData, names: Collection[str], folder: Path) -> bool:
    """Write these files to `folder`. False for an audit that an earlier version stored, which has none."""
    server = store.database

    def restore() -> bool:
        # One cursor sees one audit, even while another machine analyzes it again.
        statement = "DECLARE parts CURSOR FOR SELECT name, part, content FROM files WHERE audit_id = ? ORDER BY 1, 2"
        server.execute(statement, (store.audit_id,))
        missing = set(names)
        while rows := server.execute("FETCH 1 FROM parts"):
            name, part, content = rows[0]
            if name in names:
                missing.discard(name)
                with (folder / name).open("ab" if part else "wb") as file:
                    file.write(zstandard.decompress(content))
        return not missing

    return server.is_current() and server.run(restore, writes=False)
