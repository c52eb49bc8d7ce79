"""A quick look at whether markup closes what it opens, done on arrays rather than tag by tag."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

_NAME_BYTES = 8
_MOST_SELF_CLOSED = 200
_IN_NAME = np.array([chr(byte).isalnum() and byte < 128 for byte in range(256)])


def proper_depth(html: bytes, void_names: Iterable[bytes]) -> int | None:
    """How deep the elements nest, or None unless each end tag closes the innermost open element."""
    data = np.frombuffer(html + b"\0" * (_NAME_BYTES + 1), np.uint8)
    starts = np.flatnonzero(data == ord("<"))
    if not _are_apart(data, starts):
        return None
    closes = data[starts + 1] == ord("/")
    letters = np.lib.stride_tricks.sliding_window_view(data, _NAME_BYTES)[starts + 1 + closes]
    names = (letters * np.logical_and.accumulate(_IN_NAME[letters], axis=1)).view("<u8").ravel()
    nests = (names != 0) & ~np.isin(names, [int.from_bytes(name, "little") for name in void_names])
    # Outside SVG a slash closes nothing, so only a few such tags are let pass.
    self_closed = np.searchsorted(starts, np.flatnonzero((data[:-1] == ord("/")) & (data[1:] == ord(">")))) - 1
    if nests[self_closed[self_closed >= 0]].sum() > _MOST_SELF_CLOSED:
        return None
    nests[self_closed[self_closed >= 0]] = False
    names, closes = names[nests], closes[nests]
    depths = np.cumsum(1 - 2 * closes.astype(np.int32))
    if not len(depths) or depths[-1] or depths.min() < 0:
        return None
    # Within one level, start and end tags take turns.
    by_level = names[np.argsort(depths + closes, kind="stable")]
    return int(depths.max()) if np.array_equal(by_level[::2], by_level[1::2]) else None


def _are_apart(data: NDArray[np.uint8], starts: NDArray[np.intp]) -> bool:
    """Whether each tag and comment ends before the next begins, so that none hides an end tag."""
    brackets = np.append(np.flatnonzero(data == ord(">")), len(data) - 1)
    ends = brackets[np.searchsorted(brackets, starts)]
    for quotes in (np.flatnonzero(data == mark) for mark in b"\"'"):
        if ((np.searchsorted(quotes, ends) - np.searchsorted(quotes, starts)) % 2).any():
            return False
    is_inside_comment = (data[starts + 2] == ord("-")) & (data[ends - 1] != ord("-"))
    return not ((ends[:-1] > starts[1:]).any() or is_inside_comment.any())
