"""What some URLs have in common, written for a reader, like `/signin?next=*` or `*/page/N/`."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl import limits
from dupcrawl.urls import split

_SAMPLE = 1_000
_DEEPEST_FOLDER = 4
_NUMBER = re.compile(r"(?<=/)[0-9]+(?=/|$)")
# A shape that says more is worth missing a few URLs for.
_NEARLY_ALL = 0.9
_MOST = 0.5


class Shape(NamedTuple):
    text: str
    share: float  # of the URLs that have it

    @property
    def fits_all(self) -> bool:
        return self.share == 1

    @property
    def fits_most(self) -> bool:
        return self.share > _MOST

    def whole_or(self, otherwise: str) -> str:
        return self.text if self.share >= _NEARLY_ALL else otherwise


def commonest_shape(urls: list[str]) -> Shape:
    """The most telling of the shapes that the most URLs have. Of very many URLs, an even sample is read."""
    sample = urls[:: 1 + len(urls) // _SAMPLE]
    counts = Counter(shape for url in sample for shape in set(_shapes(url)))
    most = max(counts.values(), default=0)
    if most <= 1:
        return Shape("", 0)
    common = [shape for shape, count in counts.items() if count >= _NEARLY_ALL * most]
    best = max(common, key=lambda shape: (len("".join(shape).replace("*", "")), counts[shape], "".join(shape)))
    return Shape("".join(best), counts[best] / len(sample))


def _shapes(url: str) -> Iterator[tuple[str, str]]:
    """Each as its path and its query, which are kept apart so that a long path is held only once."""
    parts = split(url)
    for pair in parts.parameters[: limits.PARAMETERS_COMPARED]:
        name = pair.partition("=")[0]
        for path in (parts.path, "*"):
            yield path, f"?{name}=*"
            yield path, f"?{pair}"
    segments = _NUMBER.sub("N", parts.path).split("/")[1:]
    folders = parts.path.split("/")[1:-1]
    for depth in range(1, min(len(folders), _DEEPEST_FOLDER) + 1):
        yield "/" + "/".join(folders[:depth]) + "/*", ""
    for start in range(max(0, len(segments) - _DEEPEST_FOLDER), len(segments)):
        ending = "/".join(segments[start:])
        if ending.strip("N/"):
            yield f"*/{ending}", ""
