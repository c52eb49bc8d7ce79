"""The parts of a page that learning may take away, and the marks that record them."""

import re
from array import array
from collections import deque
from itertools import islice
from typing import NamedTuple

from dupcrawl.content.extraction.genre import is_paginated
from dupcrawl.content.extraction.main_content import is_link_group
from dupcrawl.content.extraction.outline import HEADINGS, WRAPPERS, Box, Outline
from dupcrawl.content.extraction.positions import exact_key, key_of, step

_MOST_REGIONS = 60
_DEEPEST_FORK = 4
_DEEPEST_CONTAINER = 40
_MOST_LINKS = 30
_MOST_TEASERS = 6
_SENTENCE_BREAK = re.compile(r"(?<=[.!?|·]) |(?<=[。！？])")


class Region(NamedTuple):
    """A box and the key of its position. The key of a group of links covers its title too."""

    key: int
    box: Box
    is_links: bool


def find_regions(page: Outline) -> list[Region]:
    """The outer boxes with text, parents first. Inside <main> only groups of links count."""
    main = page.main
    regions: list[Region] = []
    queue = deque([(page.boxes[0], 0, 0)])
    while queue and len(regions) < _MOST_REGIONS:
        parent, parent_key, forks = queue.popleft()
        in_main = main is not None and main.holds(parent)
        children = [child for child in page.children(parent) if page.size(child)]
        for box in children if len(children) <= 24 else children[:12] + children[-12:]:
            is_wrapper = box.tag in WRAPPERS or "-" in box.tag
            if not is_wrapper and (in_main or (forks and box.tag != "ul")):
                continue
            key = key_of(f">{step(box)}", parent_key)
            if _may_be_side_links(page, box):
                title = "" if page.linked[box.start] else page.lines[box.start]
                regions.append(Region(key_of(f" links {title}", key), box, True))
            if not in_main and not box.holds(main) and page.size(box) < page.size(page.boxes[0]):
                regions.append(Region(key, box, False))
            deeper = forks + (len(children) > 1)
            if is_wrapper and deeper < _DEEPEST_FORK and (not in_main or page.links(box)):
                queue.append((box, key, deeper))
    return regions


def _may_be_side_links(page: Outline, box: Box) -> bool:
    """Links beside a text that outweighs them. Untitled links in the heading's own flow are a listing."""
    size, lines = page.size(box), box.end - box.start
    if not 1 < lines <= _MOST_LINKS or box.holds(page.heading):
        return False
    if page.links(box) * 3 < size and not _has_teasers(page, box):
        return False
    has_title = not page.linked[box.start] and (page.owners[box.start].tag in HEADINGS or is_link_group(page, box))
    in_flow = page.heading is not None and page.heading.parent is box.parent
    follows_title = box.start > 0 and page.owners[box.start - 1].tag in HEADINGS
    if box.tag in ("tr", "tbody") or (not has_title and (in_flow or follows_title or not is_link_group(page, box))):
        return False
    if page.owners[box.start].tag == "h1" or _is_a_section(page, box):
        return False
    return page.prose(page.boxes[0]) - page.prose(box) >= max(100, size) and not is_paginated(page)


def _has_teasers(page: Outline, box: Box) -> bool:
    """A title over a few like items that each open with a link, apart from the box that the main heading leads."""
    title, heading = page.owners[box.start], page.heading
    if not heading or not heading.parent or heading.parent.holds(box) or title.tag not in HEADINGS:
        return False
    items = [child for child in page.children(box) if not child.holds(title)]
    if len(items) == 1:
        items = list(page.children(items[0]))
    is_apart = page.prose(heading.parent) - page.prose(heading) >= 100
    return is_apart and 1 < len(items) <= _MOST_TEASERS and all(page.linked[item.start] for item in items)


def _is_a_section(page: Outline, box: Box) -> bool:
    """Whether the box is built like the two before it, as "See also" is like a manual's other sections."""
    name, others = step(box), []
    for sibling in islice(page.children(box.parent or box), _MOST_REGIONS):
        if sibling.start < box.start and sibling.tag == box.tag:
            others.append(sibling)
    return len(others) > 1 and all(
        step(other) == name and page.owners[other.start].tag in HEADINGS for other in others[-2:]
    )


def sentences(line: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_BREAK.split(line) if sentence]


def enclosing_keys(page: Outline) -> list[int]:
    """The exact keys of the innermost containers of all the kept text but the main heading."""
    heading = page.heading
    kept = [at for at, reason in enumerate(page.reasons) if not reason]
    if heading:
        kept = [at for at in kept if not heading.start <= at < heading.end]
    if not kept:
        return []
    chain = [box for box in page.owners[kept[0]].lineage() if box.end > kept[-1]][::-1]
    keys = [0]
    for box in chain[1:_DEEPEST_CONTAINER]:
        keys.append(exact_key(page, box, keys[-1]))
    return keys[-4:]


def pack(keys: list[int]) -> bytes:
    return array("I", sorted(set(keys))).tobytes()


def unpack(marks: bytes) -> "array[int]":
    return array("I", marks)
