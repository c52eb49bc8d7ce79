"""The parts of a page that learning may take away, and the marks that record them.

A page's marks are the keys of its regions and of its text's containers. They are stored with the page, and tell later
whether a learned template can change its text, without another parse.
"""

import re
from array import array
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from dupcrawl.content.extraction.page.outline import HEADINGS, LOOSE_TEXT, WRAPPERS, Box, Outline
from dupcrawl.content.extraction.page.positions import checksum, exact_key, step
from dupcrawl.content.extraction.rules.genre import is_paginated
from dupcrawl.content.extraction.rules.main_content import is_link_group

_MOST_REGIONS = 60
_DEEPEST_FORK = 4
_DEEPEST_CONTAINER = 40
_INNERMOST_CONTAINERS = 4
_CHILDREN_AT_EACH_END = 12
_SIBLINGS_SEARCHED = 60
_MOST_LINKS = 30
_MOST_BAR_LINES = 12
_ENOUGH_PROSE = 100
_MOST_TEASERS = 6
_SENTENCE_BREAK = re.compile(r"(?<=[.!?|·]) |(?<=[。！？])")


class Region(NamedTuple):
    """A box and the key of its position. The key of a group of links covers its title too."""

    key: int
    box: Box
    is_links: bool


def find_regions(page: Outline) -> list[Region]:
    """The outer boxes with text, parents first. Inside <main> only groups of links count."""
    regions: list[Region] = []
    # A fork is an ancestor with several children, so a chain of mere wrappers does not count as depth.
    queue = deque([(page.body, 0, 0)])
    while queue and len(regions) < _MOST_REGIONS:
        parent, parent_key, forks_above = queue.popleft()
        in_main = page.main is not None and page.main.holds(parent)
        every_child = list(page.children(parent))
        children = _outer_children(page, every_child)
        forks = forks_above + 1 if len(children) > 1 else forks_above
        if children and not in_main:
            for box in _loose_text(page, parent, every_child):
                regions.append(Region(checksum(">text", parent_key), box, is_links=False))
        for box in children:
            is_wrapper = box.tag in WRAPPERS or "-" in box.tag
            is_top_or_list = forks_above == 0 or box.tag == "ul"
            if not is_wrapper and (in_main or not is_top_or_list):
                continue
            key = checksum(f">{step(box)}", parent_key)
            if _may_be_side_links(page, box):
                title = "" if page.linked[box.start] else page.lines[box.start]
                regions.append(Region(checksum(f" links {title}", key), box, is_links=True))
            if not in_main and not box.holds(page.main) and page.size(box) < page.size(page.body):
                regions.append(Region(key, box, is_links=False))
            may_hold_regions = not in_main or page.links(box) > 0
            if is_wrapper and may_hold_regions and forks < _DEEPEST_FORK:
                queue.append((box, key, forks))
    return regions


def is_bar(page: Outline, box: Box) -> bool:
    """Whether a box is a few short lines with links, above the main heading or after the text that it leads."""
    if box.line_count > _MOST_BAR_LINES or not page.count_linked_lines(box.start, box.end):
        return False
    if any(len(page.lines[at]) - page.linked[at] > _ENOUGH_PROSE for at in range(box.start, box.end)):
        return False
    if page.heading is None or box.end <= page.heading.start:
        return True
    if box.start <= page.heading.end:
        return False
    outer = (outer for outer in page.heading.lineage() if outer.end > page.heading.end)
    led = next(outer, page.body)
    return led is page.body or not led.holds(box)


def _outer_children(page: Outline, every_child: list[Box]) -> list[Box]:
    """The children with text; of many, only the first and the last ones."""
    children = [child for child in every_child if page.size(child)]
    if len(children) <= 2 * _CHILDREN_AT_EACH_END:
        return children
    return children[:_CHILDREN_AT_EACH_END] + children[-_CHILDREN_AT_EACH_END:]


def _loose_text(page: Outline, parent: Box, children: list[Box]) -> Iterator[Box]:
    """The text before a box's first child and after its last, which no block element wraps, as boxes."""
    for start, end in ((parent.start, children[0].start), (children[-1].end, parent.end)):
        if start < end and page.size_between(start, end):
            box = Box(parent.node, LOOSE_TEXT, 0, parent, parent.index, start)
            box.end = end
            yield box


def _may_be_side_links(page: Outline, box: Box) -> bool:
    """Whether a box is a group of links beside a text that outweighs it."""
    if not 1 < box.line_count <= _MOST_LINKS or box.holds(page.heading):
        return False
    if box.tag in ("tr", "tbody") or page.owners[box.start].tag == "h1":
        return False
    if page.links(box) < page.size(box) / 3 and not _has_teasers(page, box):
        return False
    if not _has_title(page, box) and not _stands_apart(page, box):
        return False
    if _is_a_section(page, box):
        return False
    other_prose = page.prose(page.body) - page.prose(box)
    return other_prose >= max(_ENOUGH_PROSE, page.size(box)) and not is_paginated(page)


def _has_title(page: Outline, box: Box) -> bool:
    if page.linked[box.start]:
        return False
    return page.owners[box.start].tag in HEADINGS or is_link_group(page, box)


def _stands_apart(page: Outline, box: Box) -> bool:
    """Whether untitled links are a group of their own. Beside the main heading or under another, they are a listing."""
    if page.heading and page.heading.parent is box.parent:
        return False
    if box.start > 0 and page.owners[box.start - 1].tag in HEADINGS:
        return False
    return is_link_group(page, box)


def _has_teasers(page: Outline, box: Box) -> bool:
    """Whether a box is a title over a few items that each open with a link, apart from the main heading's text."""
    title, heading = page.owners[box.start], page.heading
    if title.tag not in HEADINGS or not heading or not heading.parent or heading.parent.holds(box):
        return False
    if page.prose(heading.parent) - page.prose(heading) < _ENOUGH_PROSE:
        return False
    items = [child for child in page.children(box) if not child.holds(title)]
    if len(items) == 1:
        items = list(page.children(items[0]))
    return 1 < len(items) <= _MOST_TEASERS and all(page.linked[item.start] for item in items)


def _is_a_section(page: Outline, box: Box) -> bool:
    """Whether the box is built like the two before it, as "See also" is like a manual's other sections."""
    siblings = islice(page.children(box.parent or box), _SIBLINGS_SEARCHED)
    earlier = [sibling for sibling in siblings if sibling.start < box.start and sibling.tag == box.tag]
    if len(earlier) < 2:
        return False
    name = step(box)
    return all(step(other) == name and page.owners[other.start].tag in HEADINGS for other in earlier[-2:])


def sentences(line: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_BREAK.split(line) if sentence]


def enclosing_keys(page: Outline) -> list[int]:
    """The exact keys of the innermost containers of all the kept text but the main heading."""
    kept = page.kept_line_numbers()
    if page.heading:
        heading_lines = range(page.heading.start, page.heading.end)
        kept = [at for at in kept if at not in heading_lines]
    if not kept:
        return []
    containers = [box for box in page.owners[kept[0]].lineage() if box.end > kept[-1]]
    containers.reverse()
    keys = [0]
    for box in containers[1:_DEEPEST_CONTAINER]:
        keys.append(exact_key(page, box, keys[-1]))
    return keys[-_INNERMOST_CONTAINERS:]


def pack(keys: list[int]) -> bytes:
    """Turn keys into a page's marks."""
    return array("I", sorted(set(keys))).tobytes()


def unpack(marks: bytes) -> "array[int]":
    return array("I", marks)
