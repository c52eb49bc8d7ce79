"""All that the rules may know of a page's URL. Pages with one body and one `Address` have one text."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from dupcrawl.urls.languages import LANGUAGE_FOLDER
from dupcrawl.urls.versions import DOTTED_VERSION

FORUM_URL = re.compile(r"[/.](?:forums?|threads?|questions|discussions?|viewtopic|showthread)[/.]")
_LANGUAGE_FOLDER = re.compile(rf"/({LANGUAGE_FOLDER})(?:/|$)")


class Address(NamedTuple):
    host: str = ""  # without `www.`, since both forms have one template
    language: str = ""  # that its first folder names
    versions: tuple[str, ...] = ()  # that its folders name
    is_forum: bool | None = None  # None for a page that is read without its URL


def address_of(url: str) -> Address:
    if not url:
        return Address()
    try:
        parts = urlsplit(url)
        host, path = parts.netloc.removeprefix("www."), parts.path
    except ValueError:
        host = path = ""
    language = _LANGUAGE_FOLDER.match(path)
    folders = path.strip("/").rpartition("/")[0]
    return Address(
        host=host,
        language=language[1][:2] if language else "",
        versions=tuple(DOTTED_VERSION.findall(folders)),
        is_forum=bool(FORUM_URL.search(url)),
    )
