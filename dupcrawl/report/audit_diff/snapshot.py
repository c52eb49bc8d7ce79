"""What a comparison needs of one audit."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.duplicates.clusters import FINDING_CODES
from dupcrawl.analysis.structure.probes import MISSING, ProbeResult
from dupcrawl.model import GONE, Json, Outcome, Severity, is_temporary_error
from dupcrawl.options.table import Options
from dupcrawl.report.formats import ClusterRow, FindingRow, GroupRow, PageRow, Summary
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.urls import site_of

_SCOPE_OPTIONS = ("start", "allow", "deny", "depth", "subdomains", "ignore_params", "follow_actions")
_UNANSWERED_PROBES = ("no_answer", "blocked")


class Key(NamedTuple):
    """A finding about a whole site has the site's address as its `page_url`."""

    page_url: str
    code: str


class Answer(NamedTuple):
    """What one URL answered. As in its row, a redirect has the text and the canonical of the page that it ends on."""

    outcome: str
    status: int | None
    final_url: str | None
    is_indexable: bool = False
    fingerprint: str | None = None
    title: str | None = None
    canonical: str | None = None
    other_canonical: str | None = None
    is_listing: bool = False
    in_sitemap: bool = False
    clicks: int = 0
    codes: tuple[str, ...] = ()  # of its findings, handled or not
    is_faultless: bool = False  # none of them is above a notice
    is_copy: bool = False  # it competes with a page of its text, whether or not the user accepts that
    task_ids: tuple[str, ...] = ()

    @property
    def is_page(self) -> bool:
        return self.outcome == Outcome.PAGE

    @property
    def is_answered(self) -> bool:
        if self.outcome == Outcome.REDIRECT:
            return self.final_url is not None
        if self.outcome == Outcome.HTTP_ERROR:
            return self.status in GONE
        return self.outcome in (Outcome.PAGE, Outcome.NOT_HTML)


class Crawl(NamedTuple):
    """For what the files do not say: robots.txt, links, and the URLs that were found and not fetched."""

    site: Site
    store: CrawlData


class Snapshot:
    """`read_rows` is called again for the few texts that are compared, so that none has to be held."""

    def __init__(
        self,
        summary: Summary,
        read_rows: Callable[[], Iterable[PageRow]],
        clusters: Iterable[ClusterRow],
        groups: Iterable[GroupRow] = (),
    ) -> None:
        self.summary, self.read_rows = summary, read_rows
        self.crawl: Crawl | None = None
        self.members: dict[str, list[str]] = {}
        self.pages: dict[str, Answer] = {}
        self.served_as: dict[str, str] = {}  # in a folder: for a URL without a row, the one that has its file
        self.evidence: dict[Key, Json] = {}  # of the actionable findings
        self.severities: dict[str, str] = {}
        self._preferred_urls: dict[str, str | None] = {}
        self._add_clusters(clusters, groups)
        for finding in summary["findings"]:
            self._add_finding(finding["evidence"]["site"], finding)
        for row in read_rows():
            self._add_row(row)

    def is_whole(self) -> bool:
        """Whether there is a row for each URL that the summary counts, and each cluster that a finding names."""
        named = {evidence["cluster_id"] for evidence in self.evidence.values() if "cluster_id" in evidence}
        return len(self.pages) >= self.summary["counts"]["urls"] and named <= self.members.keys()

    @property
    def is_complete(self) -> bool:
        return self.summary["status"] == "complete"

    @property
    def is_list(self) -> bool:
        return not self.summary["options"]["start"]

    @cached_property
    def conclusive_probes(self) -> list[ProbeResult]:
        return [
            probe
            for probe in self.summary["probes"]
            if probe["result"] not in _UNANSWERED_PROBES and not is_temporary_error(probe["status"])
        ]

    def probed_missing_page(self, url: str) -> bool:
        return any(
            probe["variant"] == MISSING and site_of(probe["url"]) == site_of(url) for probe in self.conclusive_probes
        )

    def has_answer(self, url: str) -> bool:
        return url in self.pages and self.pages[url].is_answered

    def is_closed_to_googlebot(self, url: str) -> bool:
        if self.crawl:
            return url in self.crawl.site.closed_to_googlebot
        return url in self.pages and self.pages[url].outcome == Outcome.BLOCKED

    def final_url(self, url: str) -> str:
        """Where a URL's redirects end, as far as the audit knows."""
        final_url = (self.pages[url].final_url if url in self.pages else None) or url
        return self.served_as.get(final_url, final_url)

    def preferred_url(self, url: str) -> str | None:
        """The URL to keep for a page, or for the page that a redirect ends on."""
        return self._preferred_urls.get(self.final_url(url))

    def _add_clusters(self, clusters: Iterable[ClusterRow], groups: Iterable[GroupRow]) -> None:
        by_id: dict[str, ClusterRow | GroupRow] = {}
        by_id.update((cluster["cluster_id"], cluster) for cluster in sorted(clusters, key=lambda row: row["kind"]))
        by_id.update((group["group_id"], group) for group in groups)
        self.members = {name: cluster["urls"] for name, cluster in by_id.items()}
        # Of a page's exact cluster, near cluster and groups, the first that is unresolved decides.
        for cluster in sorted(by_id.values(), key=lambda row: not row["actionable"]):
            for url in cluster["urls"]:
                self._preferred_urls.setdefault(url, cluster["preferred_url"])

    def _add_row(self, row: PageRow) -> None:
        url = row["page_url"]
        self.pages[url] = _answer(row)
        for finding in row["findings"]:
            self._add_finding(url, finding)
        # The row knows better, since it minds the page's language. In an old audit it may be a pipeline's field.
        preferred: object = row.get("preferred_url")
        is_member = isinstance(preferred, str) and preferred in self._preferred_urls
        if is_member and url in self._preferred_urls:
            self._preferred_urls[url] = str(preferred)

    def _add_finding(self, url: str, finding: FindingRow) -> None:
        if finding["actionable"]:
            self.evidence[Key(url, finding["code"])] = finding["evidence"]
            self.severities[finding["code"]] = finding["severity"]


def has_whole_scope(old: Snapshot, new: Snapshot) -> bool:
    """Only a whole crawl of the same scope shows that nothing leads to a URL any more."""
    return new.is_complete and not new.is_list and not differing_options(old, new, _SCOPE_OPTIONS)


def differing_options(old: Snapshot, new: Snapshot, names: Iterable[str]) -> list[str]:
    """An option that an earlier version lacked counts as having had its default."""
    before, now = (Options().shown() | snapshot.summary["options"] for snapshot in (old, new))
    return [name for name in names if before[name] != now[name]]


def _answer(row: PageRow) -> Answer:
    canonical, findings = row["canonical_url"], row["findings"]
    return Answer(
        outcome=row["outcome"],
        status=row["status"],
        final_url=row["final_url"],
        is_indexable=row["indexable"],
        fingerprint=row["exact_content_fingerprint"],
        title=row["title"],
        canonical=canonical,
        other_canonical=None if canonical == row["page_url"] else canonical,
        is_listing=row.get("page_type") == "listing",
        in_sitemap=row["in_sitemap"],
        clicks=row.get("clicks") or 0,
        codes=tuple(finding["code"] for finding in findings),
        is_faultless=all(finding["severity"] == Severity.NOTICE for finding in findings),
        is_copy=any(
            finding["code"] in FINDING_CODES.values()
            and (finding["actionable"] or "accepted_because" in finding["evidence"])
            for finding in findings
        ),
        task_ids=tuple(row.get("task_ids", ())),
    )
