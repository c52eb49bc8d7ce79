"""A quick look at whether markup closes what it opens, done on arrays rather than tag by tag.

It serves long, generated pages, such as those of the Python docs, where following the parser's stack would add about
half to the time that parsing and extraction take.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

# A tag's name is compared as one 64-bit number.
_NAME_BYTES = 8
_MOST_SELF_CLOSED = 200
_IN_NAME = np.array([chr(byte).isalnum() and byte < 128 for byte in range(256)])


def proper_depth(html: bytes, void_names: Iterable[bytes]) -> int | None:
    """How deep the elements nest, or None unless each end tag closes the innermost open element."""
    data = np.frombuffer(html + b"\0" * (_NAME_BYTES + 1), np.uint8)
    starts = np.flatnonzero(data == ord("<"))
    if not _are_apart(data, starts):
        return None
    is_end_tag = data[starts + 1] == ord("/")
    names = _tag_names(data, starts + 1 + is_end_tag)
    is_void = np.isin(names, [int.from_bytes(name, "little") for name in void_names])
    nests = (names != 0) & ~is_void
    # Outside SVG a slash closes nothing, so only a few such tags are let pass.
    self_closed = _self_closed_tags(data, starts)
    if nests[self_closed].sum() > _MOST_SELF_CLOSED:
        return None
    nests[self_closed] = False

    names, is_end_tag = names[nests], is_end_tag[nests]
    depths = np.cumsum(np.where(is_end_tag, -1, 1), dtype=np.int32)
    if not len(depths) or depths[-1] != 0 or depths.min() < 0:
        return None
    # Within one level, start and end tags take turns.
    by_level = names[np.argsort(depths + is_end_tag, kind="stable")]
    if not np.array_equal(by_level[::2], by_level[1::2]):
        return None
    return int(depths.max())


def _tag_names(data: NDArray[np.uint8], name_starts: NDArray[np.intp]) -> NDArray[np.uint64]:
    """The name at each position as a number; 0 where there is none, as in a comment."""
    letters = np.lib.stride_tricks.sliding_window_view(data, _NAME_BYTES)[name_starts]
    is_in_name = np.logical_and.accumulate(_IN_NAME[letters], axis=1)
    return np.asarray((letters * is_in_name).view("<u8").ravel())


def _self_closed_tags(data: NDArray[np.uint8], starts: NDArray[np.intp]) -> NDArray[np.intp]:
    """Which of the tags end in "/>"."""
    slashes = np.flatnonzero((data[:-1] == ord("/")) & (data[1:] == ord(">")))
    tags = np.searchsorted(starts, slashes) - 1
    return tags[tags >= 0]


def _are_apart(data: NDArray[np.uint8], starts: NDArray[np.intp]) -> bool:
    """Whether each tag and comment ends before the next begins, so that none hides an end tag."""
    brackets = np.append(np.flatnonzero(data == ord(">")), len(data) - 1)
    ends = brackets[np.searchsorted(brackets, starts)]
    for quotes in (np.flatnonzero(data == mark) for mark in b"\"'"):
        if ((np.searchsorted(quotes, ends) - np.searchsorted(quotes, starts)) % 2).any():
            return False
    is_inside_comment = (data[starts + 2] == ord("-")) & (data[ends - 1] != ord("-"))
    return not ((ends[:-1] > starts[1:]).any() or is_inside_comment.any())
