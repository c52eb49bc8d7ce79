"""One way to map plain functions over partitions: on this machine, or on a Dask cluster."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import chain
from typing import Any, Protocol, TypeVar

from dupcrawl.errors import AuditError, describe
from dupcrawl.processes import Processes

T = TypeVar("T")
Call = tuple[Any, ...]  # its arguments

_SECONDS_WORTH_A_POOL = 1.0  # of CPU time
# Each call that is sent ahead may start a process, which only a long job pays for.
_FIRST_CALLS_AHEAD = 4
_CALLS_PER_FURTHER_ONE = 16
_DASK_PATIENCE_SECONDS = 120


class Executor(Protocol):
    def map(self, function: Callable[..., T], calls: Iterable[Call]) -> Iterator[T]:
        """`function(*call)` for each call, in order, with only a few calls and results in memory at a time."""


class LocalExecutor:
    """Works in this process until the work has proved long enough to pay for starting others."""

    def __init__(self, processes: Processes) -> None:
        self._processes = processes
        self._seconds_alone = 0.0

    def map(self, function: Callable[..., T], calls: Iterable[Call]) -> Iterator[T]:
        processes, remaining = self._processes, iter(calls)
        for call in remaining:
            if processes.is_started or (self._seconds_alone > _SECONDS_WORTH_A_POOL and processes.start()):
                try:
                    yield from _in_order(processes.submit, function, chain([call], remaining), self._calls_ahead)
                except BrokenProcessPool:
                    raise AuditError("A process of the closing stage died, perhaps for lack of memory.") from None
                return
            started = time.process_time()
            result = function(*call)
            self._seconds_alone += time.process_time() - started
            yield result

    def _calls_ahead(self, sent: int) -> int:
        return min(_FIRST_CALLS_AHEAD + sent // _CALLS_PER_FURTHER_ONE, 2 * self._processes.count)

    def close(self) -> None:
        self._processes.close()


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

    def map(self, function: Callable[..., T], calls: Iterable[Call]) -> Iterator[T]:
        threads = max(1, sum(self._client.nthreads().values()))
        return _in_order(self._submit, function, calls, lambda sent: 2 * threads)

    def ask_every_worker(self, function: Callable[..., T], *arguments: Any) -> dict[str, T | BaseException]:
        """By each worker's address, what the function returned or raised there."""
        return dict(self._client.run(function, *arguments, on_error="return"))

    def _submit(self, function: Callable[..., T], *call: Any) -> "_DaskResult":
        return _DaskResult(self._client.submit(function, *call, pure=False), self._await_worker)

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
def open_executor(dask_address: str | None, processes: Processes | None = None) -> Iterator[Executor]:
    """`processes` are those that the crawl may have started."""
    executor = DaskExecutor(dask_address) if dask_address else LocalExecutor(processes or Processes())
    try:
        yield executor
    finally:
        executor.close()


def _in_order(
    submit: Callable[..., Any], function: Callable[..., T], calls: Iterable[Call], ahead: Callable[[int], int]
) -> Iterator[T]:
    running: deque[Any] = deque()
    for sent, call in enumerate(calls):
        running.append(submit(function, *call))
        if len(running) >= ahead(sent):
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
