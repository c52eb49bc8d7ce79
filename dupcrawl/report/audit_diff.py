"""Two audits' actionable findings, sorted into fixed, new, open and not rechecked.

A finding counts as fixed only if the later audit saw everything that it rested on.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dupcrawl.analysis.probes import MISSING
from dupcrawl.model import Json, Outcome
from dupcrawl.options.table import Use, options_for
from dupcrawl.urls import site_of

_GONE = (404, 410)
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


class _Seen(NamedTuple):
    is_answered: bool
    is_page: bool
    final_url: str | None
    fingerprint: str | None
    title: str | None
    canonical: str | None
    in_sitemap: bool


class Snapshot:
    """What a comparison needs of one audit's files."""

    def __init__(self, summary: Json, rows: Iterable[Json], clusters: Iterable[Json]) -> None:
        self.summary = summary
        self.members = {cluster["cluster_id"]: cluster["urls"] for cluster in clusters}
        self.pages: dict[str, _Seen] = {}
        self.evidence = {Key(f["evidence"]["site"], f["code"]): f["evidence"] for f in _actionable(summary)}
        for row in rows:
            self.pages[row["page_url"]] = _seen(row)
            self.evidence.update({Key(row["page_url"], f["code"]): f["evidence"] for f in _actionable(row)})


def compare(old: Snapshot, new: Snapshot) -> Changes:
    changes = Changes([], sorted(new.evidence.keys() - old.evidence.keys()), [], [])
    recheck = _Recheck(old, new)
    for key in sorted(old.evidence):
        if key in new.evidence:
            changes.open.append(key)
        else:
            (changes.fixed if recheck.covers(key) else changes.not_rechecked).append(key)
    return changes


def cautions(old: Snapshot, new: Snapshot) -> Iterator[str]:
    if old.pages.keys().isdisjoint(new.pages):
        yield "The two audits have no URL in common, so nothing was rechecked."
    if new.summary["status"] != "complete":
        yield "The new audit is partial; what it did not fetch is not rechecked."
    if names := _differing(old, new, (option.name for option in options_for(Use.ANALYSIS))):
        yield f"The audits differ in {', '.join(names)}, so findings may have changed where the site has not."


class _Recheck:
    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self._old, self._new = old, new
        self._is_list = not new.summary["options"]["start"]
        # Only a whole crawl of the same scope shows that nothing leads to a URL any more.
        self._is_whole = (
            new.summary["status"] == "complete" and not self._is_list and not _differing(old, new, _SCOPE_OPTIONS)
        )
        self._probes = [
            probe
            for probe in new.summary["probes"]
            if probe["result"] not in _UNANSWERED_PROBES and (probe["status"] or 0) < 500 and probe["status"] != 429
        ]
        self._seen_clusters: dict[str, bool] = {}

    def covers(self, key: Key) -> bool:
        """Whether the new audit would have had this finding, were the fault still there."""
        evidence = self._old.evidence[key]
        if key.code == "site_mirror":
            probed = {probe["url"] for probe in self._probes}
            return any(all(url in probed or self._answered(url) for url in pair) for pair in evidence["examples"])
        if key.code == "canonical_foreign_host":
            return any(map(self._answered, evidence["examples"])) and self._saw(evidence["examples"])
        if not self._answered(key.page_url):
            return False
        before, now = self._old.pages[key.page_url], self._new.pages[key.page_url]
        if key.code == "sitemap_not_canonical":
            is_unread = any(evidence["sitemap"] in warning for warning in self._new.summary["warnings"])
            return now.in_sitemap or (self._is_whole and not is_unread)
        return not now.is_page or self._saw_the_others(key, evidence, before, now)

    def _saw_the_others(self, key: Key, evidence: Json, before: _Seen, now: _Seen) -> bool:
        if "cluster_id" in evidence:
            return (key.code == "canonical_missing" and bool(now.canonical)) or self._saw_cluster(
                evidence["cluster_id"]
            )
        if "target" in evidence:
            if now.canonical in (None, key.page_url):
                return True
            if key.code == "canonical_unlinked" and self._is_list:
                return False
            target = self._new.pages.get(now.canonical)
            needs_target = key.code not in ("canonical_insecure", "canonical_external")
            return not needs_target or self._saw([now.canonical, (target and target.final_url) or now.canonical])
        match key.code:
            case "shared_content":
                return self._saw(source["url"] for source in evidence["sources"])
            case "duplicate_title" | "duplicate_description":
                return (key.code == "duplicate_title" and now.title != before.title) or self._saw(evidence["also_on"])
            case "linked_not_canonical":
                return now.canonical in (None, key.page_url) or self._saw(evidence["linked_from"])
            case "soft_404":
                probed = {site_of(probe["url"]) for probe in self._probes if probe["variant"] == MISSING}
                return site_of(key.page_url) in probed or now.fingerprint != before.fingerprint
        return True

    def _saw_cluster(self, cluster_id: str) -> bool:
        if cluster_id not in self._seen_clusters:
            self._seen_clusters[cluster_id] = self._saw(self._old.members[cluster_id])
        return self._seen_clusters[cluster_id]

    def _saw(self, urls: Iterable[str]) -> bool:
        return all(self._answered(url) if url in self._new.pages else self._is_whole for url in urls)

    def _answered(self, url: str) -> bool:
        return url in self._new.pages and self._new.pages[url].is_answered


def _actionable(holder: Json) -> Iterator[Json]:
    return (finding for finding in holder["findings"] if finding["actionable"])


def _seen(row: Json) -> _Seen:
    outcome = row["outcome"]
    is_answered = (
        outcome in (Outcome.PAGE, Outcome.NOT_HTML)
        or (outcome == Outcome.REDIRECT and row["final_url"] is not None)
        or (outcome == Outcome.HTTP_ERROR and row["status"] in _GONE)
    )
    fields = ("final_url", "exact_content_fingerprint", "title", "canonical_url", "in_sitemap")
    return _Seen(is_answered, outcome == Outcome.PAGE, *(row[name] for name in fields))


def _differing(old: Snapshot, new: Snapshot, names: Iterable[str]) -> list[str]:
    return [name for name in names if old.summary["options"].get(name) != new.summary["options"].get(name)]
