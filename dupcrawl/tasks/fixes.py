"""Each redirect, canonical, internal link and sitemap entry to change."""

from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.analysis.canonicals import sound_target
from dupcrawl.analysis.clusters import Cluster, ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.probes import describe_probes
from dupcrawl.model import Visit
from dupcrawl.rules.judging import Findings
from dupcrawl.tasks import advice
from dupcrawl.tasks.advice import OTHER_LANGUAGE, OTHER_SITE, SIMILAR_PAGES, SOFT_404
from dupcrawl.tasks.causes import causes_of
from dupcrawl.tasks.redirects import Redirect

_COVERED_BY_CLUSTERS = ("canonical_missing", "canonical_unlinked", "canonical_external")
_MENDED_BY_FINAL_URL = ("canonical_to_redirect", "canonical_chain", "canonical_relative", "canonical_fragment")


class Fix(NamedTuple):
    action: str  # redirect, canonical, link, sitemap or advice
    url: str
    target: str | None
    cause: str
    advice: str
    on_page: str | None = None  # the page or sitemap that holds the reference
    review: bool = False


class FixList:
    """Made one by one, since a large site has more fixes than should be held in memory."""

    def __init__(self, facts: Facts, findings: Findings, redirects: dict[str, Redirect]) -> None:
        self._facts = facts
        self._findings = findings
        self._redirects = redirects

    def __iter__(self) -> Iterator[Fix]:
        for cluster in self._facts.clusters:
            yield from self._for_cluster(cluster)
        for visit in self._facts.site.visits.values():
            yield from self._for_url(visit)
        for finding in self._findings.of_sites:
            if finding.actionable:
                yield Fix("advice", finding.evidence["site"], None, finding.code, advice.FOR_FINDING[finding.code])
        for probe in describe_probes(self._facts.site):
            if probe["result"] == "duplicate":
                yield Fix(
                    "advice", probe["url"], probe["variant_of"], f"probe:{probe['variant']}", advice.UNLINKED_VARIANT
                )

    def _for_cluster(self, cluster: Cluster) -> Iterator[Fix]:
        target = cluster.preferred_url
        competitors = self._facts.competitors(cluster)
        for member in competitors:
            cause = " ".join(sorted(causes_of(self._facts, member, cluster)))
            if member.url in self._redirects:
                yield Fix("redirect", member.url, target, cause, advice.REDIRECT)
            elif cause == SOFT_404:
                continue
            elif cause == OTHER_SITE:
                # Which of the two is the original cannot be told from the pages.
                yield Fix("advice", member.url, target, cause, advice.FOR_CAUSE[cause].action, review=True)
            elif cause == OTHER_LANGUAGE:
                yield Fix("advice", member.url, target, cause, advice.FOR_CAUSE[cause].action)
            elif cluster.kind == ClusterKind.NEAR:
                yield Fix("advice", member.url, target, cause, advice.FOR_CAUSE[SIMILAR_PAGES].action)
            else:
                yield Fix("canonical", member.url, target, cause, advice.NAME_CANONICAL, review=True)
        if competitors and cluster.kind == ClusterKind.EXACT and self._facts.site.visits[target].names_other_canonical:
            yield Fix("canonical", target, target, "preferred_url", advice.NAME_ITSELF, review=True)

    def _for_url(self, visit: Visit) -> Iterator[Fix]:
        site = self._facts.site
        codes = [finding.code for finding in self._findings.actionable(visit)]
        is_moved = visit.url in self._redirects
        if is_moved:
            yield from self._links_to(visit, "redirect")
        elif "linked_not_canonical" in codes and self._may_be_relinked(visit):
            yield from self._links_to(visit, "linked_not_canonical")
        if "sitemap_not_canonical" in codes or (is_moved and visit.url in site.sitemaps):
            replacement = self._replacement(visit.url)
            sentence = advice.RELIST if replacement else advice.UNLIST
            yield Fix("sitemap", visit.url, replacement, "sitemap_not_canonical", sentence, site.sitemaps[visit.url][0])
        if visit.location in self._redirects:
            target = self._redirects[visit.location].target
            yield Fix("advice", visit.url, target, "redirect_chain", advice.SHORTEN_CHAIN)
        if is_moved:
            return
        for code in codes:
            if code.startswith("canonical_") and code not in _COVERED_BY_CLUSTERS:
                mended = self._replacement(visit.canonical or visit.url) if code in _MENDED_BY_FINAL_URL else None
                yield Fix("canonical", visit.url, mended, code, advice.FOR_FINDING[code], review=True)
            elif code in ("thin_content", "soft_404"):
                yield Fix("advice", visit.url, None, code, advice.FOR_FINDING[code])

    def _links_to(self, visit: Visit, cause: str) -> Iterator[Fix]:
        target = self._settled(visit.url)
        for source in self._facts.links.sources(visit.url):
            if source not in self._redirects:
                yield Fix("link", visit.url, target, cause, advice.RELINK, source)

    def _may_be_relinked(self, page: Visit) -> bool:
        """A link to a sorted listing or to page 2 leads to other content than its canonical does."""
        return bool(sound_target(self._facts.canonicals, page)) and not self._facts.canonicals[page].mismatches

    def _settled(self, url: str) -> str:
        """Where a URL ends once redirects, the planned ones too, and sound canonicals are followed."""
        site = self._facts.site
        url = site.final_url(url) or url
        if url in site.visits and url not in self._redirects:
            url = sound_target(self._facts.canonicals, site.visits[url]) or url
        return self._redirects[url].target if url in self._redirects else url

    def _replacement(self, url: str) -> str | None:
        """The settled URL, if it is a page that may be indexed under its own address."""
        page = self._facts.site.visits.get(self._settled(url))
        if page and page.reading and not page.noindex and not page.names_other_canonical:
            return page.url
        return None
