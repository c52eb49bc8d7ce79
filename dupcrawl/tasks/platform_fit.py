"""The conditions under which a setting goes in a task's direction, reaches all of its URLs, and harms no others."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.platforms import Platform
from dupcrawl.model import Visit
from dupcrawl.tasks.moves import Move
from dupcrawl.tasks.task import Change
from dupcrawl.urls import differences as ways
from dupcrawl.urls import site_of, split
from dupcrawl.urls.names import segments_of
from dupcrawl.urls.parameters import names_in

_SEO_PLUG_INS = {Platform.YOAST, Platform.RANK_MATH, Platform.ALL_IN_ONE_SEO}
_IN_COLLECTION = re.compile("/collections/[^/]+/products/")


class Case(NamedTuple):
    """A task, as a setting has to fit it."""

    changes: list[Change]
    platforms: set[Platform]
    staying: list[str]  # the indexable URLs that the plan keeps
    facts: Facts

    @property
    def pages(self) -> list[Visit]:
        return [change.visit for change in self.changes]

    def others(self) -> Iterator[str]:
        """The URLs that stay, on the task's sites."""
        sites = {site_of(page.url) for page in self.pages}
        return (url for url in self.staying if site_of(url) in sites)


Condition = Callable[[Case], bool]


def differs_by(*kinds: str) -> Condition:
    return lambda case: isinstance(move := case.changes[0].where, Move) and move.kind in kinds


def whole_site_ends_up(kind: str, spelling: str) -> Condition:
    """For a switch that respells every URL: the task leads to this spelling, and no page stays in another."""

    def holds(case: Case) -> bool:
        move = case.changes[0].where
        if not isinstance(move, Move) or (move.kind, move.new) != (kind, spelling):
            return False
        # A site's top has its slash and a file has none, whatever the switch says.
        urls = (url for url in case.others() if segments_of(url))
        if kind == ways.TRAILING_SLASH:
            urls = (url for url in urls if not ways.spelling(url, ways.EXTENSION))
        return all(ways.spelling(url, kind) == spelling for url in urls)

    return holds


def has_no_seo_plug_in(case: Case) -> bool:
    return case.platforms.isdisjoint(_SEO_PLUG_INS)


def pages_have_no_canonical(case: Case) -> bool:
    return not any(page.declarations for page in case.pages)


def pages_name_themselves(case: Case) -> bool:
    """So each is a post or a file of its own, which can be edited, and no second address of another."""
    site = case.facts.site
    return all("?" not in page.url and site.named_url(page) == page.url for page in case.pages)


def pages_exist(case: Case) -> bool:
    return all(page.reading and "?" not in page.url for page in case.pages)


def pages_are_no_lists(case: Case) -> bool:
    return not any(map(case.facts.lists.is_list, case.pages))


def archives_are_not_by_date(case: Case) -> bool:
    """A date has no screen on which to edit it."""
    firsts = map(case.facts.lists.list_of, case.pages)
    return not any("".join(segments_of(first.url)[-1:]).isdigit() for first in firsts)


def parameters_go_everywhere(case: Case) -> bool:
    """For a canonical without parameters: no filter is in a path, and no landing page with such a parameter stays."""
    if any("?" not in page.url and page in case.facts.lists.filters.of for page in case.pages):
        return False
    names: set[str] = set()
    for change in case.changes:
        names |= set(names_in(change.visit.url)).difference(names_in(change.target or ""))
    return all(names.isdisjoint(names_in(url)) for url in case.others())


def all_queries_go(case: Case) -> bool:
    """For a canonical that drops the whole query, a page's number included."""
    return all("?" in page.url for page in case.pages) and not any("?" in url for url in case.others())


def targets_are_files(case: Case) -> bool:
    return all(ways.spelling(change.target or change.visit.url, ways.EXTENSION) for change in case.changes)


def versions_go_whole(case: Case) -> bool:
    """Each page gives way to the same path in one version, and its own version keeps no page."""
    sections = case.facts.sections
    targets = [change.target or change.visit.url for change in case.changes]
    are_in_folders = all(sections.version_folder(page.url) for page in case.pages)
    if len(set(map(sections.version, targets))) > 1 or not are_in_folders:
        return False
    versions = {sections.version(page.url) for page in case.pages}
    pairs = zip(case.pages, targets, strict=True)
    is_parallel = all(sections.without_version(page.url) == sections.without_version(url) for page, url in pairs)
    return is_parallel and versions.isdisjoint(map(sections.version, case.others()))


def are_products_in_collections(case: Case) -> bool:
    return all(_IN_COLLECTION.search(split(page.url).path) for page in case.pages)


def targets_are_at_the_top(case: Case) -> bool:
    """Each is its copy's name without any folder but the language's."""
    sections = case.facts.sections
    return all(
        change.target and segments_of(sections.without_language(change.target)) == segments_of(change.visit.url)[-1:]
        for change in case.changes
    )


def is_another_folder(case: Case) -> bool:
    """A page at the top repeats another there, and nothing below it stays: so it is with two entries of a menu."""
    tops = {segment for page in case.pages for segment in segments_of(page.url)[:1]}
    pairs = ((segments_of(change.visit.url), segments_of(change.target)) for change in case.changes if change.target)
    has_top = any(len(own) == len(other) == 1 for own, other in pairs)
    return len(tops) == 1 and has_top and all(tops.isdisjoint(segments_of(url)[:1]) for url in case.others())


def share_the_description_of_the_home_page(case: Case) -> bool:
    descriptions = {page.description for page in case.pages}
    return len(descriptions) == 1 and any(home.description in descriptions for home in case.facts.site.homes)


def canonicals_are_in_the_body(case: Case) -> bool:
    reasons = (declared.ignored_because for page in case.pages for declared in page.declarations)
    return all("outside the head" in reason for reason in reasons if reason)


def is_wordpress_search(case: Case) -> bool:
    return all("s" in names_in(page.url) for page in case.pages)
