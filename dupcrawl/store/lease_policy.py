"""How many URLs a worker may take from the frontier, and how deep."""

from typing import NamedTuple

_ANY_DEPTH = 2**31 - 1
_SCREENED_AT_ONCE = 1_000


class OpenDepths(NamedTuple):
    """The least depth of the URLs that are leased, and of those that are queued. None where there are none."""

    leased: int | None
    queued: int | None

    @property
    def least(self) -> int:
        return min((depth for depth in self if depth is not None), default=_ANY_DEPTH)


def deepest_to_lease(open_depths: OpenDepths, max_depth: int | None) -> int:
    if open_depths.least == 0:  # start URLs settle the scope first
        return 0
    if max_depth is None:
        return _ANY_DEPTH
    return min(open_depths.least, max_depth)  # one level at a time, so that each URL is found at its true depth


def count_to_lease(wanted: int, pages_left: int, open_depths: OpenDepths) -> int:
    if pages_left > 0:
        return min(wanted, pages_left)
    if open_depths.leased is not None:  # a lease that gives no row is refunded, so wait for them all
        return 0
    return _SCREENED_AT_ONCE  # max_pages is spent: the rest is only sorted into skipped and postponed


def is_drained(open_depths: OpenDepths, deepest: int) -> bool:
    """Whether nothing is being fetched, and nothing is left that may be."""
    if open_depths.leased is not None:
        return False
    return open_depths.queued is None or open_depths.queued > deepest
