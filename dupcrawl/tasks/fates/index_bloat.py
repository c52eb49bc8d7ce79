"""The fates of pages that nobody should find, whether or not their texts match another's."""

from collections import defaultdict

from dupcrawl.analysis.kinds_of_page.utility_pages import SEARCH, SIGN_IN
from dupcrawl.model import Severity, Visit
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.task import Change, Reason
from dupcrawl.urls import without_query
from dupcrawl.urls.parameters import Role, names_in, role_of

_HELD_BY_THE_WHOLE = 0.7  # of each part of an article
_FILTERS_COMPETE = "They compete with the plain list, and their combinations use up the crawlers' time."

_MISSING = Reason(
    "soft_404",
    Action.REMOVE,
    "Missing pages answer 200 instead of 404{at}",
    "Search engines keep fetching them, and broken links go unnoticed.",
    "Have the server answer 404 or 410 where there is no page, and remove or correct the links to these URLs.",
)
_PAST_THE_END = Reason(
    "past_the_end",
    Action.REMOVE,
    "Empty pages past the end of a list answer 200{at}",
    "Search engines count them as soft 404s, and there is one for every number.",
    "Have the list answer 404 for a page number that has no items.",
    cause="soft_404",
)
_UTILITY = {
    SIGN_IN: Reason(
        "sign_in",
        Action.NOINDEX,
        "Sign-in and password forms can be indexed{at}",
        "They answer no search, and each return address in their URL makes another of them.",
        "Add noindex to these forms, in the template that shows them.",
        cause="utility_page",
    ),
    SEARCH: Reason(
        "search_results",
        Action.NOINDEX,
        "The site's own search pages can be indexed{at}",
        "Every query makes a page, and anyone who links to one can put words of their choice on your site.",
        "Add noindex to the search page and its results.",
        cause="utility_page",
    ),
}
_REPEATED_ARCHIVE = Reason(
    "repeated_archive",
    Action.NOINDEX,
    "Archives show the same items as another list{at}",
    "A tag, author or date archive that adds nothing to another list is not worth a place in search results.",
    "Add noindex to these archives, with their later pages and filters, and not to others of their kind. Visitors can "
    "go on using them.",
)
_SHORT_ARCHIVE = Reason(
    "short_archive",
    Action.NOINDEX,
    "Archives hold only one or two items{at}",
    "Such a list says no more than the pages that it links to, and competes with them.",
    "Add noindex to these URLs, or to every such archive for as long as it has fewer than three items.",
    Severity.NOTICE,
)
_WHOLE_ARTICLE = Reason(
    "whole_article",
    Action.NOINDEX,
    "Articles in parts can also be indexed whole, with {details}",
    "The whole article repeats each of its parts, and competes with them.",
    "Add noindex to the view that shows all parts, and leave the parts as they are. If searchers should land on the "
    "whole article, have the parts name it as canonical instead.",
)
_FILTER = Reason(
    "filter",
    Action.CANONICAL,
    "Filtered or sorted lists can be indexed: {details}",
    _FILTERS_COMPETE,
    "{where}, name the same page of the plain list as canonical. The controls can stay for visitors.",
    cause="indexable_filter",
)
_FILTER_WITHOUT_TARGET = Reason(
    "filter_without_target",
    Action.NOINDEX,
    "Filtered or sorted lists have no plain page to name as canonical: {details}",
    _FILTERS_COMPETE + " The same page of the plain list is missing, goes, or shows too little of these.",
    "Add noindex to these URLs. The controls can stay for visitors.",
    cause="indexable_filter",
)
SPARED_BY_ROBOTS_TXT = (_FILTER, _FILTER_WITHOUT_TARGET, _UTILITY[SEARCH])


def remove_missing_pages(fates: Fates) -> None:
    for page, proof in fates.site.soft_404s.items():
        if fates.findings.is_actionable(page, "soft_404"):
            _send_away(fates, page, _PAST_THE_END if "past_the_end_of" in proof else _MISSING)


def hide_utility_pages(fates: Fates) -> None:
    for page, purpose in fates.site.utility_pages.items():
        if fates.is_open(page, "utility_page"):
            queries = [f"?{name}" for name in names_in(page.url) if role_of(name) == Role.SEARCH]
            _send_away(fates, page, _UTILITY[purpose], details=tuple(queries))


def hide_needless_archives(fates: Fates) -> None:
    lists = fates.facts.lists
    for page in fates.site.pages if lists.needless else ():
        first = lists.list_of(page)
        if (
            first in lists.needless
            and not fates.facts.chooser.matches_prefer(first)
            and fates.is_open(page, "near_duplicate")
        ):
            repeated = lists.needless[first]
            _send_away(
                fates, page, _REPEATED_ARCHIVE if repeated else _SHORT_ARCHIVE, repeated.url if repeated else None
            )


def hide_whole_articles(fates: Fates) -> None:
    lists, overlap = fates.facts.lists, fates.facts.overlap
    views = defaultdict(list)
    for page in fates.site.pages:
        if "?" in page.url and not lists.pagers.is_later(page) and not lists.is_list(page):
            views[without_query(page.url)].append(page)
    for url, pages in views.items():
        first = fates.site.visits.get(url)
        later = [part for part in lists.later_pages(first) if fates.is_open(part, "near_duplicate")] if first else []
        if not first or not later:
            continue
        for page in pages:
            holds_parts = all(overlap.share_held(part, page) >= _HELD_BY_THE_WHOLE for part in (first, later[0]))
            is_longer = fates.site.length(page) > fates.site.length(first)
            if holds_parts and is_longer and fates.is_open(page, "near_duplicate"):
                _send_away(fates, page, _WHOLE_ARTICLE, url, tuple(f"?{name}" for name in names_in(page.url)))


def consolidate_filters(fates: Fates) -> None:
    filters, exact = fates.facts.lists.filters, fates.facts.exact
    pages = [page for page in filters.of if filters.is_unwanted(page) and fates.is_open(page, "indexable_filter")]
    targets = {page: _plain_page(page, fates) for page in pages}
    # Where pages with one text named different URLs, search engines would still have to choose.
    ends = {
        cluster: {targets[page] if page in targets else fates.end_of(page.url) for page in cluster.members} - {None}
        for cluster in {exact[page] for page in pages if page in exact and not fates.site.is_thin(page)}
    }
    for page, target in targets.items():
        plain, parameters = filters.of[page]
        details = tuple(f"?{name}" for name in parameters) or (fates.facts.patterns.of(page) or "",)
        cluster = exact.get(page)
        if target and (
            cluster not in ends or len(ends[cluster]) == 1 or exact.get(fates.site.visits[target]) is cluster
        ):
            _send_away(fates, page, _FILTER, target, details)
        else:
            _send_away(fates, page, _FILTER_WITHOUT_TARGET, plain.url, details)


def _plain_page(page: Visit, fates: Fates) -> str | None:
    """The same page of the plain list, if it stays and is a sound target."""
    lists = fates.facts.lists
    target = lists.same_page_of(lists.filters.of[page].plain, page)
    return (
        target.url
        if target and fates.end_of(target.url) == target.url and fates.can_replace(target.url, page)
        else None
    )


def _send_away(
    fates: Fates, page: Visit, reason: Reason, target: str | None = None, details: tuple[str, ...] = ()
) -> None:
    fates.decide(Change(page, reason, target, details=details, severity=fates.gravity(page)))
