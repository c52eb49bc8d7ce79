"""What is done about each copy: a redirect, a canonical, or a decision that only the site's owner can make."""

from dupcrawl.analysis.duplicates.clusters import Cluster, ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.references.canonicals import LEAST_SHARE
from dupcrawl.model import Visit
from dupcrawl.tasks.copies import Copy
from dupcrawl.tasks.mining import is_addition
from dupcrawl.tasks.patterns import Kind, Pattern
from dupcrawl.tasks.redirects import can_be_written
from dupcrawl.tasks.task import Action
from dupcrawl.urls import split
from dupcrawl.urls.differences import RESPELLINGS, differences
from dupcrawl.urls.pagers import is_later_page

# Under these, even a copy that differs a little is the same page at another address.
_SAME_PAGE_KINDS = (Kind.RESPELLING, Kind.PARAMETERS, Kind.PARAMETER_ORDER, Kind.VERSION, Kind.FOLDERS)


def choose_remedies(mined: dict[Pattern, list[Copy]], facts: Facts) -> dict[Visit, Action]:
    remedies = {copy.page: _remedy(copy, pattern, facts) for pattern, copies in mined.items() for copy in copies}
    copies = [copy for explained in mined.values() for copy in explained]
    # Which URL the other exact copies should name depends on that decision.
    undecided: set[Cluster] = {
        copy.cluster for copy in copies if copy.is_exact and remedies[copy.page] == Action.ADVICE
    }
    for copy in copies:
        if copy.cluster in undecided and remedies[copy.page] == Action.CANONICAL:
            remedies[copy.page] = Action.ADVICE
    return remedies


def is_same_page(pattern: Pattern) -> bool:
    """Whether the pattern makes further addresses for one page, rather than pages that are alike."""
    return pattern.kind in _SAME_PAGE_KINDS or (pattern.kind in (Kind.PREFIX, Kind.SUFFIX) and is_addition(pattern))


def _remedy(copy: Copy, pattern: Pattern, facts: Facts) -> Action:
    page, original = copy.page, copy.original
    if copy.is_other_edition or original.url in facts.site.closed_to_googlebot:
        return Action.ADVICE
    if copy.is_exact:
        is_respelling = differences(page.url, original.url) <= RESPELLINGS
        return Action.REDIRECT if is_respelling and can_be_written(page.url, original.url) else Action.CANONICAL
    if copy.cluster.kind != ClusterKind.NEAR or not is_same_page(pattern):
        return Action.ADVICE
    if is_later_page(page.url) or _is_other_item(copy, pattern):
        return Action.ADVICE
    return Action.CANONICAL if facts.overlap.share_held(page, original) >= LEAST_SHARE else Action.ADVICE


def _is_other_item(copy: Copy, pattern: Pattern) -> bool:
    """Whether a parameter's other value shows a thing of its own, as `?city=bath` does beside `?city=york`."""
    if pattern.kind != Kind.PARAMETERS:
        return False
    return not set(split(copy.original.url).parameters) <= set(split(copy.page.url).parameters)
