"""Template induction: which regions of a group of pages repeat, without taking a farm's repeated body for one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import Box, Outline
from dupcrawl.content.extraction.page.positions import checksum, position_key, step
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.boilerplate import SIDE_COLUMN
from dupcrawl.content.extraction.template.regions import Region, is_bar, sentences
from dupcrawl.content.extraction.template.site_template import KNOWN_SHARE, Template, known_size
from dupcrawl.content.learning.content_boxes import find_content_boxes
from dupcrawl.content.learning.sample_page import FEWEST_PAGES, LONG_LINE, MOST_LINES, RECURRING_SHARE, SamplePage
from dupcrawl.content.shingles import words

# Without a group of links, this share of the pages that have it, and of all distinct pages, must still differ.
_DISTINCT_SHARE_OF_HOLDERS = 0.7
_DISTINCT_SHARE_OF_ALL = 0.6
# Amounts of prose, in characters.
_PHRASE = 40
_PARAGRAPH = 160

ContentBoxes = dict[SamplePage, Box]


class Occurrence(NamedTuple):
    """A region on one page."""

    sample: SamplePage
    region: Region

    @property
    def lines(self) -> list[str]:
        """The region's kept lines, or all if the page has dropped the region already."""
        page, box = self.sample.page, self.region.box
        return page.kept(box) or page.lines[box.start : box.end]


class TemplateRegion(NamedTuple):
    """A position that holds template, with the places that show it."""

    key: int
    template: Template
    occurrences: list[Occurrence]


def induce(samples: list[SamplePage]) -> list[TemplateRegion]:
    """Find the template regions of pages that share a layout, or a host and a language."""
    samples = [sample for sample in samples if sample.regions]
    found = _induce(samples, is_subset=False)
    # A template in a rare, undeclared language is outvoted above, but its pages open alike.
    for group in group_by_first_line(samples):
        if len(group) < len(samples):
            found += _induce(group, is_subset=True)
    return found


def group_by_first_line(samples: list[SamplePage]) -> list[list[SamplePage]]:
    """Group pages by their first line. A page that has <main>, or opens with its heading, is in no group."""
    groups: dict[str, list[SamplePage]] = defaultdict(list)
    for sample in samples:
        page = sample.page
        kept = page.kept_line_numbers()
        if not kept or page.main:
            continue
        if page.heading is None or kept[0] < page.heading.start:
            groups[phrases.without_figures(page.lines[kept[0]])].append(sample)
    return list(groups.values())


def count_pages(occurrences: list[Occurrence]) -> int:
    return len({occurrence.sample for occurrence in occurrences})


def _induce(samples: list[SamplePage], *, is_subset: bool) -> list[TemplateRegion]:
    if len(samples) <= 1:
        return []
    content = find_content_boxes(samples)
    distinct = _one_for_each_content(samples, content)
    found = list(_repeated_text(distinct, content))
    # Few or selected pages prove little: what they share is template only if it is on both sides of their own text.
    is_weak_evidence = is_subset or len(distinct) < FEWEST_PAGES
    if is_weak_evidence and not _surrounds_content(found, content):
        return []
    return found + list(_side_links(samples, len(distinct)))


def _one_for_each_content(samples: list[SamplePage], content: ContentBoxes) -> list[SamplePage]:
    """The first page with each content. If all its URLs counted, that content would pass for template."""
    by_text = {tuple(sample.page.kept(content[sample])): sample for sample in reversed(samples)}
    return list(reversed(by_text.values()))


def _surrounds_content(found: list[TemplateRegion], content: ContentBoxes) -> bool:
    is_before = [region.box.start < content[sample].start for each in found for sample, region in each.occurrences]
    return any(is_before) and not all(is_before)


def _repeated_text(samples: list[SamplePage], content: ContentBoxes) -> Iterator[TemplateRegion]:
    """The positions outside the content where most pages have nearly the same text, outermost first."""
    heading_words = {sample: set(words(sample.heading_text.lower())) for sample in samples}
    headings_with = Counter(word for found in heading_words.values() for word in found)
    fewest_pages = FEWEST_PAGES if len(samples) >= FEWEST_PAGES else 2
    # Once a box is known to repeat, the regions inside it are not judged again.
    repeating: dict[SamplePage, list[Box]] = defaultdict(list)
    for key, everywhere in _text_regions_by_position(samples, content).items():
        seen = [one for one in everywhere if not any(box.holds(one.region.box) for box in repeating[one.sample])]
        pages = count_pages(seen)
        fewest = max(fewest_pages, pages * RECURRING_SHARE)
        if pages < fewest:
            continue
        at_edge = sum(_is_at_edge(sample.page, region.box, content[sample]) for sample, region in seen)
        is_edge = at_edge > len(seen) / 2
        known = _recurring_sentences(seen, fewest, any_figures=is_edge)
        if not known:
            continue

        matches = []
        for occurrence in seen:
            sample, box, lines = occurrence.sample, occurrence.region.box, occurrence.lines
            if sum(known_size(line, known, is_edge) for line in lines) < KNOWN_SHARE * sample.page.size(box):
                continue
            repeating[sample].append(box)
            subject = {word for word in heading_words[sample] if headings_with[word] < fewest}
            if not _names_the_subject(lines, subject, known):
                matches.append(occurrence)
        if count_pages(matches) >= max(fewest, pages / 2):
            template = Template(_recurring_sentences(matches, fewest, any_figures=is_edge), is_edge)
            yield TemplateRegion(key, template, matches)


def _text_regions_by_position(samples: list[SamplePage], content: ContentBoxes) -> dict[int, list[Occurrence]]:
    by_position: dict[int, list[Occurrence]] = defaultdict(list)
    for sample in samples:
        for region in sample.regions:
            if region.is_links or region.box.line_count > MOST_LINES:
                continue
            if region.box.holds(content[sample]) or content[sample].holds(region.box):
                continue
            by_position[region.key].append(Occurrence(sample, region))
    return by_position


def _recurring_sentences(occurrences: list[Occurrence], fewest: float, *, any_figures: bool) -> frozenset[int]:
    """The checksums of the sentences that at least `fewest` pages have here."""
    by_page: dict[SamplePage, set[str]] = defaultdict(set)
    for occurrence in occurrences:
        found = [sentence for line in occurrence.lines for sentence in sentences(line)]
        by_page[occurrence.sample].update(found)
        if any_figures:
            by_page[occurrence.sample].update(map(phrases.without_figures, found))
    counts = Counter(sentence for found in by_page.values() for sentence in found)
    return frozenset(checksum(sentence) for sentence, count in counts.items() if count >= fewest)


def _is_at_edge(page: Outline, box: Box, content: Box) -> bool:
    """Whether the box opens the page or closes it at a distance from the content, as headers and footers do."""
    if box.end <= content.start:
        is_first = all(page.reasons[: box.start])
        return is_first and not box.holds(page.heading)
    is_apart = page.prose_between(content.end, box.start) > 0 or page.prose(box) >= _PARAGRAPH
    is_last = page.prose_between(box.end, len(page.lines)) < _PHRASE
    return is_apart and is_last


def _names_the_subject(lines: list[str], subject: set[bytes], known: frozenset[int]) -> bool:
    """Whether words of the page's own heading are filled into the paragraphs. A farm does that; a template does not."""
    for line in lines:
        if len(line) < LONG_LINE:
            continue
        for sentence in sentences(line):
            if checksum(sentence) in known or phrases.STAMP.match(sentence):
                continue
            if not subject.isdisjoint(words(sentence.lower())):
                return True
    return False


def _side_links(samples: list[SamplePage], distinct_pages: int) -> Iterator[TemplateRegion]:
    """The groups of links that most pages have, unless they are what tells those pages apart."""
    by_position: dict[int, dict[SamplePage, Region]] = defaultdict(dict)
    for sample in samples:
        groups = [region for region in sample.regions if region.is_links]
        for group in groups:
            is_nested = any(other.box is not group.box and other.box.holds(group.box) for other in groups)
            if not is_nested:
                by_position[group.key].setdefault(sample, group)
    for key, holders in by_position.items():
        occurrences = [Occurrence(sample, region) for sample, region in holders.items()]
        other_texts = {_long_lines_outside(sample.page, region.box) for sample, region in occurrences}
        fewest = max(FEWEST_PAGES, _DISTINCT_SHARE_OF_HOLDERS * len(holders), _DISTINCT_SHARE_OF_ALL * distinct_pages)
        if len(other_texts) >= fewest:
            yield TemplateRegion(key, Template(), occurrences)


def _long_lines_outside(page: Outline, box: Box) -> tuple[str, ...]:
    outside = (page.lines[at] for at in page.kept_line_numbers() if not box.holds_line(at))
    return tuple(line for line in outside if len(line) >= LONG_LINE)


def induce_side_columns(samples: list[SamplePage]) -> Iterator[TemplateRegion]:
    """The positions where several pages dropped a side column with the same lines.

    One page alone keeps a column that is most of its text, since that may be a list's items.
    """
    by_position: dict[int, list[Occurrence]] = defaultdict(list)
    for sample in samples:
        for box in sample.page.named:
            if (
                box.kinds & names.SIDE
                and box.line_count <= MOST_LINES
                and sample.page.reasons[box.start] == SIDE_COLUMN
            ):
                key = position_key(box)
                by_position[key].append(Occurrence(sample, Region(key, box, is_links=True)))
    for key, occurrences in by_position.items():
        fewest = max(FEWEST_PAGES, RECURRING_SHARE * count_pages(occurrences))
        if known := _recurring_sentences(occurrences, fewest, any_figures=False):
            yield TemplateRegion(key, Template(known, is_side_column=True), occurrences)


def induce_link_bars(samples: list[SamplePage]) -> Iterator[TemplateRegion]:
    """The positions where several pages dropped a bar, with the lines that recur in it.

    One page alone drops links only beside a text that outweighs them, so a very short page keeps "Previous" and "Next".
    """
    by_position: dict[int, list[Occurrence]] = defaultdict(list)
    for sample in samples:
        for box in sample.page.surroundings:
            if is_bar(sample.page, box):
                key = position_key(box)
                by_position[key].append(Occurrence(sample, Region(key, box, is_links=True)))
    for key, occurrences in by_position.items():
        pages_with: dict[str, set[SamplePage]] = defaultdict(set)
        for occurrence in occurrences:
            for line in occurrence.lines:
                pages_with[line].add(occurrence.sample)
        fewest = max(FEWEST_PAGES, RECURRING_SHARE * count_pages(occurrences))
        recurring = frozenset(checksum(line) for line, pages in pages_with.items() if len(pages) >= fewest)
        # A site in many languages has too few pages of each in the sample for any line to recur.
        is_named = step(occurrences[0].region.box) != occurrences[0].region.box.tag
        is_usual = count_pages(occurrences) >= max(FEWEST_PAGES, len(samples) / 2)
        always = is_named and is_usual
        if recurring or always:
            yield TemplateRegion(key, Template(bar_lines=recurring, is_bar=always), occurrences)
