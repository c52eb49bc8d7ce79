"""The step that asks every rule about every URL, and about each site."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Finding, Json, Visit
from dupcrawl.rules import (
    canonical_tags,
    canonical_targets,
    clicks,
    duplicates,
    hreflang,
    index_bloat,
    site_wide,
    sitemaps_and_links,
)
from dupcrawl.rules.rule import Hit, Rule, rules_in

_PAGE_RULES = rules_in(duplicates, index_bloat, canonical_tags, hreflang)
_CANONICAL_RULES = rules_in(canonical_targets)
_URL_RULES = rules_in(sitemaps_and_links, clicks)
_SITE_RULES = rules_in(site_wide)
RULES = {rule.code: rule for rule in (*_PAGE_RULES, *_CANONICAL_RULES, *_URL_RULES, *_SITE_RULES)}
_ABOUT_CANONICALS = {rule.code for rule in rules_in(canonical_tags, canonical_targets)}

PAGE_CLASSES = ("unique", "handled", "exact", "near", "shared", "thin")
DUPLICATED_CLASSES = ("exact", "near", "shared")
_CLASS_BY_CODE = {"exact_duplicate": "exact", "near_duplicate": "near", "same_body": "near", "shared_content": "shared"}


@dataclass
class Findings:
    of_urls: dict[Visit, tuple[Finding, ...]]
    of_sites: list[Finding]

    def actionable(self, visit: Visit) -> list[Finding]:
        return [finding for finding in self.of_urls.get(visit, ()) if finding.actionable]

    def is_actionable(self, visit: Visit, code: str) -> bool:
        return any(finding.actionable for finding in self.of_urls[visit] if finding.code == code)

    def evidence(self, visit: Visit, code: str) -> Json:
        return next(finding.evidence for finding in self.of_urls[visit] if finding.code == code)

    def page_class(self, page: Visit) -> str:
        return page_class({finding.code: finding.actionable for finding in self.of_urls[page]})


def page_class(is_actionable: dict[str, bool]) -> str:
    """The one of PAGE_CLASSES that a page counts as: its gravest open finding, else whether it has a handled one."""
    if "thin_content" in is_actionable:
        return "thin"
    for code, name in _CLASS_BY_CODE.items():
        if is_actionable.get(code):
            return name
    return "handled" if is_actionable.keys() & _CLASS_BY_CODE.keys() else "unique"


def judge(facts: Facts, visits: Iterable[Visit] | None = None) -> Findings:
    """Every rule is asked, so that one finding never hides another."""
    of_urls = {}
    for visit in facts.site.visits.values() if visits is None else visits:
        of_urls[visit] = tuple(_finding(rule, hit, visit.url, facts) for rule, hit in _hits(visit, facts))
    of_sites = [_finding(rule, hit, hit.evidence["site"], facts) for rule in _SITE_RULES for hit in rule.check(facts)]
    return Findings(of_urls, of_sites)


def _hits(visit: Visit, facts: Facts) -> Iterator[tuple[Rule, Hit]]:
    hits = [(rule, hit) for rule in _PAGE_RULES if (hit := rule.check(visit, facts))] if visit.reading else []
    if canonical := facts.canonicals.get(visit):
        hits += [(rule, hit) for rule in _CANONICAL_RULES if (hit := rule.check(canonical, facts))]
    # Nothing on a page that Googlebot may not fetch counts in search, and no canonical on one that is noindex.
    is_unseen = visit.url in facts.site.closed_to_googlebot
    for rule, hit in hits:
        is_moot = is_unseen or (visit.noindex and rule.code in _ABOUT_CANONICALS)
        yield rule, hit._replace(actionable=False) if is_moot else hit
    yield from ((rule, hit) for rule in _URL_RULES if (hit := rule.check(visit, facts)))


def _finding(rule: Rule, hit: Hit, url: str, facts: Facts) -> Finding:
    reason = hit.actionable and facts.accepted.reason(url, rule.code)
    if reason:
        hit = Hit(hit.evidence | {"accepted_because": reason}, actionable=False)
    return Finding(rule.code, rule.severity, rule.message, hit.actionable, hit.evidence)
