"""Learn a site's template and content containers from a bounded sample that does not depend on crawl order."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from dupcrawl.content.extraction import ExtractionHints
from dupcrawl.content.extraction.outline import Box
from dupcrawl.content.extraction.positions import host_and_language, selector
from dupcrawl.content.extraction.regions import find_regions
from dupcrawl.content.extraction.single_page import survey
from dupcrawl.content.extraction.site_template import Evidence, Learned, Template
from dupcrawl.content.learning.feed_summaries import locate, path_to
from dupcrawl.content.learning.induction import Finding, SamplePage, by_opening, induce
from dupcrawl.content.parsing.html import parse

__all__ = ["Candidate", "Learned", "learn"]

_USUAL_SAMPLE = 24
_LARGEST_SAMPLE = 96
MOST_PAGES = 1500
_FIRST_LOOK = 6
_LAYOUTS_PER_SITE = 30
_EXCERPTS_PER_LAYOUT = 8
_BYTES_PER_LAYOUT = 3 << 20
_BYTES_PER_SITE = 16 << 20
_MOST_BYTES = 128 << 20
_EXAMPLE = 200


class Candidate(NamedTuple):
    """An HTML page of the crawl. `fingerprint` is that of its text before any learning."""

    url: str
    layout: str
    fingerprint: str | None


class _Reader:
    """Loads and surveys pages until the budget of the whole sample is spent."""

    def __init__(self, load: Callable[[str], bytes], hints: ExtractionHints) -> None:
        self.load = load
        self.hints = hints
        self.pages = 0
        self.bytes = 0
        self.ran_out = False

    def read(self, urls: Sequence[str]) -> Iterator[tuple[str, SamplePage]]:
        begun = self.bytes
        for count, url in enumerate(urls):
            if self.pages >= MOST_PAGES or self.bytes >= _MOST_BYTES:
                self.ran_out = True
                return
            if count >= _FIRST_LOOK and self.bytes - begun >= _BYTES_PER_LAYOUT:
                return
            html = self.load(url)
            self.pages += 1
            self.bytes += len(html)
            tree = parse(html)
            if not (self.hints.content and tree.css_first(self.hints.content)):
                ignored = {node.mem_id for node in tree.css(self.hints.ignore)} if self.hints.ignore else ()
                page = survey(tree, url, ignored)
                yield url, SamplePage(tree, page, find_regions(page))


def learn(
    pages: Sequence[Candidate], excerpts: Mapping[str, str], load: Callable[[str], bytes], hints: ExtractionHints
) -> Learned:
    """`excerpts` maps a page's URL to its summary in a feed, and `load` gives a page's HTML in UTF-8."""
    by_layout: dict[str, list[Candidate]] = defaultdict(list)
    for page in pages:
        by_layout[page.layout].append(page)
    sites: dict[tuple[str, str], list[str]] = defaultdict(list)
    for layout in sorted(by_layout, key=lambda layout: (-len(by_layout[layout]), layout)):
        sites[host_and_language(layout)].append(layout)

    reader = _Reader(load, hints)
    templates: dict[str, dict[int, Template]] = defaultdict(dict)
    containers: dict[str, tuple[int, ...]] = {}
    evidence: dict[tuple[str, ...], Evidence] = {}
    # With many sites, each gets fewer layouts, so that the budget reaches them all.
    most_layouts = max(2, min(_LAYOUTS_PER_SITE, MOST_PAGES // (_USUAL_SAMPLE * len(sites) or 1)))
    for (host, language), layouts in sites.items():
        entries = []
        for layout in layouts[:_LAYOUTS_PER_SITE] if excerpts else []:
            listed = sorted((page.url for page in by_layout[layout] if page.url in excerpts), key=_rank)
            if len(listed) > 1 and (found := _feed_container(reader, listed[:_EXCERPTS_PER_LAYOUT], excerpts)):
                containers[layout], sightings = found
                entries.append(_feed_evidence(sightings, host, language))
        for finding in _site_template(reader, [by_layout[layout] for layout in layouts], most_layouts):
            earlier = templates[host].get(finding.key, finding.template)
            templates[host][finding.key] = Template(
                earlier.known | finding.template.known, earlier.is_edge or finding.template.is_edge
            )
            entries.append(_template_evidence(finding, host, language))
        for entry in sorted(entries, key=lambda entry: entry.pages):
            evidence[host, language, entry.kind, entry.selector] = entry
    return Learned(dict(templates), containers, tuple(evidence[key] for key in sorted(evidence)), reader.ran_out)


def _site_template(reader: _Reader, layouts: list[list[Candidate]], most_layouts: int) -> Iterator[Finding]:
    """Induce from each large layout alone, then from the rest together with a few pages of those."""
    begun = reader.bytes
    mixed: list[SamplePage] = []
    rest: list[Candidate] = []
    for rank, pages in enumerate(layouts):
        if len(pages) < _FIRST_LOOK or rank >= most_layouts or reader.bytes - begun >= _BYTES_PER_SITE:
            rest += pages
            continue
        samples = _specimens(reader, pages)
        mixed += samples[:2]
        yield from induce(samples)
    if rest:
        yield from induce(mixed + _specimens(reader, rest))


def _specimens(reader: _Reader, pages: list[Candidate]) -> list[SamplePage]:
    """Stop early where there is nothing to learn, and read on where a layout seems to have several templates."""
    samples: list[SamplePage] = []
    for _, sample in reader.read(_sample(pages)):
        samples.append(sample)
        if len(samples) == _FIRST_LOOK and sum(bool(one.regions) for one in samples) < 2:
            break
        if len(samples) == _USUAL_SAMPLE and not 1 < len(by_opening(samples)) <= _USUAL_SAMPLE // 3:
            break
    return samples


def _sample(pages: list[Candidate]) -> list[str]:
    """One URL for each text, in the order of their hashes; variants of a path come after the other paths."""
    by_text: dict[str, str] = {}
    for url, _, fingerprint in pages:
        if fingerprint is not None and url < by_text.setdefault(fingerprint, url):
            by_text[fingerprint] = url
    by_path = {url.partition("?")[0]: url for url in sorted(by_text.values(), reverse=True)}
    chosen = heapq.nsmallest(_LARGEST_SAMPLE, by_path.values(), key=_rank)
    if len(chosen) < _LARGEST_SAMPLE:
        chosen += heapq.nsmallest(_LARGEST_SAMPLE - len(chosen), set(by_text.values()) - set(chosen), key=_rank)
    return chosen


def _rank(url: str) -> tuple[int, str]:
    """The host is left out, so that a site gives the same sample wherever it is served."""
    return xxh3_64_intdigest(url.split("/", 3)[-1].encode(errors="replace")), url


def _feed_container(
    reader: _Reader, urls: list[str], excerpts: Mapping[str, str]
) -> tuple[tuple[int, ...], list[tuple[SamplePage, Box]]] | None:
    """The element that most of the located excerpts, and at least two, fall in."""
    by_path: dict[tuple[int, ...], list[tuple[SamplePage, Box]]] = defaultdict(list)
    for url, sample in reader.read(urls):
        if box := locate(sample.page, excerpts[url]):
            by_path[path_to(sample.page, box)].append((sample, box))
    path, sightings = max(by_path.items(), key=lambda item: len(item[1]), default=((), []))
    # One summary for every item is a slogan, and says nothing of where the content is.
    texts = {tuple(one.page.lines[box.start : box.end]) for one, box in sightings}
    is_agreed = len(texts) > 1 and len(sightings) * 2 > sum(map(len, by_path.values()))
    return (path, sightings) if path and is_agreed else None


def _common_selector(sightings: list[tuple[SamplePage, Box]]) -> str:
    return Counter(selector(box, one.tree) for one, box in sightings[:3]).most_common(1)[0][0]


def _feed_evidence(sightings: list[tuple[SamplePage, Box]], host: str, language: str) -> Evidence:
    one, box = sightings[0]
    css = _common_selector(sightings)
    if one.page.heading and not box.holds(one.page.heading):
        css = f"{selector(one.page.heading, one.tree)}, {css}"
    sentence = f"The feed's summaries of {len(sightings)} pages were found in this element."
    example = " ".join(one.page.lines[box.start : box.end])[:_EXAMPLE]
    return Evidence("content", css, "feed", host, language, len(sightings), sentence, example)


def _template_evidence(finding: Finding, host: str, language: str) -> Evidence:
    first, region = finding.sightings[0]
    count = len({one for one, _ in finding.sightings})
    what = "a group of links beside their own text" if region.is_links else "nearly the same text"
    by_page: dict[SamplePage, list[Box]] = defaultdict(list)
    for one, sighting in finding.sightings:
        by_page[one].append(sighting.box)
    css = ", ".join(selector(box, first.tree) for box in by_page[first])
    sentence = f"{count} sample pages with different content have {what} here."
    example = " ".join(first.page.kept(region.box))[:_EXAMPLE]
    return Evidence("ignore", css, "template", host, language, count, sentence, example)
