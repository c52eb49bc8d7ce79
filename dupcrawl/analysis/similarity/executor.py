"""One way to map plain functions over partitions: on this machine, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import chain
from typing import Any, Protocol, TypeVar

from dupcrawl.errors import AuditError, describe

T = TypeVar("T")
Task = tuple[Any, ...]

_MOST_PROCESSES = 8
_SECONDS_WORTH_A_POOL = 2.0
_DASK_PATIENCE_SECONDS = 120


class Executor(Protocol):
    def map(self, function: Callable[..., T], tasks: Iterable[Task]) -> Iterator[T]:
        """`function(*task)` for each task, in order, with only a few tasks and results in memory at a time."""


class LocalExecutor:
    """Works in this process until the work has proved long enough to pay for starting others."""

    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._processes = min(cores, _MOST_PROCESSES)
        self._pool: ProcessPoolExecutor | None = None
        self._seconds_alone = 0.0

    def map(self, function: Callable[..., T], tasks: Iterable[Task]) -> Iterator[T]:
        remaining = iter(tasks)
        for task in remaining:
            if self._processes > 1 and self._seconds_alone > _SECONDS_WORTH_A_POOL:
                # Forking is unsafe beside the reactor's threads and open database connections.
                context = multiprocessing.get_context("spawn")
                self._pool = self._pool or ProcessPoolExecutor(self._processes, context, _serve_parent)
                try:
                    yield from _in_order(self._pool.submit, function, chain([task], remaining), 2 * self._processes)
                except BrokenProcessPool:
                    raise AuditError("A process of the closing stage died, perhaps for lack of memory.") from None
                return
            started = time.monotonic()
            result = function(*task)
            self._seconds_alone += time.monotonic() - started
            yield result

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


class DaskExecutor:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise AuditError("The dask argument needs Dask: install dupcrawl with its dask extra.") from None
        self._address = address
        try:
            self._client: Any = Client(address, timeout=5, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise AuditError(f"Cannot reach a Dask scheduler at {address} ({describe(error)}).") from None
        self._await_worker(10)

    def map(self, function: Callable[..., T], tasks: Iterable[Task]) -> Iterator[T]:
        return _in_order(self._submit, function, tasks, 2 * max(1, sum(self._client.nthreads().values())))

    def ask_every_worker(self, function: Callable[..., T], *arguments: Any) -> dict[str, T | BaseException]:
        """By each worker's address, what the function returned or raised there."""
        return dict(self._client.run(function, *arguments, on_error="return"))

    def _submit(self, function: Callable[..., T], *task: Any) -> "_DaskResult":
        return _DaskResult(self._client.submit(function, *task, pure=False), self._await_worker)

    def _await_worker(self, seconds: float = _DASK_PATIENCE_SECONDS) -> None:
        try:
            self._client.wait_for_workers(1, timeout=seconds)
        except (OSError, TimeoutError):
            raise AuditError(f"The Dask scheduler at {self._address} has no workers.") from None

    def close(self) -> None:
        self._client.close()


class _DaskResult:
    """Dask waits for ever when its last worker is gone; this does not."""

    def __init__(self, future: Any, await_worker: Callable[[], None]) -> None:
        self._future = future
        self._await_worker = await_worker

    def result(self) -> Any:
        while True:
            try:
                return self._future.result(timeout=10)
            except TimeoutError:
                if self._future.status == "error":
                    raise
                self._await_worker()


@contextmanager
def open_executor(dask_address: str | None) -> Iterator[Executor]:
    executor = DaskExecutor(dask_address) if dask_address else LocalExecutor()
    try:
        yield executor
    finally:
        executor.close()


def _in_order(submit: Callable[..., Any], function: Callable[..., T], tasks: Iterable[Task], ahead: int) -> Iterator[T]:
    running: deque[Any] = deque()
    for task in tasks:
        running.append(submit(function, *task))
        if len(running) >= ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
