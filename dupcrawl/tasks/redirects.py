"""The redirects that are safe to deploy."""

from collections import defaultdict
from typing import NamedTuple

from dupcrawl.analysis.clusters import ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Visit
from dupcrawl.tasks.causes import causes_of
from dupcrawl.urls import split, without_query

_REDIRECTABLE = {"trailing_slash", "index_file", "letter_case", "scheme", "host"}
_LONGEST_URL = 900  # four times this, once escaped, still fits one nginx parameter


class Redirect(NamedTuple):
    source: str
    target: str
    any_query: bool


def plan_redirects(facts: Facts) -> dict[str, Redirect]:
    moves = {
        member.url: cluster.preferred_url
        for cluster in facts.clusters
        if cluster.kind == ClusterKind.EXACT
        for member in facts.competitors(cluster)
        if causes_of(facts, member, cluster) <= _REDIRECTABLE and _can_be_written(member.url, cluster.preferred_url)
    }
    sources, targets = {without_query(url) for url in moves}, {without_query(url) for url in moves.values()}
    with_query: dict[str, list[Visit]] = defaultdict(list)
    for url, visit in facts.site.visits.items():
        if "?" in url and without_query(url) in sources:
            with_query[without_query(url)].append(visit)

    def suits_any_query(source: str, target: str) -> bool:
        """Not if that could start a chain, or if a known query shows something that the target may not."""
        if "?" in source or source in targets or target in sources:
            return False
        own = facts.site.fingerprint(facts.site.visits[source])
        for variant in with_query[source]:
            counterpart = facts.site.visits.get(f"{target}?{split(variant.url).query}")
            if facts.site.fingerprint(variant) != (facts.site.fingerprint(counterpart) if counterpart else own):
                return False
            if counterpart and not counterpart.reading:
                return False
        return True

    return {
        source: Redirect(source, target, suits_any_query(source, target)) for source, target in sorted(moves.items())
    }


def _can_be_written(source: str, target: str) -> bool:
    """Never from https down to http; and nginx has no way to write a literal `$` in a target."""
    is_downgrade = source.startswith("https:") and target.startswith("http:")
    return not is_downgrade and "$" not in without_query(target) and max(len(source), len(target)) <= _LONGEST_URL
