"""Fills the slots of a reason's words from what all the changes of a task share, so that they are true of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from dupcrawl.analysis.facts import Facts
from dupcrawl.rules.rule import Action, Advice
from dupcrawl.shortening import CUT, clipped, listed
from dupcrawl.tasks import moves
from dupcrawl.tasks.moves import Move
from dupcrawl.tasks.task import Change, Reason
from dupcrawl.urls import differences as ways
from dupcrawl.urls import parameter_name, split
from dupcrawl.urls.parameters import ROUTING_PARAMETERS

LONGEST_TITLE = 120
_LONGEST_NAME = 70
_SHORT_NAME = 30
_MOST_NAMED = (4, 3, 2, 1)  # until the title fits
_FEW_FORMS = 2
_MOST_FORMS = 8
_MOST_PARAMETERS = 2
_WORD_VALUE = re.compile("=[A-Za-z]+$")
_ANYWHERE = "/*"
_WILDCARD = re.compile(r"\*(?:\.\w+)?")
_ESCAPE = re.compile("%(?=[0-9A-Fa-f]{2})")
_SPELLINGS = {ways.TRAILING_SLASH: "a trailing slash", ways.DOUBLE_SLASH: "a doubled slash"}


def advise(reason: Reason, changes: list[Change], covers_template: bool, facts: Facts) -> Advice:
    """`covers_template` says that the change could be made for all URLs of its form, since none of them stays."""
    leaders = [change for change in changes if not change.is_follower] or changes
    visits = {change.visit for change in leaders}
    if reason.action in (Action.NOINDEX, Action.ADVICE):  # a list's later pages and filters go without saying
        visits = {visit for visit in visits if (first := facts.lists.list_of(visit)) is visit or first not in visits}
    forms = _forms([visit.url for visit in visits], facts)
    targets = (
        _forms([change.target for change in leaders if change.target], facts)
        if "{targets}" in reason.title + reason.how
        else []
    )
    counts = _without_many_values(Counter(detail for change in leaders for detail in set(change.details)))
    details = sorted(counts, key=lambda detail: (-counts[detail] if detail.startswith("?") else 0, detail)) or forms

    def slots(forms: list[str], most: int) -> dict[str, str]:
        urls = _listed(forms, most)
        is_placed = len(forms) <= _MOST_FORMS and forms != [_ANYWHERE]
        return {
            "at": f": {urls}" if is_placed else ", across the site",
            "on": f", on {urls}" if is_placed else ", across the site",
            "urls": urls,
            "targets": _listed(targets, most),
            "details": _listed(details, most),
            "example": _listed(details[:1], 1),
            "either": _listed(details, most).replace(" and ", " or "),
            "form": _form_to_keep(leaders, facts),
            "where": "In the template that serves these URLs" if covers_template else "On these URLs only",
            "these": "every such URL" if covers_template else "these URLs",
        }

    folders = list(dict.fromkeys(map(_in_its_folder, forms)))
    titles = [reason.title.format(**slots(named, most)) for named in (forms, folders) for most in _MOST_NAMED]
    whole = (title for title in titles if len(title) <= LONGEST_TITLE and CUT not in title)
    title = next(whole, clipped(titles[-1], LONGEST_TITLE - 1))
    return Advice(title, reason.why, reason.how.format(**slots(forms, 2 * _MOST_NAMED[0])))


def _without_many_values(counts: Counter[str]) -> Counter[str]:
    """`?post=*` for a parameter that is named with many values."""
    values = Counter(detail.partition("=")[0] for detail in counts if detail.startswith("?"))
    named: Counter[str] = Counter()
    for detail, count in counts.items():
        name = detail.partition("=")[0]
        named[f"{name}=*" if values[name] > _FEW_FORMS else detail] += count
    return named


def _in_its_folder(form: str) -> str:
    """For a name that is too long for a title: its folder, or at the top its first word."""
    if len(unquote(form)) <= _SHORT_NAME:
        return form
    folder, _, name = form.partition("?")[0].rstrip("/").rpartition("/")
    return f"{folder}/*" if folder else f"/{name.partition('-')[0]}*"


def spelled(move: Move, side: str) -> str:
    """One side of a respelling, like "with a trailing slash" or "over http"."""
    if move.kind == ways.SCHEME:
        return f"over {side}"
    if move.kind == ways.LETTER_CASE:
        return "with capitals" if side else "in lower case"
    name = _SPELLINGS.get(move.kind, side or move.old or move.new)
    return f"with {name}" if side else f"without {name}"


def _form_to_keep(changes: list[Change], facts: Facts) -> str:
    move = changes[0].where
    if not isinstance(move, Move):
        return ""
    if move.kind in ways.RESPELLINGS:
        return f"the URL {spelled(move, move.new)}" if move.old != move.new else "the spelling to keep"
    if move.kind == moves.VERSION:
        versions = {facts.sections.version(change.target or change.visit.url) for change in changes}
        if len(versions) > 1:
            return "a newer version"
        return f"version {readable(name)}" if (name := versions.pop()) else "the current version"
    return readable(move.new)


def _forms(urls: list[str], facts: Facts) -> list[str]:
    """A few addresses with `*` that cover all the URLs, the largest first."""
    by_pattern = defaultdict(set)
    for url in urls:
        landing = facts.site.landing(url)
        is_there = landing is not None and ways.plain_path(landing.url) == ways.plain_path(url)
        by_pattern[(landing and is_there and facts.patterns.of(landing)) or split(url).bare_path].add(url)
    forms = []
    for pattern, alike in sorted(by_pattern.items(), key=lambda entry: (-len(entry[1]), entry[0])):
        paths = sorted({split(url).bare_path for url in alike})
        form = _common_form(paths)
        if (
            form is None
            and _is_telling(pattern)
            and all(url in facts.site.visits and not facts.site.visits[url].location for url in alike)
        ):
            form = f"*{pattern}"  # in several languages or versions
        if form:
            forms += _with_queries(form, alike)
        elif len(paths) <= _MOST_FORMS:
            for path in paths:
                forms += _with_queries(path, {url for url in alike if split(url).bare_path == path})
        else:
            forms.append(_ANYWHERE)
    if _ANYWHERE in forms:
        return [_ANYWHERE]
    all_paths = {split(url).bare_path for url in urls}
    whole = _common_form(all_paths) if len(forms) > 1 and len(all_paths) > 1 else None
    is_better = len(forms) > _FEW_FORMS or whole in forms or len(whole or "") > len(min(forms, key=len, default=""))
    return [whole] if whole and is_better else list(dict.fromkeys(forms))


def _with_queries(form: str, urls: set[str]) -> list[str]:
    return [form + query for query in _common_queries(urls)] if all("?" in url for url in urls) else [form]


def _common_queries(urls: set[str]) -> list[str]:
    """Like `?id=*&mode=print`, for URLs that all have a query. Of a script that serves the site, its routes."""
    queries = [split(url).parameters for url in sorted(urls)]
    firsts = Counter("".join(query[:1]) for query in queries)
    names = set(map(parameter_name, firsts))
    are_routes = names <= set(ROUTING_PARAMETERS) or (len(firsts) > 1 and all(map(_WORD_VALUE.search, firsts)))
    if len(names) == 1 and are_routes and len(firsts) <= _MOST_FORMS:
        return [f"?{pair}" for pair, _ in firsts.most_common()]
    by_name = [{parameter_name(pair): pair for pair in query} for query in queries]
    shared = [name for name in by_name[0] if all(name in pairs for pairs in by_name)][:_MOST_PARAMETERS]
    forms = [by_name[0][name] if len({pairs[name] for pairs in by_name}) == 1 else f"{name}=*" for name in shared]
    come_first = all(list(pairs)[: len(shared)] == shared for pairs in by_name)
    query = "&".join(forms) if come_first else f"*{forms[0]}"
    has_more = any(len(pairs) > len(shared) for pairs in by_name)
    return [f"?{query}*" if has_more and not query.endswith("*") else f"?{query}"]


def _common_form(paths: Iterable[str]) -> str | None:
    """The segments that all paths have, counted from the start or from the end. None if that is nothing."""
    rows = [path.split("/") for path in paths]
    if len({len(row) for row in rows}) == 1:
        segments = [
            column[0] if len(set(column)) == 1 else _common_ending(column) for column in zip(*rows, strict=True)
        ]
    else:
        head = _agreed(zip(*(row[:-1] for row in rows), strict=False))
        tail = _agreed(zip(*(row[: len(head) - 1 : -1] for row in rows), strict=False))
        if any(head) and min(map(len, rows)) == len(head) + len(tail):  # `/a/*/b` would not cover /a/b
            tail = []
        segments = [*(head if any(head) or not any(tail) else []), "*", *reversed(tail)]
    return "/".join(segments) if len(rows) == 1 or _is_telling("/".join(segments)) else None


def _is_telling(form: str) -> bool:
    return bool(_WILDCARD.sub("", form).strip("/"))


def _agreed(columns: Iterable[tuple[str, ...]]) -> list[str]:
    agreed = []
    for column in columns:
        is_number = all(segment.isdigit() for segment in column)
        if len(set(column)) > 1 and not is_number:
            break
        agreed.append(column[0] if len(set(column)) == 1 else "*")
    return agreed


def _common_ending(segments: tuple[str, ...]) -> str:
    """`*`, or the likes of `*-print` and `*.html`."""
    endings = {found[0] if (found := re.search(r"(?:[-_][a-z]+)?(?:\.\w+)?$", segment)) else "" for segment in segments}
    extensions = {"." + ending.partition(".")[2] for ending in endings}
    return "*" + (endings.pop() if len(endings) == 1 else extensions.pop().rstrip(".") if len(extensions) == 1 else "")


def _listed(names: list[str], most: int) -> str:
    return listed([readable(name) for name in names[:most]] + names[most:], most)


def readable(name: str) -> str:
    text = _ESCAPE.sub("% ", unquote(name[: 9 * _LONGEST_NAME]))
    return clipped("".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in text), _LONGEST_NAME)
