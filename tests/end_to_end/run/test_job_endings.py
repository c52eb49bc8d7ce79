"""However a run ends, nothing is lost, the exit status is true, and the last sentence names the cause."""

import csv
import io
import os
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from dupcrawl.run.output_folder import OutputFolder
from tests.support.audits import ROOT, audit_of, crawl, crawl_command, environment, finish, start_crawl, with_home
from tests.support.programs import wait_until
from tests.support.sites import Reply, article, page, serving

TWINS = dict.fromkeys(["/a", "/b"], page(article("a")))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["-s", "CONCURRENT_REQUESTS_PER_DOMAIN=0"], "CONCURRENT_REQUESTS_PER_DOMAIN must be 1 or more"),
        (["-s", 'ITEM_PIPELINES={"nowhere.Pipeline": 50}'], "No module named 'nowhere'"),
        (["-s", 'EXTENSIONS={"nowhere.Extension": 50}'], "No module named 'nowhere'"),
        (["-s", "DEFAULT_REQUEST_HEADERS=Accept: */*"], "Invalid -s value"),
        (["-s", "DNS_TIMEOUT=long"], "'long'"),
        (["-L", "LOUD"], "'LOUD'"),
    ],
)
def test_a_bad_setting_ends_in_one_sentence(out, flags, words):
    with serving(with_home(TWINS)) as server:
        audit = crawl(out, flags, start=server.origin, expect=2)
    assert words in audit.last_line
    assert "Traceback" not in audit.printed
    assert not server.requested


def test_a_typo_or_a_feed_named_like_an_output_spares_a_finished_audit(out):
    audit_of(TWINS, out)
    files = {name: (out / name).read_bytes() for name in ("summary.json", "pages.jsonl")}
    assert "30s" in crawl(out, ["-s", "DOWNLOAD_TIMEOUT=30s"], resume=1, expect=2).last_line
    assert "itself" in crawl(out, ["-O", out / ".." / out.name / "Pages.jsonl"], resume=1, expect=2).last_line
    crawl(out, ["-s", "STATS_CLASS=no.Such"], resume=1, expect=2)
    assert {name: (out / name).read_bytes() for name in files} == files
    assert OutputFolder(out).open_audit(None)[1].status == "complete"


def test_a_closed_pipe_an_escape_sequence_and_a_csv_feed(out, tmp_path):
    site = with_home({**TWINS, "/c": Reply(page(article("c")), headers={"Content-Encoding": "\x1b[31mred"})})
    reading, writing = os.pipe()
    os.close(reading)
    with serving(site) as server, open(writing, "wb") as pipe:
        flags = ["-o", tmp_path / "rows.csv", "-o", "stdout::jsonl", "-L", "DEBUG", "-s", "CSV_FEED_BOM=1"]
        command = crawl_command(out, flags, start=server.origin, fail_on="critical", probe=0)
        done = subprocess.run(command, cwd=ROOT, env=environment(), stdout=pipe, stderr=subprocess.PIPE)
    assert done.returncode == 3
    assert b"\x1b" not in done.stderr
    feed = (tmp_path / "rows.csv").read_text("utf-8")
    assert (feed[:9], feed.count("\ufeff")) == ("\ufeffpage_url", 1)
    assert len(list(csv.DictReader(io.StringIO(feed)))) == 4


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_feeds_on_a_full_disk(out):
    flags = ["-O", "/dev/full:csv", "-O", "file:///dev/full:json"]
    audit = audit_of({}, out, flags=flags, expect=1)
    assert audit.last_line.startswith("The audit is written, but a feed is not")
    assert "No space left" in audit.last_line
    assert audit.summary["status"] == "complete"


def held_start_page():
    goes_on = threading.Event()
    return goes_on, {"/": lambda _: goes_on.wait(60) and page(article("home"))}


@pytest.mark.skipif(os.name == "nt", reason="Windows moves no folder that is in use")
def test_a_crawl_leaves_alone_a_folder_that_is_no_longer_its_own(out, tmp_path):
    goes_on, site = held_start_page()
    with serving(site) as server:
        process = start_crawl(out, start=server.origin, probe=0)
        wait_until(lambda: "/" in server.requested)
        shutil.move(out, tmp_path / "moved")
        OutputFolder(out).hold()
        (out / "crawl.sqlite").write_text("another run's")
        goes_on.set()
        audit = finish(process, out)
    assert (audit.exit, "moved, deleted or replaced" in audit.last_line) == (1, True)
    assert {path.name for path in out.iterdir()} <= {".lock", "crawl.sqlite"}
    assert (out / "crawl.sqlite").read_text() == "another run's"


def test_ctrl_c_before_the_first_page(out):
    def interrupt(_):
        process.send_signal(signal.SIGINT)
        assert any("SIGINT" in line for line in process.stdout)
        return Reply("", 404)

    with serving({"/robots.txt": interrupt, **with_home({})}) as server:
        process = start_crawl(out, ["-L", "INFO"], start=server.origin)
        process.wait(60)
        audit = finish(process, out)
    assert (audit.exit, audit.last_line) == (1, "The run was stopped before it had read a page.")


def test_ctrl_c_during_the_imports():
    script = (
        "import runpy, signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "sys.addaudithook(lambda event, on: event == 'import' and on[0] == 'numpy' and signal.raise_signal(2))\n"
        "runpy.run_module('dupcrawl', run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment(), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "Stopped by Ctrl-C.\n")
