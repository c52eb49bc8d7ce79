"""Which member of a cluster to keep, and why."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.links import Links
from dupcrawl.model import Visit


class Preference(NamedTuple):
    url: str
    because: str


class _Criterion(NamedTuple):
    reason: str
    score: Callable[[Visit], int]  # higher is better


def choose_url(members: list[Visit], site: Site, links: Links) -> Preference:
    """Narrow the members, which are in URL order, by one criterion after another."""
    times_named = Counter(member.canonical for member in members)
    criteria = [
        _Criterion("is indexable", lambda page: not page.noindex),
        _Criterion("names no other canonical", lambda page: not page.names_other_canonical),
        _Criterion("is named as canonical by the most members", lambda page: times_named[page.url]),
        _Criterion("is in a sitemap", lambda page: page.url in site.sitemaps),
        _Criterion("uses https", lambda page: page.url.startswith("https:")),
        _Criterion("has no query", lambda page: "?" not in page.url),
        _Criterion("has the most internal links", lambda page: links.count(page.url)),
        _Criterion("is the shortest", lambda page: -len(page.url)),
    ]
    reasons = []
    for criterion in criteria:
        best = max(map(criterion.score, members))
        leaders = [member for member in members if criterion.score(member) == best]
        if len(leaders) < len(members):
            reasons.append(criterion.reason)
        members = leaders
    if len(members) > 1:
        reasons.append("comes first in alphabetical order")
    return Preference(members[0].url, f"It {_listed(reasons)}.")


def _listed(reasons: list[str]) -> str:
    if len(reasons) == 1:
        return reasons[0]
    return f"{', '.join(reasons[:-1])} and {reasons[-1]}"
