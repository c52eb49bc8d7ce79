"""A page as lines of text and the boxes around them. Every rule works by giving lines a reason to go."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from operator import mul, not_

from selectolax.lexbor import LexborNode

from dupcrawl.content.extraction.page.address import Address
from dupcrawl.content.parsing.html import Tree

HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
CONTAINERS = frozenset(
    ["body", "div", "section", "article", "main", "aside", "header", "footer", "td", "center", "form"]
)
WRAPPERS = CONTAINERS | {"table", "tbody", "tr"}
LOOSE_TEXT = "#text"  # the tag of a box that no element stands for
_LONG_LINE = 80
_SHORTEST_SENTENCE = 20
_FRAGMENT_DISCOUNT = 4
_SENTENCE_ENDS = frozenset('.!?:…。！？।؟"”»)')


class Box:
    """A block element with text. It holds `lines[start:end]`; its descendants are `boxes[index + 1 : after]`."""

    __slots__ = ("after", "end", "index", "kinds", "node", "parent", "start", "step", "tag")

    def __init__(self, node: LexborNode, tag: str, kinds: int, parent: "Box | None", index: int, start: int) -> None:
        self.node = node
        self.tag = tag
        self.kinds = kinds
        self.parent = parent
        self.index = self.after = index
        self.start = self.end = start
        self.step = ""  # see `positions.step`, which fills it in

    @property
    def line_count(self) -> int:
        return self.end - self.start

    @property
    def box_count(self) -> int:
        """How many boxes this one and its descendants are."""
        return self.after - self.index

    def holds_line(self, at: int) -> bool:
        return self.start <= at < self.end

    def holds(self, other: "Box | None") -> bool:
        return other is not None and self.index <= other.index < self.after

    def lineage(self) -> Iterator["Box"]:
        """This box and its ancestors, innermost first."""
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent

    def path_from_body(self) -> list["Box"]:
        """The boxes from a child of the body down to this one."""
        return [box for box in self.lineage() if box.parent is not None][::-1]


@dataclass(slots=True)
class Outline:
    """A page's visible text. Sizes are in characters, and count the lines that were kept when `measure` last ran."""

    lines: list[str] = field(default_factory=list)
    # For each line: its characters in links, its innermost box, and why it is dropped ("" while it is kept).
    linked: list[int] = field(default_factory=list)
    owners: list[Box] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    # In source order, so the body comes first.
    boxes: list[Box] = field(default_factory=list)
    # The boxes whose names, tag or role suggest any kind.
    named: list[Box] = field(default_factory=list)
    # By line: the kinds that its inline elements are named as, and how many characters those hold.
    inline: dict[int, tuple[int, int]] = field(default_factory=dict)
    # By line: where its first link leads.
    hrefs: dict[int, str] = field(default_factory=dict)
    # For each link that adds no text to a line, such as a picture or an overlay: the line that it stands before.
    empty_links: list[int] = field(default_factory=list)
    # Elements that were never read: the line they stand before, and why.
    skipped: list[tuple[int, LexborNode, str]] = field(default_factory=list)
    # The innermost box around each field for a text of the visitor's.
    textareas: list[Box] = field(default_factory=list)
    # Each field for a word or an address: the line that it stands before or in, its innermost box, and its name.
    inputs: list[tuple[int, Box, str]] = field(default_factory=list)
    templates: list[LexborNode] = field(default_factory=list)
    # The boxes that were dropped only for standing beside a longer text.
    surroundings: list[Box] = field(default_factory=list)
    heading: Box | None = None
    main: Box | None = None
    address: Address = field(default_factory=Address)
    genres: int | None = None
    is_paginated: bool | None = None
    _weights: list[int] = field(default_factory=list)
    _sizes: list[int] = field(default_factory=list)
    _links: list[int] = field(default_factory=list)
    _prose: list[int] = field(default_factory=list)
    _is_measured: bool = False

    @property
    def body(self) -> Box:
        return self.boxes[0]

    @property
    def tree(self) -> Tree:
        return self.body.node.parser

    def measure(self) -> None:
        """Take running totals, so that any box is measured in constant time."""
        if self._is_measured:
            return
        if not self._weights:
            self._weights = list(map(_prose_weight, self.lines, self.linked))
        is_kept = list(map(not_, self.reasons))
        self._sizes = [0, *accumulate(map(mul, map(len, self.lines), is_kept))]
        self._links = [0, *accumulate(map(mul, self.linked, is_kept))]
        self._prose = [0, *accumulate(map(mul, self._weights, is_kept))]
        self._is_measured = True

    def size(self, box: Box) -> int:
        return self._sizes[box.end] - self._sizes[box.start]

    def size_between(self, start: int, end: int) -> int:
        return self._sizes[end] - self._sizes[start]

    def links(self, box: Box) -> int:
        return self._links[box.end] - self._links[box.start]

    def link_share(self, box: Box) -> float:
        """The share of the box's text that is in links; 0 for a box without text."""
        size = self.size(box)
        return self.links(box) / size if size else 0.0

    def prose(self, box: Box) -> int:
        """How much running text the box has: see `_prose_weight`."""
        return self._prose[box.end] - self._prose[box.start]

    def prose_between(self, start: int, end: int) -> int:
        return self._prose[end] - self._prose[start]

    def kept(self, box: Box) -> list[str]:
        span = slice(box.start, box.end)
        return [line for line, reason in zip(self.lines[span], self.reasons[span], strict=True) if not reason]

    def kept_line_numbers(self) -> list[int]:
        return [at for at, reason in enumerate(self.reasons) if not reason]

    def count_linked_lines(self, start: int, end: int) -> int:
        return sum(map(bool, self.linked[start:end]))

    def inline_kinds(self, at: int) -> int:
        """The kinds that a line's inline elements are named as."""
        return self.inline[at][0] if at in self.inline else 0

    def children(self, box: Box) -> Iterator[Box]:
        at = box.index + 1
        while at < box.after:
            yield self.boxes[at]
            at = self.boxes[at].after

    def drop(self, start: int, end: int, reason: str) -> None:
        """Drop `lines[start:end]`. A line keeps the first reason that it was given."""
        if start < end:
            self.reasons[start:end] = [earlier or reason for earlier in self.reasons[start:end]]
            self._is_measured = False

    def drop_outside(self, spared: list[Box], reason: str) -> None:
        at = 0
        for box in sorted(spared, key=lambda box: box.start):
            self.drop(at, box.start, reason)
            at = max(at, box.end)
        self.drop(at, len(self.lines), reason)

    def restore(self) -> None:
        """Keep every line again."""
        self.reasons = [""] * len(self.lines)
        self._is_measured = False


def _prose_weight(line: str, linked: int) -> int:
    """Characters outside links; those of labels and other fragments count for a quarter."""
    own = len(line) - linked
    if own > linked:
        if own >= _LONG_LINE:
            return own
        if own >= _SHORTEST_SENTENCE and line[-1] in _SENTENCE_ENDS:
            return own
    return own // _FRAGMENT_DISCOUNT
