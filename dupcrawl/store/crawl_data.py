"""What the crawl gathered for one audit: visits, bodies, texts and notes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
import zstandard
from numpy.typing import NDArray

from dupcrawl.errors import DamagedStoreError
from dupcrawl.model import (
    Declaration,
    Hreflang,
    Kind,
    Note,
    Outcome,
    Reading,
    StoredResponse,
    Teaser,
    Text,
    TextFacts,
    Topic,
    Visit,
    VisitRecord,
)
from dupcrawl.store.database import Database, Row, batched, numbers
from dupcrawl.urls import Scope, key_of

# What has no column of its own in `visits` goes into its JSON column `facts`.
_FACTS = [field.name for field in fields(Visit) if field.name not in ("url", "kind", "outcome", "reading")]
_ROWS_PER_QUERY = 2_000
_LOWEST_KEY = -(2**63)
_KEEP_FIRST = "ON CONFLICT DO NOTHING"
_KEEP_GREATEST_LASTMOD = (
    "ON CONFLICT (audit_id, key) DO UPDATE SET lastmod = excluded.lastmod WHERE excluded.lastmod > lastmods.lastmod"
)


# One context, since setting one up costs as much as a small page. Only the crawl's own thread uses it.
compress = zstandard.ZstdCompressor(level=1).compress


class CrawlData:
    """May be sent to another process, which then opens its own connection."""

    def __init__(self, database: Database, audit_id: int) -> None:
        self.database = database
        self.audit_id = audit_id

    def add(self, records: Sequence[VisitRecord], notes: Sequence[Note]) -> None:
        """Store visits and notes, inside a transaction. Keys are sorted, so that two workers cannot deadlock."""
        self._add_texts(record.text for record in records)
        self._add_visits(records)
        self._add_notes(notes)

    def save_readings(self, readings: dict[int, Reading], texts: Sequence[Text | None]) -> None:
        def write() -> None:
            self._add_texts(texts)
            for key, reading in sorted(readings.items()):
                statement = "UPDATE visits SET reading = ? WHERE audit_id = ? AND key = ?"
                self.database.execute(statement, (_encode_reading(reading), self.audit_id, key))

        self.database.run(write)

    def _add_texts(self, texts: Iterable[Text | None]) -> None:
        by_id = {text.id: text for text in texts if text}
        rows = ((self.audit_id, *_without_nul(by_id[id])) for id in sorted(by_id))
        self.database.insert("texts", rows, _KEEP_FIRST)

    def _add_visits(self, records: Sequence[VisitRecord]) -> None:
        by_key = sorted({record.visit.key: record for record in records}.items())
        bodies = ((self.audit_id, key, record.html) for key, record in by_key if record.html)
        self.database.insert("bodies", bodies, _KEEP_FIRST)
        visits = ((self.audit_id, key, *_visit_row(record.visit), record.links) for key, record in by_key)
        self.database.insert("visits", visits, _KEEP_FIRST)
        responses = ((self.audit_id, key, *_response_row(record.response)) for key, record in by_key if record.response)
        self.database.insert("responses", responses, _KEEP_FIRST)

    def add_lastmods(self, lastmods: dict[int, str]) -> None:
        """Inside a transaction. Of several for one page the greatest stays, whichever sitemap is read first."""
        rows = ((self.audit_id, key, lastmod) for key, lastmod in sorted(lastmods.items()))
        self.database.insert("lastmods", rows, _KEEP_GREATEST_LASTMOD)

    def _add_notes(self, notes: Sequence[Note]) -> None:
        rows = set()
        for note in notes:
            encoded = orjson.dumps([note.subject, note.detail])
            rows.add((self.audit_id, str(note.topic), key_of(encoded.decode()), encoded))
        self.database.insert("notes", sorted(rows), _KEEP_FIRST)

    def replace_notes(self, old: Sequence[Note], new: Sequence[Note]) -> None:
        def write() -> None:
            for note in old:
                parameters = (self.audit_id, str(note.topic), orjson.dumps([note.subject, note.detail]))
                self.database.execute("DELETE FROM notes WHERE audit_id = ? AND topic = ? AND note = ?", parameters)
            self._add_notes(new)

        self.database.run(write)

    def keep_probes(self, keys: Iterable[int]) -> set[int]:
        """Drop the stored probes that are not among `keys`, and tell which of those are stored."""
        wanted = set(keys)
        stored = {key for key, _ in self._scan("visits", "kind", f"kind = {Kind.PROBE}")}
        unwanted = stored - wanted

        def delete() -> None:
            for table in ("visits", "bodies"):
                statement = f"DELETE FROM {table} WHERE audit_id = ? AND key IN {numbers(unwanted)}"
                self.database.execute(statement, (self.audit_id,))

        if unwanted:
            self.database.run(delete)
        return stored & wanted

    def visits(self) -> Iterator[Visit]:
        rows = self._scan("visits", "url, kind, outcome, facts, reading")
        return (decode_visit(*columns) for _key, *columns in rows)

    def probes(self) -> Iterator[Visit]:
        rows = self._scan("visits", "url, kind, outcome, facts, reading", f"kind = {Kind.PROBE}")
        return (decode_visit(*columns) for _key, *columns in rows)

    def readings(self) -> Iterator[tuple[str, Reading]]:
        """The URL and the reading of each page."""
        rows = self._scan("visits", "url, reading", f"kind = {Kind.PAGE} AND reading IS NOT NULL")
        return ((url, _decode_reading(reading)) for _key, url, reading in rows)

    def outcomes(self) -> Iterator[tuple[str, Outcome]]:
        """The outcome of each URL that is a row of the output."""
        rows = self._scan("visits", "url, outcome", f"kind = {Kind.PAGE}")
        return ((url, Outcome(outcome)) for _key, url, outcome in rows)

    def all_links(self) -> Iterator[tuple[int, NDArray[np.int64]]]:
        rows = self._scan("visits", "links", f"kind = {Kind.PAGE} AND outcome = '{Outcome.PAGE}'")
        return ((key, np.frombuffer(links, "<i8")) for key, links in rows)

    def links(self, key: int) -> NDArray[np.int64]:
        return np.frombuffer(self._values("visits", "links", [key])[0], "<i8")

    def html(self, key: int) -> bytes:
        return zstandard.decompress(self._values("bodies", "html", [key])[0])

    def notes(self, topic: Topic) -> list[Note]:
        """The notes on a topic, sorted, so that the order of the crawl does not show."""
        encoded = sorted(note for _key, note in self._scan("notes", "note", f"topic = '{topic}'"))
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
        return [np.frombuffer(stored, "<u8") for stored in self._values("texts", "shingles", ids)]

    def signatures(self, ids: Sequence[int]) -> list[NDArray[np.uint32]]:
        return [np.frombuffer(stored, "<u4") for stored in self._values("texts", "signature", ids)]

    def _values(self, table: str, column: str, keys: Sequence[int]) -> list[Any]:
        """One column's value for each key, in the order of the keys."""
        rows = self._pick(table, column, keys)
        return [rows[key][0] for key in keys]

    def _pick(self, table: str, columns: str, keys: Iterable[int]) -> dict[int, Row]:
        picked: dict[int, Row] = {}
        for batch in batched(sorted(set(keys)), _ROWS_PER_QUERY):
            statement = f"SELECT key, {columns} FROM {table} WHERE audit_id = ? AND key IN {numbers(batch)}"
            picked.update({row[0]: row[1:] for row in self.database.query(statement, self.audit_id)})
            if any(key not in picked for key in batch):
                raise DamagedStoreError(f"its table {table} lacks rows")
        return picked

    def _scan(self, table: str, columns: str, condition: str = "TRUE") -> Iterator[Row]:
        return scan(self.database, self.audit_id, table, columns, condition)


def scan(database: Database, audit_id: int, table: str, columns: str, condition: str) -> Iterator[Row]:
    """Rows with their key first, in short queries, each of which can be repeated after an outage."""
    statement = (
        f"SELECT key, {columns} FROM {table} WHERE audit_id = ? AND key >= ? AND {condition} ORDER BY key LIMIT ?"
    )
    lowest = _LOWEST_KEY
    while rows := database.query(statement, audit_id, lowest, _ROWS_PER_QUERY):
        yield from rows
        if len(rows) < _ROWS_PER_QUERY:
            return
        lowest = rows[-1][0] + 1


def _without_nul(text: Text) -> Text:
    """Only a replaced normalizer can leave a NUL, which PostgreSQL's text cannot hold."""
    if "\0" not in text.text:
        return text
    return text._replace(text=text.text.replace("\0", ""))


def _visit_row(visit: Visit) -> Row:
    facts = {name: getattr(visit, name) for name in _FACTS if getattr(visit, name)}
    encoded = orjson.dumps(facts, default=_as_json, option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    reading = visit.reading and _encode_reading(visit.reading)
    return visit.url, visit.kind.value, visit.outcome.value, int(visit.is_unanswered), encoded, reading


def _response_row(response: StoredResponse) -> Row:
    return response.client, response.reuse.value, orjson.dumps(response.headers), response.parsed


def _as_json(value: Any) -> Any:
    """What stands for a value that JSON has no type for. A user's pipeline may add any."""
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return list(value)
    return str(value)


def _encode_reading(reading: Reading) -> bytes:
    stored = reading._asdict()
    stored["marks"] = reading.marks.hex()
    stored["blocks"] = reading.blocks.hex()
    stored["items"] = reading.items.hex()
    return orjson.dumps(stored, default=list)


@lru_cache(maxsize=1 << 12)
def _one_copy(value: Any) -> Any:
    """A value that many pages share is held in memory once."""
    return value


def _decode_reading(encoded: bytes) -> Reading:
    stored = orjson.loads(encoded)
    stored["marks"] = _one_copy(bytes.fromhex(stored["marks"]))
    stored["layout"] = _one_copy(stored["layout"])
    stored["recipe"] = _one_copy(stored["recipe"])
    stored["blocks"] = bytes.fromhex(stored.get("blocks", ""))
    stored["items"] = bytes.fromhex(stored.get("items", ""))
    stored["matched"] = tuple(stored["matched"])
    stored["teasers"] = tuple(Teaser(*teaser) for teaser in stored.get("teasers", ()))
    return Reading(**stored)


def decode_visit(url: str, kind: int, outcome: str, facts: bytes, reading: bytes | None) -> Visit:
    visit = Visit(url, Kind(kind), Outcome(outcome), **orjson.loads(facts))
    visit.declarations = tuple(Declaration(*declaration) for declaration in visit.declarations)
    visit.hreflangs = tuple(Hreflang(*link) for link in visit.hreflangs)
    visit.title, visit.language = _one_copy(visit.title), _one_copy(visit.language)
    if reading:
        visit.reading = _decode_reading(reading)
    return visit
