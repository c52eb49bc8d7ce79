"""When the next request to one host may go out."""

import asyncio
import time
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_FIRST_PAUSE = 0.5
_GENTLEST_SLOWDOWN, _HARSHEST_SLOWDOWN = 0.1, 5.0
_RECOVERY = 0.8
_GLANCE_SECONDS = 0.25


class Gate:
    def __init__(self, concurrency: int) -> None:
        self._places = asyncio.Semaphore(concurrency)
        self._last_start = 0.0
        self._paused_until = 0.0
        self._slowdown = 0.0
        self.is_shut = False  # the host asked for a pause that is too long to wait for

    async def enter(self, interval: Callable[[], float], retries: int, is_stopping: Callable[[], bool]) -> None:
        """Wait for a place and a turn, unless the crawl is stopping. `leave` must follow either way."""
        if retries:
            retry_at = time.monotonic() + _FIRST_PAUSE * 2 ** min(retries - 1, 6)
            await _sleep_until(lambda: retry_at, is_stopping)
        await self._places.acquire()
        await _sleep_until(
            lambda: max(self._paused_until, self._last_start + max(interval(), self._slowdown)), is_stopping
        )
        self._last_start = time.monotonic()

    async def sit_out_pause(self, is_stopping: Callable[[], bool]) -> None:
        """For the one request that does not queue behind the others."""
        await _sleep_until(lambda: self._paused_until, is_stopping)

    def leave(self) -> None:
        self._places.release()

    def speed_up(self) -> None:
        self._slowdown = self._slowdown * _RECOVERY if self._slowdown > 0.01 else 0.0

    def slow_down(self, pause: float | None) -> None:
        now = time.monotonic()
        # Requests that were out together are refused together, and count once.
        if now >= self._paused_until:
            self._slowdown = min(max(2 * self._slowdown, _GENTLEST_SLOWDOWN), _HARSHEST_SLOWDOWN)
        self._paused_until = max(self._paused_until, now + (_FIRST_PAUSE if pause is None else pause))


async def _sleep_until(moment: Callable[[], float], is_stopping: Callable[[], bool]) -> None:
    while (wait := moment() - time.monotonic()) > 0 and not is_stopping():
        await asyncio.sleep(min(wait, _GLANCE_SECONDS))


def retry_after(value: bytes | None) -> float | None:
    """A `Retry-After` header, in seconds or as a date, as seconds from now."""
    text = (value or b"").decode("latin-1").strip()
    if text.isascii() and text.replace(".", "", 1).isdigit():
        return float(text)
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
