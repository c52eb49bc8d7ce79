"""The parts of a site that hold one language or region, or one version of a repeated section."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit
from dupcrawl.urls import site_of, split
from dupcrawl.urls.languages import LANGUAGE_FOLDER, code_of_folder, is_valid_code, language_of, plain_code
from dupcrawl.urls.pagers import is_pager_link
from dupcrawl.urls.versions import DOTTED_VERSION, VERSION_FOLDER, currency

_LANGUAGE = re.compile(rf"(/(?:[^/]+/)??)({LANGUAGE_FOLDER})(?:/|$)|(/(?:lang/)?)([a-z]{{3}})(?:/|$)", re.IGNORECASE)
_VERSION_FILE = re.compile(rf"(?<=/)(?:v|version-)?{DOTTED_VERSION.pattern}(?=(?:\.[a-z]+)?$)", re.IGNORECASE)
# These pages are each about one version, and are no versions of each other.
_RELEASE_NOTES = re.compile(r"releas|change|news|blog|announce|download|upgrad", re.IGNORECASE)
# Plain numbers are mostly ids. As versions they are few, and repeat most of each other's pages.
_MOST_NUMBERED = 30
_FEWEST_REPEATS = 3


class Folder(NamedTuple):
    parent: str  # the path above it, with both slashes
    name: str

    @property
    def path(self) -> str:
        return f"{self.parent}{self.name}/"


Pages = dict[str, Visit]  # by the rest of the path below a folder


class Sections:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._languages = self._find_languages()
        self._versions = self._find_versions()
        self._has_version_files = any(_VERSION_FILE.search(split(page.url).path) for page in site.pages)
        self._home_languages = {site_of(home.url): plain_code(home.language) for home in site.homes}

    def language_folder(self, url: str) -> Folder | None:
        folder = _language_like(url) if self._languages else None
        return folder if folder in self._languages else None

    def language_section(self, url: str) -> str | None:
        """The code of a URL's language folder. Paths without one are in the language that `/` declares."""
        folder = self.language_folder(url)
        return code_of_folder(folder.name) if folder else self._home_languages.get(site_of(url))

    def language(self, page: Visit) -> str | None:
        """The language or region that a page is meant for: that of its folder, unless the page says it more exactly."""
        folder, declared = self.language_folder(page.url), plain_code(page.language)
        code = code_of_folder(folder.name) if folder else None
        return declared if code in (None, language_of(declared)) else code

    def version(self, url: str) -> str | None:
        """The name of a URL's version, from its folder or its file."""
        if folder := self.version_folder(url):
            return folder.name
        if not self._has_version_files:
            return None
        path = split(url).path
        found = _VERSION_FILE.search(path)
        return found[0] if found and not _RELEASE_NOTES.search(path) else None

    def without_language(self, url: str) -> str:
        return _without(self.language_folder(url), url)

    def without_version(self, url: str) -> str:
        """What all versions of a page have in common."""
        if folder := self.version_folder(url):
            return _without(folder, url)
        return _VERSION_FILE.sub("", url) if self.version(url) else url

    def version_folder(self, url: str) -> Folder | None:
        candidates = _version_like(url) if self._versions else ()
        return next((folder for folder, _ in candidates if folder in self._versions), None)

    def currency(self, url: str) -> tuple[int, ...]:
        """Sorts a URL in a more current version higher."""
        return currency(self.version(url))

    def _find_languages(self) -> set[Folder]:
        """Folders named by a language code. `/hr/` alone may be a department, so its pages or a sibling must agree."""
        declared: dict[Folder, set[str | None]] = defaultdict(set)
        for page in self._site.pages:
            folder = _language_like(page.url)
            if folder:
                declared[folder].add(language_of(page.language))
                declared[folder].update(language_of(link.code) for link in page.hreflangs if link.url == page.url)
        codes = {folder: code for folder in declared if (code := code_of_folder(folder.name))}
        confirmed = {folder for folder, code in codes.items() if language_of(code) in declared[folder]}
        siblings = defaultdict(list)
        for folder in codes:
            if len(folder.name) != len("deu"):  # too many words are such codes
                siblings[folder.parent].append(folder)
        return confirmed.union(*filter(_are_editions, siblings.values()))

    def _find_versions(self) -> set[Folder]:
        """Folders named like a version, whose pages also stand in a sibling of that kind or in the parent."""
        by_parent: dict[tuple[str, str], dict[str, Pages]] = defaultdict(lambda: defaultdict(dict))
        for page in self._site.pages:
            for folder, rest in _version_like(page.url):
                if rest:
                    by_parent[split(page.url).origin, folder.parent][folder.name][rest] = page
        versions = set()
        for (origin, parent), folders in by_parent.items():
            if sum(map(str.isdigit, folders)) > _MOST_NUMBERED:
                folders = {name: pages for name, pages in folders.items() if not name.isdigit()}
            versions |= {Folder(parent, name) for name in self._repeating(origin + parent, folders)}
        return versions

    def _repeating(self, parent_url: str, folders: dict[str, Pages]) -> Iterator[str]:
        holders = defaultdict(list)
        for pages in folders.values():
            for rest, page in pages.items():
                holders[rest].append(page)
        for name, pages in folders.items():
            twins = {page: self._twins(page, holders[rest], parent_url + rest) for rest, page in pages.items()}
            repeated = [page for page in twins if twins[page]]
            if name.isdigit():
                alike = sum(any(self._site.are_alike(page, twin) for twin in twins[page]) for page in repeated)
                if alike >= _FEWEST_REPEATS and 2 * alike > len(repeated):
                    yield name
            elif repeated:
                yield name

    def _twins(self, page: Visit, in_folders: list[Visit], unversioned_url: str) -> list[Visit]:
        twins = [twin for twin in in_folders[: _MOST_NUMBERED + 1] if twin is not page]
        unversioned = self._site.visits.get(unversioned_url)
        return [*twins, unversioned] if unversioned and unversioned.reading else twins


def _are_editions(folders: list[Folder]) -> bool:
    """Whether sibling folders are languages or countries. Deeper down, /io/ and /fs/ are countries by chance."""
    languages = [folder for folder in folders if is_valid_code(language_of(folder.name) or "")]
    return len(folders if folders[0].parent == "/" else languages) > 1


def _language_like(url: str) -> Folder | None:
    found = _LANGUAGE.match(split(url).path)
    return Folder(found[1] or found[3], found[2] or found[4]) if found else None


def _without(folder: Folder | None, url: str) -> str:
    if folder is None:
        return url
    parts = split(url)
    return parts._replace(path=folder.parent + parts.path[len(folder.path) :]).url


def _version_like(url: str) -> Iterator[tuple[Folder, str]]:
    """Each folder of a URL that is named like a version, with the path below it."""
    path = split(url).path
    for found in VERSION_FOLDER.finditer(path):
        parent = path[: found.start()]
        above = parent.rstrip("/").rpartition("/")[2]
        is_date_or_page = above.isdigit() or is_pager_link(f"{above}/{found[0]}")
        if not is_date_or_page:
            yield Folder(parent, found[0]), path[found.end() + 1 :]
