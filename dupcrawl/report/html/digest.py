"""What the report notes of the rows as they pass, because only the rows have worked it out."""

from collections import Counter, defaultdict

from dupcrawl.analysis.duplicates.cross_site_copies import Copy
from dupcrawl.analysis.facts import SimilarPage
from dupcrawl.model import Outcome
from dupcrawl.report.formats import PageRow
from dupcrawl.report.summary import class_of_row
from dupcrawl.report.wording import text_label

BANDS = 10


class Digest:
    def __init__(self) -> None:
        self.classes: dict[str, str] = {}  # by URL, as are the others
        self.labels: dict[str, str] = {}
        self.classes_by_code: dict[str, Counter[str]] = defaultdict(Counter)  # of the actionable findings
        self.closest: dict[str, SimilarPage] = {}
        self.copies: dict[str, list[Copy]] = {}

    def add(self, row: PageRow) -> None:
        if row["outcome"] != Outcome.PAGE:
            return
        url = row["page_url"]
        self.classes[url] = page_class = class_of_row(row)
        self.labels[url] = text_label(page_class, row)
        for finding in row["findings"]:
            if finding["actionable"]:
                self.classes_by_code[finding["code"]][page_class] += 1
        if row["similar_url"] and row["similar_url_similarity"] is not None:
            self.closest[url] = SimilarPage(row["similar_url"], row["similar_url_similarity"])
        if row["copies"]:
            self.copies[url] = row["copies"]

    def band(self, url: str) -> int | None:
        """Which tenth of the scale a page's similarity to its closest other falls in."""
        closest = self.closest.get(url)
        if closest is None:
            return None
        # The margin keeps a similarity of exactly 0.7 out of the band below it.
        return min(int(closest.similarity * BANDS + 1e-9), BANDS - 1)

    def pages_by_band(self) -> Counter[int | None]:
        return Counter(map(self.band, self.closest))

    def classes_from(self, similarity: float) -> Counter[str]:
        return Counter(self.classes[url] for url, closest in self.closest.items() if closest.similarity >= similarity)
