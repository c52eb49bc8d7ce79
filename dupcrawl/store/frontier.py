"""One worker's hold on an audit's frontier: leasing URLs, and committing what came of them."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

import orjson

from dupcrawl.model import Batch, Json, Kind, Outcome, QueuedUrl, Topic, Visit
from dupcrawl.store.audits import RUNNING, new_id
from dupcrawl.store.crawl_data import CrawlData, scan
from dupcrawl.store.database import CLOSER, Row, numbers

_URL_COLUMNS = "url, kind, depth, hops, listed, stale, root"

_ANY_DEPTH = 2**31 - 1
_SCREENED_AT_ONCE = 1_000


class State(IntEnum):
    QUEUED = 0
    LEASED = 1
    DONE = 2
    SKIPPED = 3
    POSTPONED = 4  # past max_pages
    CUT_OFF = 5  # part of a trap


# Spelled out in each statement, since the partial indexes are not used for a parameter.
_QUEUED = f"state = {State.QUEUED}"
_LEASED = f"state = {State.LEASED}"
_IS_SITEMAP = f"depth = 1 AND kind = {Kind.SITEMAP}"

# A URL that is found again, nearer the start or now in a list, gets another chance unless it was fetched.
_ON_BETTER_FIND = f"""
    ON CONFLICT (audit_id, key) DO UPDATE SET
        depth = CASE WHEN excluded.depth < frontier.depth THEN excluded.depth ELSE frontier.depth END,
        listed = CASE WHEN excluded.listed = 1 THEN 1 ELSE frontier.listed END,
        {_QUEUED}
    WHERE frontier.state IN {numbers((State.QUEUED, State.SKIPPED, State.CUT_OFF))}
        AND (excluded.depth < frontier.depth OR excluded.listed > frontier.listed)
"""


class Lease(NamedTuple):
    queued_urls: list[QueuedUrl]
    may_fetch: bool  # false once max_pages is spent: the URLs are then only to be screened
    is_drained: bool
    workers: int


class StoredFrontier:
    """Each lease is charged to `audits.spent` at once, and refunded if it gives no page that counts for max_pages."""

    def __init__(self, pages: CrawlData) -> None:
        self.pages = pages
        self._database = pages.database
        self._audit = pages.audit_id
        self._worker = new_id()
        self.is_closer = False

    def join(self) -> None:
        self._database.try_lock(self._audit, self._worker)

    def leave(self) -> bool:
        """Give up this worker's place, and tell whether it was the last."""
        self._database.unlock(self._audit, self._worker)
        return not self.has_workers()

    def has_workers(self) -> bool:
        return bool(self._database.run(self._live_workers))

    def claim_closing(self) -> bool:
        self.is_closer = self._database.try_lock(self._audit, CLOSER)
        return self.is_closer

    def reopen(self, options: Json) -> None:
        """Queue again what failed, was skipped by an option or went past max_pages."""

        def requeue() -> None:
            self._execute(
                "UPDATE audits SET status = ?, finished_at = NULL, verdict = NULL, counts = NULL, options = ?"
                " WHERE id = ?",
                RUNNING,
                orjson.dumps(options),
            )
            self._requeue_unfinished()
            self._execute(f"DELETE FROM notes WHERE audit_id = ? AND topic = '{Topic.STOP}'")
            self._recount_spent()

        self._database.run(requeue)

    def commit(self, batch: Batch) -> None:
        def write() -> None:
            self.pages.add(batch.records, batch.notes)
            self._lock_audit()
            self.pages.add_lastmods(batch.lastmods)
            self._enqueue(batch.queued_urls)
            self._add_counts(batch.sums, "SET value = counters.value + excluded.value")
            self._add_counts(batch.peaks, "SET value = excluded.value WHERE excluded.value > counters.value")
            self._end_leases(batch)

        self._database.run(write)

    def lease(
        self, count: int, is_idle: bool, max_pages: int, max_depth: int | None, sitemaps_first: bool = False
    ) -> Lease:
        """Take up to `count` URLs. `is_idle` says that this worker holds none.

        With `sitemaps_first`, only start URLs go before every worker has finished with the sitemaps.
        """

        def take() -> Lease:
            spent = self._lock_audit()
            workers = self._live_workers()
            refund = self._requeue_lost_leases(workers, is_idle)
            pages_left = max_pages - spent + refund
            open_depths = OpenDepths(leased=self._least_depth(_LEASED), queued=self._least_depth(_QUEUED))
            deepest = _deepest_to_lease(open_depths, max_depth)
            awaits_sitemaps = sitemaps_first and deepest > 0 and self._has_open_sitemaps()
            is_due = _IS_SITEMAP if awaits_sitemaps else f"depth <= {deepest}"
            queued_urls = self._take_queued(_count_to_lease(count, pages_left, open_depths), is_due)
            self._spend(len(queued_urls) - refund)
            return Lease(
                queued_urls=queued_urls,
                may_fetch=pages_left > 0,
                is_drained=_is_drained(open_depths, deepest),
                workers=max(1, len(workers)),
            )

        return self._database.run(take)

    def counters(self, keys: Iterable[int]) -> dict[int, int]:
        statement = f"SELECT key, value FROM counters WHERE audit_id = ? AND key IN {numbers(keys)}"
        return {row[0]: row[1] for row in self._database.query(statement, self._audit)}

    def waiting(self) -> int:
        statement = f"SELECT count(*) FROM frontier WHERE audit_id = ? AND {_QUEUED}"
        return int(self._database.query(statement, self._audit)[0][0])

    def _live_workers(self) -> set[int]:
        return self._database.lock_holders(self._audit) - {CLOSER}

    def _lock_audit(self) -> int:
        """Lock the audit's row, and return the pages spent. Taking turns keeps max_pages exact for all workers."""
        return int(self._execute(f"SELECT spent FROM audits WHERE id = ? {self._database.row_lock()}")[0][0])

    def _spend(self, count: int) -> None:
        if count:
            self._execute("UPDATE audits SET spent = spent + ? WHERE id = ?", count)

    def _recount_spent(self) -> None:
        pages = f"SELECT count(*) FROM visits WHERE audit_id = audits.id AND kind = {Kind.PAGE}"
        self._execute(f"UPDATE audits SET spent = ({pages} AND outcome <> '{Outcome.BLOCKED}') WHERE id = ?")

    def _requeue_unfinished(self) -> None:
        unanswered = self._execute(
            f"DELETE FROM visits WHERE audit_id = ? AND unanswered = 1 AND kind <> {Kind.PROBE} RETURNING key"
        )
        keys = numbers(key for (key,) in unanswered)
        states = numbers((State.LEASED, State.SKIPPED, State.POSTPONED))
        self._execute(f"UPDATE frontier SET {_QUEUED} WHERE audit_id = ? AND (state IN {states} OR key IN {keys})")

    def _requeue_lost_leases(self, live_workers: set[int], is_idle: bool) -> int:
        """Queue again what dead workers held, and tell how many URLs those were."""
        is_lost = f"worker NOT IN {numbers(live_workers | {self._worker})}"
        if is_idle:
            # Also this worker's own leases that it never heard of, when the answer to a commit was lost.
            is_lost += f" OR worker = {self._worker}"
        statement = f"UPDATE frontier SET {_QUEUED} WHERE audit_id = ? AND {_LEASED} AND ({is_lost}) RETURNING key"
        return len(self._execute(statement))

    def _least_depth(self, condition: str) -> int | None:
        depth: int | None = self._execute(f"SELECT min(depth) FROM frontier WHERE audit_id = ? AND {condition}")[0][0]
        return depth

    def _has_open_sitemaps(self) -> bool:
        return any(
            self._execute(f"SELECT key FROM frontier WHERE audit_id = ? AND {state} AND {_IS_SITEMAP} LIMIT 1")
            for state in (_LEASED, _QUEUED)
        )

    def _take_queued(self, count: int, is_due: str) -> list[QueuedUrl]:
        rows = self._execute(
            f"SELECT key, {_URL_COLUMNS} FROM frontier WHERE {_QUEUED} AND {is_due} AND audit_id = ?"
            f" ORDER BY depth, kind, key LIMIT {count} {self._database.row_lock(skip_locked=True)}"
        )
        keys = numbers(row[0] for row in rows)
        self._execute(f"UPDATE frontier SET {_LEASED}, worker = ? WHERE audit_id = ? AND key IN {keys}", self._worker)
        return [_queued_url(*columns) for _key, *columns in rows]

    def _enqueue(self, queued_urls: list[QueuedUrl]) -> None:
        by_key = sorted(_merged_by_key(queued_urls).items())
        rows = ((self._audit, key, *_url_columns(queued)) for key, queued in by_key)
        self._database.insert(f"frontier (audit_id, key, {_URL_COLUMNS})", rows, _ON_BETTER_FIND)

    def _add_counts(self, counts: dict[int, int], update: str) -> None:
        rows = ((self._audit, key, value) for key, value in sorted(counts.items()))
        self._database.insert("counters", rows, f"ON CONFLICT (audit_id, key) DO UPDATE {update}")

    def _end_leases(self, batch: Batch) -> None:
        visits = [record.visit for record in batch.records]
        done = {visit.key for visit in visits}.union(batch.rowless)
        charged = {visit.key for visit in visits if _counts_for_max_pages(visit)}
        self._settle(charged, State.DONE)
        refund = self._settle(done - charged, State.DONE)
        refund += self._settle(batch.postponed, State.POSTPONED)
        for reason, keys in batch.skipped.items():
            refund += self._settle(keys, State.SKIPPED, reason)
        for trap, keys in batch.cut_off.items():
            refund += self._settle(keys, State.CUT_OFF, trap)
        self._spend(-refund)

    def _settle(self, keys: Iterable[int], state: State, reason: str | None = None) -> int:
        """End this worker's leases on `keys`, and tell how many it still held."""
        if not keys:
            return 0
        # The "+ 0" keeps the planner on the primary key.
        statement = (
            f"UPDATE frontier SET state = {state}, reason = ? WHERE audit_id = ? AND key IN {numbers(keys)}"
            f" AND state + 0 = {State.LEASED} AND worker = {self._worker} RETURNING key"
        )
        return len(self._execute(statement, reason))

    def _execute(self, statement: str, *parameters: object) -> list[Row]:
        """The last placeholder is the audit's id."""
        return self._database.execute(statement, (*parameters, self._audit))


def unfetched(pages: CrawlData) -> Iterator[tuple[QueuedUrl, State, str | None]]:
    """The URLs that were found and not fetched, with the reason for those that were skipped."""
    rows = scan(pages.database, pages.audit_id, "frontier", f"state, reason, {_URL_COLUMNS}", f"state <> {State.DONE}")
    for _key, state, reason, *columns in rows:
        yield _queued_url(*columns), State(state), reason


def _counts_for_max_pages(visit: Visit) -> bool:
    return visit.kind == Kind.PAGE and visit.outcome != Outcome.BLOCKED


def _merged_by_key(queued_urls: list[QueuedUrl]) -> dict[int, QueuedUrl]:
    """Each URL once, at its least depth, and listed if any find of it was."""
    merged: dict[int, QueuedUrl] = {}
    for queued in queued_urls:
        key = queued.key
        if key in merged:
            known = merged[key]
            merged[key] = known._replace(depth=min(known.depth, queued.depth), listed=known.listed or queued.listed)
        else:
            merged[key] = queued
    return merged


def _url_columns(queued: QueuedUrl) -> Row:
    return queued.url, int(queued.kind), queued.depth, queued.hops, int(queued.listed), queued.stale, queued.root


def _queued_url(url: str, kind: int, depth: int, hops: int, listed: int, stale: int, root: int) -> QueuedUrl:
    return QueuedUrl(url=url, kind=Kind(kind), depth=depth, hops=hops, listed=bool(listed), stale=stale, root=root)


class OpenDepths(NamedTuple):
    """The least depth of the URLs that are leased, and of those that are queued. None where there are none."""

    leased: int | None
    queued: int | None

    @property
    def least(self) -> int:
        return min((depth for depth in self if depth is not None), default=_ANY_DEPTH)


def _deepest_to_lease(open_depths: OpenDepths, max_depth: int | None) -> int:
    if open_depths.least == 0:  # start URLs settle the scope first
        return 0
    if max_depth is None:
        return _ANY_DEPTH
    return min(open_depths.least, max_depth)  # one level at a time, so that each URL is found at its true depth


def _count_to_lease(wanted: int, pages_left: int, open_depths: OpenDepths) -> int:
    if pages_left > 0:
        return min(wanted, pages_left)
    if open_depths.leased is not None:  # a lease that gives no row is refunded, so wait for them all
        return 0
    return _SCREENED_AT_ONCE  # max_pages is spent: the rest is only sorted into skipped and postponed


def _is_drained(open_depths: OpenDepths, deepest: int) -> bool:
    """Whether nothing is being fetched, and nothing is left that may be."""
    if open_depths.leased is not None:
        return False
    return open_depths.queued is None or open_depths.queued > deepest
