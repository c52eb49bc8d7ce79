"""Learn a site's template and content containers from a bounded sample that does not depend on crawl order."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from dupcrawl.content.extraction import ExtractionHints
from dupcrawl.content.extraction.page.positions import host_and_language, layout_of
from dupcrawl.content.extraction.rules.single_page import outline_page
from dupcrawl.content.extraction.template.changing_lines import drop_changing_lines
from dupcrawl.content.extraction.template.labels import find_labels
from dupcrawl.content.extraction.template.panels import find_panel_lines
from dupcrawl.content.extraction.template.regions import find_regions
from dupcrawl.content.extraction.template.site_template import Learned, LearnedSelector, Template
from dupcrawl.content.learning.feed_summaries import FeedContainer, find_feed_container
from dupcrawl.content.learning.induction import group_by_first_line, induce, induce_link_bars, induce_side_columns
from dupcrawl.content.learning.recurring_labels import recurring_labels
from dupcrawl.content.learning.sample_page import SamplePage
from dupcrawl.content.learning.second_fetches import find_changes
from dupcrawl.content.learning.selectors import (
    describe_change,
    describe_feed_container,
    describe_label,
    describe_panel,
    describe_template_region,
)
from dupcrawl.content.learning.shared_panels import shared_panels
from dupcrawl.content.parsing.html import parse
from dupcrawl.limits import MIB

__all__ = ["Candidate", "Learned", "LearnedSelector", "learn"]

# Pages of one layout.
_FIRST_LOOK = 6
_USUAL_SAMPLE = 24
_LARGEST_SAMPLE = 96
_SUMMARIES_PER_LAYOUT = 8
_PAGES_IN_MIXED_SAMPLE = 2

MOST_PAGES = 1500
_FEWEST_LAYOUTS_PER_SITE = 2
_MOST_LAYOUTS_PER_SITE = 30
_MOST_TEMPLATES_PER_LAYOUT = 8
_BYTES_PER_LAYOUT = 3 * MIB
_BYTES_PER_SITE = 16 * MIB
_MOST_BYTES = 128 * MIB


class Candidate(NamedTuple):
    """An HTML page of the crawl. `fingerprint` is that of its text before any learning."""

    url: str
    layout: str
    fingerprint: str | None


Layouts = dict[str, list[Candidate]]
SecondFetches = Mapping[str, Callable[[], bytes]]


class _Reader:
    """Loads and outlines pages until the budget of the whole sample is spent."""

    def __init__(self, load: Callable[[str], bytes], hints: ExtractionHints) -> None:
        self.load = load
        self.hints = hints
        self.pages = 0
        self.bytes = 0
        self.ran_out = False
        self.changing: dict[str, frozenset[int]] = {}

    def read(self, urls: Sequence[str]) -> Iterator[tuple[str, SamplePage]]:
        """Yield the pages of one layout, except those that the user's content selector settles."""
        bytes_before = self.bytes
        for count, url in enumerate(urls):
            if self.pages >= MOST_PAGES or self.bytes >= _MOST_BYTES:
                self.ran_out = True
                return
            if count >= _FIRST_LOOK and self.bytes - bytes_before >= _BYTES_PER_LAYOUT:
                return
            html = self.load(url)
            self.pages += 1
            self.bytes += len(html)
            if sample := self.outline(html, url):
                yield url, sample

    def outline(self, html: bytes, url: str) -> SamplePage | None:
        page = outline_page(parse(html), url, self.hints.ignore)
        if self.hints.content and page.tree.css_first(self.hints.content):
            return None
        if changing := self.changing.get(page.address.host):
            drop_changing_lines(page, layout_of(page, page.tree), changing)
        return SamplePage(page, find_regions(page))


def learn(
    pages: Sequence[Candidate],
    excerpts: Mapping[str, str],
    load: Callable[[str], bytes],
    hints: ExtractionHints,
    second_fetches: SecondFetches | None = None,
) -> Learned:
    """Learn the templates and content containers of a crawl's pages.

    `excerpts` maps a page's URL to its summary in a feed, and `load` gives a page's HTML in UTF-8.
    `second_fetches` does so for the pages that were fetched again.
    """
    reader = _Reader(load, hints)
    reader.changing, selectors = _changing_lines(reader, pages, second_fetches or {})
    sites = _group_by_site_and_layout([_unswayed(page, reader.changing) for page in pages])
    templates: dict[str, dict[int, Template]] = {}
    containers: dict[str, tuple[int, ...]] = {}
    for (host, language), layouts in sites.items():
        for layout, container in _feed_containers(reader, layouts, excerpts):
            containers[layout] = container.path
            selectors.append(describe_feed_container(container, host, language))
        for samples in _samples(reader, layouts, _most_layouts(len(sites))):
            for key, template, entry in _templates_in(samples, host, language):
                by_position = templates.setdefault(host, {})
                by_position[key] = template.merged(by_position.get(key, Template()))
                if entry["selector"]:
                    selectors.append(entry)
    return Learned(templates, containers, reader.changing, _without_repeats(selectors), reader.ran_out)


def _changing_lines(
    reader: _Reader, pages: Sequence[Candidate], second_fetches: SecondFetches
) -> tuple[dict[str, frozenset[int]], list[LearnedSelector]]:
    """The keys of each host's changing lines, and the summary's entries."""
    changing: dict[str, frozenset[int]] = {}
    selectors = []
    for (host, language), layouts in _group_by_site_and_layout([p for p in pages if p.url in second_fetches]).items():
        urls = sorted(page.url for group in layouts.values() for page in group)
        for key, lines in find_changes(_differing_fetches(reader, urls, second_fetches)):
            changing[host] = changing.get(host, frozenset()) | {key}
            selectors.append(describe_change(lines, host, language))
    return changing, [entry for entry in selectors if entry["selector"]]


def _differing_fetches(
    reader: _Reader, urls: list[str], second_fetches: SecondFetches
) -> Iterator[tuple[SamplePage, SamplePage]]:
    for url in urls:
        before, after = reader.load(url), second_fetches[url]()
        if before != after and (first := reader.outline(before, url)) and (second := reader.outline(after, url)):
            yield first, second


def _unswayed(page: Candidate, changing: Mapping[str, frozenset[int]]) -> Candidate:
    """Where lines change, chance decides which pages share a fingerprint, and must not decide the sample."""
    host, _ = host_and_language(page.layout)
    return page._replace(fingerprint=page.url) if page.fingerprint and host in changing else page


def _templates_in(
    samples: list[SamplePage], host: str, language: str
) -> Iterator[tuple[int, Template, LearnedSelector]]:
    """What one sample teaches: a key, the template that it names, and the summary's entry."""
    for region in (*induce(samples), *induce_link_bars(samples), *induce_side_columns(samples)):
        yield region.key, region.template, describe_template_region(region, host, language)
    for key, labels in recurring_labels(samples):
        yield key, Template(), describe_label(labels, host, language)
    for key, panels in shared_panels(samples):
        yield key, Template(), describe_panel(panels, host, language)


def _group_by_site_and_layout(pages: Sequence[Candidate]) -> dict[tuple[str, str], Layouts]:
    """Group pages by host and language, then by layout, the largest first."""
    by_layout: Layouts = defaultdict(list)
    for page in pages:
        by_layout[page.layout].append(page)
    sites: dict[tuple[str, str], Layouts] = defaultdict(dict)
    for layout in sorted(by_layout, key=lambda layout: (-len(by_layout[layout]), layout)):
        sites[host_and_language(layout)][layout] = by_layout[layout]
    return sites


def _most_layouts(site_count: int) -> int:
    """How many layouts of a site get a sample of their own: fewer with many sites, so that the budget reaches all."""
    affordable = MOST_PAGES // (_USUAL_SAMPLE * site_count)
    return max(_FEWEST_LAYOUTS_PER_SITE, min(_MOST_LAYOUTS_PER_SITE, affordable))


def _without_repeats(selectors: list[LearnedSelector]) -> tuple[LearnedSelector, ...]:
    """Each selector once, with the evidence of the most pages, in a fixed order."""
    best = {}
    for entry in sorted(selectors, key=lambda entry: entry["pages"]):
        best[entry["host"], entry["language"], entry["kind"], entry["selector"]] = entry
    return tuple(best[key] for key in sorted(best))


def _feed_containers(
    reader: _Reader, layouts: Layouts, summaries: Mapping[str, str]
) -> Iterator[tuple[str, FeedContainer]]:
    """Each layout whose pages have their feed summaries in one element, with that element."""
    for layout in list(layouts)[:_MOST_LAYOUTS_PER_SITE]:
        urls = sorted((page.url for page in layouts[layout] if page.url in summaries), key=_rank)
        if len(urls) <= 1:
            continue
        samples = reader.read(urls[:_SUMMARIES_PER_LAYOUT])
        container = find_feed_container((sample, summaries[url]) for url, sample in samples)
        if container:
            yield layout, container


def _samples(reader: _Reader, layouts: Layouts, most_layouts: int) -> Iterator[list[SamplePage]]:
    """A sample of each large layout alone, then one of the rest together with a few pages of those."""
    bytes_before = reader.bytes
    mixed: list[SamplePage] = []
    rest: list[Candidate] = []
    for rank, pages in enumerate(layouts.values()):
        is_affordable = rank < most_layouts and reader.bytes - bytes_before < _BYTES_PER_SITE
        if is_affordable and len(pages) >= _FIRST_LOOK:
            samples = _read_sample(reader, pages)
            mixed += samples[:_PAGES_IN_MIXED_SAMPLE]
            yield samples
        else:
            rest += pages
    if rest:
        yield mixed + _read_sample(reader, rest)


def _read_sample(reader: _Reader, pages: list[Candidate]) -> list[SamplePage]:
    """Read a sample of the pages: few where there is nothing to learn, and many where they have several templates."""
    samples: list[SamplePage] = []
    for _, sample in reader.read(_choose_urls(pages)):
        samples.append(sample)
        if len(samples) == _FIRST_LOOK and not _have_parts_to_compare(samples):
            break
        if len(samples) == _USUAL_SAMPLE and not _have_several_templates(samples):
            break
    return samples


def _have_parts_to_compare(samples: list[SamplePage]) -> bool:
    def has_parts(sample: SamplePage) -> bool:
        page = sample.page
        return bool(sample.regions or page.surroundings or find_labels(page) or find_panel_lines(page))

    return sum(map(has_parts, samples)) > 1


def _have_several_templates(samples: list[SamplePage]) -> bool:
    return 1 < len(group_by_first_line(samples)) <= _MOST_TEMPLATES_PER_LAYOUT


def _choose_urls(pages: list[Candidate]) -> list[str]:
    """One URL for each text, in the order of their hashes; variants of a path come after the other paths."""
    by_text: dict[str, str] = {}
    for url, _, fingerprint in pages:
        if fingerprint is not None:
            by_text[fingerprint] = min(url, by_text.get(fingerprint, url))
    by_path: dict[str, str] = {}
    for url in sorted(by_text.values()):
        by_path.setdefault(url.partition("?")[0], url)
    chosen = heapq.nsmallest(_LARGEST_SAMPLE, by_path.values(), key=_rank)
    if len(chosen) < _LARGEST_SAMPLE:
        variants = set(by_text.values()) - set(chosen)
        chosen += heapq.nsmallest(_LARGEST_SAMPLE - len(chosen), variants, key=_rank)
    return chosen


def _rank(url: str) -> tuple[int, str]:
    """A URL's place in the sample. The host is left out, so that a site gives one sample wherever it is served."""
    path = url.split("/", 3)[-1]
    return xxh3_64_intdigest(path.encode(errors="replace")), url
