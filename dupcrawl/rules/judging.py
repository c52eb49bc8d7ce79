"""The step that asks every rule about every URL, and about each site."""

from collections.abc import Iterator
from dataclasses import dataclass

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Finding, Json, Visit
from dupcrawl.rules import canonical_tags, canonical_targets, duplicates, hreflang, site_wide, sitemaps_and_links
from dupcrawl.rules.rule import Hit, Rule, rules_in

_PAGE_RULES = rules_in(duplicates, canonical_tags, hreflang)
_CANONICAL_RULES = rules_in(canonical_targets)
_URL_RULES = rules_in(sitemaps_and_links)
_SITE_RULES = rules_in(site_wide)
RULES = {rule.code: rule for rule in (*_PAGE_RULES, *_CANONICAL_RULES, *_URL_RULES, *_SITE_RULES)}


@dataclass
class Findings:
    of_urls: dict[Visit, tuple[Finding, ...]]
    of_sites: list[Finding]

    def is_actionable(self, visit: Visit, code: str) -> bool:
        return any(finding.actionable for finding in self.of_urls[visit] if finding.code == code)

    def evidence(self, visit: Visit, code: str) -> Json:
        return next(finding.evidence for finding in self.of_urls[visit] if finding.code == code)


def judge(facts: Facts) -> Findings:
    """Every rule is asked, so that one finding never hides another."""
    of_urls = {}
    for visit in facts.site.visits.values():
        of_urls[visit] = tuple(_finding(rule, hit, visit.url, facts) for rule, hit in _ask_rules(visit, facts) if hit)
    of_sites = [_finding(rule, hit, hit.evidence["site"], facts) for rule in _SITE_RULES for hit in rule.check(facts)]
    return Findings(of_urls, of_sites)


def _ask_rules(visit: Visit, facts: Facts) -> Iterator[tuple[Rule, Hit | None]]:
    hits = [(rule, rule.check(visit, facts)) for rule in _PAGE_RULES] if visit.reading else []
    if visit in facts.canonicals:
        hits += [(rule, rule.check(facts.canonicals[visit], facts)) for rule in _CANONICAL_RULES]
    # What stands on a page that Googlebot may not fetch does no harm in search.
    is_unseen = visit.url in facts.site.closed_to_googlebot
    for rule, hit in hits:
        yield rule, hit._replace(actionable=False) if hit and is_unseen else hit
    for rule in _URL_RULES:
        yield rule, rule.check(visit, facts)


def _finding(rule: Rule, hit: Hit, url: str, facts: Facts) -> Finding:
    reason = hit.actionable and facts.accepted.reason(url, rule.code)
    if reason:
        hit = Hit(hit.evidence | {"accepted_because": reason}, actionable=False)
    return Finding(rule.code, rule.severity, rule.message, hit.actionable, hit.evidence)
