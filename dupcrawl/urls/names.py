"""What the words of a path say about its page."""

import re
from urllib.parse import unquote

from dupcrawl.urls import split
from dupcrawl.urls.differences import plain_path

_CLONE_WORDS = "copy|kopie|copie|copia|duplicate|clone"
# What a platform adds to a name that is taken, or to that of a page made from another.
CLONE_ENDING = re.compile(rf"(?:[-_](?:{_CLONE_WORDS})(?:[-_]?[0-9]{{1,2}})?)+$|[-_][0-9]$")
_ARCHIVE_WORDS = r"(?:\w+[-_])?(?:tags?|tagged|labels?|authors?|schlagwort|autor|auteur|etiqueta|etiquette)"
_ARCHIVE = re.compile(
    rf"/{_ARCHIVE_WORDS}/[^/?]|[?&](?:tag|author)=|/(?:19|20)[0-9]{{2}}(?:/[0-9]{{1,2}}){{0,2}}/?(?:\?|$)",
    re.IGNORECASE,
)
_CATEGORY = re.compile("[ck]at[eé]gor|collections?/", re.IGNORECASE)
_ONE_CATEGORY = re.compile(r"/(?:\w+[-_])?[ck]at[eé]gor\w+/[^/]+/?$", re.IGNORECASE)
_VIEW = re.compile(r"(?:print\w*|amp|embed|pdf|preview|mobile)(?:\.\w+)?", re.IGNORECASE)
VIEW_ENDING = re.compile(r"[-_](?:print|amp|old|draft)$")
PRINT_SCRIPT = re.compile(r"/print\w*\.\w+\?", re.IGNORECASE)
_ID_ENDING = re.compile("[-_][0-9]+$")
_LAST_WORD = re.compile(r"[-_][^-_/]+$")


def segments_of(url: str) -> list[str]:
    return [segment for segment in split(url).bare_path.split("/") if segment]


def is_archive(url: str) -> bool:
    """Whether a list at this address would be that of a tag, an author or a date."""
    return _ARCHIVE.search(url, url.index("/", len("https://"))) is not None


def is_category(url: str) -> bool:
    return _CATEGORY.search(split(url).path) is not None


def names_a_list(url: str) -> bool:
    """True for /tag/tents and /category/tents, not for a product below these."""
    return is_archive(url) or _ONE_CATEGORY.search(split(url).path) is not None


def ends_in_words(url: str) -> bool:
    """False for /node/5 and /article?id=5."""
    last = url.rstrip("/").rpartition("/")[2].rpartition("=")[2].partition(".")[0]
    return not unquote(last).isdigit()


def names_a_view(segment: str) -> bool:
    """True for the last segment of /posts/9/print, not of /posts/9/tea."""
    return _VIEW.fullmatch(segment) is not None


def without_id(path: str) -> str:
    """/fiction for /fiction_3."""
    return _ID_ENDING.sub("", path)


def name_of(url: str) -> str:
    """The path without an id at its end."""
    return without_id(plain_path(url))


def without_last_word(name: str) -> str:
    """What the names of variants, like /tent-red and /tent-blue, have in common."""
    return _LAST_WORD.sub("", name)
