"""A static host's rules for redirects, rewrites and headers, and the patterns that they are written in."""

import re
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_MOST_WILDCARDS = 2  # each one more multiplies the time to match by the URL's length
_SEGMENTS = r"[^/]+(?:/[^/]+)*"
_SPLAT_OR_NAME = re.compile(r"(\*|:[A-Za-z]\w*)")
_VERCEL_PARAMETER = re.compile(r"(/:[A-Za-z]\w*[*+]|(?::[A-Za-z]\w*)?\(\.\*\)|:[A-Za-z]\w*)")
_PLACEHOLDER = re.compile(r"(/?)(?::([A-Za-z]\w*)([*+]?)|\$([0-9]))")


class Source(NamedTuple):
    """The paths that a rule is for: one, or those that an expression matches."""

    paths: str | re.Pattern[str]
    names: tuple[str, ...] = ()  # of the expression's groups


class Move(NamedTuple):
    """A redirect; with the status 200, another path's file; with any other, an error."""

    target: str
    status: int
    is_forced: bool  # it holds also where a file would answer


class Header(NamedTuple):
    name: str
    value: str | None  # None takes back what earlier rules set


class Match(NamedTuple):
    values: dict[str, str]  # by the placeholder's name, and by its number

    def fill(self, template: str) -> str:
        def value_of(found: re.Match[str]) -> str:
            slash, name, repeats, number = found.groups()
            value = self.values.get(name or number)
            if value is None:
                return found[0]
            return "" if repeats and not value else slash + value

        return _PLACEHOLDER.sub(value_of, template)


class Rules(Generic[T]):
    """Rules in their order. Most are for one path, and there may be many thousands, so those are looked up."""

    def __init__(self, rules: Iterable[tuple[Source, T]] = (), ignores_slash: bool = False) -> None:
        self._ignores_slash = ignores_slash
        self._by_path: dict[str, list[tuple[int, T]]] = {}
        self._by_pattern: list[tuple[int, re.Pattern[str], tuple[str, ...], T]] = []
        for place, ((paths, names), effect) in enumerate(rules):
            if isinstance(paths, str):
                self._by_path.setdefault(paths, []).append((place, effect))
            else:
                self._by_pattern.append((place, paths, names, effect))

    def matching(self, path: str) -> Iterator[tuple[T, Match]]:
        other_spelling = path.removesuffix("/") if path.endswith("/") else f"{path}/"
        found: dict[int, tuple[T, Match]] = {}
        for spelling in (other_spelling, path) if self._ignores_slash else (path,):
            found.update((place, (effect, Match({}))) for place, effect in self._by_path.get(spelling, ()))
            for place, pattern, names, effect in self._by_pattern:
                if matched := pattern.fullmatch(spelling):
                    groups = matched.groups("")
                    numbered = {str(number): group for number, group in enumerate(groups, 1)}
                    found[place] = effect, Match(dict(zip(names, groups, strict=False)) | numbered)
        return (found[place] for place in sorted(found))


def splat_source(path: str) -> Source | None:
    """Netlify's and Cloudflare's patterns, like `/news/:year/*`."""
    pieces = _SPLAT_OR_NAME.split(path)
    groups = [("splat", "(.*)") if piece == "*" else (piece[1:], "([^/]+)") for piece in pieces[1::2]]
    return _source(pieces[::2], groups) if path.count("*") <= _MOST_WILDCARDS else None


def vercel_source(path: str) -> Source | None:
    """Vercel's patterns, like `/news/:year/:rest*` and `/news/(.*)`. None for one with another expression."""
    pieces = _VERCEL_PARAMETER.split(path)
    if re.search(r"[(){}*+?\\]", "".join(pieces[::2])) or len(re.findall("[*+]", path)) > _MOST_WILDCARDS:
        return None
    by_last_character = {"*": f"(?:/({_SEGMENTS}))?", "+": f"/({_SEGMENTS})", ")": "(.*)"}
    groups = [(piece.strip("/:*+(.)"), by_last_character.get(piece[-1], "([^/]+)")) for piece in pieces[1::2]]
    return _source(pieces[::2], groups)


def _source(literals: list[str], groups: list[tuple[str, str]]) -> Source:
    if not groups:
        return Source(literals[0])
    names, expressions = zip(*groups, strict=True)
    pattern = "".join(re.escape(literal) + group for literal, group in zip(literals, (*expressions, ""), strict=True))
    return Source(re.compile(pattern), names)
