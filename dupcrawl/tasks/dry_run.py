"""Lays rows of `fixes.csv` over the stored crawl, and judges the result by the audit's own rules.

No change alters a text, so nothing is searched for again: clusters only lose members, and are resolved anew.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, fields, replace
from http import HTTPStatus
from typing import NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.duplicates.clusters import ClusterKind, Clusters
from dupcrawl.analysis.duplicates.rivalry import Rivalry
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.references.canonicals import check_canonicals
from dupcrawl.analysis.references.hreflang import Hreflangs
from dupcrawl.model import Declaration, Finding, Hreflang, Outcome, Severity, Visit
from dupcrawl.rules.judging import RULES, Findings, judge
from dupcrawl.rules.rule import Action, Basis
from dupcrawl.tasks.task import Fix

_ABOUT_REFERENCES = (Action.CANONICAL, Action.SITEMAP, Action.HREFLANG)


class Forecast(NamedTuple):
    """What the next audit would count."""

    exact: int
    near: int
    has_critical: bool


@dataclass
class Trial:
    """The site as it would be. `facts` holds only inside the dry run."""

    facts: Facts
    findings: Findings

    def forecast(self) -> Forecast:
        findings = self.findings
        classes = [findings.page_class(page) for page in self.facts.site.pages if findings.of_urls[page]]
        found = (finding for of_one in (findings.of_sites, *findings.of_urls.values()) for finding in of_one)
        has_critical = any(finding.actionable and finding.severity == Severity.CRITICAL for finding in found)
        return Forecast(classes.count("exact"), classes.count("near"), has_critical)

    def harmed(self, before: Findings) -> Iterator[Visit]:
        """The URLs with a new fault in a canonical, a sitemap entry or an hreflang link."""
        for visit, findings in self.findings.of_urls.items():
            if findings is not before.of_urls[visit]:
                known = {finding.code for finding in before.of_urls[visit]}
                new = (finding for finding in findings if finding.actionable and finding.code not in known)
                if any(
                    finding.severity != Severity.NOTICE and RULES[finding.code].fix in _ABOUT_REFERENCES
                    for finding in new
                ):
                    yield visit


@contextmanager
def dry_run(facts: Facts, findings: Findings, fixes: Iterable[Fix]) -> Iterator[Trial]:
    """Visits are changed in place, since all that is known of them is kept by their identity, and put back after."""
    edits = _Edits(facts.site)
    try:
        links = facts.links.relinked((fix.url, fix.target) for fix in filter(edits.make, fixes))
        if not edits.count:
            yield Trial(facts, findings)
            return
        after, rejudged = reassess(replace(facts, site=edits.site, links=links), edits.touched)
        rejudged.update(visit for visit, found in findings.of_urls.items() if any(map(_rests_on_others, found)))
        again = judge(after, (visit for visit in rejudged if visit in findings.of_urls))
        yield Trial(after, Findings(findings.of_urls | again.of_urls, again.of_sites))
    finally:
        edits.undo()


def _rests_on_others(finding: Finding) -> bool:
    """Whether a change to pages outside the URL's clusters can mend it."""
    return finding.actionable and RULES[finding.code].rests_on not in (
        Basis.PAGE_ALONE,
        Basis.CLUSTER,
        Basis.CLUSTER_WITHOUT_CANONICAL,
    )


def reassess(facts: Facts, changed: set[Visit]) -> tuple[Facts, set[Visit]]:
    """The facts once these URLs have changed or are accepted, and all URLs whose findings that may change."""
    site, old = facts.site, facts
    canonicals, hreflangs = check_canonicals(site, facts.overlap), Hreflangs(site)
    rivalry = Rivalry(site, facts.links, canonicals, hreflangs, facts.lists)
    facts = replace(facts, canonicals=canonicals, hreflangs=hreflangs, rivalry=rivalry, clusters=Clusters())
    touched = changed | {page for page, was in old.canonicals.items() if was.landing in changed}
    for url, links in hreflangs.links.items():
        if hreflangs.working.of(url) != old.hreflangs.working.of(url) or any(
            site.visits.get(link.url) in changed for link in links
        ):
            touched.add(site.visits[url])
    affected, builder = set(touched), facts.cluster_builder
    for kind in ClusterKind:
        clusters = []
        for cluster in old.clusters.of_kinds((kind,)):
            if touched.isdisjoint(cluster.members):
                clusters.append(cluster)
                continue
            affected.update(cluster.members)
            members = [member for member in cluster.members if member.outcome == Outcome.PAGE]
            if len(members if kind == ClusterKind.EXACT else set(map(site.fingerprint, members))) > 1:
                clusters.append(replace(builder.cluster(kind, members, facts.clusters), id=cluster.id))
        facts.clusters.add(clusters)
    facts.borrowings = {
        page: borrowing
        for page, borrowing in old.borrowings.items()
        if any(holder.reading and rivalry.competes(holder) for holder in site.holders[borrowing.sources[0][0]])
    }
    return facts, affected


class _Edits:
    def __init__(self, site: Site) -> None:
        self.count = 0
        self.touched: set[Visit] = set()
        self.site = replace(site, sitemaps=dict(site.sitemaps), sitemap_hreflangs=dict(site.sitemap_hreflangs))
        self.site.holders, self.site.text_numbers, self.site.by_key = site.holders, site.text_numbers, site.by_key
        self._probes = {probe.url: probe for probe in site.probes}
        self._originals: dict[Visit, Visit] = {}

    def make(self, fix: Fix) -> bool:
        """Make a fix, or return True for one that changes a link, of which only the counts are known here."""
        self.count += fix.action != Action.ADVICE
        if fix.action == Action.SITEMAP:
            self._relist(fix)
        elif fix.action == Action.HREFLANG:
            self._retarget(fix)
        elif fix.action == Action.CANONICAL:
            self._edited(fix.url).declarations = (Declaration(fix.target or "", fix.target, "tag"),)
        elif fix.action == Action.NOINDEX:
            self._edited(fix.url).noindex = True
        elif fix.action == Action.REDIRECT:
            self._answer(fix.url, Outcome.REDIRECT, HTTPStatus.MOVED_PERMANENTLY, fix.target)
        elif fix.action == Action.REMOVE:
            self._answer(fix.url, Outcome.HTTP_ERROR, HTTPStatus.GONE, None)
        return fix.action == Action.LINK

    def undo(self) -> None:
        for visit, original in self._originals.items():
            _fill(visit, original)

    def _edited(self, url: str) -> Visit:
        visit = self.site.visits.get(url) or self._probes[url]
        if visit not in self._originals:
            self._originals[visit] = copy(visit)
            self.touched.add(visit)
        return visit

    def _answer(self, url: str, outcome: Outcome, status: int, location: str | None) -> None:
        visit = self._edited(url)
        _fill(visit, Visit(url, visit.kind, outcome, status, location=location))

    def _relist(self, fix: Fix) -> None:
        sitemaps = self.site.sitemaps.pop(fix.url, None)
        self.site.sitemap_hreflangs.pop(fix.url, None)
        self.touched.add(self.site.visits[fix.url])
        if sitemaps and fix.target:
            self.site.sitemaps.setdefault(fix.target, sitemaps)
            self.touched.add(self.site.visits[fix.target])

    def _retarget(self, fix: Fix) -> None:
        def changed(links: Iterable[Hreflang]) -> list[Hreflang]:
            new = {fix.url: fix.target}
            return [
                link._replace(url=url, is_relative=False) if link.url in new else link
                for link in links
                if (url := new.get(link.url, link.url))
            ]

        page = self.site.visits[fix.subject or ""]
        if fix.on_page == page.url:
            self._edited(page.url).hreflangs = tuple(changed(page.hreflangs))
        else:
            self.site.sitemap_hreflangs[page.url] = changed(self.site.sitemap_hreflangs.get(page.url, ()))
            self.touched.add(page)


def _fill(visit: Visit, source: Visit) -> None:
    for field in fields(Visit):
        setattr(visit, field.name, getattr(source, field.name))
