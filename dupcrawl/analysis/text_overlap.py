"""How much of one page's text another page holds. Each pair of texts is compared once."""

from collections.abc import Iterable

import numpy as np

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.similarity.corpus import Corpus
from dupcrawl.content.shingles import overlap
from dupcrawl.model import Visit


class TextOverlap:
    def __init__(self, site: Site, corpus: Corpus) -> None:
        self._numbers, self._corpus = site.text_numbers, corpus
        self._common: dict[tuple[int, int], int] = {}

    def measure(self, pairs: Iterable[tuple[Visit, Visit]]) -> None:
        """Compare many pairs at once, which is quicker than to ask for them one by one."""
        numbers = self._numbers
        texts = {(numbers[page], numbers[holder]) for page, holder in pairs if page in numbers and holder in numbers}
        new = sorted(pair for pair in texts if pair[0] != pair[1] and pair not in self._common)
        own, others = np.array(new, np.int64).reshape(-1, 2).T
        self._common.update(zip(new, self._corpus.overlaps(own, others).tolist(), strict=True))

    def share_held(self, page: Visit, holder: Visit) -> float:
        """The share of the page's shingles that `holder` has too. A page without text loses nothing anywhere."""
        text, other = self._numbers.get(page), self._numbers.get(holder)
        if text is None or text == other:
            return 1.0
        if other is None:
            return 0.0
        corpus = self._corpus
        if (text, other) not in self._common:
            self._common[text, other] = overlap(*corpus.source.shingles(corpus.ids[[text, other]].tolist()))
        return self._common[text, other] / int(corpus.sizes[text])
