"""What the crawl gathered for one audit: visits, bodies, texts and notes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
import orjson
import zstandard
from numpy.typing import NDArray

from dupcrawl.model import Declaration, Kind, Note, Outcome, Reading, Text, TextFacts, Topic, Visit, VisitRecord
from dupcrawl.store.database import Database, Row, batched, numbers
from dupcrawl.urls import Scope, key_of

_FACTS = [field.name for field in fields(Visit) if field.name not in ("url", "kind", "outcome", "reading")]
_ROWS_PER_QUERY = 2_000
_KEEP_FIRST = "ON CONFLICT DO NOTHING"


# One context, since setting one up costs as much as a small page. Only the crawl's own thread uses it.
compress = zstandard.ZstdCompressor(level=1).compress


class CrawlData:
    """May be sent to another process, which then opens its own connection."""

    def __init__(self, database: Database, audit_id: int) -> None:
        self.database = database
        self.audit_id = audit_id

    def add(self, records: Sequence[VisitRecord], notes: Sequence[Note]) -> None:
        """Only inside a transaction. Keys are sorted, so that two workers cannot deadlock."""
        audit, insert = self.audit_id, self.database.insert
        by_key = sorted({record.visit.key: record for record in records}.items())
        self._add_texts(record.text for record in records)
        insert("bodies", ((audit, key, record.html) for key, record in by_key if record.html), _KEEP_FIRST)
        insert("visits", ((audit, key, *_visit_row(record.visit), record.links) for key, record in by_key), _KEEP_FIRST)
        encoded = {(note.topic.lower(), orjson.dumps([note.subject, note.detail])) for note in notes}
        insert("notes", sorted((audit, topic, key_of(note.decode()), note) for topic, note in encoded), _KEEP_FIRST)

    def save_readings(self, readings: dict[int, Reading], texts: Sequence[Text | None]) -> None:
        def write() -> None:
            self._add_texts(texts)
            for key, reading in sorted(readings.items()):
                statement = "UPDATE visits SET reading = ? WHERE audit_id = ? AND key = ?"
                self.database.execute(statement, (_encode_reading(reading), self.audit_id, key))

        self.database.run(write)

    def _add_texts(self, texts: Iterable[Text | None]) -> None:
        distinct = sorted({text.id: text for text in texts if text}.items())
        # Only a replaced normalizer can leave a NUL, which PostgreSQL's text cannot hold.
        rows = ((self.audit_id, *text[:-1], text.text.replace("\0", "")) for _, text in distinct)
        self.database.insert("texts", rows, _KEEP_FIRST)

    def keep_probes(self, keys: Iterable[int]) -> set[int]:
        """Drop the stored probes that are not among `keys`, and tell which of those are stored."""
        wanted = set(keys)
        stored = {row[0] for row in self._scan("visits", "kind", f"kind = {Kind.PROBE}")}
        for table in ("visits", "bodies") if stored - wanted else ():
            statement = f"DELETE FROM {table} WHERE audit_id = {self.audit_id} AND key IN {numbers(stored - wanted)}"
            self.database.run(lambda: self.database.execute(statement))  # noqa: B023
        return stored & wanted

    def visits(self) -> Iterator[Visit]:
        return (_decode_visit(*row[1:]) for row in self._scan("visits", "url, kind, outcome, facts, reading"))

    def outcomes(self) -> Iterator[tuple[str, Outcome]]:
        """Of the URLs that are rows."""
        return ((row[1], Outcome(row[2])) for row in self._scan("visits", "url, outcome", f"kind = {Kind.PAGE}"))

    def all_links(self) -> Iterator[tuple[int, NDArray[np.int64]]]:
        rows = self._scan("visits", "links", f"kind = {Kind.PAGE} AND outcome = 'page'")
        return ((key, np.frombuffer(links, "<i8")) for key, links in rows)

    def links(self, key: int) -> NDArray[np.int64]:
        return np.frombuffer(self._pick("visits", "links", [key])[key][0], "<i8")

    def html(self, key: int) -> bytes:
        return zstandard.decompress(self._pick("bodies", "html", [key])[key][0])

    def notes(self, topic: Topic) -> list[Note]:
        """Sorted, so that the order of the crawl does not show."""
        encoded = sorted(row[1] for row in self._scan("notes", "note", f"topic = '{topic}'"))
        return [Note(topic, *orjson.loads(note)) for note in encoded]

    def scope(self, subdomains: bool) -> Scope:
        """The sites that the user named, and those that a start URL redirected to."""
        return Scope((note.subject for note in self.notes(Topic.SITE)), subdomains)

    def text_facts(self, ids: Iterable[int]) -> dict[int, TextFacts]:
        rows = self._pick("texts", "fingerprint, length, word_count, shingle_count", ids)
        return {id: TextFacts(id, *row) for id, row in rows.items()}

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        return {id: row[0] for id, row in self._pick("texts", "text", ids).items()}

    def shingles(self, ids: Sequence[int]) -> list[NDArray[np.uint64]]:
        rows = self._pick("texts", "shingles", ids)
        return [np.frombuffer(rows[id][0], "<u8") for id in ids]

    def signatures(self, ids: Sequence[int]) -> list[NDArray[np.uint32]]:
        rows = self._pick("texts", "signature", ids)
        return [np.frombuffer(rows[id][0], "<u4") for id in ids]

    def _pick(self, table: str, columns: str, keys: Iterable[int]) -> dict[int, Row]:
        picked = {}
        for batch in batched(sorted(set(keys)), _ROWS_PER_QUERY):
            statement = f"SELECT key, {columns} FROM {table} WHERE audit_id = ? AND key IN {numbers(batch)}"
            picked.update({row[0]: row[1:] for row in self.database.query(statement, self.audit_id)})
        return picked

    def _scan(self, table: str, columns: str, condition: str = "TRUE") -> Iterator[Row]:
        return scan(self.database, self.audit_id, table, columns, condition)


def scan(database: Database, audit_id: int, table: str, columns: str, condition: str) -> Iterator[Row]:
    """Rows with their key first, in short queries, each of which can be repeated after an outage."""
    statement = (
        f"SELECT key, {columns} FROM {table} WHERE audit_id = ? AND key >= ? AND {condition} ORDER BY key LIMIT ?"
    )
    lowest = -(2**63)
    while rows := database.query(statement, audit_id, lowest, _ROWS_PER_QUERY):
        yield from rows
        if len(rows) < _ROWS_PER_QUERY:
            return
        lowest = rows[-1][0] + 1


def _visit_row(visit: Visit) -> Row:
    facts = {name: value for name in _FACTS if (value := getattr(visit, name))}
    encoded = orjson.dumps(facts, default=_plain, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    reading = visit.reading and _encode_reading(visit.reading)
    return visit.url, visit.kind.value, visit.outcome.value, int(visit.is_unanswered), encoded, reading


def _plain(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value)
    return list(value) if isinstance(value, tuple) else str(value)


def _encode_reading(reading: Reading) -> bytes:
    return orjson.dumps(reading._asdict(), default=bytes.hex)


def _decode_visit(url: str, kind: int, outcome: str, facts: bytes, reading: bytes | None) -> Visit:
    visit = Visit(url, Kind(kind), Outcome(outcome), **orjson.loads(facts))
    visit.declarations = tuple(Declaration(*declaration) for declaration in visit.declarations)
    if reading:
        stored = orjson.loads(reading)
        visit.reading = Reading(
            **stored | {"marks": bytes.fromhex(stored["marks"]), "matched": tuple(stored["matched"])}
        )
    return visit
