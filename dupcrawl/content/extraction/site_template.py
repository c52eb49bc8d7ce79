"""What was learned from a site's pages, and how it applies to one of them."""

from dataclasses import dataclass, field
from typing import Any

from dupcrawl.content.extraction import phrases
from dupcrawl.content.extraction.outline import Box, Outline
from dupcrawl.content.extraction.positions import exact_key, host_and_language, key_of
from dupcrawl.content.extraction.regions import Region, sentences, unpack

KNOWN_SHARE = 0.8
_SHORT_LINE = 100


@dataclass(frozen=True)
class Template:
    """The sentences that recur at one position. At the edge of a page, short lines between them go too."""

    known: frozenset[int] = frozenset()
    is_edge: bool = False


@dataclass(frozen=True)
class Evidence:
    """One entry of the summary's `selectors`."""

    kind: str
    selector: str
    source: str
    host: str
    language: str
    pages: int
    evidence: str
    example: str


@dataclass(frozen=True)
class Learned:
    """`templates` is by host, then position; `containers` gives, by layout, the exact keys down to the content."""

    templates: dict[str, dict[int, Template]] = field(default_factory=dict)
    containers: dict[str, tuple[int, ...]] = field(default_factory=dict)
    evidence: tuple[Evidence, ...] = ()
    ran_out_of_budget: bool = False

    def affects(self, layout: str, marks: bytes) -> bool:
        """False only if the page with this layout and these marks is sure to keep its text."""
        path = self.containers.get(layout)
        templates = self.templates.get(host_and_language(layout)[0])
        if not marks or not (path or templates):
            return False
        keys = unpack(marks)
        return bool(path and path[-1] not in keys) or bool(templates and not templates.keys().isdisjoint(keys))

    def describe(self) -> list[dict[str, Any]]:
        return [dict(vars(entry)) for entry in self.evidence]


def find_container(page: Outline, path: tuple[int, ...]) -> Box | None:
    box, parent_key = page.boxes[0], 0
    for key in path:
        children = list(page.children(box))[:60]
        found = next((child for child in children if exact_key(page, child, parent_key) == key), None)
        if found is None:
            return None
        box, parent_key = found, key
    return box


def drop_template(page: Outline, regions: list[Region], templates: dict[int, Template]) -> None:
    """A position alone condemns only links: other text must be the very text that recurs there."""
    before = page.reasons.copy()
    for key, box, is_links in regions:
        template = templates.get(key)
        if template is None:
            continue
        if is_links:
            page.drop(box.start, box.end, "links that the site's template puts here")
            continue
        kept = [at for at in range(box.start, box.end) if not before[at]]
        known = [known_size(page.lines[at], template.known, template.is_edge) for at in kept]
        if sum(known) < KNOWN_SHARE * page.size(box):
            continue
        for at, size in zip(kept, known, strict=True):
            if _is_template_line(page.lines[at], size, template):
                page.drop(at, at + 1, "repeated here on the site's other pages")


def _is_template_line(line: str, known: int, template: Template) -> bool:
    if template.is_edge and len(line) - known < _SHORT_LINE:
        return all(key_of(part) in template.known or not phrases.FACT.search(part) for part in sentences(line))
    return known == len(line)


def known_size(line: str, known: frozenset[int], any_figures: bool) -> int:
    """How many of a line's characters are not in unknown sentences."""
    return len(line) - sum(
        len(part)
        for part in sentences(line)
        if key_of(part) not in known and not (any_figures and key_of(phrases.without_figures(part)) in known)
    )
