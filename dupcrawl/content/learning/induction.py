"""Template induction: which regions of a group of pages repeat, without taking a farm's repeated body for one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from dupcrawl.content.extraction import phrases
from dupcrawl.content.extraction.outline import CONTAINERS, Box, Outline
from dupcrawl.content.extraction.positions import key_of
from dupcrawl.content.extraction.regions import Region, sentences
from dupcrawl.content.extraction.site_template import KNOWN_SHARE, Template, known_size
from dupcrawl.content.parsing.html import Tree
from dupcrawl.content.shingles import words

_FEWEST_PAGES = 3
# Under a half, so that a layout may have two or three templates, such as translations.
_RECURRING_SHARE = 0.3
_OWN_TEXT = 80
_LONG_CORE = 500
_MOST_LINES = 400


@dataclass(eq=False)
class SamplePage:
    """A sample page after the rules that need no learning."""

    tree: Tree
    page: Outline
    regions: list[Region]


class Finding(NamedTuple):
    key: int
    template: Template
    sightings: list[tuple[SamplePage, Region]]


def induce(samples: list[SamplePage]) -> list[Finding]:
    """The template regions of pages that share a layout, or a host and a language."""
    samples = [sample for sample in samples if sample.regions]
    findings = _induce(samples, is_hunch=False)
    # A template in a rare, undeclared language is outvoted above, but its pages open alike.
    for group in by_opening(samples):
        if len(group) < len(samples):
            findings += _induce(group, is_hunch=True)
    return findings


def by_opening(samples: list[SamplePage]) -> list[list[SamplePage]]:
    """The pages grouped by their first line; a page that opens with its heading is in no group."""
    groups: dict[str, list[SamplePage]] = defaultdict(list)
    for one in samples:
        first = next((at for at, reason in enumerate(one.page.reasons) if not reason), None)
        if first is not None and not one.page.main and not (one.page.heading and first >= one.page.heading.start):
            groups[phrases.without_figures(one.page.lines[first])].append(one)
    return list(groups.values())


def _induce(samples: list[SamplePage], *, is_hunch: bool) -> list[Finding]:
    if len(samples) < 2:
        return []
    cores = _find_cores(samples)
    # Many URLs with one content count once, or that content would pass for template.
    distinct = list({tuple(one.page.kept(cores[one])): one for one in reversed(samples)}.values())[::-1]
    findings = list(_repeated_text(distinct, cores))
    if (is_hunch or len(distinct) < _FEWEST_PAGES) and not _frames_the_core(findings, cores):
        return []
    return findings + list(_side_links(samples, len(distinct)))


def _frames_the_core(findings: list[Finding], cores: dict[SamplePage, Box]) -> bool:
    """Few or selected pages prove little: what they share is template only if it is on both sides of their own."""
    sides = {region.box.start < cores[one].start for finding in findings for one, region in finding.sightings}
    return len(sides) == 2


def _find_cores(samples: list[SamplePage]) -> dict[SamplePage, Box]:
    """For each page, the box that is never learned away."""
    homes = {one: one.page.main or _heading_container(one.page) for one in samples}
    if all(one.page.main for one in samples):
        return homes
    texts = {one: _sentences_by_line(one.page) for one in samples}
    variants = {_own_identity(one, homes[one], texts[one]): one for one in samples}.values()
    counts = Counter(part for one in variants for part in {part for parts in texts[one].values() for part in parts})
    common = max(2, len(variants) * _RECURRING_SHARE)
    titles = Counter(_title(one.page) for one in samples)
    cores = {}
    for one in samples:
        own = {at: sum(len(part) for part in parts if counts[part] < common) for at, parts in texts[one].items()}
        is_site_name = titles[_title(one.page)] == len(samples)
        cores[one] = one.page.main or _core(one.page, homes[one], own, is_site_name)
    return cores


def _own_identity(one: SamplePage, home: Box, text: dict[int, list[str]]) -> tuple[str, ...]:
    """Equal for copies of one page that differ only in short lines away from the heading."""
    near = home.parent is not None
    return tuple(
        one.page.lines[at]
        for at in text
        if len(one.page.lines[at]) >= _OWN_TEXT or (near and home.start <= at < home.end)
    )


def _core(page: Outline, home: Box, own: dict[int, int], is_site_name: bool) -> Box:
    heading = page.heading
    if heading:
        own = {at: size for at, size in own.items() if not heading.start <= at < heading.end}
    own_at_home = sum(size for at, size in own.items() if home.start <= at < home.end)
    is_whole_page = page.size(home) == page.size(page.boxes[0])
    heads_home = heading is not None and heading.parent is home and not is_site_name
    if (is_whole_page and not heads_home) or (is_site_name and not own_at_home):
        return _densest(page, own) or page.boxes[0]
    if own_at_home >= _OWN_TEXT or page.size(home) >= _LONG_CORE:
        return home
    # A heading with a slogan is no content: the body that follows it is, even if it repeats.
    return next((box for box in home.lineage() if page.size(box) >= page.size(home) + _OWN_TEXT), page.boxes[0])


def _densest(page: Outline, own: dict[int, int]) -> Box | None:
    """The smallest container of most of the text that only this page has."""
    own = {at: size for at, size in own.items() if size >= 40 and page.linked[at] * 2 < len(page.lines[at])}
    total = sum(own.values())
    if total < 2 * _OWN_TEXT:
        return None
    for box in page.owners[max(own, key=own.__getitem__)].lineage():
        if box.tag in CONTAINERS and sum(size for at, size in own.items() if box.start <= at < box.end) >= 0.7 * total:
            return box
    return None


def _heading_container(page: Outline) -> Box:
    if page.heading is None:
        return page.boxes[0]
    least = page.size(page.heading)
    return next((box for box in page.heading.lineage() if page.size(box) > least), page.boxes[0])


def _title(page: Outline) -> str:
    return " ".join(page.kept(page.heading)) if page.heading else ""


def _sentences_by_line(page: Outline) -> dict[int, list[str]]:
    kept = [at for at, reason in enumerate(page.reasons) if not reason]
    if len(kept) > _MOST_LINES:
        kept = kept[: _MOST_LINES // 2] + kept[-_MOST_LINES // 2 :]
    return {at: sentences(page.lines[at]) for at in kept}


def _repeated_text(samples: list[SamplePage], cores: dict[SamplePage, Box]) -> Iterator[Finding]:
    title_words = {one: set(words(_title(one.page).lower())) for one in samples}
    usual = Counter(word for found in title_words.values() for word in found)
    by_position: dict[int, list[tuple[SamplePage, Region]]] = defaultdict(list)
    for one in samples:
        for region in one.regions:
            box, core = region.box, cores[one]
            if not (region.is_links or box.holds(core) or core.holds(box) or box.end - box.start > _MOST_LINES):
                by_position[region.key].append((one, region))
    settled: dict[SamplePage, list[Box]] = defaultdict(list)
    for key, everywhere in by_position.items():
        seen = [(one, region) for one, region in everywhere if not any(b.holds(region.box) for b in settled[one])]
        pages = len({one for one, _ in seen})
        fewest = max(min(_FEWEST_PAGES, max(2, len(samples))), pages * _RECURRING_SHARE)
        if pages < fewest:
            continue
        is_edge = sum(_is_edge(one.page, region.box, cores[one]) for one, region in seen) * 2 > len(seen)
        known = _recurring(seen, fewest, is_edge)
        matches = []
        for one, region in seen if known else []:
            lines = one.page.kept(region.box)
            if sum(known_size(line, known, is_edge) for line in lines) < KNOWN_SHARE * one.page.size(region.box):
                continue
            settled[one].append(region.box)
            if not _names_the_subject(lines, {word for word in title_words[one] if usual[word] < fewest}, known):
                matches.append((one, region))
        if len({one for one, _ in matches}) >= max(fewest, pages / 2):
            yield Finding(key, Template(_recurring(matches, fewest, is_edge), is_edge), matches)


def _recurring(seen: list[tuple[SamplePage, Region]], fewest: float, any_figures: bool) -> frozenset[int]:
    by_page: dict[SamplePage, set[str]] = defaultdict(set)
    for one, region in seen:
        parts = [part for line in one.page.kept(region.box) for part in sentences(line)]
        by_page[one].update(parts, map(phrases.without_figures, parts if any_figures else []))
    counts = Counter(part for parts in by_page.values() for part in parts)
    return frozenset(key_of(part) for part, count in counts.items() if count >= fewest)


def _is_edge(page: Outline, box: Box, core: Box) -> bool:
    """Whether the box opens the page or closes it at a distance from the content, as headers and footers do."""
    if box.end <= core.start:
        return all(page.reasons[: box.start]) and not box.holds(page.heading)
    is_apart = page.prose_between(core.end, box.start) > 0 or page.prose(box) >= 2 * _OWN_TEXT
    return is_apart and page.prose_between(box.end, len(page.lines)) < 40


def _names_the_subject(lines: list[str], subject: set[bytes], known: frozenset[int]) -> bool:
    """A farm fills the words of each page's heading into its paragraphs; a template does not."""
    return any(
        key_of(part) not in known and not subject.isdisjoint(words(part.lower()))
        for line in lines
        if len(line) >= _OWN_TEXT
        for part in sentences(line)
        if not phrases.STAMP.match(part)
    )


def _side_links(samples: list[SamplePage], distinct: int) -> Iterator[Finding]:
    """Groups of links that most pages have, unless they are what tells those pages apart."""
    by_position: dict[int, dict[SamplePage, Region]] = defaultdict(dict)
    for one in samples:
        for region in one.regions:
            outer = (other for other in one.regions if other.is_links and other.box is not region.box)
            if region.is_links and not any(other.box.holds(region.box) for other in outer):
                by_position[region.key].setdefault(one, region)
    for key, seen in by_position.items():
        remainders = {_long_lines_outside(one.page, region.box) for one, region in seen.items()}
        if len(remainders) >= max(_FEWEST_PAGES, 0.7 * len(seen), 0.6 * distinct):
            yield Finding(key, Template(), list(seen.items()))


def _long_lines_outside(page: Outline, box: Box) -> tuple[str, ...]:
    return tuple(
        line
        for at, line in enumerate(page.lines)
        if len(line) >= _OWN_TEXT and not page.reasons[at] and not box.start <= at < box.end
    )
