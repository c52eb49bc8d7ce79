"""The client's first slide: URLs, indexable, duplicated and untranslated, by site, section, version and language."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Outcome, Visit
from dupcrawl.report.shortening import short_url
from dupcrawl.report.verdict import DUPLICATED_CLASSES
from dupcrawl.rules.judging import Findings
from dupcrawl.tasks.advice.causes import OTHER_LANGUAGE
from dupcrawl.tasks.plan import Plan
from dupcrawl.urls import site_of

_MOST_PARTS = 12  # rows of one dimension
_FEWEST_IN_SECTION = 2
_DOMINANT_SHARE = 0.5
_DEEPEST = 4
_TOP_LEVEL = "Top level and single pages"

Folders = tuple[str, ...]


@dataclass
class Part:
    name: str
    urls: int = 0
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
    def __init__(self, facts: Facts, findings: Findings, plan: Plan, classes: dict[str, str]) -> None:
        self._site, self._sections = facts.site, facts.sections
        self._duplicated = {page for page in facts.site.pages if classes[page.url] in DUPLICATED_CLASSES}
        self.untranslated = _untranslated(facts, findings, plan)
        urls = facts.site.visits
        (self.whole,) = self._dimension("", "", ["All URLs"] * len(urls)).parts
        self.dimensions = [self._dimension("section", "Section", _section_names(map(self._folders, urls)))]
        for key, heading, names in (
            ("site", "Site", [site_of(url) for url in urls]),
            ("version", "Version", [self._version(url) for url in urls]),
            ("language", "Language", self._languages()),
            ("type", "Page type", [self._page_type(visit) for visit in urls.values()]),
        ):
            if len(set(names) - {"No page"}) > 1:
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
        for visit, number in part_of.items():
            part = parts[number]
            part.urls += 1
            part.indexable += visit.outcome == Outcome.PAGE and not visit.noindex
            part.duplicated += visit in self._duplicated
            part.untranslated += visit in self.untranslated
            part.clicks += self._site.clicks(visit.url)
        return Dimension(key, heading, parts, part_of)

    def _folders(self, url: str) -> Folders:
        """The folders of a URL's path, apart from those of its language and version."""
        folders = url.partition("?")[0].split("/")[3:-1]
        for edition in (self._sections.language_folder(url), self._sections.version_folder(url)):
            if edition and edition.name in folders:
                folders.remove(edition.name)
        return tuple(folders[:_DEEPEST])

    def _version(self, url: str) -> str:
        folder = self._sections.version_folder(url)
        return folder.name if folder else "No version in the path"

    def _languages(self) -> list[str]:
        """By folder, since an untranslated copy often declares the original's language. Without folders, as declared."""
        visits = self._site.visits
        if any(map(self._sections.language_folder, visits)):
            return [self._sections.language_section(url) or "No language in the path" for url in visits]
        return [_declared_language(visit) for visit in visits.values()]

    def _page_type(self, visit: Visit) -> str:
        if visit.outcome != Outcome.PAGE:
            return "No page"
        return "Listings" if visit in self._site.listings else "Content pages"


def _declared_language(visit: Visit) -> str:
    if visit.outcome != Outcome.PAGE:
        return "No page"
    return (visit.language or "Not declared")[:20]


def _untranslated(facts: Facts, findings: Findings, plan: Plan) -> set[Visit]:
    """The pages that repeat one in another language, whether hreflang declares them as its translation or not."""
    undeclared = {page for task in plan.tasks if task.cause == OTHER_LANGUAGE for page in task.urls}
    linked = (facts.site.visits[url] for url in facts.hreflangs.links)
    return undeclared | {page for page in linked if findings.is_actionable(page, "untranslated")}


def _section_names(paths: Iterable[Folders]) -> list[str]:
    """Top folders, of which one that holds most of the site, such as /docs/, gives way to its subfolders."""
    of_urls = list(paths)
    sizes = Counter(of_urls)
    below: Counter[Folders] = Counter()
    for path, size in sizes.items():
        for depth in range(1, len(path) + 1):
            below[path[:depth]] += size

    def name(path: Folders) -> str:
        section: Folders = ()
        while section != path and below[path[: len(section) + 1]] >= _FEWEST_IN_SECTION:
            section = path[: len(section) + 1]
            if below[section] <= _DOMINANT_SHARE * len(of_urls):
                break
        return short_url(f"/{'/'.join(section)}/", "-") if section else _TOP_LEVEL

    names = {path: name(path) for path in sizes}
    return [names[path] for path in of_urls]
