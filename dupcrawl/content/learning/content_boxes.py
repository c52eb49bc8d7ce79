"""Find each sample page's content box: the part that is never taken for template, even if its text repeats."""

from collections import Counter

from dupcrawl.content.extraction.page.outline import CONTAINERS, Box, Outline
from dupcrawl.content.extraction.template.regions import sentences
from dupcrawl.content.learning.sample_page import LONG_LINE, MOST_LINES, RECURRING_SHARE, SamplePage

# Sizes in characters.
_PHRASE = 40
_ENOUGH_OWN_TEXT = 160
_LONG_CONTENT = 500

_MOST_OF_OWN_TEXT = 0.7


def find_content_boxes(samples: list[SamplePage]) -> dict[SamplePage, Box]:
    """For each page, its <main> or else the box around its heading and the text that few other pages have."""
    first_guesses = {sample: sample.page.main or _heading_container(sample.page) for sample in samples}
    if all(sample.page.main for sample in samples):
        return first_guesses

    texts = {sample: _sentences_by_line(sample.page) for sample in samples}
    distinct = {_identity(sample.page, first_guesses[sample], texts[sample]): sample for sample in samples}
    pages_with: Counter[str] = Counter()
    for sample in distinct.values():
        pages_with.update({sentence for line in texts[sample].values() for sentence in line})
    common = max(2, len(distinct) * RECURRING_SHARE)
    heading_is_site_name = len({sample.heading_text for sample in samples}) == 1

    boxes = {}
    for sample in samples:
        own_sizes = {
            at: sum(len(sentence) for sentence in line if pages_with[sentence] < common)
            for at, line in texts[sample].items()
        }
        page = sample.page
        boxes[sample] = page.main or _content_box(page, first_guesses[sample], own_sizes, heading_is_site_name)
    return boxes


def _heading_container(page: Outline) -> Box:
    """The smallest box with the main heading and some other text."""
    if page.heading is None:
        return page.body
    heading_size = page.size(page.heading)
    return next((box for box in page.heading.lineage() if page.size(box) > heading_size), page.body)


def _sentences_by_line(page: Outline) -> dict[int, list[str]]:
    """The sentences of the kept lines; of a long page, only its start and its end."""
    kept = page.kept_line_numbers()
    if len(kept) > MOST_LINES:
        half = MOST_LINES // 2
        kept = kept[:half] + kept[-half:]
    return {at: sentences(page.lines[at]) for at in kept}


def _identity(page: Outline, guess: Box, text: dict[int, list[str]]) -> tuple[str, ...]:
    """The lines that make a page what it is: the long ones, and those near its heading."""
    near_heading = range(0) if guess is page.body else range(guess.start, guess.end)
    return tuple(page.lines[at] for at in text if len(page.lines[at]) >= LONG_LINE or at in near_heading)


def _content_box(page: Outline, guess: Box, own_sizes: dict[int, int], heading_is_site_name: bool) -> Box:
    """Correct the heading's container by where the page's own text is. `own_sizes` gives its amount by line."""
    heading = page.heading
    if heading:
        own_sizes = {at: size for at, size in own_sizes.items() if not heading.holds_line(at)}
    own_text = _size_within(guess, own_sizes)
    is_whole_page = page.size(guess) == page.size(page.body)
    if heading_is_site_name:
        is_misleading = is_whole_page or not own_text
    else:
        is_led_by_heading = heading is not None and heading.parent is guess
        is_misleading = is_whole_page and not is_led_by_heading
    if is_misleading:
        return _container_of_own_text(page, own_sizes)
    if own_text >= LONG_LINE or page.size(guess) >= _LONG_CONTENT:
        return guess
    # A heading with a slogan is no content: the body that follows it is, even if it repeats.
    least = page.size(guess) + LONG_LINE
    return next((box for box in guess.lineage() if page.size(box) >= least), page.body)


def _container_of_own_text(page: Outline, own_sizes: dict[int, int]) -> Box:
    """The smallest container of most of the prose that only this page has; the body if there is little."""
    prose = {
        at: size for at, size in own_sizes.items() if size >= _PHRASE and page.linked[at] < len(page.lines[at]) / 2
    }
    total = sum(prose.values())
    if total < _ENOUGH_OWN_TEXT:
        return page.body
    longest = max(prose, key=lambda at: prose[at])
    for box in page.owners[longest].lineage():
        if box.tag in CONTAINERS and _size_within(box, prose) >= _MOST_OF_OWN_TEXT * total:
            return box
    return page.body


def _size_within(box: Box, sizes: dict[int, int]) -> int:
    return sum(size for at, size in sizes.items() if box.holds_line(at))
