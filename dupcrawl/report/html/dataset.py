"""The data that the report's script draws its views from.

A URL is referred to by its number among the listed ones, or spelled out if it is not listed. What there is one of
for each URL is stored by column, which compresses best.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from dupcrawl.analysis.duplicates.clusters import Cluster, ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Finding, Json, Outcome, Visit
from dupcrawl.report import wording
from dupcrawl.report.fates import ENDINGS, GOING, IN_SEARCH, Fate
from dupcrawl.report.html.breakdown import Breakdown
from dupcrawl.report.html.copy_pairs import CopyPair
from dupcrawl.report.html.digest import Digest
from dupcrawl.report.inventory import largest_parts
from dupcrawl.report.rows import task_row
from dupcrawl.report.steps import Step, Steps
from dupcrawl.rules.judging import DUPLICATED_CLASSES, RULES, Findings
from dupcrawl.shortening import clipped
from dupcrawl.tasks.plan import Plan
from dupcrawl.tasks.task import Task

SOURCES_SHOWN = 5
_TITLE_LENGTH = 300
_FACT_LENGTH = 1_000
_EVIDENCE_OF_A_CODE = 5_000
_LINKING_PAGES = 20
_BROKEN_URLS = 5_000  # whose linking pages are named
_DIGITS = 3

Reference = int | str | None


@dataclass
class Contents:
    """Everything that a report could show."""

    facts: Facts
    findings: Findings
    plan: Plan
    fates: dict[Visit, Fate]
    steps: Steps
    digest: Digest
    breakdown: Breakdown
    copy_pairs: list[CopyPair]
    unchecked: dict[str, str]  # why these URLs have no row
    origins: list[str]  # of the start URLs

    @property
    def origin(self) -> str:
        """It is left off the URLs that have it."""
        return self.origins[0]


class Dataset:
    def __init__(self, contents: Contents, listed: list[Visit]) -> None:
        self._contents, self._facts, self._site = contents, contents.facts, contents.facts.site
        self._listed = listed
        self._numbers = {visit.url: number for number, visit in enumerate(listed)}
        self._sentences: dict[str, int] = {}

    def as_json(self) -> Json:
        contents = self._contents
        by_pattern, by_parameter = largest_parts(self._facts)
        return {
            "origin": contents.origin,
            "origins": contents.origins,
            "urlTotal": len(self._site.visits),
            "groupTotal": len(self._facts.clusters.all),
            "copyTotal": len(contents.copy_pairs),
            "hasTraffic": self._site.traffic is not None,
            "words": _words(),
            "urls": self._url_columns(),
            "findingSets": list(self._finding_sets[1]),
            "evidence": dict(self._evidence()),
            "sources": dict(self._sources()),
            "linkingPages": dict(islice(self._linking_pages(), _BROKEN_URLS)),
            "unchecked": {url: self._sentence(reason) for url, reason in contents.unchecked.items()},
            "sitemaps": sorted(set(chain.from_iterable(self._site.sitemaps.values()))),
            "patterns": [[pattern, self._numbered(pages)] for pattern, pages in by_pattern.items()],
            "parameters": [[f"?{name}", self._numbered(pages)] for name, pages in by_parameter.items()],
            "dimensions": [
                {
                    "key": dimension.key,
                    "heading": dimension.heading,
                    "parts": [part.name for part in dimension.parts],
                    "partOf": [dimension.part_of[visit] for visit in self._listed],
                }
                for dimension in contents.breakdown.dimensions
            ],
            "tasks": [self._task(task) for task in contents.plan.tasks],
            "groups": [group for group in map(self._group, self._facts.clusters.all) if group["members"]],
            "copies": [self._copy(pair) for pair in contents.copy_pairs if pair.copy in self._numbers],
            "sentences": list(self._sentences),  # last, as the tasks and groups add to them
        }

    def _refer(self, url: str | None) -> Reference:
        return None if url is None else self._numbers.get(url, url)

    def _numbered(self, visits: list[Visit]) -> list[int]:
        return [self._numbers[visit.url] for visit in visits if visit.url in self._numbers]

    def _linking_pages(self) -> Iterator[tuple[int, list[Reference]]]:
        for number, visit in enumerate(self._listed):
            if visit.outcome == Outcome.HTTP_ERROR or visit in self._site.soft_404s:
                yield number, list(map(self._refer, islice(self._facts.links.sources(visit.url), _LINKING_PAGES)))

    def _sentence(self, text: str) -> int:
        return self._sentences.setdefault(text, len(self._sentences))

    def _url_columns(self) -> Json:
        site, visits, digest = self._site, self._listed, self._contents.digest
        origin = self._contents.origin
        closest = [digest.closest.get(visit.url) for visit in visits]
        texts = [site.text(visit) for visit in visits]
        fates = [self._contents.fates[visit] for visit in visits]
        columns: Json = {
            "address": [_without_origin(visit.url, origin) for visit in visits],
            "title": [clipped(visit.title or "", _TITLE_LENGTH) for visit in visits],
            "outcome": [visit.outcome for visit in visits],
            "status": [visit.status for visit in visits],
            "error": [visit.error and clipped(visit.error, _FACT_LENGTH) for visit in visits],
            "location": [self._refer(visit.location) for visit in visits],
            "class": [digest.classes.get(visit.url) for visit in visits],
            "label": [digest.labels.get(visit.url) for visit in visits],
            "ending": [fate.ending for fate in fates],
            "target": [self._refer(fate.target) for fate in fates],
            "canonical": [self._canonical(visit) for visit in visits],
            "language": [visit.language and clipped(visit.language, _TITLE_LENGTH) for visit in visits],
            "inlinks": [self._facts.links.count(visit.url) for visit in visits],
            "words": [text.word_count if text else 0 for text in texts],
            "text": [site.text_numbers.get(visit) for visit in visits],
            "closest": [page and self._refer(page.url) for page in closest],
            "similarity": [page and round(page.similarity, _DIGITS) for page in closest],
            "band": [digest.band(visit.url) for visit in visits],
            "findings": self._finding_sets[0],
            "isNoindex": [int(visit.noindex) for visit in visits],
            "isListing": [int(visit in site.listings) for visit in visits],
            "isInSitemap": [int(visit.url in site.sitemaps) for visit in visits],
            "isUntranslated": [int(visit in self._contents.breakdown.untranslated) for visit in visits],
        }
        if site.traffic is not None:
            figures = [site.traffic.get(visit.url) for visit in visits]
            columns["clicks"] = [traffic.clicks if traffic else 0 for traffic in figures]
            columns["impressions"] = [traffic.impressions if traffic else 0 for traffic in figures]
        return columns

    def _canonical(self, visit: Visit) -> Reference:
        """True, which compresses better than a number, for a page that names itself."""
        if not visit.declarations:
            return None
        canonical = visit.canonical
        return True if canonical == visit.url else self._refer(canonical)

    @cached_property
    def _finding_sets(self) -> tuple[list[int], dict[tuple[tuple[str, bool], ...], int]]:
        """Each URL's number among the distinct sets of findings, and those sets as codes with `actionable`."""
        sets: dict[tuple[tuple[str, bool], ...], int] = {}
        of_urls = self._contents.findings.of_urls
        keys = (tuple((finding.code, finding.actionable) for finding in of_urls[visit]) for visit in self._listed)
        return [sets.setdefault(key, len(sets)) for key in keys], sets

    def _evidence(self) -> Iterator[tuple[str, list[str] | None]]:
        """By a URL's number and a code. None where there was no room."""
        told: Counter[str] = Counter()
        for number, visit in enumerate(self._listed):
            for finding in self._contents.findings.of_urls[visit]:
                evidence = _not_shown_elsewhere(finding)
                if not evidence:
                    continue
                told[finding.code] += 1
                facts = None
                if told[finding.code] <= _EVIDENCE_OF_A_CODE:
                    facts = [clipped(fact, _FACT_LENGTH) for fact in wording.describe_evidence(evidence)]
                yield f"{number} {finding.code}", facts

    def _sources(self) -> Iterator[tuple[int, Json]]:
        for page, borrowing in self._facts.borrowings.items():
            if page.url in self._numbers:
                sources = [
                    {"url": self._refer(self._facts.url_of_text(text)), "share": round(share, _DIGITS)}
                    for text, share in borrowing.sources[:SOURCES_SHOWN]
                ]
                yield self._numbers[page.url], {"share": round(borrowing.ratio, _DIGITS), "pages": sources}

    def _task(self, task: Task) -> Json:
        numbers = self._numbers
        kept_by_url = {visit.url: kept for visit, kept in task.urls.items() if visit.url in numbers}
        steps_by_url = self._contents.steps.of_task(task.id)
        related = [url for url in steps_by_url if url in numbers and self._site.visits[url] not in task.urls]
        row = task_row(task)
        return {
            **row,
            "titleParts": wording.split_at_addresses(row["title"]),
            "actionParts": wording.split_at_addresses(row["action"]),
            "doneWhen": wording.done_when(row),
            "disallow": wording.disallow_lines(row),
            "members": [numbers[url] for url in kept_by_url],
            "kept": [self._refer(kept) for kept in kept_by_url.values()],
            "related": [numbers[url] for url in related] if task.urls else [],
            # For the members, and then for the related URLs.
            "steps": [
                [self._step(step, url, kept_by_url.get(url)) for step in steps_by_url.get(url, ())]
                for url in (*kept_by_url, *related)
            ],
        }

    def _step(self, step: Step, subject: str, kept: str | None) -> Json:
        """Without what the URL's own line says already."""
        shown: Json = {"advice": self._sentence(step.advice)}
        if step.url != subject:
            shown["url"] = self._refer(step.url)
        if step.target:
            shown["target"] = True if step.target == kept else self._refer(step.target)
        if step.places and step.places != (subject,):
            shown["places"] = [self._refer(place) for place in step.places]
            shown["placeCount"] = step.place_count
        return shown

    def _group(self, cluster: Cluster) -> Json:
        members = [member for member in cluster.members if member.url in self._numbers]
        settled = wording.why_settled(cluster)
        kept = [page for page in cluster.preferred_pages if self._contents.fates[page].ending in IN_SEARCH]
        group = {
            "id": cluster.id,
            "kind": cluster.kind,
            "size": len(cluster.members),
            "members": [self._numbers[member.url] for member in members],
            "keep": self._refer(self._url_to_keep(cluster)),
            "kept": [self._refer(page.url) for page in kept],
            "because": self._sentence(cluster.preferred_because),
            "settled": self._sentence(settled) if settled else None,
            "unverified": cluster.unverified_targets[:1],
        }
        if cluster.kind != ClusterKind.EXACT:
            partners = [self._facts.partner(member, cluster.kind) for member in members]
            group["partners"] = [partner and self._refer(partner.url) for partner in partners]
            group["similarities"] = [partner and round(partner.similarity, _DIGITS) for partner in partners]
        return group

    def _url_to_keep(self, cluster: Cluster) -> str | None:
        """None where the preferred URL will not be in search results, as when all members are noindex."""
        visit = self._site.visits.get(cluster.preferred_url or "")
        is_shown = visit is None or visit.outcome != Outcome.PAGE or self._contents.fates[visit].ending in IN_SEARCH
        return cluster.preferred_url if is_shown else None

    def _copy(self, pair: CopyPair) -> Json:
        return {
            "original": self._refer(pair.original),
            "copy": self._refer(pair.copy),
            "ofOriginal": pair.of_original and round(pair.of_original, _DIGITS),
            "ofCopy": pair.of_copy and round(pair.of_copy, _DIGITS),
            "credit": pair.credit or "none",
            "creditBack": pair.credit_back,
        }


def _not_shown_elsewhere(finding: Finding) -> Json:
    """The evidence, unless the views of a group or of shared text show it better."""
    evidence = finding.evidence
    if "cluster_id" not in evidence and "sources" not in evidence:
        return evidence
    return {"accepted_because": evidence["accepted_because"]} if "accepted_because" in evidence else {}


def _without_origin(url: str, origin: str) -> str:
    return url[len(origin) :] if url.startswith(f"{origin}/") else url


def _words() -> Json:
    return {
        "classes": wording.CLASSES,
        "duplicatedClasses": DUPLICATED_CLASSES,
        "endings": ENDINGS,
        "going": GOING,
        "notation": wording.split_at_addresses(wording.NOTATION),
        "outcomes": wording.OUTCOMES,
        "kinds": wording.GROUP_KINDS,
        "findings": {
            code: {"name": rule.name, "severity": rule.severity, "meaning": rule.meaning}
            for code, rule in RULES.items()
        },
    }
