"""How versions are named in URLs, and which of two is the more current."""

import re

_NOT_A_YEAR = r"(?!(?:19|20)[0-9]{2})"
_NUMBER = rf"{_NOT_A_YEAR}[0-9]{{1,3}}"
_MINOR = r"\.(?:[0-9]{1,3}|x)"
_PRERELEASE = r"(?:-?(?:alpha|beta|rc)(?:\.?[0-9]+)*)?"
_PREVIEWS = "next|dev|devel|beta|alpha|nightly|canary"
# Only this form is a version wherever it stands. The others are one only as a folder beside its like.
DOTTED_VERSION = re.compile(rf"(?<![0-9.]){_NUMBER}(?:{_MINOR}){{1,3}}{_PRERELEASE}(?![0-9])", re.IGNORECASE)
VERSION_FOLDER = re.compile(
    rf"(?<=/)(?:(?:v|version-)?{_NUMBER}(?:{_MINOR}){{0,3}}{_PRERELEASE}|stable|latest|current|{_PREVIEWS})(?=/|$)",
    re.IGNORECASE,
)
_PREVIEW = re.compile(f"{_PREVIEWS}|rc", re.IGNORECASE)
# From the least to the most current. Numbers are compared among themselves.
_PREVIEW_RANK, _NUMBER_RANK, _LATEST_RANK, _STABLE_RANK, _UNVERSIONED_RANK = range(5)
_ANY_MINOR = 1_000  # 3.x stands for the newest 3.n


def currency(version: str | None) -> tuple[int, ...]:
    """Sorts a more current version higher. The most current needs no name."""
    if version is None:
        return (_UNVERSIONED_RANK,)
    name = version.lower()
    if name in ("latest", "stable", "current"):
        return (_LATEST_RANK if name == "latest" else _STABLE_RANK,)
    numbers = [_ANY_MINOR if part == "x" else int(part) for part in re.findall(r"[0-9]+|(?<=\.)x", name)]
    return (_PREVIEW_RANK if _PREVIEW.search(name) else _NUMBER_RANK, *numbers)
