"""Put what was learned as CSS selectors, which a user can check, and paste into `content` or `ignore`."""

from collections import Counter

from dupcrawl.content.extraction.positions import selector
from dupcrawl.content.extraction.site_template import LearnedSelector
from dupcrawl.content.learning.feed_summaries import FeedContainer
from dupcrawl.content.learning.induction import TemplateRegion, count_pages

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
        selector=", ".join(selector(box, first.sample.tree) for box in boxes),
        source="template",
        host=host,
        language=language,
        pages=pages,
        evidence=f"{pages} sample pages with different content have {what} here.",
        example=" ".join(first.lines)[:_EXAMPLE_LENGTH],
    )
