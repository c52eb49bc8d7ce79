"""The numbers behind the section map and the similarity histogram."""

from collections import Counter
from math import sqrt

from dupcrawl.model import Json
from dupcrawl.report.html.digest import BINS
from dupcrawl.report.shortening import clipped, short_url

_SECTIONS = 8
_DEEPEST = 5
_DOMINANT_SHARE = 0.5
_LABEL_LENGTH = 60
_ELSEWHERE = "elsewhere"

Folder = tuple[str, ...]  # the origin, then path segments


def histogram(similarities: Counter[int], threshold: float) -> list[Json]:
    tallest = max(similarities.values(), default=0)
    return [
        {
            "range": f"{100 * at // BINS}–{100 * (at + 1) // BINS}%",
            "pages": similarities[at],
            "height": round(100 * similarities[at] / tallest, 1),
            "is_near": (at + 1) / BINS > threshold,
        }
        for at in range(BINS if tallest else 0)
    ]


def section_map(repeats: list[tuple[str, str]], origin: str) -> Json | None:
    """How many pages of each section (a row) repeat a page of each other (a column)."""
    if not repeats:
        return None
    by_folder = Counter((_folder(url), _folder(repeated)) for url, repeated in repeats)
    weights: Counter[Folder] = Counter()
    for pair, count in by_folder.items():
        for folder in pair:
            weights[folder] += count
    section_of, sections = _sections(weights)
    places = {section: at for at, (section, _) in enumerate(sections.most_common(_SECTIONS))}
    cells: Counter[tuple[int, ...]] = Counter()
    for pair, count in by_folder.items():
        cells[tuple(places.get(section_of[folder], len(places)) for folder in pair)] += count
    labels = [_label(section, origin) for section in places] + [_ELSEWHERE] * (len(sections) > len(places))
    largest = max(cells.values())
    rows = [
        (label, [(cells[row, column], round(sqrt(cells[row, column] / largest), 2)) for column in range(len(labels))])
        for row, label in enumerate(labels)
    ]
    return {"columns": labels, "rows": [row for row in rows if any(count for count, _ in row[1])]}


def _folder(url: str) -> Folder:
    scheme, _, authority, *segments = url.partition("?")[0].rstrip("/").split("/", 3 + _DEEPEST)
    return f"{scheme}//{authority}", *segments[:-1]


def _sections(weights: Counter[Folder]) -> tuple[dict[Folder, Folder], Counter[Folder]]:
    """Top folders, of which one that holds most of the duplicates, such as /en/, gives way to its subfolders."""
    section_of = {folder: folder[:2] for folder in weights}
    while True:
        sections: Counter[Folder] = Counter()
        for folder, weight in weights.items():
            sections[section_of[folder]] += weight
        largest, weight = sections.most_common(1)[0]
        deeper = {folder: folder[: len(largest) + 1] for folder in weights if section_of[folder] == largest != folder}
        # Subfolders of a few pages each would leave nearly everything "elsewhere".
        is_too_fine = len(set(deeper.values())) > 10 * _SECTIONS
        if weight <= _DOMINANT_SHARE * weights.total() or not deeper or is_too_fine:
            return section_of, sections
        section_of |= deeper


def _label(section: Folder, origin: str) -> str:
    path = short_url("/".join((*section, "")), origin)
    return "top level" if path == "/" else clipped(path, _LABEL_LENGTH)
