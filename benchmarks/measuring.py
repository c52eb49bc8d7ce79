"""Serves a folder from nginx on loopback, and measures a command with all its processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from tests.support.audits import ROOT, environment
from tests.support.programs import query
from tests.support.web_servers import nginx

WORK = Path(os.environ.get("BENCH_DIR", ROOT / ".bench"))
CONCURRENCY = 16
SETTINGS = {
    "CONCURRENT_REQUESTS": CONCURRENCY,
    "CONCURRENT_REQUESTS_PER_DOMAIN": CONCURRENCY,
    "AUTOTHROTTLE_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "LOG_LEVEL": "ERROR",
}
SETTING_FLAGS = [f"-s{name}={value}" for name, value in SETTINGS.items()]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(
    command: list[str], folder: Path = ROOT, printed_at: dict[str, float] | None = None, expect: int = 0
) -> Cost:
    """Memory is the peak of all the command's processes together, sampled five times a second.

    `printed_at` is filled with the second at which each line of output appeared.
    """
    started, peak = time.monotonic(), 0
    with tempfile.NamedTemporaryFile("w+") as log, Path(log.name).open() as output:
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        process = psutil.Popen(command, cwd=folder, env=environment(**path), stdout=log, stderr=subprocess.STDOUT)
        sampled = 0.0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if time.monotonic() > sampled + 0.2:
                sampled = time.monotonic()
                with suppress(psutil.Error):
                    peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
            if printed_at is not None:
                printed_at.update((line.strip(), time.monotonic() - started) for line in output.readlines())
            time.sleep(0.02)
        wall, (_, status, usage) = time.monotonic() - started, ended
        if os.waitstatus_to_exitcode(status) != expect:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()[-2000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss * 1024) / 1e6)


def middle(costs: list[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def bytes_stored(db: str) -> int:
    return int(query(db, "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")[0][0])


@contextmanager
def served(root: Path, rules: Path | None = None) -> Iterator[str]:
    with nginx(root, rules) as server:
        yield server.origin


@contextmanager
def scratch() -> Iterator[Path]:
    WORK.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        yield Path(name)
