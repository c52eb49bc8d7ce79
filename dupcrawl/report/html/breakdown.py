"""URLs, indexable, duplicated and untranslated, by site, version, language and type of page."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Outcome, Visit
from dupcrawl.rules.judging import DUPLICATED_CLASSES
from dupcrawl.shortening import clipped
from dupcrawl.tasks.plan import Plan
from dupcrawl.urls import site_of
from dupcrawl.urls.languages import plain_code

_MOST_PARTS = 12  # rows of one dimension
_LONGEST_CODE = 20
_NO_PAGE = "Redirects, errors and files"
_NO_LANGUAGE = "No language given"
_UNTRANSLATED_CAUSES = ("other_language", "untranslated")


@dataclass
class Part:
    name: str
    urls: int = 0
    pages: int = 0
    indexable: int = 0
    duplicated: int = 0
    untranslated: int = 0
    clicks: int = 0


@dataclass
class Dimension:
    key: str  # its name in the report's addresses
    heading: str
    parts: list[Part]
    part_of: dict[Visit, int]


class Breakdown:
    def __init__(self, facts: Facts, plan: Plan, classes: dict[str, str]) -> None:
        self._site, self._sections = facts.site, facts.sections
        urls = facts.site.visits
        self._has_language_folders = any(map(self._sections.language_folder, urls))
        self.untranslated = {page for task in plan.tasks if task.cause in _UNTRANSLATED_CAUSES for page in task.urls}
        pages = facts.site.pages
        self._counted: dict[str, Iterable[Visit]] = {  # by the field of Part that counts them
            "urls": urls.values(),
            "pages": pages,
            "indexable": [page for page in pages if not page.noindex],
            "duplicated": [page for page in pages if classes[page.url] in DUPLICATED_CLASSES],
            "untranslated": self.untranslated,
        }
        (self.whole,) = self._dimension("", "", ["All URLs"] * len(urls)).parts
        self.dimensions: list[Dimension] = []
        for key, heading, names in (
            ("site", "Site", [site_of(url) for url in urls]),
            ("version", "Version", [self._version(url) for url in urls]),
            ("language", "Language", [self._language(visit) for visit in urls.values()]),
            ("type", "Page type", [self._page_type(visit) for visit in urls.values()]),
        ):
            if len(set(names) - {_NO_PAGE}) > 1:
                self.dimensions.append(self._dimension(key, heading, names))

    def _dimension(self, key: str, heading: str, names: list[str]) -> Dimension:
        """`names` has the part of each URL. The largest parts get a row each, and the rest share one."""
        sizes = Counter(names)
        largest = [name for name, _ in sizes.most_common()]
        if len(largest) > _MOST_PARTS:
            largest = largest[: _MOST_PARTS - 1]
        numbers = {name: number for number, name in enumerate(largest)}
        parts = [Part(name) for name in largest]
        if len(sizes) > len(largest):
            parts.append(Part(f"{len(sizes) - len(largest):,} smaller {heading.lower()}s"))
        visits = self._site.visits.values()
        part_of = {visit: numbers.get(name, len(largest)) for visit, name in zip(visits, names, strict=True)}
        for figure, counted in self._counted.items():
            for number, count in Counter(map(part_of.__getitem__, counted)).items():
                setattr(parts[number], figure, count)
        for url, traffic in (self._site.traffic or {}).items():
            if url in self._site.visits:
                parts[part_of[self._site.visits[url]]].clicks += traffic.clicks
        return Dimension(key, heading, parts, part_of)

    def _version(self, url: str) -> str:
        folder = self._sections.version_folder(url)
        return folder.name if folder else "No version in the path"

    def _language(self, visit: Visit) -> str:
        """By folder where the site has such, since an untranslated copy often declares the original's language."""
        if self._has_language_folders:
            return self._sections.language_section(visit.url) or _NO_LANGUAGE
        if visit.outcome != Outcome.PAGE:
            return _NO_PAGE
        return clipped(plain_code(visit.language) or _NO_LANGUAGE, _LONGEST_CODE)

    def _page_type(self, visit: Visit) -> str:
        if visit.outcome != Outcome.PAGE:
            return _NO_PAGE
        return "Listings" if visit in self._site.listings else "Content pages"
