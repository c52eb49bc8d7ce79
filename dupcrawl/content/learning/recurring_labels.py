"""Which badges, notices and words of forms recur on pages with different content."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.content.extraction.template.labels import Field, find_labels
from dupcrawl.content.learning.sample_page import FEWEST_PAGES, LONG_LINE, RECURRING_SHARE, SamplePage

# A figure that changes more often than this numbers the page, as in "Episode 12".
_FEWEST_PAGES_PER_VALUE = 1.5
# A line by a field is the form's, and no text that some products share, if this share of the field's pages has it.
_NEARLY_ALL = 0.8


class LabelOnPage(NamedTuple):
    sample: SamplePage
    at: int

    @property
    def text(self) -> str:
        return self.sample.page.lines[self.at]


def recurring_labels(samples: list[SamplePage]) -> Iterator[tuple[int, list[LabelOnPage]]]:
    """The key of each label that is template, with one page for each content that has it."""
    by_key: dict[int, dict[int, LabelOnPage]] = defaultdict(dict)
    contents = set()
    fields: dict[int, list[Field]] = defaultdict(list)
    with_field: dict[str, set[int]] = defaultdict(set)
    for sample in samples:
        labels = find_labels(sample.page)
        content = _hash_of_other_lines(sample, {label.at for label in labels})
        contents.add(content)
        for key, at, field in labels:
            if field:
                fields[key].append(field)
                with_field[field.name].add(content)
            by_key[key].setdefault(content, LabelOnPage(sample, at))

    candidates = {key: list(found.values()) for key, found in by_key.items()}
    candidates = {key: found for key, found in candidates.items() if _is_shared(found)}
    common = {key for key, found in candidates.items() if len(found) >= RECURRING_SHARE * len(contents)}
    # "Version: Next" goes with "Version: 2.0", though fewer pages have it.
    captions = {_caption(candidates[key][0].text) for key in common}
    for key, found in candidates.items():
        is_notice = len(found[0].text) >= LONG_LINE / 2 and found[0].text.endswith(".")
        if key in fields:
            goes_with_field = len(found) >= _NEARLY_ALL * len(with_field[fields[key][0].name])
            if goes_with_field and not all(field.may_be_description for field in fields[key]):
                yield key, found
        elif key in common or is_notice or _caption(found[0].text) in captions:
            yield key, found


def _hash_of_other_lines(sample: SamplePage, labels: set[int]) -> int:
    page = sample.page
    return hash(tuple(page.lines[at] for at in page.kept_line_numbers() if at not in labels))


def _is_shared(found: list[LabelOnPage]) -> bool:
    values = {label.text for label in found}
    return len(found) >= max(FEWEST_PAGES, _FEWEST_PAGES_PER_VALUE * len(values))


def _caption(line: str) -> str:
    return line.partition(":")[0]
