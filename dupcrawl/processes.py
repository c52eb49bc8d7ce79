"""The other processes of a job, which the crawl and the closing stage share. None starts before it is needed."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_PROCESSES = 8
# Pages make many short-lived objects and hardly any cycles; the default pace would rescan them all the time.
_GC_THRESHOLDS = (20_000, 20, 50)
# After a second Ctrl-C, Python's resource tracker frees the pool's semaphores, and would warn that they leaked.
_QUIET_TRACKER = "ignore::UserWarning:multiprocessing.resource_tracker"


class Processes:
    def __init__(self, may_start: bool = True) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.count = min(cores, _MOST_PROCESSES) if may_start else 1
        self._pool: ProcessPoolExecutor | None = None

    @property
    def is_started(self) -> bool:
        return self._pool is not None

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        if not self._pool:
            os.environ.setdefault("PYTHONWARNINGS", _QUIET_TRACKER)
            # Forking is unsafe beside the reactor's threads and open database connections.
            self._pool = ProcessPoolExecutor(self.count, multiprocessing.get_context("spawn"), _serve_parent)
        with _ctrl_c_held_back():
            return self._pool.submit(function, *arguments)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None


def collect_garbage_seldom() -> None:
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process that starts meanwhile inherits this, and so prints no traceback for a Ctrl-C during its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    atexit.register(os._exit, 0)  # the parent waits for this, and taking the modules apart is slow

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
