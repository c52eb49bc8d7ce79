"""What a migration needs to know of one audit. Texts stay in its file until they are asked for."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import orjson

from dupcrawl.errors import ArgumentError
from dupcrawl.finished_audits.lookup import cut_short, reading_files
from dupcrawl.finished_audits.opening import FinishedAudit
from dupcrawl.model import Outcome
from dupcrawl.report.file_names import PAGES
from dupcrawl.report.formats import PageRow
from dupcrawl.store.frontier import State, unfetched
from dupcrawl.store.traffic import load_traffic
from dupcrawl.urls import key_of, split

_FEWEST_WORDS = 25


@dataclass(slots=True, eq=False)
class Page:
    """A row of an audit. A redirect has the title and text of the page that it ends on."""

    url: str
    final_url: str | None
    outcome: Outcome
    is_indexable: bool  # under its own address
    is_soft_404: bool
    is_listing: bool
    is_preferred: bool  # no copy of it is the better URL to keep
    title: str
    language: str | None
    word_count: int
    text: int | None  # its number among the audit's distinct texts
    clicks: int | None

    @property
    def is_live(self) -> bool:
        """Whether the URL itself gives visitors something."""
        return self.outcome in (Outcome.PAGE, Outcome.NOT_HTML, Outcome.TOO_LARGE) and not self.is_soft_404

    @property
    def has_little_text(self) -> bool:
        return self.is_listing or self.word_count < _FEWEST_WORDS


class AuditedPages:
    def __init__(self, audit: FinishedAudit, name: str) -> None:
        self.summary = audit.summary
        self.is_partial = audit.summary["status"] == "partial"
        self.by_url: dict[str, Page] = {}
        self._store, self._file = audit.store, audit.files / PAGES
        self._text_offsets: list[int] = []
        if self._was_cut_short():
            raise ArgumentError(f"The crawl of {name} is unfinished, so pages would be missed; go on with --resume.")
        with reading_files(audit.files):
            self._read_rows()
        if len(self.by_url) != audit.summary["counts"]["urls"]:
            raise cut_short(audit.files)

    def _was_cut_short(self) -> bool:
        """By Ctrl-C, `max_pages` or the like. A `depth` is the user's own choice."""
        waiting = {State.POSTPONED} if self.summary["options"]["depth"] is not None else {State.POSTPONED, State.QUEUED}
        return self.is_partial and any(state in waiting for _, state, _ in unfetched(self._store))

    def _read_rows(self) -> None:
        numbers: dict[str, int] = {}
        own_names: dict[Page, str] = {}
        offset = 0
        with self._file.open("rb") as lines:
            for line in lines:
                row: PageRow = orjson.loads(line)
                fingerprint = row["exact_content_fingerprint"]
                if fingerprint and fingerprint not in numbers:
                    numbers[fingerprint] = len(numbers)
                    self._text_offsets.append(offset)
                page = self.by_url[row["page_url"]] = _page(row, numbers.get(fingerprint or ""))
                if page.is_indexable and row["canonical_url"] not in (None, page.url):
                    own_names[page] = str(row["canonical_url"])
                offset += len(line)
        for page, canonical in own_names.items():
            page.is_indexable = self.landing(canonical) is page

    def landing(self, url: str) -> Page | None:
        """What a URL answered, or the one that its redirects end on."""
        page = self.by_url.get(url)
        return page and self.by_url.get(page.final_url or "")

    @cached_property
    def origin(self) -> str:
        """The one with most pages."""
        return Counter(
            split(page.url).origin for page in self.by_url.values() if page.outcome == Outcome.PAGE
        ).most_common(1)[0][0]

    @cached_property
    def homes(self) -> set[Page]:
        """The page that each origin's `/` lands on."""
        origins = {split(url).origin for url in self.by_url}
        return {home for origin in origins if (home := self.landing(f"{origin}/")) and home.is_live}

    @property
    def text_count(self) -> int:
        return len(self._text_offsets)

    def texts(self, numbers: Sequence[int]) -> Iterator[str]:
        with self._file.open("rb") as lines:
            for number in numbers:
                lines.seek(self._text_offsets[number])
                yield orjson.loads(lines.readline())["extracted_content_text"]

    def items(self) -> Iterator[tuple[Page, set[Page]]]:
        """Each list, with the pages that it presents."""
        by_key = {key_of(url): url for url in self.by_url}
        for url, reading in self._store.readings():
            page = self.by_url.get(url)
            if page and page.has_little_text and reading.items:
                keys = array("q", reading.items)
                landings = (self.landing(by_key[key]) for key in keys if key in by_key)
                yield page, {item for item in landings if item and item is not page}

    def clicks_without_a_row(self) -> int:
        traffic = load_traffic(self._store) or {}
        return sum(figures.clicks for url, figures in traffic.items() if url not in self.by_url)


def _page(row: PageRow, text: int | None) -> Page:
    return Page(
        url=row["page_url"],
        final_url=row["final_url"],
        outcome=Outcome(row["outcome"]),
        is_indexable=row["indexable"],
        is_soft_404=any(finding["code"] == "soft_404" for finding in row["findings"]),
        is_listing=row["page_type"] == "listing",
        is_preferred=row["preferred_url"] in (None, row["page_url"]),
        title=row["title"] or "",
        language=row["language"],
        word_count=row["word_count"] or 0,
        text=text,
        clicks=row["clicks"],
    )
