"""The lines of `pages.jsonl`, `clusters.jsonl` and `groups.jsonl`, and the summary's tasks."""

import logging
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import cast

from dupcrawl.analysis.duplicates.clusters import Cluster, ClusterKind
from dupcrawl.analysis.duplicates.cross_site_copies import CopyFinder
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Finding, Outcome, Traffic, Visit
from dupcrawl.report.formats import (
    PAGE_FIELDS,
    ClusterRow,
    ContentFields,
    FindingRow,
    GroupRow,
    PageRow,
    RuleRow,
    TaskExample,
    TaskRow,
)
from dupcrawl.rules.judging import Findings
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import batched
from dupcrawl.tasks.plan import Plan
from dupcrawl.tasks.task import Task

logger = logging.getLogger(__name__)

URLS_IN_A_ROW = 100
_TASK_EXAMPLES = 5
_ROWS_AT_ONCE = 200
_NO_TRAFFIC = Traffic(clicks=0, impressions=0)
_NO_CONTENT = cast(ContentFields, dict.fromkeys(ContentFields.__annotations__))


def text_id_of_row(facts: Facts, url: str) -> int | None:
    """The stored text that a URL's row carries. A redirect's is that of the page it ends on."""
    landing = facts.site.landing(url)
    return landing.reading.text_id if landing and landing.reading else None


def finding_row(finding: Finding) -> FindingRow:
    return FindingRow(
        code=finding.code,
        severity=finding.severity,
        message=finding.message,
        actionable=finding.actionable,
        evidence=finding.evidence,
    )


def cluster_row(cluster: Cluster, facts: Facts) -> ClusterRow:
    reference = cluster.preferred_url or cluster.members[0].url
    causes = {cause for member in cluster.members for cause in facts.parameters.differences(member.url, reference)}
    return ClusterRow(
        cluster_id=cluster.id,
        kind=cluster.kind.value,
        size=len(cluster.members),
        urls=[member.url for member in cluster.members],
        resolution=cluster.resolution.value,
        preferred_url=cluster.preferred_url,
        preferred_because=cluster.preferred_because,
        causes=sorted(causes),
        actionable=cluster.is_open,
        accepted_because=cluster.accepted_because,
        unverified_targets=cluster.unverified_targets,
    )


def group_row(group: Cluster) -> GroupRow:
    return GroupRow(
        group_id=group.id,
        kind=group.kind.value,
        size=len(group.members),
        urls=[member.url for member in group.members],
        resolution=group.resolution.value,
        preferred_url=group.preferred_url,
        preferred_because=group.preferred_because,
        actionable=group.is_open,
        accepted_because=group.accepted_because,
    )


def task_row(task: Task) -> TaskRow:
    rule = task.rule
    examples = _varied_examples(task)
    return TaskRow(
        task_id=task.id,
        severity=task.severity.value,
        cause=task.cause,
        change=task.change,
        title=task.advice.title,
        why=task.advice.why,
        action=task.advice.action,
        urls=len(task.urls),
        clicks=task.clicks,
        examples=[TaskExample(url=visit.url, preferred_url=kept) for visit, kept in examples],
        rule=rule and RuleRow(match=rule.match, replace=rule.replace, pairs=rule.pairs, exceptions=rule.exceptions),
        disallow=task.disallow,
        first_seen=None,
    )


def _varied_examples(task: Task) -> list[tuple[Visit, str | None]]:
    """Five copies of one page would show less of a task than one copy each of five."""
    firsts: dict[str, Visit] = {}
    for visit, kept in task.urls.items():
        firsts.setdefault(kept or visit.url, visit)
        if len(firsts) == _TASK_EXAMPLES:
            break
    visits = dict.fromkeys((*firsts.values(), *islice(task.urls, _TASK_EXAMPLES)))
    return [(visit, task.urls[visit]) for visit in sorted(islice(visits, _TASK_EXAMPLES), key=lambda visit: visit.url)]


class PageRows:
    """A row for each URL, in order. Texts are read from the store a few at a time."""

    def __init__(self, facts: Facts, findings: Findings, plan: Plan, store: CrawlData) -> None:
        self._facts = facts
        self._findings = findings
        self._plan = plan
        self._store = store
        self._copy_finder = CopyFinder(facts, store.links)
        stored_fields = {name for visit in facts.site.visits.values() for name in visit.extra or ()}
        self._user_fields = sorted(stored_fields - PAGE_FIELDS)
        for name in sorted(stored_fields & PAGE_FIELDS):  # stored when the name was still free
            logger.warning("A pipeline's field %s is left out, since the rows now have one of that name.", name)

    def __iter__(self) -> Iterator[PageRow]:
        for visits in batched(self._facts.site.visits.values(), _ROWS_AT_ONCE):
            text_ids = {visit: text_id_of_row(self._facts, visit.url) for visit in visits}
            texts = self._store.texts(text_id for text_id in text_ids.values() if text_id is not None)
            for visit, text_id in text_ids.items():
                yield self._row(visit, "" if text_id is None else texts[text_id])

    def _row(self, visit: Visit, text: str) -> PageRow:
        site = self._facts.site
        final_url = site.final_url(visit.url)
        landing = site.landing(visit.url)
        content = _NO_CONTENT
        if landing and landing.outcome == Outcome.PAGE:
            content = self._content(landing, text)
        error = visit.error
        if final_url is None:
            error = "the redirects never end"
        traffic = None if site.traffic is None else site.traffic.get(visit.url, _NO_TRAFFIC)
        is_page = visit.outcome == Outcome.PAGE
        return {
            "page_url": visit.url,
            "final_url": final_url,
            **content,
            "outcome": visit.outcome.value,
            "status": visit.status,
            "error": error,
            "in_sitemap": visit.url in site.sitemaps,
            "indexable": is_page and not visit.noindex,
            "inlinks": self._facts.links.count(visit.url),
            "copies": self._copy_finder.copies_of(visit),
            "findings": [finding_row(finding) for finding in self._findings.of_urls[visit]],
            "task_ids": list(self._plan.task_ids.get(visit, ())),
            "clicks": traffic.clicks if traffic else None,
            "impressions": traffic.impressions if traffic else None,
        }

    def _content(self, page: Visit, text: str) -> ContentFields:
        facts = self._facts
        measures = facts.site.text(page)
        exact = facts.exact.get(page)
        near = facts.near.get(page)
        copies = exact.members if exact else [page]
        partner = facts.partner(page)
        similar = partner or facts.closest_source(page)
        return ContentFields(
            extracted_content_text=text,
            content_text_length=len(text),
            exact_content_fingerprint=measures and measures.fingerprint,
            duplicate_cluster_id=exact.id if exact else None,
            duplicate_cluster_size=len(copies),
            duplicate_urls=[copy.url for copy in copies[:URLS_IN_A_ROW]],
            canonical_url=page.canonical,
            duplicate_content_is_consolidated=exact.is_consolidated if exact else None,
            near_duplicate_cluster_id=near.id if near else None,
            near_duplicate_cluster_size=len(near.members) if near else 1,
            near_duplicate_url=partner and partner.url,
            near_duplicate_similarity=partner and partner.similarity,
            shared_ratio=facts.shared_ratio(page),
            title=page.title,
            word_count=measures.word_count if measures else 0,
            similar_url=similar and similar.url,
            similar_url_similarity=similar and similar.similarity,
            near_search_bounded=facts.was_search_bounded(page),
            page_type="listing" if page in facts.site.listings else "content",
            url_pattern=facts.patterns.of(page),
            language=page.language,
            description=page.description,
            preferred_url=self._plan.preferred_url(page, facts),
            same_body_group_id=facts.clusters.id_of(page, ClusterKind.SAME_BODY),
            rewritten_group_id=facts.clusters.id_of(page, ClusterKind.REWRITTEN),
        )

    def as_written(self, row: PageRow) -> Mapping[str, object]:
        """The row with each field that a pipeline set on any item, so that all rows have the same columns."""
        if not self._user_fields:
            return row
        values = self._facts.site.visits[row["page_url"]].extra or {}
        return {**row, **{name: values.get(name) for name in self._user_fields}}
