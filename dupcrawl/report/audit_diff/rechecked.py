"""Whether the later audit saw all that a finding rested on. Only then does the finding count as fixed."""

from collections.abc import Iterable
from typing import assert_never

from dupcrawl.report.audit_diff.snapshot import Key, Snapshot, has_whole_scope
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Basis


class Recheck:
    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self._old, self._new = old, new
        self._is_whole = has_whole_scope(old, new)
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
            return any(map(self._new.has_answer, evidence["examples"])) and self._saw(evidence["examples"])
        if not self._new.has_answer(key.page_url):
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
                return now.other_canonical is None or (not self._new.is_list and self._saw_target(now.other_canonical))
            case Basis.LINKING_PAGES:
                return now.other_canonical is None or self._saw(evidence["linked_from"])
            case Basis.ALTERNATES:
                return self._saw(link["url"] for link in evidence["links"] if link["url"] in self._old.pages)
            case Basis.MISSING_PAGE_PROBE:
                return now.fingerprint != before.fingerprint or self._new.probed_missing_page(key.page_url)
            case _:
                assert_never(basis)

    def _saw_both_forms(self, urls: list[str]) -> bool:
        probed = {probe["url"] for probe in self._new.conclusive_probes}
        return all(url in probed or self._new.has_answer(url) for url in urls)

    def _read_sitemap(self, url: str) -> bool:
        return self._is_whole and url not in self._unread_sitemaps

    def _saw_target(self, url: str) -> bool:
        target = self._new.pages.get(url)
        final_url = target.final_url if target else None
        return self._saw([url, final_url or url])

    def _saw_cluster(self, cluster_id: str) -> bool:
        if cluster_id not in self._seen_clusters:
            self._seen_clusters[cluster_id] = self._saw(self._old.members[cluster_id])
        return self._seen_clusters[cluster_id]

    def _saw(self, urls: Iterable[str]) -> bool:
        return all(self._new.has_answer(url) if url in self._new.pages else self._is_whole for url in urls)
