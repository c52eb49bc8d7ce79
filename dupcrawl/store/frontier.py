"""One worker's hold on an audit's frontier: leasing URLs, and committing what came of them."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

import orjson

from dupcrawl.model import Batch, Json, Kind, Outcome, QueuedUrl, Topic
from dupcrawl.store.audits import RUNNING, new_id
from dupcrawl.store.crawl_data import CrawlData, scan
from dupcrawl.store.database import CLOSER, Row, numbers

_LEAD = "url, kind, depth, hops, listed, stale, root"
_ANY_DEPTH = 2**31 - 1


class State(IntEnum):
    QUEUED = 0
    LEASED = 1
    DONE = 2
    SKIPPED = 3
    POSTPONED = 4  # past max_pages
    CUT_OFF = 5  # part of a trap


# Spelled out in each statement, since the partial indexes are not used for a parameter.
_QUEUED, _LEASED = f"state = {State.QUEUED}", f"state = {State.LEASED}"


class Lease(NamedTuple):
    queued_urls: list[QueuedUrl]
    may_fetch: bool  # false once max_pages is spent: the leads are then only to be screened
    is_drained: bool
    workers: int


class StoredFrontier:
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
        return bool(self._database.run(lambda: self._database.lock_holders(self._audit)) - {CLOSER})

    def claim_closing(self) -> bool:
        self.is_closer = self._database.try_lock(self._audit, CLOSER)
        return self.is_closer

    def reopen(self, options: Json) -> None:
        """Queue again what failed, was skipped by an option or went past max_pages."""

        def requeue() -> None:
            self._execute(
                "UPDATE audits SET status = ?, finished_at = NULL, options = ? WHERE id = ?",
                RUNNING,
                orjson.dumps(options),
            )
            again = f"audit_id = ? AND unanswered = 1 AND kind <> {Kind.PROBE}"
            keys = numbers(row[0] for row in self._execute(f"DELETE FROM visits WHERE {again} RETURNING key"))
            due = f"state IN {numbers((State.LEASED, State.SKIPPED, State.POSTPONED))} OR key IN {keys}"
            self._execute(f"UPDATE frontier SET {_QUEUED} WHERE audit_id = ? AND ({due})")
            self._execute(f"DELETE FROM notes WHERE audit_id = ? AND topic = '{Topic.STOP}'")
            counted = f"SELECT count(*) FROM visits WHERE audit_id = audits.id AND kind = {Kind.PAGE}"
            self._execute(f"UPDATE audits SET spent = ({counted} AND outcome <> 'blocked') WHERE id = ?")

        self._database.run(requeue)

    def commit(self, batch: Batch) -> None:
        def write() -> None:
            self.pages.add(batch.records, batch.notes)
            self._lock_audit()
            self._add_leads(batch.queued_urls)
            self._add_counts(batch.sums, "SET value = counters.value + excluded.value")
            self._add_counts(batch.peaks, "SET value = excluded.value WHERE excluded.value > counters.value")
            visits = [record.visit for record in batch.records]
            rows = {visit.key for visit in visits if visit.kind == Kind.PAGE and visit.outcome != Outcome.BLOCKED}
            self._settle(rows, State.DONE)
            refund = self._settle({*(visit.key for visit in visits), *batch.rowless} - rows, State.DONE)
            refund += self._settle(batch.postponed, State.POSTPONED)
            for state, keys_by_reason in ((State.SKIPPED, batch.skipped), (State.CUT_OFF, batch.cut_off)):
                refund += sum(self._settle(keys, state, reason) for reason, keys in keys_by_reason.items())
            self._spend(-refund)

        self._database.run(write)

    def lease(self, count: int, is_idle: bool, max_pages: int, max_depth: int | None) -> Lease:
        """Take up to `count` URLs. `is_idle` says that this worker holds none."""

        def take() -> Lease:
            spent = self._lock_audit()
            workers = self._database.lock_holders(self._audit) - {CLOSER}
            # Also this worker's own leases that it never heard of, when the answer to a commit was lost.
            lost = f"worker NOT IN {numbers(workers | {self._worker})}"
            lost += f" OR worker = {self._worker}" if is_idle else ""
            returned = self._execute(
                f"UPDATE frontier SET {_QUEUED} WHERE audit_id = ? AND {_LEASED} AND ({lost}) RETURNING key"
            )
            budget = max_pages - spent + len(returned)
            ((busy_at,),) = self._execute(f"SELECT min(depth) FROM frontier WHERE audit_id = ? AND {_LEASED}")
            ((next_at,),) = self._execute(f"SELECT min(depth) FROM frontier WHERE audit_id = ? AND {_QUEUED}")
            level = min(depth for depth in (busy_at, next_at, _ANY_DEPTH) if depth is not None)
            # Start URLs settle the scope first. Under a depth limit each level ends before the next begins.
            deepest = _ANY_DEPTH if level and max_depth is None else min(level, max_depth or 0)
            wanted = min(count, budget) if budget > 0 else (1_000 if busy_at is None else 0)
            rows = self._execute(
                f"SELECT key, {_LEAD} FROM frontier WHERE {_QUEUED} AND depth <= {deepest} AND audit_id = ?"
                f" ORDER BY depth, kind, key LIMIT {wanted} {self._database.row_lock(skip_locked=True)}"
            )
            keys = numbers(row[0] for row in rows)
            self._execute(
                f"UPDATE frontier SET {_LEASED}, worker = ? WHERE audit_id = ? AND key IN {keys}", self._worker
            )
            self._spend(len(rows) - len(returned))
            is_drained = busy_at is None and (next_at is None or next_at > deepest)
            return Lease(list(map(_lead, rows)), budget > 0, is_drained, max(1, len(workers)))

        return self._database.run(take)

    def counters(self, keys: Iterable[int]) -> dict[int, int]:
        statement = f"SELECT key, value FROM counters WHERE audit_id = ? AND key IN {numbers(keys)}"
        return {row[0]: row[1] for row in self._database.query(statement, self._audit)}

    def waiting(self) -> int:
        statement = f"SELECT count(*) FROM frontier WHERE audit_id = ? AND {_QUEUED}"
        return int(self._database.query(statement, self._audit)[0][0])

    def _lock_audit(self) -> int:
        """Frontier changes take turns on the audit's row, which keeps max_pages exact for all workers."""
        return int(self._execute(f"SELECT spent FROM audits WHERE id = ? {self._database.row_lock()}")[0][0])

    def _spend(self, count: int) -> None:
        if count:
            self._execute("UPDATE audits SET spent = spent + ? WHERE id = ?", count)

    def _add_leads(self, queued_urls: list[QueuedUrl]) -> None:
        best: dict[int, QueuedUrl] = {}
        for queued in queued_urls:
            known = best.setdefault(key := queued.key, queued)
            if known is not queued:
                best[key] = known._replace(depth=min(known.depth, queued.depth), listed=known.listed or queued.listed)
        self._database.insert(
            f"frontier (audit_id, key, {_LEAD})",
            ((self._audit, key, queued.url, *map(int, queued[1:])) for key, queued in sorted(best.items())),
            "ON CONFLICT (audit_id, key) DO UPDATE SET"
            " depth = CASE WHEN excluded.depth < frontier.depth THEN excluded.depth ELSE frontier.depth END,"
            f" listed = CASE WHEN excluded.listed = 1 THEN 1 ELSE frontier.listed END, {_QUEUED}"
            f" WHERE frontier.state IN {numbers((State.QUEUED, State.SKIPPED, State.CUT_OFF))}"
            " AND (excluded.depth < frontier.depth OR excluded.listed > frontier.listed)",
        )

    def _add_counts(self, counts: dict[int, int], update: str) -> None:
        rows = ((self._audit, key, value) for key, value in sorted(counts.items()))
        self._database.insert("counters", rows, f"ON CONFLICT (audit_id, key) DO UPDATE {update}")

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
    rows = scan(pages.database, pages.audit_id, "frontier", f"{_LEAD}, state, reason", f"state <> {State.DONE}")
    return ((_lead(row), State(row[-2]), row[-1]) for row in rows)


def _lead(row: Row) -> QueuedUrl:
    return QueuedUrl(row[1], Kind(row[2]), row[3], row[4], bool(row[5]), row[6], row[7])
