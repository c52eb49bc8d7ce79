"""Find the element that the summaries in a feed were taken from."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from dupcrawl.content.extraction.page.outline import CONTAINERS, Box, Outline
from dupcrawl.content.extraction.page.positions import exact_key
from dupcrawl.content.learning.sample_page import SamplePage

_NOT_A_LETTER = re.compile(r"[\W_]+")
_CUT_OFF = re.compile(r"\[?(?:\.\.\.|…)|\b(?:continue reading|read more|the post .{1,200} appeared first)", re.I)
_LONGEST_SUMMARY = 5000
_FEWEST_LETTERS = 30
_OPENING_LETTERS = 300
_LONGEST_LEAD = 400
_LEAD_TO_SUMMARY = 1.2
_DEEPEST = 39
# Amounts of prose, in characters.
_PARAGRAPH = 300
_SENTENCE = 80

_LITTLE_OUTSIDE = 0.25  # of the prose inside


class FeedContainer(NamedTuple):
    """The exact keys from the body down to the element, and that element on each page where a summary was found."""

    path: tuple[int, ...]
    boxes: list[tuple[SamplePage, Box]]


def find_feed_container(summaries: Iterable[tuple[SamplePage, str]]) -> FeedContainer | None:
    """The element that most of the summaries found, and at least two, fall in."""
    by_path: dict[tuple[int, ...], list[tuple[SamplePage, Box]]] = defaultdict(list)
    summary_sizes = {}
    for sample, summary in summaries:
        summary_sizes[sample] = len(summary)
        box = _locate(sample.page, summary)
        if box:
            by_path[_path_to(sample.page, box)].append((sample, box))
    path = max(by_path, key=lambda path: len(by_path[path]), default=())
    if not path:
        return None
    boxes = by_path[path]
    is_majority = len(boxes) > sum(map(len, by_path.values())) / 2
    # One summary for every item is a slogan, and says nothing of where the content is.
    texts = {tuple(sample.page.lines[box.start : box.end]) for sample, box in boxes}
    if not is_majority or len(texts) <= 1 or _holds_blurbs(boxes, summary_sizes):
        return None
    return FeedContainer(path, boxes)


def _holds_blurbs(boxes: list[tuple[SamplePage, Box]], summary_sizes: dict[SamplePage, int]) -> bool:
    """Whether the element has little more than the summary, while a page has more to say elsewhere."""
    pages_with = Counter(line for sample, _ in boxes for line in set(sample.page.kept(sample.page.body)))
    common = {line for line, pages in pages_with.items() if pages > max(1, len(boxes) / 2)}
    slight, says_more = 0, False
    for sample, box in boxes:
        page, summary = sample.page, summary_sizes[sample]
        own = [at for at in page.kept_line_numbers() if page.lines[at] not in common]
        inside = _prose(page, filter(box.holds_line, own))
        # In <main>, a description that all products share is still theirs.
        content = page.kept_line_numbers() if page.main else own
        outside = _prose(page, (at for at in content if not box.holds_line(at)))
        slight += inside - summary < max(_PARAGRAPH, summary)
        says_more = says_more or outside > max(_SENTENCE, _LITTLE_OUTSIDE * inside)
    return says_more and slight >= len(boxes) / 2


def _prose(page: Outline, lines: Iterable[int]) -> int:
    return sum(page.prose_between(at, at + 1) for at in lines if not (page.heading and page.heading.holds_line(at)))


def _locate(page: Outline, summary: str) -> Box | None:
    """The smallest container that holds the summary, or None if the page does not have those words."""
    wanted = _letters(_CUT_OFF.split(summary[:_LONGEST_SUMMARY])[0])
    lines = list(map(_letters, page.lines))
    text = "".join(lines)
    line_starts = [0, *accumulate(map(len, lines))]
    stretch = _shared_stretch(wanted, text)
    if stretch is None:
        return None

    def is_container(box: Box) -> bool:
        size = line_starts[box.end] - line_starts[box.start]
        # A box that holds just a short summary is a lead; the article is what surrounds it.
        is_lead = size <= len(wanted) * _LEAD_TO_SUMMARY and size < _LONGEST_LEAD
        return (box.tag in CONTAINERS or "-" in box.tag) and not is_lead

    # Of the first and the last place with these words, a kept one wins, and then the earlier box.
    best, best_rank = None, None
    for start in {text.find(stretch), text.rfind(stretch)}:
        first_line = bisect_right(line_starts, start) - 1
        last_line = bisect_right(line_starts, start + len(stretch) - 1) - 1
        around = (box for box in page.owners[first_line].lineage() if box.holds_line(last_line))
        container = next(filter(is_container, around), None)
        if container is None:
            continue
        rank = (bool(page.reasons[first_line]), container.start)
        if best_rank is None or rank < best_rank:
            best, best_rank = container, rank
    return best


def _shared_stretch(summary: str, text: str) -> str | None:
    """The summary if the text has it; else a part, since a summary may open or close with words of its own."""
    first_two_thirds = summary[: len(summary) * 2 // 3]
    last_two_thirds = summary[len(summary) // 3 :]
    for stretch in (summary, summary[:_OPENING_LETTERS], first_two_thirds, last_two_thirds):
        if len(stretch) >= _FEWEST_LETTERS and stretch in text:
            return stretch
    return None


def _path_to(page: Outline, box: Box) -> tuple[int, ...]:
    """The exact keys from the body down to `box`; empty for the body itself, and for a box that lies too deep."""
    boxes = box.path_from_body()
    if len(boxes) > _DEEPEST:
        return ()
    keys = [0]
    for outer in boxes:
        keys.append(exact_key(page, outer, keys[-1]))
    return tuple(keys[1:])


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.lower())
