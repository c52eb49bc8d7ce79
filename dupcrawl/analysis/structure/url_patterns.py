"""The site's templates, as far as its URLs show them: each page's path with `*` for what varies."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.model import Visit
from dupcrawl.urls import split
from dupcrawl.urls.names import segments_of

ANY = "*"
_FEWEST_SIBLINGS = 3
_FEWEST_AT_THE_TOP = 8  # where /about and /contact are worth their own names
_FEWEST_SECTIONS = 8
_DEEPEST = 12
_EXTENSION = re.compile(r"\.(?:s?html?|php|aspx?|jsp|cfm)$", re.IGNORECASE)
_ID = re.compile(r"[0-9]+(?:$|[-_:.])")
_SLUG = re.compile(r"[-_0-9%]")


@dataclass
class _Branch:
    """The pages whose paths agree up to a segment."""

    here: list[Visit] = field(default_factory=list)
    below: list[Visit] = field(default_factory=list)

    @property
    def frame(self) -> str | None:
        """The layout of its own page, in whatever language."""
        reading = self.here[0].reading if self.here else None
        return reading.layout.rpartition(" ")[2] if reading else None


class UrlPatterns:
    def __init__(self, site: Site, sections: Sections) -> None:
        self._segments = {page: _neutral_segments(page.url, sections) for page in site.pages}
        templates: dict[tuple[str, ...], list[Visit]] = {}
        self._sort(site.pages, (), templates)
        del self._segments
        self._of: dict[Visit, str] = {}
        for template, pages in templates.items():
            by_ending = defaultdict(list)
            for page in pages:
                by_ending[_ending(page.url) if template else ""].append(page)
            for ending, alike in by_ending.items():
                self._of.update(dict.fromkeys(alike, _written(template, ending, alike, sections)))

    def of(self, visit: Visit) -> str | None:
        return self._of.get(visit)

    def _sort(self, pages: list[Visit], start: tuple[str, ...], templates: dict[tuple[str, ...], list[Visit]]) -> None:
        """Sort pages by their next segment, after putting together the segments that vary."""
        depth = len(start)
        branches: dict[str, _Branch] = defaultdict(_Branch)
        for page in pages:
            segments = self._segments[page]
            if len(segments) == depth:
                templates.setdefault(start, []).append(page)
            else:
                branch = branches[segments[depth]]
                (branch.here if len(segments) == depth + 1 else branch.below).append(page)
        varying = self._varying(branches, depth)
        joined: dict[str, list[Visit]] = defaultdict(list)
        for name, branch in branches.items():
            joined[ANY if name in varying else name] += branch.here + branch.below
        for name, below in joined.items():
            self._sort(below, (*start, name), templates)

    def _varying(self, branches: dict[str, _Branch], depth: int) -> set[str]:
        """Ids, and the names of many siblings with one layout. A section with many pages of its own keeps its name."""
        varying = {name for name in branches if _ID.match(name)}
        if len(branches) < _FEWEST_SIBLINGS:
            return varying
        names_below = {
            name: {self._segments[page][depth + 1] for page in branch.below} for name, branch in branches.items()
        }
        recurrences = Counter(below for names in names_below.values() for below in names)
        alike = defaultdict(list)
        for name, branch in branches.items():
            is_section = sum(recurrences[below] == 1 for below in names_below[name]) >= _FEWEST_SIBLINGS
            # A folder without a page of its own varies only if what is below it recurs, as in /kettle/reviews.
            if branch.here or is_section or all(recurrences[below] > 1 for below in names_below[name]):
                alike[is_section, branch.frame].append(name)
        for (is_section, _), names in alike.items():
            if len(names) >= (_FEWEST_SECTIONS if is_section else _FEWEST_SIBLINGS if depth else _FEWEST_AT_THE_TOP):
                varying.update(names)
        if 2 * len(varying) > len(branches):  # the odd product with another layout
            singles = (name for (is_section, _), names in alike.items() if not is_section for name in names)
            varying.update(filter(_SLUG.search, singles))
        return varying


def _neutral_segments(url: str, sections: Sections) -> list[str]:
    segments = segments_of(
        sections.without_language(sections.without_version(url) if sections.version_folder(url) else url)
    )
    if segments:
        segments[-1] = _EXTENSION.sub("", segments[-1])
    return segments if len(segments) <= _DEEPEST else [*segments[: _DEEPEST - 1], ANY]


def _ending(url: str) -> str:
    path = split(url).bare_path
    extension = _EXTENSION.search(path.removesuffix("/"))
    return (extension[0] if extension else "") + ("/" if path.endswith("/") else "")


def _written(template: tuple[str, ...], ending: str, pages: list[Visit], sections: Sections) -> str:
    """With the folders of language and version put back, where all the pages have one."""
    segments = list(template)
    places = []
    for folder_of in (sections.language_folder, sections.version_folder):
        if folder_of(pages[0].url):
            folders = {folder_of(page.url) for page in pages}
            depths = {folder.parent.count("/") - 1 for folder in folders if folder}
            names = {folder.name for folder in folders if folder}
            if None not in folders and len(depths) == 1:
                places.append((depths.pop(), names.pop() if len(names) == 1 else ANY))
    for depth, name in sorted(places):
        segments.insert(depth, name)
    if not template:
        return "/" + "".join(f"{segment}/" for segment in segments)
    return "/" + "/".join(segments) + ending
