"""Jobs that share a crawl, and closing on Dask."""

import signal
import sys
import time

from tests.support.audits import FAST, Audit, audit_of, crawl, dupcrawl, environment, finish, start_crawl, with_home
from tests.support.programs import Postgres, free_port, query, running, wait_until
from tests.support.sites import article, page, serving

LEASED_AT_MOST = 100


def start_workers(folder, count, flags=FAST, **arguments):
    return {folder / str(n): start_crawl(folder / str(n), flags, audit="shared", **arguments) for n in range(count)}


def await_workers(db, count):
    wait_until(
        lambda: query(db, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2") == [(count,)]
    )


def the_one_that_closed(workers):
    audits = [finish(process, out) for out, process in workers.items()]
    assert [audit.exit for audit in audits] == [0] * len(audits)
    (closer,) = [audit for audit in audits if audit.out.exists()]
    return closer


def test_three_workers_one_killed_give_the_rows_of_a_single_run(shop, tmp_path, db):
    shop.hold_after(1)
    workers = start_workers(tmp_path, 3, start=shop.origin, db=db)
    with shop.held():
        await_workers(db, 3)
        assert (
            "another threshold"
            in crawl(tmp_path / "x", start=shop.origin, db=db, audit="shared", threshold=0.9, expect=2).last_line
        )
    wait_until(lambda: len(shop.server.requested) > 150)
    shop.hold_after(1)
    with shop.held(), workers.pop(tmp_path / "0") as killed:
        wait_until(lambda: query(db, "SELECT count(DISTINCT worker) FROM frontier WHERE state = 1") == [(3,)])
        killed.kill()
    assert the_one_that_closed(workers).text("pages.jsonl") == shop.rows
    assert shop.refetched() <= LEASED_AT_MOST
    assert query(db, "SELECT count(*) FROM page_audit") == [(len(shop.paths) + 1,)]


def test_another_job_takes_over_when_the_closer_dies(shop, tmp_path, db):
    with start_crawl(tmp_path / "first", FAST, start=shop.origin, db=db, audit="shared") as first:
        assert any("Learning" in line for line in first.stdout)
        first.send_signal(signal.SIGSTOP)
        second = start_workers(tmp_path, 1, start=shop.origin, db=db)
        await_workers(db, 3)
        first.kill()
    assert the_one_that_closed(second).text("pages.jsonl") == shop.rows
    assert shop.refetched() == 0


def test_rate_and_max_pages_hold_for_all_workers_together(tmp_path, db):
    asked = []
    site = with_home({f"/{n}": lambda path: asked.append(time.monotonic()) or page(article(path)) for n in range(150)})
    home, site["/"] = site["/"], lambda _: await_workers(db, 2) or home
    with serving(site) as server:
        closer = the_one_that_closed(
            start_workers(tmp_path, 2, start=server.origin, db=db, rate=20, max_pages=81, probe=0)
        )
    assert (len(closer.rows), len(asked)) == (81, 80)
    assert asked[-1] - asked[0] > 0.9 * 80 / 20


def test_closing_on_dask_gives_the_same_rows_also_when_a_worker_is_killed(shop, tmp_path, db):
    port, bomb = free_port(), tmp_path / "die"
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", *quiet]
    how = {"cwd": tmp_path, "env": environment(DIE_ONCE=str(bomb), PGPASSWORD=Postgres.PASSWORD)}
    with (
        running([*dask, "scheduler", "--port", port, *quiet], port, **how),
        running(worker, **how) as one,
        running(worker, **how) as two,
    ):
        audit = crawl(tmp_path / "out", FAST, start=shop.origin, db=db, dask=address)
        assert audit.text("pages.jsonl") == shop.rows
        bomb.touch()
        flags = ["--normalizer", "tests.support.plugins.normalize_and_die_once", "--out", tmp_path / "again"]
        assert dupcrawl("analyze", audit.out, "--db", db, "--dask", address, *flags).returncode == 0
        assert [one.poll(), two.poll()].count(-signal.SIGKILL) == 1
    assert Audit(tmp_path / "again").text("pages.jsonl") == shop.rows


def test_without_a_scheduler_nothing_is_crawled(out):
    audit = audit_of({}, out, dask=f"tcp://127.0.0.1:{free_port()}", expect=1)
    assert "Cannot reach a Dask scheduler" in audit.last_line
    assert audit.server.requested == []
