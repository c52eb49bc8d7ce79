"""Find the element that a feed item's summary was taken from."""

import re
from bisect import bisect_right
from itertools import accumulate

from dupcrawl.content.extraction.outline import CONTAINERS, Box, Outline
from dupcrawl.content.extraction.positions import exact_key

_NOT_A_LETTER = re.compile(r"[\W_]+")
_CUT_OFF = re.compile(r"\[?(?:\.\.\.|…)|\b(?:continue reading|read more|the post .{1,200} appeared first)", re.I)
_FEWEST_LETTERS = 30
_PROBE_LETTERS = 300
_LONGEST_LEAD = 400
_DEEPEST = 39


def locate(page: Outline, excerpt: str) -> Box | None:
    """The smallest container that holds the excerpt, or None if the page does not have those words."""
    wanted = _letters(_CUT_OFF.split(excerpt[:5000])[0])
    lines = list(map(_letters, page.lines))
    text, ends = "".join(lines), list(accumulate(map(len, lines)))
    # Summaries may open or close with words of their own, so shorter stretches are tried too.
    probes = (wanted, wanted[:_PROBE_LETTERS], wanted[: len(wanted) * 2 // 3], wanted[len(wanted) // 3 :])
    probe = next((probe for probe in probes if len(probe) >= _FEWEST_LETTERS and probe in text), None)
    if probe is None:
        return None
    boxes = []
    for start in {text.find(probe), text.rfind(probe)}:
        first, last = bisect_right(ends, start), bisect_right(ends, start + len(probe) - 1)
        for box in page.owners[first].lineage():
            size = ends[box.end - 1] - (ends[box.start - 1] if box.start else 0)
            # A box that holds just a short summary is a lead; the article is what surrounds it.
            is_lead = size <= len(wanted) * 1.2 and size < _LONGEST_LEAD
            if box.end > last and (box.tag in CONTAINERS or "-" in box.tag) and not is_lead:
                boxes.append((not page.reasons[first], -box.start, box))
                break
    return max(boxes, key=lambda found: found[:2])[2] if boxes else None


def path_to(page: Outline, box: Box) -> tuple[int, ...]:
    """The exact keys from the body down to `box`; empty for the body itself."""
    chain = list(box.lineage())[-2::-1]
    keys = [0]
    for link in chain if len(chain) <= _DEEPEST else []:
        keys.append(exact_key(page, link, keys[-1]))
    return tuple(keys[1:])


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.lower())
