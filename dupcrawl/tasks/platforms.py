"""Chooses the platform's own setting for a task, and the place for its redirects."""

from collections.abc import Iterable

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.platforms import Platform
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.platform_fit import Case
from dupcrawl.tasks.platform_settings import HOSTED, REDIRECT_PLACES, SETTINGS, Setting
from dupcrawl.tasks.task import Change

RULE_FILES = {Platform.NGINX: "redirects.nginx.conf", Platform.APACHE: "redirects.apache.conf"}


def platform_advice(changes: list[Change], staying: list[str], facts: Facts) -> list[str]:
    """The sentences that end a task's action. Only what all of its URLs run on counts."""
    leaders = [change for change in changes if not change.is_follower] or changes
    platforms = set.intersection(*(facts.site.platforms.of(change.visit.url) for change in leaders))
    case = Case(leaders, platforms, staying, facts)
    sentences = [_first_that_fits(SETTINGS, case)]
    if leaders[0].reason.action == Action.REDIRECT:
        sentences.append(_first_that_fits(REDIRECT_PLACES, case) or _server_rules(platforms))
    return [sentence for sentence in sentences if sentence]


def _first_that_fits(settings: Iterable[Setting], case: Case) -> str | None:
    reason = case.changes[0].reason.name
    for setting in settings:
        is_meant = setting.platform in case.platforms and reason in setting.reasons
        if is_meant and all(holds(case) for holds in setting.conditions):
            return setting.words
    return None


def _server_rules(platforms: set[Platform]) -> str:
    if host := next((platform for platform in HOSTED if platform in platforms), None):
        return (
            f"{host} takes no rules for nginx or Apache. Where its own settings cannot redirect these URLs, have them "
            "name the URL to keep as canonical."
        )
    if server := next((platform for platform in RULE_FILES if platform in platforms), None):
        return f"The site runs on {server}, and the audit's {RULE_FILES[server]} has these redirects as rules."
    return f"For a server with nginx or Apache, the audit's {' and '.join(RULE_FILES.values())} have them as rules."
