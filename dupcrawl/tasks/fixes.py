"""`fixes.csv`: each redirect, canonical, internal link and sitemap entry to change."""

import csv
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from dupcrawl.analysis.clusters import Cluster, sound_target
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Json, Visit
from dupcrawl.report.exports.cells import cell
from dupcrawl.rules import RULES
from dupcrawl.tasks.causes import OTHER_LANGUAGE, OTHER_SITE, SIMILAR_PAGES, SOFT_404, action_for, causes_of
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
    """Written as the rows pass, since a large site has more fixes than should be held in memory."""

    def __init__(self, file: IO[str], facts: Facts, redirects: dict[str, Redirect]) -> None:
        self._writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        self._facts = facts
        self._redirects = redirects
        self._writer.writerow(Fix._fields)
        for cluster in facts.clusters:
            self._write(self._for_cluster(cluster))

    def add_row(self, row: Json) -> None:
        self._write(self._for_row(self._facts.site.visits[row["page_url"]], row["findings"]))

    def add_summary(self, summary: Json) -> None:
        for finding in (finding for finding in summary["findings"] if finding["actionable"]):
            self._write(
                [Fix("advice", finding["evidence"]["site"], None, finding["code"], RULES[finding["code"]].advice)]
            )
        advice = "Nothing links here, but it answers with the same text: redirect it, or declare a canonical."
        duplicates = (probe for probe in summary["probes"] if probe["result"] == "duplicate")
        self._write(Fix("advice", p["url"], p["variant_of"], f"probe:{p['variant']}", advice) for p in duplicates)

    def _write(self, fixes: Iterable[Fix]) -> None:
        self._writer.writerows(map(cell, fix) for fix in fixes)

    def _for_cluster(self, cluster: Cluster) -> Iterator[Fix]:
        facts, target = self._facts, cluster.preferred_url
        strays = facts.strays(cluster)
        for member in strays:
            causes = sorted(causes_of(facts, member, cluster))
            cause = " ".join(causes)
            if member.url in self._redirects:
                yield Fix("redirect", member.url, target, cause, "Redirect permanently, keeping the query string.")
            elif causes == [SOFT_404]:
                continue
            elif causes == [OTHER_SITE]:
                # Which of the two is the original cannot be told from the pages.
                yield Fix("advice", member.url, target, cause, action_for(OTHER_SITE), review=True)
            elif cluster.kind == "near" or causes == [OTHER_LANGUAGE]:
                advice = action_for(OTHER_LANGUAGE if causes == [OTHER_LANGUAGE] else SIMILAR_PAGES)
                yield Fix("advice", member.url, target, cause, advice)
            else:
                advice = "Name the target as canonical, if the pages are the same in more than their text."
                yield Fix("canonical", member.url, target, cause, advice, review=True)
        if strays and cluster.kind == "exact" and facts.site.visits[target].names_other_canonical:
            yield Fix(
                "canonical", target, target, "preferred_url", "The preferred URL should name itself.", review=True
            )

    def _for_row(self, visit: Visit, findings: list[Json]) -> Iterator[Fix]:
        codes = [finding["code"] for finding in findings if finding["actionable"]]
        is_moved = visit.url in self._redirects
        if is_moved or ("linked_not_canonical" in codes and self._may_be_relinked(visit)):
            target, cause = self._settled(visit.url), "redirect" if is_moved else "linked_not_canonical"
            for source in self._facts.links.sources(visit.url):
                if source not in self._redirects:
                    yield Fix("link", visit.url, target, cause, "Link to the target instead.", source)
        if "sitemap_not_canonical" in codes or (is_moved and visit.url in self._facts.site.sitemaps):
            replacement = self._replacement(visit)
            advice = "List the target instead." if replacement else "Remove the entry, or mend the page."
            yield Fix(
                "sitemap", visit.url, replacement, "sitemap_not_canonical", advice, self._facts.site.sitemaps[visit.url]
            )
        if visit.location in self._redirects:
            advice = "Point this existing redirect at the target, so that the new rule makes no chain."
            yield Fix("advice", visit.url, self._redirects[visit.location].target, "redirect_chain", advice)
        for code in () if is_moved else codes:
            if code.startswith("canonical_") and code not in _COVERED_BY_CLUSTERS:
                mended = self._replacement(visit, visit.canonical) if code in _MENDED_BY_FINAL_URL else None
                yield Fix("canonical", visit.url, mended, code, RULES[code].advice, review=True)
            elif code in ("thin_content", "soft_404"):
                yield Fix("advice", visit.url, None, code, RULES[code].advice)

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

    def _replacement(self, visit: Visit, start: str | None = None) -> str | None:
        """The settled URL, if it is a page that may be indexed under its own address."""
        page = self._facts.site.visits.get(url := self._settled(start or visit.url))
        is_fit = page and page.reading and not page.noindex and not page.names_other_canonical
        return url if is_fit else None
