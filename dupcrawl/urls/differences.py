"""How one URL differs from another, in the terms that a fix is made in."""

import re
from collections import defaultdict
from functools import lru_cache
from urllib.parse import unquote

from dupcrawl import limits
from dupcrawl.urls import Parts, parameter_name, split

DIFFERENT_PATH = "different_path"
PARAMETER = "parameter:"
PARAMETER_ORDER = "parameter_order"
SCHEME = "scheme"
HOST = "host"
TRAILING_SLASH = "trailing_slash"
INDEX_FILE = "index_file"
EXTENSION = "extension"
LETTER_CASE = "letter_case"
DOUBLE_SLASH = "double_slash"
# Other ways to write one address. A redirect between two of them takes nothing from a visitor.
RESPELLINGS = frozenset([SCHEME, HOST, DOUBLE_SLASH, INDEX_FILE, EXTENSION, LETTER_CASE, TRAILING_SLASH])

INDEX_NAME = r"(?:index|default)\.(?:s?html?|php|aspx?|jsp|cfm)"
EXTENSIONS = r"\.(?:html?|php)"
INDEX_FILE_NAME = re.compile(rf"(?<=/){INDEX_NAME}(?:/|$)", re.IGNORECASE)
_EXTENSION = re.compile(rf"(?<=[^/]){EXTENSIONS}$", re.IGNORECASE)
_SLASHES = re.compile("//+")


def differences(url: str, preferred: str) -> set[str]:
    a, b = split(url), split(preferred)
    found = _path_differences(a.bare_path, b.bare_path) | _parameter_differences(a, b)
    if a.scheme != b.scheme:
        found.add(SCHEME)
    if a.authority != b.authority:
        found.add(HOST)
    return found


def parameter_names(found: set[str]) -> list[str]:
    """The names of the parameters among some differences."""
    return sorted(cause.removeprefix(PARAMETER) for cause in found if cause.startswith(PARAMETER))


@lru_cache(maxsize=4096)
def plain_path(url: str) -> str:
    """What all respellings of a URL's path have in common."""
    return _stem(split(url).bare_path)


def _stem(path: str) -> str:
    path = INDEX_FILE_NAME.sub("", _SLASHES.sub("/", path))
    return _EXTENSION.sub("", path).rstrip("/").lower()


def _path_differences(a: str, b: str) -> set[str]:
    """Take one kind of respelling after another out of both paths, and note each that told them apart."""
    if a == b:
        return set()
    if _stem(a) != _stem(b):
        return {DIFFERENT_PATH}
    found = set()
    for cause, pattern, replacement in (
        (DOUBLE_SLASH, _SLASHES, "/"),
        (INDEX_FILE, INDEX_FILE_NAME, ""),
        (EXTENSION, _EXTENSION, ""),
    ):
        in_a, in_b = "".join(pattern.findall(a)), "".join(pattern.findall(b))
        if in_a.lower() != in_b.lower():
            found.add(cause)
        elif in_a != in_b:
            found.add(LETTER_CASE)
        a, b = pattern.sub(replacement, a), pattern.sub(replacement, b)
    # /about.html against /about/ is one change, not two.
    if a.endswith("/") != b.endswith("/") and EXTENSION not in found:
        found.add(TRAILING_SLASH)
    if a.rstrip("/") != b.rstrip("/"):
        found.add(LETTER_CASE)
    return found or {DIFFERENT_PATH}


def _parameter_differences(a: Parts, b: Parts) -> set[str]:
    pairs_a, pairs_b = a.path_parameters + a.parameters, b.path_parameters + b.parameters
    if a.query == b.query and pairs_a == pairs_b:
        return set()
    by_name_a, by_name_b = _by_name(pairs_a), _by_name(pairs_b)
    names = {name for name in by_name_a.keys() | by_name_b.keys() if by_name_a.get(name) != by_name_b.get(name)}
    if len(names) > limits.PARAMETERS_COMPARED:  # nobody could act on so long a list
        return {DIFFERENT_PATH}
    return {PARAMETER + name for name in names} or {PARAMETER_ORDER}


def _by_name(pairs: list[str]) -> dict[str, list[str]]:
    by_name = defaultdict(list)
    for pair in sorted(pairs):
        by_name[parameter_name(pair)].append(pair)
    return by_name


def spelling(url: str, kind: str) -> str:
    """What a URL has where a respelling of that kind would differ, such as `www.`, `.html` or `/`."""
    parts = split(url)
    if kind == SCHEME:
        return parts.scheme
    if kind == HOST:
        return "www." if parts.host.startswith("www.") else ""
    if kind == LETTER_CASE:
        return "" if unquote(parts.path) == unquote(parts.path).lower() else "capitals"
    pattern = {DOUBLE_SLASH: _SLASHES, INDEX_FILE: INDEX_FILE_NAME, EXTENSION: _EXTENSION}.get(kind)
    if pattern is None:
        return "/" if parts.path.endswith("/") else ""
    found = pattern.search(parts.path)
    return (found[0].lower().strip("/") or "//") if found else ""
