"""Which pages are one page at several addresses: exact copies, and near ones whose URLs show it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

from dupcrawl.analysis.duplicates.clusters import FINDING_CODES, Cluster, ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.structure.list_items import have_one_heading
from dupcrawl.model import Visit
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.moves import ANY_FOLDER, FOLDER, SUFFIX, moves_between
from dupcrawl.urls import site_of, split, without_parameter
from dupcrawl.urls.differences import plain_path
from dupcrawl.urls.names import CLONE_ENDING, PRINT_SCRIPT, VIEW_ENDING, names_a_list
from dupcrawl.urls.parameters import Role, names_in, role_of

_MOST_VIEWS = 3  # kinds of address that one page has below its own; more are pages that only look alike
_FEWEST_WITH_A_MESSAGE = 5
_LONGEST_MESSAGE, _LONGEST_UNDER_A_HEADING = 1000, 300  # characters


def find_families(fates: Fates) -> list[list[Visit]]:
    """Each family in URL order, of pages that would compete."""
    family_of: dict[Visit, list[Visit]] = {}
    for cluster in fates.facts.clusters.all:
        pages = [] if cluster.kind == ClusterKind.REWRITTEN else _open_members(cluster, fates)
        pairs = (
            pairwise(alike) if cluster.kind == ClusterKind.EXACT else _twins(alike, fates)
            for alike in _lists_apart(pages, fates)
        )
        for pair in chain.from_iterable(pairs):
            smaller, larger = sorted((family_of.setdefault(page, [page]) for page in pair), key=len)
            if smaller is not larger:
                larger += smaller
                family_of.update(dict.fromkeys(smaller, larger))
    families = {id(family): family for family in family_of.values()}
    return [sorted(family, key=lambda page: page.url) for family in families.values()]


def is_one_message(cluster: Cluster, facts: Facts) -> bool:
    """Whether many URLs for different things all answer with one short text, such as "No permission"."""
    site, pages = facts.site, cluster.members
    if cluster.kind != ClusterKind.EXACT or len(pages) < _FEWEST_WITH_A_MESSAGE:
        return False
    longest = _LONGEST_UNDER_A_HEADING if pages[0].reading and pages[0].reading.heading else _LONGEST_MESSAGE
    is_message = site.length(pages[0]) < longest and pages[0] not in site.listings
    has_one_title = len({page.title for page in pages}) == 1
    if not is_message or not has_one_title or not site.homes.isdisjoint(pages):
        return False
    return facts.subjects.count(pages) >= _FEWEST_WITH_A_MESSAGE


def _open_members(cluster: Cluster, fates: Fates) -> list[Visit]:
    site, filters, code = fates.site, fates.facts.lists.filters, FINDING_CODES[cluster.kind]
    if cluster.accepted_because or is_one_message(cluster, fates.facts):
        return []
    return [
        page
        for page in cluster.members
        if not (site.is_thin(page) or page in site.shells or filters.is_unwanted(page)) and fates.is_open(page, code)
    ]


def _lists_apart(pages: list[Visit], fates: Fates) -> tuple[list[Visit], list[Visit]]:
    """A list that shows a page is no second address of it: its next item will set it apart."""
    listings = fates.site.listings
    titles = {page.title for page in pages if page not in listings}
    lists = {page for page in pages if titles and page in listings and page.title not in titles}
    return [page for page in pages if page not in lists], [page for page in pages if page in lists]


def _twins(pages: list[Visit], fates: Fates) -> Iterator[tuple[Visit, Visit]]:
    """Each page with the one that its URL is made from."""
    facts, pagers = fates.facts, fates.facts.lists.pagers
    if len(pages) < 2:
        return
    by_address: dict[tuple[str, str, frozenset[str]], Visit] = {}
    for page in pages:
        first = by_address.setdefault(_address(facts.sections.without_version(page.url)), page)
        if first is not page:
            yield page, first
    yield from _printed_twins(pages)
    additions: dict[Visit, dict[Visit, str]] = defaultdict(dict)
    for page in pages:
        shorter = (by_address.get(_address(facts.sections.without_version(url))) for url in _shorter_urls(page, fates))
        twin = next((twin for twin in shorter if twin and twin is not page), None)
        if twin and pagers.number(page) == pagers.number(twin):
            yield page, twin
        elif (twin := _closest(page, by_address)) and _may_be_view(page, twin, fates):
            move = moves_between(page, twin, facts)[0]
            if move.kind == ANY_FOLDER or (move.kind in (FOLDER, SUFFIX) and not move.new):
                additions[twin][page] = move.old
    for twin, added in additions.items():
        if len(set(added.values())) <= _MOST_VIEWS:
            yield from ((page, twin) for page in added)


def _printed_twins(pages: list[Visit]) -> Iterator[tuple[Visit, Visit]]:
    """Each page of a script for printing with the page that has its query."""
    printed = dict.fromkeys(page for page in pages if PRINT_SCRIPT.search(page.url))
    if not printed:
        return
    by_query = {split(page.url).query: page for page in pages if page not in printed}
    for page in printed:
        if twin := by_query.get(split(page.url).query):
            yield page, twin


def _may_be_view(page: Visit, twin: Visit, fates: Fates) -> bool:
    """A later page is no view of the first, nor is a tag's list one of the list above it."""
    is_own_list = names_a_list(page.url) and not names_a_list(twin.url) and fates.facts.lists.is_list(page)
    return have_one_heading(page, twin) and not is_own_list and not fates.facts.lists.pagers.is_later(page)


def _address(url: str) -> tuple[str, str, frozenset[str]]:
    """The same for all spellings of a URL."""
    return site_of(url), plain_path(url), frozenset(split(url).parameters)


def _shorter_urls(page: Visit, fates: Fates) -> Iterator[str]:
    """The URL without what plainly makes no other page: idle parameters, a first page's number, a prefix or "-copy"."""
    facts, url = fates.facts, page.url
    idle = [name for name in names_in(url) if role_of(name) != Role.ITEM and not facts.parameters.names_the_page(name)]
    bare = url
    for name in idle:
        bare = without_parameter(bare, name)
    if idle:
        yield bare
        yield from (without_parameter(url, name) for name in idle)
    if page in facts.lists.pagers.positions:
        yield facts.lists.pagers.list_url(page)
    if facts.sections.language_folder(url):
        yield facts.sections.without_language(url)
    path = plain_path(url)
    if facts.sections.version(url) and not facts.sections.version_folder(url):  # /spec/v2.0.html beside /spec/ or /
        folder = path.rpartition("/")[0]
        yield from (split(url)._replace(path=f"{above}/").url for above in (folder, folder.rpartition("/")[0]))
    ending = CLONE_ENDING.search(path) or VIEW_ENDING.search(path)
    if ending:
        original = split(url)._replace(path=path[: ending.start()]).url
        # Only a page of the same name is a second one. /playstation-5 is no copy of /playstation.
        twin = fates.site.page_at(original) if ending[0][1:].isdigit() else None
        if twin is None or have_one_heading(page, twin):
            yield original


def _closest(page: Visit, by_address: dict[tuple[str, str, frozenset[str]], Visit]) -> Visit | None:
    """A member whose path is this page's without a segment or two."""
    site, path, _ = _address(page.url)
    segments = path.split("/")
    for size in (1, 2):
        for at in range(len(segments) - size, 0, -1):
            twin = by_address.get((site, "/".join(segments[:at] + segments[at + size :]), frozenset()))
            if twin:
                return twin
    return None
