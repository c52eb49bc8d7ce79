"""One small function a finding, with its severity, message and advice beside it."""

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Finding, Visit
from dupcrawl.rules import canonical_tags, canonical_targets, duplicates, site_wide, sitemaps_and_links
from dupcrawl.rules.rule import Hit, Rule, rules_in

_PAGE_RULES = rules_in(duplicates, canonical_tags)
_CLAIM_RULES = rules_in(canonical_targets)
_URL_RULES = rules_in(sitemaps_and_links)
_SITE_RULES = rules_in(site_wide)
RULES = {rule.code: rule for rule in (*_PAGE_RULES, *_CLAIM_RULES, *_URL_RULES, *_SITE_RULES)}


def judge_url(visit: Visit, facts: Facts) -> list[Finding]:
    """Every rule is asked, so that one failure never hides another."""
    hits = [(rule, rule.check(visit, facts)) for rule in (_PAGE_RULES if visit.reading else ())]
    if canonical := facts.canonicals.get(visit):
        hits += [(rule, rule.check(canonical, facts)) for rule in _CLAIM_RULES]
    hits += [(rule, rule.check(visit, facts)) for rule in _URL_RULES]
    return [_finding(rule, hit, visit.url, facts) for rule, hit in hits if hit]


def judge_sites(facts: Facts) -> list[Finding]:
    return [_finding(rule, hit, hit.evidence["site"], facts) for rule in _SITE_RULES for hit in rule.check(facts)]


def _finding(rule: Rule, hit: Hit, url: str, facts: Facts) -> Finding:
    if hit.actionable and (reason := facts.accepted.reason(url, rule.code)):
        hit = Hit(hit.evidence | {"accepted_because": reason}, actionable=False)
    return Finding(rule.code, rule.severity, rule.message, hit.actionable, hit.evidence)
