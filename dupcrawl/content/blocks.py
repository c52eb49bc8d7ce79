"""Where a page's blocks lie in its normalized text, which has no line breaks left."""

from array import array
from collections.abc import Callable, Iterator

_LARGEST = 0xFFFF  # what two bytes hold


def measure_blocks(raw_text: str, text: str, normalize: Callable[[str], str]) -> bytes:
    """How many of the text's space-separated pieces each line of `raw_text` gave."""
    lines = raw_text.split("\n")
    sizes = [len(line.split()) for line in lines]
    if sum(sizes) != text.count(" ") + 1:
        # Normalizing took whole pieces away, which nearly always happens at an end.
        sizes[0], sizes[-1] = (len(normalize(line).split()) for line in (lines[0], lines[-1]))
    return array("H", [min(size, _LARGEST) for size in sizes]).tobytes()


def split_blocks(text: str, sizes: bytes) -> Iterator[list[str]]:
    """The pieces of each block. What the sizes do not cover is one last block."""
    pieces, start = text.split(" "), 0
    for size in array("H", sizes):
        yield pieces[start : start + size]
        start += size
    if start < len(pieces):
        yield pieces[start:]
