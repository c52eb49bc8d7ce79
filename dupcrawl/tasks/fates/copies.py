"""The fates of pages that are another page at a second address."""

from collections import Counter
from itertools import product

from dupcrawl.analysis.duplicates.clusters import ClusterKind
from dupcrawl.analysis.structure.list_items import have_one_heading
from dupcrawl.analysis.structure.probes import are_joined
from dupcrawl.analysis.structure.subjects import have_other_ids
from dupcrawl.model import Severity, Visit
from dupcrawl.tasks import moves
from dupcrawl.tasks.fates.addresses import find_families
from dupcrawl.tasks.fates.copy_reasons import IDLE_PARAMETER, RESPELLING, SECOND_ADDRESS, by_address, by_path
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.moves import Directions, Move
from dupcrawl.tasks.redirects import can_be_written
from dupcrawl.tasks.task import Change
from dupcrawl.tasks.wording import spelled
from dupcrawl.urls import split

_FEWEST_PATHS = 2
_FEWEST_FOR_A_TEMPLATE = 5


def consolidate_copies(fates: Fates, directions: Directions) -> None:
    facts, targets = fates.facts, {}
    for family in find_families(fates):
        targets.update(_give_way(family, fates, directions))
    targets.update(_strays(targets, fates))
    candidates = {page: moves.moves_between(page, target, facts) for page, target in targets.items()}
    changes = {page: by_address(page, targets[page], found[0], fates) for page, found in candidates.items()}
    explained = moves.explain({page: candidates[page] for page in changes if not changes[page]}, _FEWEST_PATHS)
    decided = [change or by_path(page, targets[page], explained.get(page), fates) for page, change in changes.items()]
    decided += _other_views(decided, fates)
    # Parameters that come together are one task, under the name that most of its URLs have.
    uses = Counter(detail for change in decided if change.reason is IDLE_PARAMETER for detail in change.details)
    for change in decided:
        if change.reason is IDLE_PARAMETER:
            change.where = max(sorted(change.details), key=uses.__getitem__).partition("=")[0]
        change.severity = fates.gravity(change.visit)
        fates.decide(change)


def redirect_mirrors(fates: Fates) -> None:
    """What a probe found under the other scheme or host goes the same way as the crawled pages there."""
    site = fates.site
    mirrored = {
        finding.evidence["site"].split("/")[2]
        for finding in fates.findings.of_sites
        if finding.actionable and finding.code == "site_mirror"
    }
    for probe in site.probes if mirrored else ():
        page = site.visits.get(probe.probe[1]) if probe.probe else None
        if not page or not site.fingerprint(page) or site.fingerprint(probe) != site.fingerprint(page):
            continue
        move = moves.respelling(probe.url, page.url)
        is_mirror = split(probe.url).origin != split(page.url).origin and not are_joined(probe, page)
        if is_mirror and fates.end_of(page.url) == page.url and can_be_written(probe.url, page.url):
            fates.decide(Change(probe, RESPELLING, page.url, move, (spelled(move, move.old),), Severity.CRITICAL))


def _give_way(family: list[Visit], fates: Fates, directions: Directions) -> dict[Visit, Visit]:
    """Each copy with the page to keep. Those that it cannot replace, as in another language, keep one of their own."""
    targets: dict[Visit, Visit] = {}
    while len(family) > 1:
        preferred, fates.because[preferred] = directions.choose(family)
        others = [page for page in family if page is not preferred]
        alternates = {page.url for page in others if not fates.facts.is_same_edition(page, preferred)}
        for page in others:
            is_free = page.url not in alternates and fates.site.named_url(page) not in alternates
            is_other_list = fates.facts.lists.is_list(page) and have_other_ids(page, preferred)
            if is_free and not is_other_list and fates.can_replace(preferred.url, page):
                targets[page] = preferred
        family = [page for page in others if page not in targets]
    return targets


def _strays(targets: dict[Visit, Visit], fates: Fates) -> dict[Visit, Visit]:
    """The members of an open exact cluster that name a page outside it, although one of its own stays."""
    strays = {}
    for cluster in fates.facts.clusters.of_kinds((ClusterKind.EXACT,)):
        ends = [
            targets.get(page, page)
            for page in cluster.members
            if cluster.is_open and fates.is_open(page, "exact_duplicate")
        ]
        ends = [page for page in dict.fromkeys(ends) if not fates.facts.lists.filters.is_unwanted(page)]
        for page in cluster.members if ends else ():
            meant = fates.site.visits.get(fates.meant_canonical(page) or "", page)
            is_stray = (
                fates.meant_canonical(page) and targets.get(meant, meant) not in ends and page not in fates.changes
            )
            end = next((end for end in ends if fates.facts.is_same_edition(page, end)), None)
            if is_stray and end and fates.findings.is_actionable(page, "exact_duplicate") and not page.noindex:
                strays[page] = end
    return strays


def _other_views(decided: list[Change], fates: Fates) -> list[Change]:
    """Where an ending such as /reviews/add makes copies, the short pages that have it too go the same way."""
    site = fates.site
    uses = Counter(change.where for change in decided if change.reason is SECOND_ADDRESS)
    endings = [
        move
        for move, count in uses.items()
        if isinstance(move, Move) and move.kind == moves.SUFFIX and not move.new and count >= _FEWEST_FOR_A_TEMPLATE
    ]
    going, kept = {change.visit for change in decided}, {change.target for change in decided}
    views = []
    for move, page in product(endings, site.pages):
        above, found, rest = page.url.rpartition(f"/{move.old}")
        twin = site.page_at(above) if found and rest in ("", "/") and page.url not in kept else None
        if twin is None or any(visit in going or not fates.is_open(visit, "near_duplicate") for visit in (page, twin)):
            continue
        if have_one_heading(page, twin) and fates.can_replace(twin.url, page):
            views.append(Change(page, SECOND_ADDRESS, twin.url, move))
    return views
