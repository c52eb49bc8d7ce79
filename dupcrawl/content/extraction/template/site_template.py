"""What was learned from a site's pages, and how it applies to one of them."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

from dupcrawl.content.extraction.page.outline import Box, Outline
from dupcrawl.content.extraction.page.positions import checksum, exact_key, host_and_language
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.key_details import states_fact
from dupcrawl.content.extraction.template.labels import Label
from dupcrawl.content.extraction.template.panels import PanelLine
from dupcrawl.content.extraction.template.regions import Region, is_bar, sentences, unpack

KNOWN_SHARE = 0.8
_SHORT_LINE = 100
_CHILDREN_SEARCHED = 60


@dataclass(frozen=True)
class Template:
    """The checksums of the sentences that recur at one position. At a page's edge, short lines between them go too."""

    known: frozenset[int] = frozenset()
    is_edge: bool = False
    # A bar of links at this position goes as a whole if it has one of these lines or, with `is_bar`, whatever it has.
    bar_lines: frozenset[int] = frozenset()
    is_bar: bool = False
    is_side_column: bool = False  # it goes as a whole if most of it is known

    def merged(self, other: "Template") -> "Template":
        return Template(
            known=self.known | other.known,
            is_edge=self.is_edge or other.is_edge,
            bar_lines=self.bar_lines | other.bar_lines,
            is_bar=self.is_bar or other.is_bar,
            is_side_column=self.is_side_column or other.is_side_column,
        )


class LearnedSelector(TypedDict):
    """One entry of the summary's `selectors`."""

    kind: Literal["content", "ignore"]
    selector: str
    source: Literal["feed", "template", "second_fetch"]
    host: str
    language: str
    pages: int
    evidence: str
    example: str


@dataclass(frozen=True)
class Learned:
    """What a site's pages have in common.

    `templates` is by host, then position; `containers` gives, by layout, the exact keys down to the content.
    `changing` has, by host, the keys of the lines that change by themselves.
    """

    templates: dict[str, dict[int, Template]] = field(default_factory=dict)
    containers: dict[str, tuple[int, ...]] = field(default_factory=dict)
    changing: dict[str, frozenset[int]] = field(default_factory=dict)
    selectors: tuple[LearnedSelector, ...] = ()
    ran_out_of_budget: bool = False

    def templates_for(self, layout: str) -> dict[int, Template]:
        host, _ = host_and_language(layout)
        return self.templates.get(host, {})

    def changing_for(self, layout: str) -> frozenset[int]:
        host, _ = host_and_language(layout)
        return self.changing.get(host, frozenset())

    def affects(self, layout: str, marks: bytes) -> bool:
        """Whether the text of the page with this layout and these marks may change."""
        if not marks:
            return False
        if self.changing_for(layout):
            return True
        keys = unpack(marks)
        path = self.containers.get(layout)
        if path and path[-1] not in keys:
            return True
        return not self.templates_for(layout).keys().isdisjoint(keys)

    def describe(self) -> list[LearnedSelector]:
        """The summary's `selectors`."""
        return [entry.copy() for entry in self.selectors]


def find_container(page: Outline, path: tuple[int, ...]) -> Box | None:
    """The box that a path of exact keys leads to, if the page has it."""
    box, parent_key = page.body, 0
    for key in path:
        children = list(page.children(box))[:_CHILDREN_SEARCHED]
        found = next((child for child in children if exact_key(page, child, parent_key) == key), None)
        if found is None:
            return None
        box, parent_key = found, key
    return box


def drop_template(page: Outline, regions: list[Region], templates: dict[int, Template]) -> None:
    """Drop the template from a page: links by their position alone, other text only if it is what recurs there."""
    earlier_reasons = page.reasons.copy()
    for key, box, is_links in regions:
        template = templates.get(key)
        if template is None:
            continue
        if is_links or _is_known_bar(page, box, template):
            page.drop(box.start, box.end, "links that the site's template puts here")
            continue
        if not template.known:
            continue
        kept = [at for at in range(box.start, box.end) if not earlier_reasons[at]]
        known = [known_size(page.lines[at], template.known, template.is_edge) for at in kept]
        if sum(known) < KNOWN_SHARE * page.size(box):
            continue
        for at, size in zip(kept, known, strict=True):
            if template.is_side_column or _is_template_line(page.lines[at], size, template):
                page.drop(at, at + 1, "repeated here on the site's other pages")


def _is_known_bar(page: Outline, box: Box, template: Template) -> bool:
    if not (template.is_bar or template.bar_lines) or not is_bar(page, box) or states_fact(page, box):
        return False
    if template.is_bar and page.heading:
        return True
    return not template.bar_lines.isdisjoint(map(checksum, page.lines[box.start : box.end]))


def drop_labels(page: Outline, labels: list[Label], templates: dict[int, Template]) -> None:
    for key, at, _ in labels:
        if key in templates:
            page.drop(at, at + 1, "a label that the site's other pages have too")


def drop_shared_panels(page: Outline, lines: list[PanelLine], templates: dict[int, Template]) -> None:
    for key, at, _ in lines:
        if key in templates:
            page.drop(at, at + 1, "in a tab that the site's other pages have too")


def _is_template_line(line: str, known: int, template: Template) -> bool:
    """Whether a line is wholly known or, at the page's edge, adds only a few words that state no price or code."""
    if not template.is_edge or len(line) - known >= _SHORT_LINE:
        return known == len(line)
    unknown = [sentence for sentence in sentences(line) if checksum(sentence) not in template.known]
    return not any(map(phrases.FACT.search, unknown))


def known_size(line: str, known: frozenset[int], any_figures: bool) -> int:
    """A line's length less its unknown sentences. With `any_figures`, a known one may have other numbers."""
    size = len(line)
    for sentence in sentences(line):
        if checksum(sentence) in known:
            continue
        if any_figures and checksum(phrases.without_figures(sentence)) in known:
            continue
        size -= len(sentence)
    return size
