"""How one URL differs from another, in the terms that a fix is made in."""

import re

from dupcrawl.urls import Parts, parameter_name, split

DIFFERENT_PATH = "different_path"
PARAMETER = "parameter:"
INDEX_FILE = re.compile(r"(?<=/)(?:index|default)\.(?:s?html?|php|aspx?|jsp|cfm)$", re.IGNORECASE)


def differences(url: str, preferred: str) -> set[str]:
    a, b = split(url), split(preferred)
    found = _path_differences(a.path, b.path) | _query_differences(a, b)
    if a.scheme != b.scheme:
        found.add("scheme")
    if a.authority != b.authority:
        found.add("host")
    return found


def _path_differences(a: str, b: str) -> set[str]:
    if a == b:
        return set()
    found = set()
    (a, index_a), (b, index_b) = _without_index(a), _without_index(b)
    if index_a != index_b:
        found.add("letter_case" if index_a.lower() == index_b.lower() else "index_file")
    stem_a, stem_b = a.rstrip("/"), b.rstrip("/")
    if stem_a.lower() != stem_b.lower():
        return {DIFFERENT_PATH}
    if len(a) != len(b):
        found.add("trailing_slash")
    if stem_a != stem_b:
        found.add("letter_case")
    return found


def _without_index(path: str) -> tuple[str, str]:
    index = INDEX_FILE.search(path)
    return (path[: index.start()], index[0]) if index else (path, "")


def _query_differences(a: Parts, b: Parts) -> set[str]:
    if a.query == b.query:
        return set()
    by_name_a, by_name_b = _by_name(a), _by_name(b)
    names = {name for name in by_name_a.keys() | by_name_b.keys() if by_name_a.get(name) != by_name_b.get(name)}
    return {PARAMETER + name for name in names} or {"parameter_order"}


def _by_name(parts: Parts) -> dict[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for pair in sorted(parts.parameters):
        pairs.setdefault(parameter_name(pair), []).append(pair)
    return pairs
