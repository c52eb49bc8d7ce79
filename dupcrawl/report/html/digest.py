"""What the report remembers of the rows as they pass: no texts, and only examples of findings."""

from collections import Counter, defaultdict
from typing import NamedTuple

from dupcrawl.analysis.cross_site_copies import Copy
from dupcrawl.model import Json, Outcome
from dupcrawl.report.formats import PageRow
from dupcrawl.urls import site_of

BINS = 20
_EXAMPLES = 100


class Member(NamedTuple):
    title: str | None
    canonical: str | None
    indexable: bool
    inlinks: int
    fingerprint: str | None
    partner: str | None
    similarity: float | None


class Shared(NamedTuple):
    url: str
    title: str | None
    evidence: Json


class Digest:
    def __init__(self) -> None:
        self.first_url = ""
        self.members: dict[str, Member] = {}
        self.shared: list[Shared] = []
        self.copies: dict[str, list[Copy]] = {}
        self.moved: dict[str, str] = {}  # URLs that redirect to another site
        self.examples: dict[str, list[tuple[str, Json]]] = defaultdict(list)  # of actionable findings, by code
        self.repeats: list[tuple[str, str]] = []  # a page with an open finding, and the page that it repeats
        self.similarities: Counter[int] = Counter()  # by bin

    def add(self, row: PageRow) -> None:
        url = row["page_url"]
        repeated = None
        for finding in row["findings"]:
            if finding["actionable"]:
                code, evidence = finding["code"], finding["evidence"]
                if len(examples := self.examples[code]) < _EXAMPLES:
                    examples.append((url, evidence))
                if code == "exact_duplicate" and evidence["preferred_url"] != url:
                    repeated = evidence["preferred_url"]
                elif code == "near_duplicate":
                    repeated = repeated or evidence["url"]
                elif code == "shared_content":
                    self.shared.append(Shared(url, row["title"], evidence))
                    repeated = repeated or next((source["url"] for source in evidence["sources"]), None)
        if repeated:
            self.repeats.append((url, repeated))
        if row["outcome"] == Outcome.PAGE:
            self._add_page(url, row)
        elif row["final_url"] and site_of(row["final_url"]) != site_of(url):
            self.moved[url] = row["final_url"]

    def _add_page(self, url: str, row: PageRow) -> None:
        self.first_url = self.first_url or url
        if row["duplicate_cluster_id"] or row["near_duplicate_cluster_id"]:
            self.members[url] = Member(
                row["title"],
                row["canonical_url"],
                row["indexable"],
                row["inlinks"],
                row["exact_content_fingerprint"],
                row["near_duplicate_url"],
                row["near_duplicate_similarity"],
            )
        if (similarity := row["similar_url_similarity"]) is not None:
            # The margin keeps a similarity of exactly 0.7 out of the bin below it.
            self.similarities[min(int(similarity * BINS + 1e-9), BINS - 1)] += 1
        if row["copies"]:
            self.copies[url] = row["copies"]
