"""Put what was learned as CSS selectors, which a user can check, and paste into `content` or `ignore`."""

from collections import Counter

from dupcrawl.content.extraction.page.outline import LOOSE_TEXT, Box
from dupcrawl.content.extraction.page.positions import element_selector, selector
from dupcrawl.content.extraction.template.site_template import LearnedSelector
from dupcrawl.content.learning.feed_summaries import FeedContainer
from dupcrawl.content.learning.induction import TemplateRegion, count_pages
from dupcrawl.content.learning.recurring_labels import LabelOnPage
from dupcrawl.content.learning.sample_page import SamplePage
from dupcrawl.content.learning.shared_panels import PanelOnPage

_EXAMPLE_LENGTH = 200
_PAGES_THAT_VOTE = 3


def describe_feed_container(container: FeedContainer, host: str, language: str) -> LearnedSelector:
    votes = Counter(selector(box, sample.tree) for sample, box in container.boxes[:_PAGES_THAT_VOTE])
    css, _ = votes.most_common(1)[0]
    first, box = container.boxes[0]
    if first.page.heading and not box.holds(first.page.heading):
        css = f"{selector(first.page.heading, first.tree)}, {css}"
    pages = len(container.boxes)
    return LearnedSelector(
        kind="content",
        selector=css,
        source="feed",
        host=host,
        language=language,
        pages=pages,
        evidence=f"The feed's summaries of {pages} pages were found in this element.",
        example=" ".join(first.page.lines[box.start : box.end])[:_EXAMPLE_LENGTH],
    )


def describe_template_region(found: TemplateRegion, host: str, language: str) -> LearnedSelector:
    first = found.occurrences[0]
    boxes = [region.box for sample, region in found.occurrences if sample is first.sample]
    pages = count_pages(found.occurrences)
    what = "a group of links beside their own text" if first.region.is_links else "nearly the same text"
    return LearnedSelector(
        kind="ignore",
        selector=", ".join(filter(None, (_region_selector(first.sample, box) for box in boxes))),
        source="template",
        host=host,
        language=language,
        pages=pages,
        evidence=f"{pages} sample pages with different content have {what} here.",
        example=" ".join(first.lines)[:_EXAMPLE_LENGTH],
    )


def describe_label(labels: list[LabelOnPage], host: str, language: str) -> LearnedSelector:
    return LearnedSelector(
        kind="ignore",
        selector=_line_selector(labels[0].sample, labels[0].at),
        source="template",
        host=host,
        language=language,
        pages=len(labels),
        evidence=f"{len(labels)} sample pages with different content have this label.",
        example=labels[0].text[:_EXAMPLE_LENGTH],
    )


def describe_panel(panels: list[PanelOnPage], host: str, language: str) -> LearnedSelector:
    sample, panel = panels[0]
    return LearnedSelector(
        kind="ignore",
        selector=selector(panel, sample.tree),
        source="template",
        host=host,
        language=language,
        pages=len(panels),
        evidence=f"{len(panels)} sample pages with different content have the same text in this tab.",
        example=" ".join(sample.page.kept(panel))[:_EXAMPLE_LENGTH],
    )


def describe_change(lines: list[LabelOnPage], host: str, language: str) -> LearnedSelector:
    return describe_label(lines, host, language) | {
        "source": "second_fetch",
        "evidence": f"This line had changed on {len(lines)} of the pages that were fetched twice.",
    }


def _region_selector(sample: SamplePage, box: Box) -> str:
    if box.tag == LOOSE_TEXT:
        return _line_selector(sample, box.start) if box.line_count == 1 else ""
    return selector(box, sample.tree)


def _line_selector(sample: SamplePage, at: int) -> str:
    """The selector of the element that has just this line's text, or "" if the line has no element to itself."""
    owner, words = sample.page.owners[at], sample.page.lines[at].split()
    if owner.line_count == 1:
        return selector(owner, sample.tree)
    for child in owner.node.iter():
        if child.text().split() == words:
            return element_selector(child, sample.tree)
    return ""
