"""The patterns by which a copy's URL may follow from its original's."""

import re
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from dupcrawl.analysis.duplicates.clusters import ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.tasks.copies import Copy
from dupcrawl.urls import site_of, split
from dupcrawl.urls.differences import (
    DIFFERENT_PATH,
    DOUBLE_SLASH,
    EXTENSION,
    HOST,
    INDEX_FILE,
    LETTER_CASE,
    SCHEME,
    TRAILING_SLASH,
    differences,
    parameter_names,
)
from dupcrawl.urls.pagers import is_pager_link
from dupcrawl.urls.parameters import Role, role_of

TRACKING = "tracking"
# Of several respellings in one URL, the first names its task.
_RESPELLINGS_IN_ORDER = (SCHEME, HOST, DOUBLE_SLASH, INDEX_FILE, EXTENSION, LETTER_CASE, TRAILING_SLASH)
# In a larger cluster of similar pages, any two differ by some swap of names, and none of those is a cause.
_MOST_MEMBERS_FOR_SWAPS = 9
_LONGEST_COMMON_END = 20  # segments; a rule for any folder tries that end at every segment of every URL
_WORD_BREAK = re.compile(r"(?=[-_.~])")
_DIGITS = re.compile("[0-9]+")


class Kind(Enum):
    RESPELLING = auto()  # name: the cause
    PARAMETERS = auto()  # name: theirs, joined by &, or TRACKING
    PARAMETER_ORDER = auto()
    VERSION = auto()  # new: the current version's folder
    LANGUAGE = auto()
    OTHER_SITE = auto()  # name: that site
    FULL_TEXT_IN_LIST = auto()
    OVERLAPPING_LISTS = auto()
    PREFIX = auto()  # /name/* repeats /new/*
    SUFFIX = auto()  # */name repeats */new
    NAME_ENDING = auto()  # *name repeats *, as with -print
    FOLDERS = auto()  # /name/ANY/FOLDERS/* repeats a page with the same end; new: how many segments that end has
    FARM = auto()  # name: the shape of a large cluster's URLs
    NONE = auto()


# These may be chance until they recur.
PATH_KINDS = (Kind.PREFIX, Kind.SUFFIX, Kind.NAME_ENDING, Kind.FOLDERS)


class Pattern(NamedTuple):
    kind: Kind
    name: str = ""
    new: str = ""
    is_second_step: bool = False  # for the copies that others of this pattern give way to


class _Cut(NamedTuple):
    """Two paths as their common start, what each has in the middle, and their common end, all in segments."""

    head: list[str]
    old: list[str]
    new: list[str]
    tail: list[str]


def patterns_of(copy: Copy, facts: Facts) -> list[Pattern]:
    """The patterns that would explain a copy. Which of them does is a matter of what else follows it."""
    page, original = copy.page, copy.original
    if copy.is_other_edition:
        return [_edition_pattern(copy, facts)]
    if facts.rivalry.is_shown_by(original, page):
        return [Pattern(Kind.FULL_TEXT_IN_LIST)]
    found = facts.parameters.differences(page.url, original.url)
    if DIFFERENT_PATH in found:
        return [] if _is_named_by_query(copy, facts) else _path_patterns(copy, facts)
    names = parameter_names(found)
    if names:
        return [_parameter_pattern(names)]
    cause = next((cause for cause in _RESPELLINGS_IN_ORDER if cause in found), None)
    return [Pattern(Kind.RESPELLING, cause) if cause else Pattern(Kind.PARAMETER_ORDER)]


def segments_of(url: str) -> list[str]:
    return [segment for segment in split(url).bare_path.split("/") if segment]


def _is_named_by_query(copy: Copy, facts: Facts) -> bool:
    """Whether a parameter, as a wiki's `id`, tells the two apart. Their paths then say nothing."""
    names = parameter_names(differences(copy.page.url, copy.original.url))
    return any(map(facts.parameters.names_the_page, names))


def _edition_pattern(copy: Copy, facts: Facts) -> Pattern:
    page, original = copy.page, copy.original
    is_other_site = site_of(page.url) != site_of(original.url)
    is_alternate = facts.hreflangs.names(page.url, original.url) or facts.hreflangs.names(original.url, page.url)
    if is_other_site and not is_alternate:
        return Pattern(Kind.OTHER_SITE, site_of(page.url))
    return Pattern(Kind.LANGUAGE)


def _parameter_pattern(names: list[str]) -> Pattern:
    """Tracking parameters come in sets and all mean one thing, so they tell no two patterns apart."""
    others = [name for name in names if role_of(name) != Role.TRACKING]
    return Pattern(Kind.PARAMETERS, "&".join(others) or TRACKING)


def _path_patterns(copy: Copy, facts: Facts) -> list[Pattern]:
    version = facts.sections.version_folder(copy.page.url)
    current = facts.sections.version_folder(copy.original.url)
    cut = _cut(segments_of(copy.page.url), segments_of(copy.original.url))
    if version and cut.old == [version.name] and cut.new == ([current.name] if current else []):
        return [Pattern(Kind.VERSION, new=current.name if current else "")]
    if not cut.old:
        return []
    are_lists = facts.site.listings.issuperset((copy.page, copy.original))
    if are_lists and not copy.is_exact and not is_pager_link("/".join(cut.old[:2])):
        return [Pattern(Kind.OVERLAPPING_LISTS)]
    if not cut.new and not cut.tail:
        return [Pattern(Kind.SUFFIX, "/".join(cut.old))]
    ending = _name_ending(cut)
    if ending:
        return [Pattern(Kind.NAME_ENDING, ending)]
    if cut.new and not copy.is_exact and len(copy.cluster.members) > _MOST_MEMBERS_FOR_SWAPS:
        return []
    if not cut.tail:
        return [Pattern(Kind.SUFFIX, "/".join(cut.old), "/".join(cut.new))] if cut.head else []
    return _folder_patterns(copy, cut, facts)


def _folder_patterns(copy: Copy, cut: _Cut, facts: Facts) -> list[Pattern]:
    prefix = Pattern(Kind.PREFIX, "/".join(cut.head + cut.old), "/".join(cut.head + cut.new))
    # Similar pages of one name in two folders are mostly two things, as /vector/size and /list/size are.
    if cut.new and copy.cluster.kind != ClusterKind.EXACT:
        return [prefix]
    if len(cut.tail) > _LONGEST_COMMON_END:
        return [prefix]
    folders = Pattern(Kind.FOLDERS, "/".join(cut.head), str(len(cut.tail)))
    folder_url = f"{split(copy.page.url).origin}/{prefix.name}"
    is_category = any(facts.site.landing(url) in facts.site.listings for url in (folder_url, f"{folder_url}/"))
    return [folders] if is_category and not cut.new else [prefix, folders]


def _cut(own: list[str], other: list[str]) -> _Cut:
    head = _common_start(own, other)
    own, other = own[len(head) :], other[len(head) :]
    tail = _common_start(own[::-1], other[::-1])[::-1]
    return _Cut(head, own[: len(own) - len(tail)], other[: len(other) - len(tail)], tail)


def _common_start(own: list[str], other: list[str]) -> list[str]:
    return [pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(own, other, strict=False))]


def _name_ending(cut: _Cut) -> str | None:
    """What a last segment has more than the original's, such as `-print`, or `-N` for any number."""
    if cut.tail or len(cut.old) != 1 or len(cut.new) != 1:
        return None
    words = _cut(_WORD_BREAK.split(cut.old[0]), _WORD_BREAK.split(cut.new[0]))
    is_at_the_end = all(word.startswith(".") for word in words.tail)
    if words.new or not words.head or not is_at_the_end:
        return None
    return _DIGITS.sub("N", "".join(words.old))
