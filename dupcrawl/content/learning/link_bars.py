"""Carry over to short pages what long ones show: which bars of links at their top and bottom are no content.

One page alone drops links only beside a text that outweighs them, so a very short page keeps "Previous" and "Next".
"""

from collections import defaultdict
from collections.abc import Iterator

from dupcrawl.content.extraction.page.positions import checksum, position_key, step
from dupcrawl.content.extraction.template.regions import Region, is_bar
from dupcrawl.content.extraction.template.site_template import Template
from dupcrawl.content.learning.induction import Occurrence, TemplateRegion, count_pages
from dupcrawl.content.learning.sample_page import FEWEST_PAGES, RECURRING_SHARE, SamplePage


def induce_link_bars(samples: list[SamplePage]) -> Iterator[TemplateRegion]:
    """The positions where several pages dropped a bar, with the lines that recur in it."""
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
