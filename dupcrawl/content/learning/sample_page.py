"""A page of the sample that a template is learned from."""

from dataclasses import dataclass

from dupcrawl.content.extraction.page.outline import Outline
from dupcrawl.content.extraction.template.regions import Region
from dupcrawl.content.parsing.html import Tree

# A sentence recurs if this share of the pages has it: under a half, so that a layout may have two or three templates,
# such as translations.
RECURRING_SHARE = 0.3
FEWEST_PAGES = 3
# A line of this many characters is running text, not a label.
LONG_LINE = 80
MOST_LINES = 400


@dataclass(eq=False)
class SamplePage:
    """A page after the rules that need no learning."""

    page: Outline
    regions: list[Region]

    @property
    def tree(self) -> Tree:
        return self.page.tree

    @property
    def heading_text(self) -> str:
        return " ".join(self.page.kept(self.page.heading)) if self.page.heading else ""
