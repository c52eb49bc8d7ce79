"""Which links to a copy can go to its original instead, without taking anything from a visitor."""

from collections.abc import Iterator
from dataclasses import dataclass

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.references.links import Links
from dupcrawl.analysis.structure.lists import Lists
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.model import Visit
from dupcrawl.urls import has_doubled_slash, without_query
from dupcrawl.urls.differences import DIFFERENT_PATH, differences, parameter_names, plain_path
from dupcrawl.urls.parameters import Role, role_of

# A link with one of these is a control of its list, which has to stay even where it changes nothing today.
_CONTROLS = (Role.FILTER, Role.LANGUAGE)
# These are controls too, unless a list only hands them on to its items.
_ORDERS = (Role.SORTING, Role.PAGE_SIZE)
_FIRST_FOLDER = 3  # among the pieces between a URL's slashes
_NO_OTHER_VIEW = (Role.TRACKING, Role.PAGER)


@dataclass
class Relinking:
    site: Site
    links: Links
    sections: Sections
    lists: Lists

    def sources(self, copy: Visit, target: str) -> Iterator[str]:
        """The pages whose link to `copy` should lead to `target`."""
        found = differences(copy.url, target)
        roles = {role_of(name) for name in parameter_names(found)}
        has_order = bool(roles.intersection(_ORDERS))
        is_control = roles.intersection(_CONTROLS) or self._changes_a_list(copy, target, has_order)
        if has_doubled_slash(target) or is_control or self._is_other_edition(copy.url, target):
            return
        section = _sibling_section(copy.url, target)
        # A page links to its own print view or review form on purpose.
        is_other_view = DIFFERENT_PATH in found or bool(roles.difference(_NO_OTHER_VIEW))
        for url in self.links.sources(copy.url):
            source = self.site.visits[url]
            if has_order and (plain_path(url) == plain_path(copy.url) or not self.lists.is_list(source)):
                continue
            is_own_page = target in (url, source.canonical)
            stays_in_section = section and copy.names_other_canonical and f"{url}/".startswith(section)
            if not source.noindex and not (is_other_view and is_own_page) and not stays_in_section:
                yield url

    def _changes_a_list(self, copy: Visit, target: str, has_order: bool) -> bool:
        lists, original = self.lists, self.site.visits.get(target, copy)
        shows_other_items = "?" in copy.url and lists.items.of(copy) != lists.items.of(original)
        return copy in lists.filters.of or (lists.is_list(copy) and (has_order or shows_other_items))

    def _is_other_edition(self, url: str, target: str) -> bool:
        """Readers of one version or language must stay in it."""
        sections = self.sections
        if sections.language_section(url) != sections.language_section(target):
            return True
        return sections.version(url) != sections.version(target)


def _sibling_section(url: str, target: str) -> str | None:
    """The URL's folder, if the target differs by that one folder alone, as the manuals of two products do."""
    own, other = without_query(url).split("/"), without_query(target).split("/")
    differing = [at for at, (mine, theirs) in enumerate(zip(own, other, strict=False)) if mine != theirs]
    if (
        len(own) != len(other)
        or len(differing) != 1
        or differing[0] < _FIRST_FOLDER
        or not any(own[differing[0] + 1 :])
    ):
        return None
    return "/".join([*own[: differing[0] + 1], ""])
