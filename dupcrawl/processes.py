"""The other processes of a job, which the crawl and the closing stage share. None starts before it is needed."""

import atexit
import gc
import logging
import math
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.context import SpawnContext, SpawnProcess
from pathlib import Path
from typing import Any, TypeVar

logger = logging.getLogger(__name__)

T = TypeVar("T")

# A terminal, `timeout` and systemd send these to every process of a job. The first one alone acts on them.
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

_MOST_PROCESSES = 8
_CGROUP = Path("/sys/fs/cgroup")  # in a container, its own
# The files that hold the CPU quota and its period, in versions 2 and 1 of cgroups.
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))
# Pages make many short-lived objects and hardly any cycles; the default pace would rescan them all the time.
_GC_THRESHOLDS = (20_000, 20, 50)
# After a second Ctrl-C, Python's resource tracker frees the pool's semaphores, and would warn that they leaked.
_QUIET_TRACKER = "ignore::UserWarning:multiprocessing.resource_tracker"


class _Worker(SpawnProcess):
    def terminate(self) -> None:
        """A broken pool ends its other processes so, and waits for them. They ignore SIGTERM."""
        self.kill()


class _Context(SpawnContext):
    """Forking is unsafe beside the reactor's threads and open database connections."""

    Process = _Worker


class Processes:
    def __init__(self, may_start: bool = True) -> None:
        self.count = min(usable_cores(), _MOST_PROCESSES) if may_start else 1
        self._pool: ProcessPoolExecutor | None = None

    @property
    def is_started(self) -> bool:
        return self._pool is not None

    def start(self) -> bool:
        """Whether other processes take work now. Each starts only when a call finds the others busy."""
        if self.count > 1 and not self._pool:
            os.environ.setdefault("PYTHONWARNINGS", _QUIET_TRACKER)
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts a thread a core in each
            try:
                self._pool = ProcessPoolExecutor(self.count, _Context(), _serve_parent)
            except (OSError, NotImplementedError) as error:  # their locks need a writable /dev/shm
                logger.warning("Other processes cannot be started here (%s), so the work goes on with one core.", error)
                self.count = 1
        return self.is_started

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        if not self._pool:
            raise BrokenExecutor("No other process is running.")
        with _stop_signals_held_back():
            return self._pool.submit(function, *arguments)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None


def usable_cores(cgroup: Path = _CGROUP) -> int:
    """The cores that this process may run on, or fewer if its container's quota pays for fewer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or a quota of "max"
            quota, period = (int(word) for name in names for word in (cgroup / name).read_text().split())
            if quota > 0:
                return min(cores, math.ceil(quota / period))
    return cores


def collect_garbage_seldom() -> None:
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)


@contextmanager
def _stop_signals_held_back() -> Iterator[None]:
    """A process that starts meanwhile inherits this, and so outlives a signal that comes during its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_parent() -> None:
    """Leave signals to the parent, and end with it however it ends."""
    for stop in STOP_SIGNALS:
        signal.signal(stop, signal.SIG_IGN)
    collect_garbage_seldom()
    atexit.register(os._exit, 0)  # the parent waits for this, and taking the modules apart is slow

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
