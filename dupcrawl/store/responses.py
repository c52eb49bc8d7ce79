"""Reads what an audit keeps for the next one: its responses' headers, and its sitemaps' `lastmod`."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import orjson

from dupcrawl.model import KeptHeaders, Outcome, Reuse, StoredResponse, Text, Visit
from dupcrawl.store.crawl_data import CrawlData, decode_visit, scan

_PAGE = """
    SELECT client, reuse, headers, parsed, html, url, kind, outcome, facts, reading
    FROM responses JOIN visits USING (audit_id, key) LEFT JOIN bodies USING (audit_id, key)
    WHERE audit_id = ? AND key = ?
"""
_TEXT = """
    SELECT key, fingerprint, length, word_count, shingle_count, signature, shingles, text
    FROM texts WHERE audit_id = ? AND key = ?
"""


class StoredPage(NamedTuple):
    """All that is stored of one URL. A file that is not HTML has neither body nor text."""

    visit: Visit
    response: StoredResponse
    html: bytes | None  # compressed
    text: Text | None
    lastmod: str | None


class StoredResponses:
    def __init__(self, data: CrawlData) -> None:
        self._database, self._audit = data.database, data.audit_id

    def page(self, key: int) -> StoredPage | None:
        return self._database.run(lambda: self._page(key), writes=False)

    def _page(self, key: int) -> StoredPage | None:
        rows = self._database.execute(_PAGE, (self._audit, key))
        if not rows:
            return None
        client, reuse, headers, parsed, html, *columns = rows[0]
        visit, text = decode_visit(*columns), None
        if visit.outcome == Outcome.PAGE and not html:
            return None
        if visit.reading and visit.reading.text_id is not None:
            texts = self._database.execute(_TEXT, (self._audit, visit.reading.text_id))
            if not texts:
                return None
            text = Text(*texts[0])
        response = StoredResponse(client=client, reuse=Reuse(reuse), headers=orjson.loads(headers), parsed=parsed)
        return StoredPage(visit, response, html, text, self._lastmod(key))

    def lastmod(self, key: int) -> str | None:
        return self._database.run(lambda: self._lastmod(key), writes=False)

    def _lastmod(self, key: int) -> str | None:
        statement = "SELECT lastmod FROM lastmods WHERE audit_id = ? AND key = ?"
        rows = self._database.execute(statement, (self._audit, key))
        return str(rows[0][0]) if rows else None

    def lastmods(self) -> dict[int, str]:
        return {row[0]: row[1] for row in scan(self._database, self._audit, "lastmods", "lastmod", "TRUE")}

    def headers(self, client: int) -> Iterator[tuple[int, KeptHeaders]]:
        """The headers of the responses that a client got, each with its URL's key."""
        rows = scan(self._database, self._audit, "responses", "headers", f"client = {client}")
        return ((key, orjson.loads(headers)) for key, headers in rows)

    def headers_of(self, key: int) -> KeptHeaders:
        """Empty for a page of a store that kept none."""
        rows = self._database.query("SELECT headers FROM responses WHERE audit_id = ? AND key = ?", self._audit, key)
        return orjson.loads(rows[0][0]) if rows else {}

    def count_by_reuse(self) -> Counter[Reuse]:
        rows = self._database.query(
            "SELECT reuse, count(*) FROM responses WHERE audit_id = ? GROUP BY reuse", self._audit
        )
        return Counter({Reuse(reuse): count for reuse, count in rows})

    def is_empty(self) -> bool:
        return not self._database.query("SELECT key FROM responses WHERE audit_id = ? LIMIT 1", self._audit)
