"""Which links to a copy can go to its original instead, without taking anything from a visitor."""

from collections.abc import Iterator
from dataclasses import dataclass

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.references.links import Links
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.model import Visit
from dupcrawl.urls import has_doubled_slash
from dupcrawl.urls.differences import DIFFERENT_PATH, differences, parameter_names
from dupcrawl.urls.parameters import Role, role_of

# A link with one of these is a control of its list, which has to stay even where it changes nothing today.
_CONTROLS = (Role.SORTING, Role.PAGE_SIZE, Role.FILTER, Role.LANGUAGE)
_NO_OTHER_VIEW = (Role.TRACKING, Role.PAGER)


@dataclass
class Relinking:
    site: Site
    links: Links
    sections: Sections

    def sources(self, copy: Visit, target: str) -> Iterator[str]:
        """The pages whose link to `copy` should lead to `target`."""
        found = differences(copy.url, target)
        roles = {role_of(name) for name in parameter_names(found)}
        if has_doubled_slash(target) or roles.intersection(_CONTROLS) or self._is_other_edition(copy.url, target):
            return
        # A page links to its own print view or review form on purpose.
        is_other_view = DIFFERENT_PATH in found or bool(roles.difference(_NO_OTHER_VIEW))
        for url in self.links.sources(copy.url):
            source = self.site.visits[url]
            is_own_page = target in (url, source.canonical)
            if not source.noindex and not (is_other_view and is_own_page):
                yield url

    def _is_other_edition(self, url: str, target: str) -> bool:
        """Readers of one version or language must stay in it."""
        sections = self.sections
        if sections.language_folder(url) != sections.language_folder(target):
            return True
        return sections.version_folder(url) != sections.version_folder(target)
