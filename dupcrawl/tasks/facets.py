"""Parameters that combine freely, as a list's filters do. One template writes them all, so they are one pattern."""

from collections import Counter, defaultdict

import numpy as np

from dupcrawl.analysis.similarity.components import components
from dupcrawl.tasks.copies import Copy
from dupcrawl.tasks.patterns import Kind, Pattern

# Two unrelated parameters that happen to meet make three: each alone, and both.
_FEWEST_COMBINATIONS = 5
_AND_OTHERS = "&*"

Followers = dict[Pattern, list[Copy]]


def with_facets_joined(followers: Followers) -> Followers:
    """The joined pattern is named after the parameter that makes the most copies."""
    joined = dict(followers)
    combinations = [pattern for pattern in followers if pattern.kind == Kind.PARAMETERS]
    for family in _linked_by_names(combinations):
        if len(family) < _FEWEST_COMBINATIONS:
            continue
        copies_by_name: Counter[str] = Counter()
        for pattern in family:
            copies_by_name.update(dict.fromkeys(_names(pattern), len(followers[pattern])))
        commonest = max(sorted(copies_by_name), key=copies_by_name.__getitem__)
        copies = [copy for pattern in family for copy in joined.pop(pattern)]
        joined[Pattern(Kind.PARAMETERS, commonest + _AND_OTHERS)] = copies
    return joined


def is_facets(pattern: Pattern) -> bool:
    return pattern.kind == Kind.PARAMETERS and pattern.name.endswith(_AND_OTHERS)


def _names(pattern: Pattern) -> list[str]:
    return pattern.name.split("&")


def _linked_by_names(patterns: list[Pattern]) -> list[list[Pattern]]:
    first_with: dict[str, int] = {}
    links = [
        (number, first_with.setdefault(name, number))
        for number, pattern in enumerate(patterns)
        for name in _names(pattern)
    ]
    roots = components(len(patterns), *np.array(links, np.int64).reshape(-1, 2).T)
    families = defaultdict(list)
    for pattern, root in zip(patterns, roots.tolist(), strict=True):
        families[root].append(pattern)
    return list(families.values())
