"""Whether a page that names another canonical is only a view of it: sorted, filtered, tracked or of another size."""

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit
from dupcrawl.urls import parameter_name, split, without_parameter
from dupcrawl.urls.differences import plain_path
from dupcrawl.urls.languages import language_of
from dupcrawl.urls.parameters import Role, role_of

_VIEW_ROLES = (Role.SORTING, Role.FILTER, Role.TRACKING, Role.PAGE_SIZE)


def is_view_of(page: Visit, target_url: str, site: Site) -> bool:
    """A later page, another item and a translation are no views: they have content that the target lacks."""
    own, other = split(page.url), split(target_url)
    of_page, of_target = set(own.parameters), set(other.parameters)
    if plain_path(page.url) != plain_path(target_url) or not of_target < of_page:
        return False
    target = site.landing(target_url)
    if target and _languages_differ(page, target):
        return False
    return all(_only_changes_the_view(parameter_name(pair), page, site) for pair in of_page - of_target)


def _languages_differ(page: Visit, target: Visit) -> bool:
    own, other = language_of(page.language), language_of(target.language)
    return None not in (own, other) and own != other


def _only_changes_the_view(name: str, page: Visit, site: Site) -> bool:
    role = role_of(name)
    if role == Role.UNKNOWN:
        return page in site.listings
    if role == Role.PAGER:
        # Only the crawl can tell whether page=1 is the first page or the second.
        without = site.visits.get(without_parameter(page.url, name))
        return without is not None and site.fingerprint(without) == site.fingerprint(page)
    return role in _VIEW_ROLES
