"""Sorts copies by the pattern that explains them, the one that explains the most first, as DustBuster does."""

from collections import Counter, defaultdict
from dataclasses import replace

from dupcrawl.analysis.facts import Facts
from dupcrawl.tasks.copies import Copy
from dupcrawl.tasks.facets import with_facets_joined
from dupcrawl.tasks.patterns import PATH_KINDS, Kind, Pattern, patterns_of
from dupcrawl.tasks.substitutions import substitution_for
from dupcrawl.tasks.url_shapes import commonest_shape
from dupcrawl.urls.pagers import is_pager_link

# Past this many, patterns of paths and parameters are too small to be worth a task each.
MOST_PATTERNS = 30
_FEWEST_ORIGINALS = 2
_FEWEST_ORIGINALS_FOR_SIMILAR_SWAPS = 5
_SMALLEST_FARM = 10
_SMALLEST_FARM_OF_ONE_SHAPE = 5
# "Any folder" covers whatever one named folder does, so it must cover far more to be the better explanation.
_ANY_FOLDER_WEIGHT = 0.4
_COUNTED_KINDS = (*PATH_KINDS, Kind.PARAMETERS)


def mine_patterns(copies: list[Copy], facts: Facts) -> dict[Pattern, list[Copy]]:
    """Each copy under one pattern. Those that follow none are under `Kind.FARM` or `Kind.NONE`."""
    followers = with_facets_joined(_followers(copies, facts))
    unexplained = {copy.page: copy for copy in copies}
    mined: dict[Pattern, list[Copy]] = {}
    counted = 0
    for pattern in sorted(followers, key=lambda pattern: _rank(pattern, followers[pattern])):
        explained = [copy for copy in followers[pattern] if copy.page in unexplained]
        is_counted = pattern.kind in _COUNTED_KINDS
        if not _recurs(pattern, explained) or (is_counted and counted >= MOST_PATTERNS):
            continue
        counted += is_counted
        for copy in explained:
            del unexplained[copy.page]
        mined[pattern] = explained
    for pattern, explained in mined.items():
        for copy in _also_following(pattern, explained, list(unexplained.values()), facts):
            explained.append(copy)
            del unexplained[copy.page]
    return _in_steps(mined | _without_pattern(list(unexplained.values())))


def _in_steps(mined: dict[Pattern, list[Copy]]) -> dict[Pattern, list[Copy]]:
    """Set apart the copies that others of their pattern give way to, so that no task changes a URL that it keeps."""
    steps = defaultdict(list)
    for pattern, copies in mined.items():
        kept = {copy.original for copy in copies if copy.is_exact}
        for copy in copies:
            steps[pattern._replace(is_second_step=copy.page in kept)].append(copy)
    return steps


def _followers(copies: list[Copy], facts: Facts) -> dict[Pattern, list[Copy]]:
    followers = defaultdict(list)
    for copy in copies:
        for pair in (copy, *_with_closest_page(copy, facts)):
            patterns = patterns_of(pair, facts)
            for pattern in patterns:
                followers[pattern].append(pair)
            if patterns:
                break
    return followers


def _with_closest_page(copy: Copy, facts: Facts) -> list[Copy]:
    """In a cluster of several similar pages, a review form repeats its own product, not the one that is kept."""
    partner = None if copy.is_exact else facts.partner(copy.page, copy.cluster.kind)
    if partner is None or len(partner.url) >= len(copy.page.url):
        return []
    return [replace(copy, original=facts.site.visits[partner.url])]


def _rank(pattern: Pattern, copies: list[Copy]) -> tuple[float, int, str, str]:
    weight = _ANY_FOLDER_WEIGHT if pattern.kind == Kind.FOLDERS else 1
    return -weight * len(copies), pattern.kind.value, pattern.name, pattern.new


def _recurs(pattern: Pattern, copies: list[Copy]) -> bool:
    if pattern.kind not in PATH_KINDS or is_first_page(pattern):
        return bool(copies)
    is_swap = pattern.kind in (Kind.PREFIX, Kind.SUFFIX) and not is_addition(pattern)
    is_loose = is_swap and not any(copy.is_exact for copy in copies)
    fewest = _FEWEST_ORIGINALS_FOR_SIMILAR_SWAPS if is_loose else _FEWEST_ORIGINALS
    return len({copy.original for copy in copies}) >= fewest


def is_first_page(pattern: Pattern) -> bool:
    """Whether the copies are lists with a page number added, as in /blog/page/1/."""
    return pattern.kind == Kind.SUFFIX and not pattern.new and is_pager_link(pattern.name)


def is_addition(pattern: Pattern) -> bool:
    """Whether a prefix or suffix only adds segments to the original's path."""
    return not pattern.new or (pattern.kind == Kind.PREFIX and pattern.name.startswith(f"{pattern.new}/"))


def _also_following(pattern: Pattern, explained: list[Copy], others: list[Copy], facts: Facts) -> list[Copy]:
    """The copies that the pattern takes to any other member of their cluster, which then is their original."""
    substitution = substitution_for(pattern, explained, facts)
    if substitution is None or pattern.kind == Kind.LANGUAGE:
        return []
    following = []
    for copy in others:
        twin = substitution.repeated_page(copy.page, facts)
        if twin:
            following.append(copy if copy.is_exact else replace(copy, original=twin))
    return following


def _without_pattern(copies: list[Copy]) -> dict[Pattern, list[Copy]]:
    """A large cluster is a pattern by itself: its pages repeat each other."""
    sizes = Counter(copy.cluster for copy in copies)
    farms = {}
    for cluster, size in sizes.items():
        if size + 1 < _SMALLEST_FARM_OF_ONE_SHAPE:
            continue
        shape = commonest_shape([member.url for member in cluster.members]).whole_or("")
        if shape or size + 1 >= _SMALLEST_FARM:
            farms[cluster] = Pattern(Kind.FARM, shape)
    sorted_copies = defaultdict(list)
    for copy in copies:
        sorted_copies[farms.get(copy.cluster, Pattern(Kind.NONE))].append(copy)
    return sorted_copies
