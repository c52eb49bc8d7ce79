"""The store's contract, on both databases."""

import pickle
from multiprocessing.reduction import ForkingPickler

import pytest

from dupcrawl.errors import AuditError
from dupcrawl.model import Batch, Declaration, Kind, Note, Outcome, QueuedUrl, Reading, Text, Topic, Visit, VisitRecord
from dupcrawl.store import audits
from dupcrawl.store.crawl_data import CrawlData, compress
from dupcrawl.store.frontier import State, StoredFrontier, unfetched


@pytest.fixture
def address(any_db, tmp_path):
    return any_db or tmp_path / "crawl.sqlite"


def join(address, name="audit"):
    database = audits.open_database(address)
    queue = StoredFrontier(CrawlData(database, audits.ensure_audit(database, name, {}).id))
    queue.join()
    return queue


def queued_urls(*names, depth=1):
    return [QueuedUrl(f"http://h/{name}", depth=depth) for name in names]


def lease(queue, max_pages=100, max_depth=None, is_idle=False):
    return queue.lease(50, is_idle, max_pages, max_depth)


def fetched(queued_urls, outcome=Outcome.PAGE):
    return [VisitRecord(Visit(queued.url, queued.kind, outcome)) for queued in queued_urls]


def test_a_page_comes_back_whole_with_nul_characters_and_a_very_long_url(address):
    url = "http://h/" + "".join(f"{n * 7919:x}" for n in range(2500))
    visit = Visit(url, Kind.PAGE, Outcome.PAGE, 200, title="a\0b", extra={"field": ["\0", 0]})
    visit.declarations, visit.reading = (
        (Declaration("/\0", None, "tag"),),
        Reading(-5, 7, "layout", b"\0\xff", ("content",)),
    )
    text = Text(-5, "f" * 64, 3, 1, 1, b"\1\0\0\0", b"\2" + b"\0" * 7, "é?%s")
    queue = join(address)
    queue.commit(
        Batch(
            [QueuedUrl(url)],
            [VisitRecord(visit, b"\3" + b"\0" * 7, compress(b"<p>\0"), text)],
            notes=[Note(Topic.WARNING, "\0")],
        )
    )
    store = pickle.loads(ForkingPickler.dumps(queue.pages))
    (stored,) = store.visits()
    assert (stored.url, stored.title, stored.extra) == (url, "a\0b", {"field": ["\0", 0]})
    assert (stored.declarations, stored.reading) == (visit.declarations, visit.reading)
    assert (store.html(visit.key), store.texts([-5])) == (b"<p>\0", {-5: "é?%s"})
    assert [array.tolist() for array in (*store.signatures([-5]), *store.shingles([-5]), store.links(visit.key))] == [
        [1],
        [2],
        [3],
    ]
    assert store.notes(Topic.WARNING) == [Note(Topic.WARNING, "\0")]


def test_a_url_is_leased_once_however_often_it_is_found(address):
    queue = join(address)
    queue.commit(Batch(queued_urls("a", "b", "a")))
    taken = lease(queue).queued_urls
    assert sorted(taken) == queued_urls("a", "b")
    assert not lease(queue).is_drained
    queue.commit(Batch(queued_urls("a", "b"), fetched(taken)))
    last = lease(queue)
    assert (last.queued_urls, last.is_drained) == ([], True)


def test_a_batch_is_stored_whole_or_not_at_all(address):
    queue = join(address)
    with pytest.raises(AuditError):
        queue.commit(Batch(queued_urls("b"), fetched(queued_urls("a")), sums={1: None}))
    assert (list(queue.pages.visits()), lease(queue).queued_urls) == ([], [])


def test_only_fetched_rows_count_against_max_pages(address):
    queue = join(address)
    queue.commit(Batch(queued_urls(*"abcdef")))
    first, second, third = lease(queue, 3).queued_urls
    assert lease(queue, 3).queued_urls == []
    queue.commit(Batch(records=fetched([first]) + fetched([second], Outcome.BLOCKED), skipped={"why": [third.key]}))
    queue.commit(Batch(records=fetched(lease(queue, 3).queued_urls)))
    rest = lease(queue, 3)
    assert (len(rest.queued_urls), rest.may_fetch) == (1, False)


def test_start_urls_and_under_a_depth_limit_each_level_come_first(address):
    queue = join(address)
    queue.commit(
        Batch(
            [
                *queued_urls("start", depth=0),
                *queued_urls("one"),
                *queued_urls("two", depth=2),
                *queued_urls("three", depth=3),
            ]
        )
    )
    for name in ("start", "one", "two"):
        taken = lease(queue, max_depth=2).queued_urls
        assert [queued.url for queued in taken] == [f"http://h/{name}"]
        queue.commit(Batch(records=fetched(taken)))
    assert lease(queue, max_depth=2).is_drained


def test_a_dead_workers_urls_return(address):
    dead = join(address)
    dead.commit(Batch(queued_urls("a", "b")))
    taken = lease(dead, 2).queued_urls
    assert dead.leave()
    assert lease(join(address), 2).queued_urls == taken


def test_reopening_queues_what_failed_but_no_trap(address):
    queue = join(address)
    queue.commit(Batch(queued_urls(*"abcd")))
    good, failed, trap, postponed = lease(queue).queued_urls
    records = fetched([good]) + fetched([failed], Outcome.FAILED)
    queue.commit(
        Batch(records=records, cut_off={"chain x": [trap.key]}, postponed=[postponed.key], sums={1: 2}, peaks={2: 5})
    )
    queue.commit(Batch(sums={1: 2}, peaks={2: 3}))
    queue.reopen({})
    assert lease(queue, 3).queued_urls == [failed, postponed]
    assert (trap, State.CUT_OFF, "chain x") in unfetched(queue.pages)
    assert queue.counters([1, 2, 3]) == {1: 4, 2: 5}


def test_audits_do_not_see_each_other(address):
    one, other = join(address, "one"), join(address, "other")
    one.commit(Batch(queued_urls("a"), fetched(queued_urls("b"))))
    assert (lease(other).queued_urls, list(other.pages.visits())) == ([], [])


def test_a_newer_format_is_refused(address):
    database = audits.open_database(address)
    database.run(lambda: database.execute("INSERT INTO dupcrawl_format VALUES (99)"))
    with pytest.raises(AuditError, match="newer format"):
        audits.open_database(address)
