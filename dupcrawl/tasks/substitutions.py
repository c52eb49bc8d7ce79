"""A pattern as a regular expression and its replacement, and how well the crawl bears that out."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from dupcrawl import limits
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.structure.parameter_effects import values_of
from dupcrawl.analysis.structure.sections import Folder
from dupcrawl.model import Visit
from dupcrawl.tasks.copies import Copy
from dupcrawl.tasks.patterns import Kind, Pattern
from dupcrawl.tasks.task import UrlRule
from dupcrawl.urls import differences as causes
from dupcrawl.urls import path_and_query, split

MOST_VALUES_NAMED = 3
_PATH_END = r"(?=\?|$)"
_SEGMENT = r"/[^/?]+"


class Substitution(NamedTuple):
    match: str
    replace: str

    def destination(self, page: Visit, facts: Facts) -> Visit | None:
        """The other crawled URL that this takes a page to."""
        before = path_and_query(page.url)
        after = re.sub(self.match, self.replace, before)
        if after == before:
            return None
        return facts.site.visits.get(page.url.removesuffix(before) + after)

    def repeated_page(self, page: Visit, facts: Facts) -> Visit | None:
        """That URL, if the page repeats it."""
        other = self.destination(page, facts)
        if other and (other.url == page.canonical or facts.clusters.share_one(page, other)):
            return other
        return None

    def measured(self, facts: Facts) -> UrlRule:
        pairs = exceptions = 0
        matches = re.compile(self.match).search
        for page in facts.site.pages:
            other = self.destination(page, facts) if matches(path_and_query(page.url)) else None
            if other and other.reading:
                is_repeat = self.repeated_page(page, facts) is not None
                pairs += is_repeat
                exceptions += not is_repeat
        return UrlRule(self.match, self.replace, pairs, exceptions)


_RESPELLINGS = {
    causes.TRAILING_SLASH: [
        Substitution(rf"^(/[^?]*[^/?])/{_PATH_END}", r"\1"),
        Substitution(rf"^(/[^?]*[^/?]){_PATH_END}", r"\1/"),
    ],
    causes.INDEX_FILE: [
        Substitution(rf"(?i)/{causes.INDEX_NAME}(?:/|{_PATH_END})", "/"),
        Substitution(rf"(?i)/{causes.INDEX_NAME}{_PATH_END}", ""),
        Substitution(rf"^(/(?:[^?]*/)?){_PATH_END}", r"\1index.html"),
    ],
    causes.EXTENSION: [
        Substitution(rf"{causes.EXTENSIONS}{_PATH_END}", ""),
        Substitution(rf"{causes.EXTENSIONS}{_PATH_END}", "/"),
        Substitution(rf"^(/[^?]*[^/?])/?{_PATH_END}", r"\1.html"),
    ],
    causes.DOUBLE_SLASH: [Substitution("//+", "/")],
}


def substitution_for(pattern: Pattern, copies: list[Copy], facts: Facts) -> Substitution | None:
    """The first way to write a pattern that takes each of the copies to a page that it repeats."""
    for substitution in _candidates(pattern, copies, facts):
        if all(substitution.repeated_page(copy.page, facts) for copy in copies):
            return substitution
    return None


def differing_parameters(copies: Iterable[Copy]) -> list[str]:
    found = {cause for copy in copies for cause in causes.differences(copy.page.url, copy.original.url)}
    return causes.parameter_names(found)


def idle_values(name: str, copies: list[Copy], facts: Facts) -> list[str]:
    """The few values that make these copies, if the parameter changes the text with others."""
    effect = facts.parameters.of(name)
    if effect.same_content == effect.pairs:
        return []
    values = {value for copy in copies for value in values_of(copy.page.url, name)}
    return sorted(values) if len(values) <= MOST_VALUES_NAMED else []


def _candidates(pattern: Pattern, copies: list[Copy], facts: Facts) -> Iterator[Substitution]:
    if pattern.kind == Kind.RESPELLING:
        yield from _RESPELLINGS.get(pattern.name, ())
    elif pattern.kind == Kind.PARAMETERS:
        names = differing_parameters(copies)
        if len(names) <= limits.PARAMETERS_COMPARED:
            yield _without_parameters(names, copies, facts)
    for of_path in _of_the_path(pattern, copies, facts):
        yield Substitution(of_path.match + _PATH_END, of_path.replace)
        yield Substitution(of_path.match + r"(?:\?.*)?$", of_path.replace)


def _without_parameters(names: list[str], copies: list[Copy], facts: Facts) -> Substitution:
    def pair(name: str) -> str:
        values = idle_values(name, copies, facts)
        spellings = _any_of([name, quote(name, safe="")])
        return f"{spellings}={_any_of(values)}" if values else f"{spellings}(?:=[^&?]*)?"

    any_pair = "(?:" + "|".join(map(pair, names)) + ")"
    at_the_end, before_others = rf"[?&]{any_pair}(?:&{any_pair})*$", rf"(?<=[?&]){any_pair}&"
    in_path = rf"|;{any_pair}" if any(split(copy.page.url).path_parameters for copy in copies) else ""
    return Substitution(f"{at_the_end}|{before_others}{in_path}", "")


def _of_the_path(pattern: Pattern, copies: list[Copy], facts: Facts) -> Iterator[Substitution]:
    """Substitutions that match up to the path's end."""
    old, new = re.escape(_rooted(pattern.name)), _rooted(pattern.new)
    match pattern.kind:
        case Kind.PREFIX:
            yield Substitution(rf"^{old}(/[^?]*)", rf"{new}\1")
        case Kind.SUFFIX:
            yield Substitution(rf"{old}(/?)", rf"{new}\1")
            yield Substitution(rf"{old}/?", new)
            yield Substitution(rf"{old}/?", f"{new}/")
        case Kind.NAME_ENDING:
            ending = re.escape(pattern.name).replace("N", "[0-9]+")
            yield Substitution(rf"{ending}((?:\.\w+)?/?)", r"\1")
        case Kind.FOLDERS:
            end = _SEGMENT * int(pattern.new)
            yield Substitution(rf"^{old}(?:{_SEGMENT})+({end}/?)", rf"{_rooted(pattern.name)}\1")
        case Kind.VERSION:
            yield from _into_folder(pattern.new, {facts.sections.version_folder(copy.page.url) for copy in copies})
        case Kind.LANGUAGE:
            home = facts.sections.language_folder(copies[0].original.url)
            folders = {facts.sections.language_folder(copy.page.url) for copy in copies}
            yield from _into_folder(home.name if home else "", folders)


def _into_folder(name: str, found: set[Folder | None]) -> Iterator[Substitution]:
    folders = [folder for folder in found if folder]
    if folders:
        parents, names = _any_of(folder.parent for folder in folders), _any_of(folder.name for folder in folders)
        replacement = rf"\g<1>{name}/\2" if name else r"\1\2"
        yield Substitution(rf"^({parents}){names}/([^?]*)", replacement)


def _rooted(path: str) -> str:
    return f"/{path}" if path else ""


def _any_of(texts: Iterable[str]) -> str:
    escaped = sorted(set(map(re.escape, texts)))
    return escaped[0] if len(escaped) == 1 else f"(?:{'|'.join(escaped)})"
