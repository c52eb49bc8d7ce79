"""Two audits' actionable findings, sorted into fixed, new, open and not rechecked.

A finding counts as fixed only if the later audit saw everything that it rested on.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, assert_never

from dupcrawl.analysis.structure.probes import MISSING, ProbeResult
from dupcrawl.model import GONE, Json, Outcome, Severity, is_temporary_error
from dupcrawl.options.table import Options, Use, options_for
from dupcrawl.report.formats import ClusterRow, FindingRow, GroupRow, PageRow, Summary, TaskRow
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Basis
from dupcrawl.urls import site_of

_SCOPE_OPTIONS = ("start", "allow", "deny", "depth", "subdomains", "ignore_params", "follow_actions")
_UNANSWERED_PROBES = ("no_answer", "blocked")


class Key(NamedTuple):
    """A finding about a whole site has the site's address as its `page_url`."""

    page_url: str
    code: str


class Changes(NamedTuple):
    fixed: list[Key]
    new: list[Key]
    open: list[Key]
    not_rechecked: list[Key]


class TaskChange(NamedTuple):
    """The URLs of a task in each audit."""

    task_id: str
    title: str
    old: int
    new: int


class _Seen(NamedTuple):
    is_answered: bool
    is_page: bool
    final_url: str | None
    fingerprint: str | None
    title: str | None
    canonical: str | None
    other_canonical: str | None
    in_sitemap: bool


class Snapshot:
    """What a comparison needs of one audit's files."""

    def __init__(
        self, summary: Summary, rows: Iterable[PageRow], clusters: Iterable[ClusterRow], groups: Iterable[GroupRow] = ()
    ) -> None:
        self.summary = summary
        self.members: dict[str, list[str]] = {}
        self.pages: dict[str, _Seen] = {}
        self.evidence: dict[Key, Json] = {}
        self.severities: dict[str, str] = {}
        self.sound_pages: list[str] = []  # indexable, and without any finding above a notice
        self._preferred_urls: dict[str, str | None] = {}
        self._add_clusters(clusters, groups)
        for finding in summary["findings"]:
            self._add_finding(finding["evidence"]["site"], finding)
        for row in rows:
            self._add_row(row)

    def is_whole(self) -> bool:
        """Whether there is a row for each URL that the summary counts, and each cluster that a finding names."""
        named = {evidence["cluster_id"] for evidence in self.evidence.values() if "cluster_id" in evidence}
        return len(self.pages) >= self.summary["counts"]["urls"] and named <= self.members.keys()

    def preferred_url(self, url: str) -> str | None:
        """The URL to keep for a page, or for the page that a redirect ends on."""
        final_url = self.pages[url].final_url if url in self.pages else None
        return self._preferred_urls.get(final_url) if final_url else None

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
        self.pages[url] = _seen(row)
        for finding in row["findings"]:
            self._add_finding(url, finding)
        if row["indexable"] and all(finding["severity"] == Severity.NOTICE for finding in row["findings"]):
            self.sound_pages.append(url)
        # The row knows better, since it minds the page's language. In an old audit it may be a pipeline's field.
        preferred: object = row.get("preferred_url")
        is_member = isinstance(preferred, str) and preferred in self._preferred_urls
        if is_member and url in self._preferred_urls:
            self._preferred_urls[url] = str(preferred)

    def _add_finding(self, url: str, finding: FindingRow) -> None:
        if finding["actionable"]:
            self.evidence[Key(url, finding["code"])] = finding["evidence"]
            self.severities[finding["code"]] = finding["severity"]


def compare(old: Snapshot, new: Snapshot) -> Changes:
    changes = Changes([], sorted(new.evidence.keys() - old.evidence.keys()), [], [])
    recheck = _Recheck(old, new)
    for key in sorted(old.evidence):
        if key in new.evidence:
            changes.open.append(key)
        elif recheck.covers(key):
            changes.fixed.append(key)
        else:
            changes.not_rechecked.append(key)
    return changes


def compare_tasks(old: Snapshot, new: Snapshot) -> list[TaskChange]:
    """The new audit's tasks in their order, then those that are gone."""
    before = {task["task_id"]: task for task in old.summary["tasks"]}
    now = {task["task_id"]: task for task in new.summary["tasks"]}
    gone = [task for task_id, task in before.items() if task_id not in now]

    def count_urls(task_id: str, tasks: dict[str, TaskRow]) -> int:
        return tasks[task_id]["urls"] if task_id in tasks else 0

    return [
        TaskChange(
            task_id=task["task_id"],
            title=task["title"],
            old=count_urls(task["task_id"], before),
            new=count_urls(task["task_id"], now),
        )
        for task in (*now.values(), *gone)
    ]


def lost_pages(old: Snapshot, new: Snapshot) -> list[str]:
    """The old audit's sound pages that the new one has no answer for."""
    return [url for url in old.sound_pages if url not in new.pages or not new.pages[url].is_answered]


def cautions(old: Snapshot, new: Snapshot) -> Iterator[str]:
    if old.pages.keys().isdisjoint(new.pages):
        yield "The two audits have no URL in common, so nothing was rechecked."
    if new.summary["status"] != "complete":
        yield "The new audit is partial; what it did not fetch is not rechecked."
    # Each night may bring another file of traffic.
    judging = [option.name for option in options_for(Use.ANALYSIS) if option.name != "traffic"]
    if names := _differing(old, new, judging):
        yield f"The audits differ in {', '.join(names)}, so findings may have changed where the site has not."


class _Recheck:
    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self._old, self._new = old, new
        self._is_list = not new.summary["options"]["start"]
        # Only a whole crawl of the same scope shows that nothing leads to a URL any more.
        self._is_whole = (
            new.summary["status"] == "complete" and not self._is_list and not _differing(old, new, _SCOPE_OPTIONS)
        )
        self._probes = [probe for probe in new.summary["probes"] if _is_conclusive(probe)]
        self._unread_sitemaps = set(new.summary["unread_sitemaps"])
        self._seen_clusters: dict[str, bool] = {}

    def covers(self, key: Key) -> bool:
        """Whether the new audit would have had this finding, were the fault still there."""
        if key.code not in RULES:
            return False
        basis = RULES[key.code].rests_on
        evidence = self._old.evidence[key]
        if basis == Basis.MIRRORED_PAIRS:
            return any(self._saw_both_forms(pair) for pair in evidence["examples"])
        if basis == Basis.EXAMPLE_PAGES:
            return any(map(self._answered, evidence["examples"])) and self._saw(evidence["examples"])
        if not self._answered(key.page_url):
            return False
        before, now = self._old.pages[key.page_url], self._new.pages[key.page_url]
        if basis == Basis.SITEMAP:
            return now.in_sitemap or self._read_sitemap(evidence["sitemap"])
        if not now.is_page:
            return True
        match basis:
            case Basis.PAGE_ALONE:
                return True
            case Basis.CLUSTER:
                return self._saw_cluster(evidence["cluster_id"])
            case Basis.CLUSTER_WITHOUT_CANONICAL:
                return now.canonical is not None or self._saw_cluster(evidence["cluster_id"])
            case Basis.SOURCES:
                return self._saw(source["url"] for source in evidence["sources"])
            case Basis.SAME_TITLE:
                return now.title != before.title or self._saw(evidence["also_on"])
            case Basis.SAME_DESCRIPTION:
                return self._saw(evidence["also_on"])
            case Basis.CANONICAL_TARGET:
                return now.other_canonical is None or self._saw_target(now.other_canonical)
            case Basis.LINKS_TO_TARGET:
                return now.other_canonical is None or (not self._is_list and self._saw_target(now.other_canonical))
            case Basis.LINKING_PAGES:
                return now.other_canonical is None or self._saw(evidence["linked_from"])
            case Basis.ALTERNATES:
                return self._saw(link["url"] for link in evidence["links"] if link["url"] in self._old.pages)
            case Basis.MISSING_PAGE_PROBE:
                return now.fingerprint != before.fingerprint or self._probed_missing_page(key.page_url)
            case _:
                assert_never(basis)

    def _saw_both_forms(self, urls: list[str]) -> bool:
        probed = {probe["url"] for probe in self._probes}
        return all(url in probed or self._answered(url) for url in urls)

    def _read_sitemap(self, url: str) -> bool:
        return self._is_whole and url not in self._unread_sitemaps

    def _saw_target(self, url: str) -> bool:
        target = self._new.pages.get(url)
        final_url = target.final_url if target else None
        return self._saw([url, final_url or url])

    def _probed_missing_page(self, url: str) -> bool:
        return any(probe["variant"] == MISSING and site_of(probe["url"]) == site_of(url) for probe in self._probes)

    def _saw_cluster(self, cluster_id: str) -> bool:
        if cluster_id not in self._seen_clusters:
            self._seen_clusters[cluster_id] = self._saw(self._old.members[cluster_id])
        return self._seen_clusters[cluster_id]

    def _saw(self, urls: Iterable[str]) -> bool:
        return all(self._answered(url) if url in self._new.pages else self._is_whole for url in urls)

    def _answered(self, url: str) -> bool:
        return url in self._new.pages and self._new.pages[url].is_answered


def _is_conclusive(probe: ProbeResult) -> bool:
    return probe["result"] not in _UNANSWERED_PROBES and not is_temporary_error(probe["status"])


def _seen(row: PageRow) -> _Seen:
    canonical = row["canonical_url"]
    return _Seen(
        is_answered=_is_answered(row),
        is_page=row["outcome"] == Outcome.PAGE,
        final_url=row["final_url"],
        fingerprint=row["exact_content_fingerprint"],
        title=row["title"],
        canonical=canonical,
        other_canonical=None if canonical == row["page_url"] else canonical,
        in_sitemap=row["in_sitemap"],
    )


def _is_answered(row: PageRow) -> bool:
    if row["outcome"] == Outcome.REDIRECT:
        return row["final_url"] is not None
    if row["outcome"] == Outcome.HTTP_ERROR:
        return row["status"] in GONE
    return row["outcome"] in (Outcome.PAGE, Outcome.NOT_HTML)


def _differing(old: Snapshot, new: Snapshot, names: Iterable[str]) -> list[str]:
    """An option that an earlier version lacked counts as having had its default."""
    before, now = (Options().shown() | snapshot.summary["options"] for snapshot in (old, new))
    return [name for name in names if before[name] != now[name]]
