import os
import pty
import resource
import signal
import subprocess
import time

import pytest

from tests.support.audits import FAST, ROOT, audit_of, crawl, crawl_command, environment, finish, start_crawl
from tests.support.shop import Shop
from tests.support.sites import Reply, article, page

# What one job may have leased, or fetched and not yet committed.
IN_FLIGHT = 100


def read_until(process, words):
    assert any(words in line for line in process.stdout)


def test_three_kills_one_while_closing_end_in_the_rows_of_an_unbroken_run(shop, out, any_db):
    arguments = {"start": shop.origin, "db": any_db, "resume": 1}
    for requests in (130, 150):
        shop.hold_after(requests)
        with start_crawl(out, FAST, **arguments) as process, shop.held():
            process.kill()
    with start_crawl(out, FAST, **arguments) as process:
        read_until(process, "Comparing texts")
        process.kill()
    assert not (out / "pages.jsonl").exists()
    assert shop.refetched() <= 2 * IN_FLIGHT
    assert crawl(out, FAST, **arguments).text("pages.jsonl") == shop.rows
    assert shop.server.requested == []


@pytest.mark.parametrize(("stop", "on_postgres"), [(signal.SIGINT, False), (signal.SIGTERM, True)])
def test_a_stop_writes_a_partial_audit_that_can_be_resumed(out, request, stop, on_postgres):
    db = request.getfixturevalue("db") if on_postgres else None
    with Shop(100).served() as shop:
        shop.hold_after(30)
        process = start_crawl(out, start=shop.origin, db=db, fail_on="never")
        with shop.held():
            assert "Another dupcrawl process" in crawl(out, start=shop.origin, db=db, resume=1, expect=1).last_line
            process.send_signal(stop)
        partial = finish(process, out)
        assert (partial.exit, partial.summary["status"]) == (0, "partial")
        assert 20 < len(partial.rows) < 60
        assert "another start" in crawl(out, start=f"{shop.origin}/other", db=db, resume=1, expect=2).last_line

        process = start_crawl(out, FAST, db=db, resume=1)
        read_until(process, "Learning")
        process.send_signal(stop)
        whole = finish(process, out)
        assert (whole.exit, whole.summary["status"], len(whole.rows)) == (0, "complete", len(shop.paths) + 1)
        assert shop.refetched() == 0


def test_a_stop_ends_the_run_while_a_blocked_url_is_in_the_pipelines(out):
    site = {"/robots.txt": Reply("User-agent: *\nDisallow: /a", type="text/plain"), "/a": page(article("a"))}
    flags = ["-s", 'ITEM_PIPELINES={"tests.support.plugins.TerminatesOnBlockedUrl": 50}']
    assert audit_of(site, out, flags=flags).rows["/a"]["outcome"] == "blocked"


def test_a_full_disk_is_a_clear_error_and_leaves_the_store_whole(shop, out):
    def shrink_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    command = crawl_command(out, FAST, start=shop.origin)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    failed = finish(subprocess.Popen(command, cwd=ROOT, env=environment(), preexec_fn=shrink_disk, **pipes), out)
    assert (failed.exit, failed.summary["status"]) == (1, "failed")
    assert "disk" in failed.last_line
    assert crawl(out, FAST, resume=1).text("pages.jsonl") == shop.rows


def test_a_second_ctrl_c_quits_at_once_and_gives_the_terminal_back(out):
    terminal, its_other_end = pty.openpty()
    shown = b""

    def await_on_screen(words):
        nonlocal shown
        while words not in shown:
            shown += os.read(terminal, 4096)

    with Shop(20).served() as shop:
        shop.hold_after(10)
        command = crawl_command(out, start=shop.origin)
        process = subprocess.Popen(command, cwd=ROOT, env=environment(TERM="xterm"), stderr=its_other_end)
        os.close(its_other_end)
        with shop.held():
            await_on_screen(b"in the queue")
            while process.poll() is None:
                process.send_signal(signal.SIGINT)
                time.sleep(0.3)
    await_on_screen(b"Stopped before the audit was written")
    os.close(terminal)
    assert process.returncode == 1
    assert shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l") >= 0
