"""A crawl that is short of CPU reads its pages in other processes. Nothing but its speed shows that."""

import errno
import operator
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from dupcrawl.analysis.similarity import executor
from dupcrawl.errors import AuditError
from dupcrawl.processes import Processes
from tests.support import short_of_cpu
from tests.support.audits import FAST, ROOT, crawl, crawl_command, environment, finish, with_home
from tests.support.programs import wait_until
from tests.support.sites import Reply, article, canonical, links, page, serving

SITE = {
    **{f"/{n}": page(article(n % 30), around=links(f"/{n}?utm_source=menu", f"/deeper/{n}")) for n in range(40)},
    **{f"/{n}?utm_source=menu": page(article(n % 30), canonical(f"/{n}")) for n in range(40)},
    **{f"/deeper/{n}": page(article(f"deeper {n}")) for n in range(20)},
    "/moved": Reply(status=301, headers={"Location": "/1"}),
    "/noindex": Reply(page(article("noindex")), headers={"x-robots-tag": "noindex"}),
    "/latin": Reply(page(article("café")).encode("latin-1"), type="text/html; charset=latin-1"),
    "/file": Reply("plain", type="text/plain"),
}
DEEPER = [path for path in SITE if "deeper" in path or "?" in path]
SCRIPT = """
import sys
from scrapy.crawler import CrawlerProcess
from dupcrawl.analysis.similarity import executor
from dupcrawl.spiders.site import SiteSpider

print("begun", flush=True)
executor._SECONDS_WORTH_A_POOL = -1
process = CrawlerProcess({"LOG_LEVEL": "WARNING", "AUTOTHROTTLE_ENABLED": False})
crawler = process.create_crawler(SiteSpider)
process.crawl(crawler, start=sys.argv[1], out="audit")
process.start()
print(crawler.spider.result.summary["status"])
"""
posix_only = pytest.mark.skipif(not Path("/proc").is_dir(), reason="needs /proc")


@contextmanager
def parallel_crawl(site, out, flags=()):
    readers = out.parent / "readers"
    readers.mkdir()
    with serving(with_home(site, DEEPER)) as server:
        command = crawl_command(
            out, [*FAST, *flags], start=server.origin, normalizer=f"{short_of_cpu.__name__}.normalize"
        )
        command[2] = short_of_cpu.__name__
        process = subprocess.Popen(
            command,
            cwd=ROOT,
            env=environment(READERS=str(readers)),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        try:
            yield SimpleNamespace(
                process=process,
                origin=server.origin,
                other_readers=lambda: {int(file.name) for file in readers.iterdir()} - {process.pid},
                finish=lambda: finish(process, out, server.origin),
            )
        finally:
            process.kill()


@contextmanager
def held_up_crawl(out):
    """Other processes have read pages, and one page waits for `go_on`."""
    go_on = threading.Event()

    def when_told(path):
        go_on.wait(60)
        return SITE[path]

    with parallel_crawl(SITE | {"/7": when_told}, out) as run:
        wait_until(run.other_readers)
        run.go_on = go_on.set
        try:
            yield run
        finally:
            go_on.set()


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    with serving(with_home(SITE, DEEPER)) as server:
        return crawl(tmp_path_factory.mktemp("alone") / "out", FAST, server.origin, start=server.origin)


def assert_same(audit, other):
    assert audit.exit == other.exit
    assert audit.rows == other.rows
    assert audit.clusters == other.clusters
    assert audit.summary["counts"] == other.summary["counts"]
    assert audit.summary["warnings"] == other.summary["warnings"]


def test_the_audit_does_not_depend_on_who_read_its_pages(out, alone):
    with parallel_crawl(SITE, out) as run:
        assert_same(run.finish(), alone)
        assert run.other_readers()


def test_a_pipeline_of_the_users_sees_every_item_whole_in_one_process(out):
    pipelines = f'ITEM_PIPELINES={{"{short_of_cpu.__name__}.NeedsTheTree": 500}}'
    with parallel_crawl(SITE, out, ["-s", pipelines]) as run:
        rows = run.finish().rows.values()
        assert {row["headings"] for row in rows if row["outcome"] == "page"} == {1}
        assert not run.other_readers()


def test_a_script_without_a_main_guard_is_run_once_however_long_the_closing_takes(tmp_path):
    script = tmp_path / "audit_site.py"
    script.write_text(SCRIPT)
    with serving(with_home(SITE, DEEPER)) as server:
        done = subprocess.run(
            [sys.executable, script, server.origin], cwd=tmp_path, env=environment(), capture_output=True, timeout=120
        )
    assert done.stdout.split() == [b"begun", b"complete"]


def test_a_stage_function_that_fails_elsewhere_is_reported_with_its_page(out):
    with parallel_crawl(SITE | {"/7": page(article("poison"))}, out) as run:
        audit = run.finish()
    assert audit.exit == 1
    assert f"failed on {run.origin}/7 with ValueError" in audit.last_line


@posix_only
def test_the_crawl_goes_on_when_a_process_dies(out, alone):
    with held_up_crawl(out) as run:
        os.kill(min(run.other_readers()), signal.SIGKILL)
        run.go_on()
        audit = run.finish()
    assert "goes on with one core" in audit.printed
    assert_same(audit, alone)


@posix_only
def test_no_process_outlives_a_killed_crawl(out):
    with held_up_crawl(out) as run:
        assert all(map(is_alive, run.other_readers()))
        run.process.kill()
        wait_until(lambda: not any(map(is_alive, run.other_readers())))
        assert "leaked" not in run.finish().printed


@posix_only
@pytest.mark.parametrize(("stop", "is_echoed"), [(signal.SIGINT, False), (signal.SIGTERM, True)])
def test_a_signal_to_the_whole_group_writes_what_was_read(out, stop, is_echoed):
    with held_up_crawl(out) as run:
        if is_echoed:  # as by `timeout`
            run.process.send_signal(stop)
            time.sleep(0.01)
        os.killpg(run.process.pid, stop)
        run.go_on()
        audit = run.finish()
        assert not any(map(is_alive, run.other_readers()))
    assert "one core" not in audit.printed
    assert audit.rows["/"]["outcome"] == "page"


@pytest.fixture
def closing_on_two_cores(monkeypatch):
    monkeypatch.setattr(executor, "_SECONDS_WORTH_A_POOL", -1)
    monkeypatch.setenv("PYTHONWARNINGS", "ignore")
    processes = Processes()
    processes.count = 2
    with executor.open_executor(None, processes) as local:
        yield local


@posix_only
def test_the_processes_of_the_closing_stage_leave_signals_to_the_first(closing_on_two_cores):
    stops = [(signal.SIGTERM,), (signal.SIGINT,)]
    assert list(closing_on_two_cores.map(signal.raise_signal, stops)) == [None, None]
    assert os.getpid() not in closing_on_two_cores.map(os.getpid, [()])


@posix_only
def test_the_closing_stage_does_not_wait_for_the_others_when_one_process_is_killed(closing_on_two_cores):
    with pytest.raises(AuditError, match="died"):
        list(closing_on_two_cores.map(operator.call, [(signal.pause,), (signal.raise_signal, signal.SIGKILL), (int,)]))


def test_without_shared_memory_the_closing_stage_works_on_one_core(closing_on_two_cores, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("multiprocessing.synchronize.SemLock.__init__", refuse)
    assert list(closing_on_two_cores.map(os.getpid, [(), ()])) == [os.getpid()] * 2
