"""A task as patterns for a developer, each tried on the crawl: a regular expression, and lines for robots.txt."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from dupcrawl import limits
from dupcrawl.analysis.facts import Facts
from dupcrawl.content.parsing.robots_txt import GOOGLEBOT, Permissions, RobotsTxt
from dupcrawl.tasks import moves
from dupcrawl.tasks.moves import Move
from dupcrawl.tasks.task import Change, UrlRule
from dupcrawl.urls import differences as ways
from dupcrawl.urls import parameter_name, path_and_query, split

_END = r"(?=\?|$)"
_MOST_DISALLOWED = 20
Substitution = tuple[str, str]


def rule_for(changes: list[Change], facts: Facts, staying: list[str]) -> UrlRule | None:
    """The first way to write a task that takes each of its URLs to the page it repeats."""
    if not all(change.target not in (None, change.visit.url) for change in changes):
        return None
    for match, replace in _substitutions([change for change in changes if not change.is_follower], facts):
        pattern = re.compile(match)
        if all(_leads_to_original(change, _applied(pattern, replace, change.visit.url), facts) for change in changes):
            exceptions = sum(_applied(pattern, replace, url) != url for url in staying)
            return UrlRule(match, replace, len(changes), exceptions)
    return None


def disallow_for(changes: list[Change], facts: Facts, staying: list[str]) -> list[str]:
    """None if a page that stays would lose every way to it, as when a pager or a list's links carry the parameter."""
    patterns = _covering_patterns(changes, staying)
    if not patterns:
        return []
    rules = _disallowing(*patterns)
    cut_off = facts.links.reached_only_through(lambda url: not rules.allows(url))
    return patterns if set(staying).isdisjoint(visit.url for visit in cut_off) else []


def _disallowing(*patterns: str) -> Permissions:
    return RobotsTxt("\nDisallow: ".join(["User-agent: *", *patterns])).rules_for(GOOGLEBOT)


def _covering_patterns(changes: list[Change], staying: list[str]) -> list[str]:
    """The few robots.txt patterns that cover the most of a task's URLs, and match no page that stays."""
    candidates = {change: list(_robots_patterns(change)) for change in changes}
    uses = Counter(pattern for patterns in candidates.values() for pattern in patterns)
    with_query = [url for url in staying if "?" in url]
    chosen = []
    for pattern, _ in sorted(uses.items(), key=lambda entry: (-entry[1], entry[0]))[: 5 * _MOST_DISALLOWED]:
        rules = _disallowing(pattern)
        covered = [
            change
            for change, patterns in candidates.items()
            if pattern in patterns and not rules.allows(change.visit.url)
        ]
        if covered and all(map(rules.allows, with_query if "=" in pattern else staying)):
            chosen.append(pattern)
            for change in covered:
                del candidates[change]
    return sorted(chosen[:_MOST_DISALLOWED])


def _robots_patterns(change: Change) -> Iterator[str]:
    parts = split(change.visit.url)
    for at, pair in enumerate(parts.parameters[: limits.PARAMETERS_COMPARED]):
        if (
            f"?{parameter_name(pair)}" in change.details
            and "=" in pair
            and not {"*", "$"} & set(pair.partition("=")[0])
        ):
            yield f"/*{'&' if at else '?'}{pair.partition('=')[0]}="
    if not parts.query:
        yield from (f"{pattern}$" for pattern in change.details if pattern.startswith("/") and "$" not in pattern)


def _applied(pattern: re.Pattern[str], replace: str, url: str) -> str:
    path = path_and_query(url)
    return url.removesuffix(path) + pattern.sub(replace, path)


def _leads_to_original(change: Change, url: str, facts: Facts) -> bool:
    other = facts.site.visits.get(url)
    is_copy = other is not None and other is not change.visit and facts.clusters.share_one(change.visit, other)
    return url == change.target or is_copy


def _substitutions(changes: list[Change], facts: Facts) -> Iterator[Substitution]:
    move = changes[0].where if changes else ""
    if isinstance(move, Move) and move.kind != moves.QUERY:
        for match, replace in _of_paths(move, changes, facts):
            yield match + _END, replace
            yield match + r"(?:\?.*)?$", replace
    elif details := sorted({detail for change in changes for detail in change.details}):
        yield from _without(details)


def _without(details: list[str]) -> Iterator[Substitution]:
    """For details like ?sort, ?page=1 and /page/1."""
    pairs = []
    for name, has_value, value in (detail[1:].partition("=") for detail in details if detail.startswith("?")):
        spellings = _any_of([name, quote(name, safe="")])
        pairs.append(f"{spellings}={re.escape(value)}" if has_value else f"{spellings}(?:=[^&?]*)?")
    pair = f"(?:{'|'.join(pairs)})"
    in_query = [rf"[?&]{pair}(?:&{pair})*$", rf"(?<=[?&]){pair}&", rf";{pair}"] if pairs else []
    in_path = [rf"{re.escape(detail)}(?=/?(?:\?|$))" for detail in details if not detail.startswith("?")]
    if len(pairs) <= limits.PARAMETERS_COMPARED:
        yield "|".join([*in_path, *in_query[:2]]), ""
        yield "|".join([*in_path, *in_query]), ""


def _of_paths(move: Move, changes: list[Change], facts: Facts) -> Iterator[Substitution]:
    """Substitutions that match up to the path's end."""
    old, new = re.escape(move.old).replace(r"\*", "[0-9]+"), move.new
    folder = f"/{new}" if new else ""
    if "*" in new:
        return
    match move.kind:
        case ways.TRAILING_SLASH:
            yield (r"^(/[^?]*[^/?])/", r"\1") if move.old else (r"^(/[^?]*[^/?])", r"\1/")
        case ways.DOUBLE_SLASH:
            yield r"//+([^?]*)", r"/\1"
        case ways.INDEX_FILE if move.old:
            yield from ((rf"(?i)/{old}/?([^?]*)", rf"/{new}\1"), (rf"(?i)/{old}", ""))
        case ways.INDEX_FILE:
            yield r"^(/(?:[^?]*/)?)", rf"\g<1>{new}"
        case ways.EXTENSION if move.old:
            yield from ((old, new), (old, "/"))
        case ways.EXTENSION:
            yield r"^(/[^?]*[^/?])/?", rf"\g<1>{new}"
        case moves.FOLDER if move.old:
            yield from ((rf"^/{old}(/[^?]*|)", rf"{folder}\1"), (rf"^([^?]*?)/{old}(/[^?]*|)", rf"\1{folder}\2"))
        case moves.FOLDER:
            yield rf"^(?!{re.escape(folder)}/)(/[^?]*)", rf"{folder}\1"
        case moves.SUFFIX if move.old:
            yield from ((rf"/{old}(/?)", rf"{folder}\1"), (rf"/{old}/?", folder), (rf"/{old}/?", f"{folder}/"))
        case moves.ENDING if move.old:
            yield rf"{old}((?:\.\w+)?/?)", r"\1"
        case moves.ANY_FOLDER:
            target = split(changes[0].target or "").path.rstrip("/").rpartition("/")[0]
            yield r"^(?:/[^/?]+)+(/[^/?]+/?)", rf"{target}\1"
        case moves.VERSION | moves.LANGUAGE:
            yield from _into_folder(changes, facts, is_version=move.kind == moves.VERSION)


def _into_folder(changes: list[Change], facts: Facts, is_version: bool) -> Iterator[Substitution]:
    folder_of = facts.sections.version_folder if is_version else facts.sections.language_folder
    folders = [folder for change in changes if (folder := folder_of(change.visit.url))]
    target = folder_of(changes[0].target or "")
    if folders:
        parents, names = _any_of(folder.parent for folder in folders), _any_of(folder.name for folder in folders)
        yield rf"^({parents}){names}/([^?]*)", rf"\g<1>{target.name}/\2" if target else r"\1\2"


def _any_of(texts: Iterable[str]) -> str:
    escaped = sorted(set(map(re.escape, texts)))
    return escaped[0] if len(escaped) == 1 else f"(?:{'|'.join(escaped)})"
