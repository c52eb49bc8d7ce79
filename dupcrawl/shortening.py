"""Keeps what a site can make long, such as URLs and titles, short and readable."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

CUT = "…"
_URL_LENGTH = 400
_NAMES_SHOWN = 3
_EXAMPLE_LENGTH = 200
_NON_ASCII_ESCAPES = re.compile(r"(?:%[89A-F][0-9A-F])+")


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + CUT


def some_urls(urls: Iterable[str]) -> str:
    return first_few([clipped(url, _EXAMPLE_LENGTH) for url in sorted(urls)])


def first_few(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def listed(names: Sequence[str], most: int | None = None) -> str:
    """`a, b and c`, or the first few and how many more."""
    if most is not None and len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def short_url(url: str, origin: str) -> str:
    """Without `origin`, and with letters unescaped. One that ends in CUT is no longer a working address."""
    url = url[len(origin) :] if url.startswith(f"{origin}/") else url
    return clipped(_NON_ASCII_ESCAPES.sub(_letters, url[: 9 * _URL_LENGTH + 1]) if "%" in url else url, _URL_LENGTH)


def _letters(escapes: re.Match[str]) -> str:
    text = unquote(escapes[0])
    return text if all(unicodedata.category(char)[0] in "LMN" for char in text) else escapes[0]
