"""The client's first slide: URLs, indexable, duplicated and untranslated, by site, section, version and language."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from dupcrawl.analysis.duplicates.clusters import ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Outcome, Visit
from dupcrawl.rules.judging import DUPLICATED_CLASSES, Findings
from dupcrawl.shortening import clipped, short_url
from dupcrawl.urls import site_of
from dupcrawl.urls.languages import language_of, plain_code

_MOST_PARTS = 12  # rows of one dimension
_FEWEST_IN_SECTION = 2
_DOMINANT_SHARE = 0.5
_DEEPEST = 4
_LONGEST_CODE = 20
_NO_PAGE = "Redirects, errors and files"
_NO_LANGUAGE = "No language given"
_TOP_LEVEL = "Top level and single pages"

Folders = tuple[str, ...]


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
    def __init__(self, facts: Facts, findings: Findings, classes: dict[str, str]) -> None:
        self._site, self._sections = facts.site, facts.sections
        urls = facts.site.visits
        self._has_language_folders = any(map(self._sections.language_folder, urls))
        self._languages = {visit: self._language(visit) for visit in urls.values()}
        self.untranslated = self._find_untranslated(facts, findings)
        pages = facts.site.pages
        self._counted: dict[str, Iterable[Visit]] = {  # by the field of Part that counts them
            "urls": urls.values(),
            "pages": pages,
            "indexable": [page for page in pages if not page.noindex],
            "duplicated": [page for page in pages if classes[page.url] in DUPLICATED_CLASSES],
            "untranslated": self.untranslated,
        }
        (self.whole,) = self._dimension("", "", ["All URLs"] * len(urls)).parts
        self.dimensions = [self._dimension("section", "Section", _section_names(map(self._folders, urls)))]
        for key, heading, names in (
            ("site", "Site", [site_of(url) for url in urls]),
            ("version", "Version", [self._version(url) for url in urls]),
            ("language", "Language", list(self._languages.values())),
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

    def _folders(self, url: str) -> Folders:
        """The segments of a URL's path, apart from those of its language and version."""
        segments = url.partition("?")[0].rstrip("/").split("/")[3:]
        for edition in (self._sections.language_folder(url), self._sections.version_folder(url)):
            if edition and edition.name in segments:
                segments.remove(edition.name)
        return tuple(segments[:_DEEPEST])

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

    def _find_untranslated(self, facts: Facts, findings: Findings) -> set[Visit]:
        """The pages that repeat one in another language, whether or not hreflang declares them its translation."""
        linked = (self._site.visits[url] for url in facts.hreflangs.links)
        pages = {page for page in linked if findings.is_actionable(page, "untranslated")}
        for cluster in facts.clusters.all:
            if cluster.preferred_pages and cluster.kind != ClusterKind.REWRITTEN:
                original = self._languages[cluster.preferred_pages[0]]
                copies = (page for page in cluster.members if not self._site.is_thin(page))
                pages.update(page for page in copies if _are_other_languages(self._languages[page], original))
        return pages

    def _page_type(self, visit: Visit) -> str:
        if visit.outcome != Outcome.PAGE:
            return _NO_PAGE
        return "Listings" if visit in self._site.listings else "Content pages"


def _are_other_languages(code: str, other: str) -> bool:
    return code != other and _NO_LANGUAGE not in (code, other) and language_of(code) != language_of(other)


def _section_names(paths: Iterable[Folders]) -> list[str]:
    """Top folders, of which one that holds most of the site, such as /docs/, gives way to its subfolders."""
    of_urls = list(paths)
    distinct = set(of_urls)
    urls_below: Counter[Folders] = Counter()
    paths_below: Counter[Folders] = Counter()
    for depth in range(1, _DEEPEST + 1):
        urls_below.update(path[:depth] for path in of_urls if len(path) >= depth)
        paths_below.update(path[:depth] for path in distinct if len(path) >= depth)

    def section_of(path: Folders) -> Folders:
        section: Folders = ()
        while section != path and paths_below[path[: len(section) + 1]] >= _FEWEST_IN_SECTION:
            section = path[: len(section) + 1]
            if urls_below[section] <= _DOMINANT_SHARE * len(of_urls):
                break
        return section

    sections = {path: section_of(path) for path in distinct}
    names = {section: short_url(f"/{'/'.join(section)}/", "-") for section in set(sections.values())}
    names[()] = _TOP_LEVEL
    return [names[sections[path]] for path in of_urls]
