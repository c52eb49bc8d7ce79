"""Which text in closed tabs is the shop's, like its delivery terms, and no description that some products share."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.content.extraction.page.outline import Box
from dupcrawl.content.extraction.template.panels import find_panel_lines
from dupcrawl.content.learning.sample_page import FEWEST_PAGES, RECURRING_SHARE, SamplePage

_NEARLY_ALL = 0.8
# With this many pages a smaller share is enough, since a shop may have other terms for bulky goods.
_MANY_PAGES = 8


class PanelOnPage(NamedTuple):
    sample: SamplePage
    panel: Box


def shared_panels(samples: list[SamplePage]) -> Iterator[tuple[int, list[PanelOnPage]]]:
    """The key of each line that is template, with one page for each content that has it."""
    by_key: dict[int, dict[int, PanelOnPage]] = defaultdict(dict)
    contents = set()
    for sample in samples:
        if lines := find_panel_lines(sample.page):
            content = hash(tuple(sample.page.kept(sample.page.body)))
            contents.add(content)
            for key, _, panel in lines:
                by_key[key].setdefault(content, PanelOnPage(sample, panel))
    fewest = min(_NEARLY_ALL * len(contents), max(_MANY_PAGES, RECURRING_SHARE * len(contents)))
    for key, found in by_key.items():
        if len(found) >= max(FEWEST_PAGES, fewest):
            yield key, list(found.values())
