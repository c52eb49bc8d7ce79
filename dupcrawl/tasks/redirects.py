"""The redirects that are safe to deploy."""

from collections import defaultdict
from typing import NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit
from dupcrawl.urls import split, without_query

_LONGEST_URL = 900  # four times this, once escaped, still fits one nginx parameter


class Redirect(NamedTuple):
    source: str
    target: str
    any_query: bool


def can_be_written(source: str, target: str) -> bool:
    """Never from https down to http; and nginx has no way to write a literal `$` in a target."""
    if source.startswith("https:") and target.startswith("http:"):
        return False
    return "$" not in without_query(target) and max(len(source), len(target)) <= _LONGEST_URL


def plan_redirects(moves: dict[str, str], site: Site) -> list[Redirect]:
    """A rule for each move. It takes any query along, unless that could start a chain or lose a page."""
    sources, targets = set(map(without_query, moves)), set(map(without_query, moves.values()))
    variants: dict[str, list[Visit]] = defaultdict(list)
    for url, visit in site.visits.items():
        if "?" in url and without_query(url) in sources:
            variants[without_query(url)].append(visit)
    redirects = []
    for source, target in sorted(moves.items()):
        may_chain = source in targets or target in sources
        loses_nothing = all(_survives(variant, source, target, site) for variant in variants[source])
        redirects.append(Redirect(source, target, any_query="?" not in source and not may_chain and loses_nothing))
    return redirects


def _survives(variant: Visit, source: str, target: str, site: Site) -> bool:
    """Whether what a known query shows at the source would show at the target too."""
    counterpart = site.visits.get(f"{target}?{split(variant.url).query}")
    if counterpart is None:
        return site.fingerprint(variant) == (source in site.visits and site.fingerprint(site.visits[source]))
    return counterpart.reading is not None and site.fingerprint(variant) == site.fingerprint(counterpart)
