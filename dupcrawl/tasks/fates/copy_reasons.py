"""Why a copy exists, told from how its URL differs from the one to keep, and the words for each reason."""

from dupcrawl.analysis.structure.list_items import have_one_heading
from dupcrawl.analysis.structure.parameter_effects import ParameterEffects, values_of
from dupcrawl.model import Visit
from dupcrawl.rules.rule import Action
from dupcrawl.tasks import moves
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.moves import Move
from dupcrawl.tasks.redirects import can_be_written
from dupcrawl.tasks.task import Change, Reason
from dupcrawl.tasks.wording import spelled
from dupcrawl.urls import differences as ways
from dupcrawl.urls import split
from dupcrawl.urls.names import CLONE_ENDING
from dupcrawl.urls.parameters import Role, role_of

_SPLIT = "Search engines show only one URL for a text, perhaps not the one you want, and go on fetching the others."
_LOOK_FIRST = "Look at each pair first: they may differ in what is not text, such as a picture. "


def _copy(name: str, title: str, how: str, why: str = _SPLIT, cause: str = ways.DIFFERENT_PATH) -> Reason:
    return Reason(name, Action.CANONICAL, title, why, how, cause=cause)


# A cause that is left empty comes from the move.
RESPELLING = Reason(
    "respelling",
    Action.REDIRECT,
    "Pages also answer {details}",
    _SPLIT,
    "Redirect {these} permanently to {form}, and link only to that.",
)
_INEXACT_RESPELLING = _copy(
    "inexact_respelling",
    "Pages that cannot be redirected safely also answer {details}",
    "Have {these} name {form} as canonical. A redirect would show another text, or cannot be written as a rule.",
    cause="",
)
_NO_CANONICAL = _copy(
    "no_canonical",
    "Pages without a canonical appear again with {details}",
    "{where}, name the clean URL as canonical: without {details}, but with the number of any later page.",
    cause="",
)
_FIRST_PAGE = _copy(
    "first_page",
    "The first page of a list appears again at {details}",
    "In the pager, link to the list's own URL instead of {details}, and name that URL as canonical there. Later pages "
    "go on naming themselves.",
    cause="",
)
_STUCK_PAGER = _copy(
    "stuck_pager",
    "Later pages of lists show the first page again{at}",
    "Have these URLs name the list's first page as canonical, and take them out of the pager. If the list has more "
    "items, mend the pager instead.",
    cause="",
)
_TRACKING = _copy(
    "tracking",
    "Tracking or session parameters make copies of pages: {details}",
    "Build the canonical without {details}, and leave such parameters out of internal links. Do not redirect them, or "
    "campaigns lose their figures.",
    cause="",
)
IDLE_PARAMETER = _copy(
    "idle_parameter",
    "URLs with {details} repeat the page without",
    "{where}, name the URL without {details} as canonical.",
    cause="",
)
_OTHER_VALUE = _copy(
    "other_value",
    "Pages are the same for different values of {details}{at}",
    "If each value should show something of its own, mend the page. Otherwise have these URLs name the one to keep as "
    "canonical.",
    cause="",
)
_OTHER_QUERY = _copy(
    "other_query",
    "URLs with {details} show a page that has another address{at}",
    "Have each of these URLs name as canonical the address of the page that it shows.",
    cause="",
)
_PARAMETER_ORDER = _copy(
    "parameter_order",
    "Pages answer with their parameters in more than one order",
    "Write the parameters in one order in every link, and name that URL as canonical.",
    cause=ways.PARAMETER_ORDER,
)
_OLD_VERSION = _copy(
    "old_version",
    "Pages of other versions ({details}) repeat {form}",
    "Have {these} name their counterpart in {form} as canonical. Do not redirect: readers of those versions still "
    "need them.",
    "Search engines choose one version to show, so searchers may land on an outdated page.",
)
_LANGUAGE_PREFIX = _copy(
    "language_prefix",
    "One language answers at two addresses: {urls} repeats {targets}",
    "Have {these} name their counterpart at {targets} as canonical, and link only to that.",
)
_CLONE = _copy(
    "clone",
    "Copies of pages are published under a name that ends in {details}",
    _LOOK_FIRST + "Where they are one thing, have the copy name the original as canonical. Otherwise give it a name "
    "and a text of its own.",
)
SECOND_ADDRESS = _copy(
    "second_address",
    "URLs at {urls} repeat those at {targets}",
    "{where}, name the counterpart at {targets} as canonical.",
)
_CATEGORY_PATH = _copy(
    "category_path",
    "Pages also answer under other folders{at}",
    "Have each page name its one address as canonical, whichever folder it is reached through, and link to that "
    "address in the lists' template.",
)
_SAME_TEXT = _copy(
    "same_text",
    "Pages have the same text as another page{at}",
    _LOOK_FIRST + "Where they are one thing, have these URLs name the one to keep as canonical. Otherwise give each a "
    "text of its own.",
)
_SAME_LIST = _copy(
    "same_list",
    "Lists appear again at a second address{at}",
    "Have these URLs name the list to keep as canonical, and link only to that.",
)


def by_address(page: Visit, target: Visit, move: Move, fates: Fates) -> Change | None:
    """The change for a copy whose URL alone shows how it came about."""
    facts = fates.facts
    is_exact = facts.site.fingerprint(page) == facts.site.fingerprint(target)
    if move.kind in ways.RESPELLINGS:
        is_safe = is_exact and can_be_written(page.url, target.url)
        return Change(
            page, RESPELLING if is_safe else _INEXACT_RESPELLING, target.url, move, (spelled(move, move.old),)
        )
    if move.kind == moves.VERSION:
        version = facts.sections.version(page.url) or "current"
        is_file = not facts.sections.version_folder(page.url)
        return Change(page, _OLD_VERSION, target.url, move, (version,), review=is_file and not is_exact)
    if move.kind == moves.LANGUAGE:
        return Change(page, _LANGUAGE_PREFIX, target.url, Move(move.kind, *("*" if side else "" for side in move[1:])))
    position = facts.lists.pagers.positions.get(page)
    is_numbered = (
        position and not position.is_later and ways.plain_path(position.counter.list_url) == ways.plain_path(target.url)
    )
    if position and is_numbered and facts.lists.is_list(target) and position.counter.number > 1:
        return Change(page, _STUCK_PAGER, target.url)
    if position and is_numbered and position.counter.number <= 1:
        return Change(
            page, _FIRST_PAGE if page.canonical else _NO_CANONICAL, target.url, details=(position.counter.spelling,)
        )
    if move.kind == moves.QUERY:
        return _by_query(page, target, is_exact, facts.parameters)
    ending = CLONE_ENDING.search(ways.plain_path(page.url))
    if ending and ways.plain_path(page.url)[: ending.start()] == ways.plain_path(target.url):
        return Change(page, _CLONE, target.url, details=(ending[0],), review=True)
    return None


def _by_query(page: Visit, target: Visit, is_exact: bool, effects: ParameterEffects) -> Change:
    names = ways.parameter_names(ways.differences(page.url, target.url))
    details = tuple(f"?{name}" for name in names)
    if not names:
        return Change(page, _PARAMETER_ORDER, target.url)
    own = [name for name in names if values_of(page.url, name)]
    if own and not any(values_of(target.url, name) for name in own) and own != names:
        return Change(page, _OTHER_QUERY, target.url, details=tuple(f"?{name}" for name in own), review=not is_exact)
    if not set(split(target.url).parameters) <= set(split(page.url).parameters):
        return Change(page, _OTHER_VALUE, target.url, names[0], details, review=True)
    is_tracking = all(role_of(name) == Role.TRACKING for name in names)
    if is_exact and not is_tracking:
        details = tuple(detail for name in names for detail in _idle_forms(page.url, name, effects))
    reason = _NO_CANONICAL if page.canonical is None else _TRACKING if is_tracking else IDLE_PARAMETER
    return Change(page, reason, target.url, details=details, review=not is_exact and not is_tracking)


def _idle_forms(url: str, name: str, effects: ParameterEffects) -> list[str]:
    """`?view=all`, where other values show something else, and otherwise `?view`."""
    effect = effects.of(name)
    return (
        [f"?{name}"] if effect.same_content == effect.pairs else [f"?{name}={value}" for value in values_of(url, name)]
    )


def by_path(page: Visit, target: Visit, move: Move | None, fates: Fates) -> Change:
    patterns = fates.facts.patterns
    is_list = fates.facts.lists.is_list(page)
    if move is None or (move.kind == moves.PATTERN and patterns.of(page) == patterns.of(target)):
        return Change(page, _SAME_LIST if is_list else _SAME_TEXT, target.url, move or "", review=not is_list)
    is_exact = fates.site.fingerprint(page) == fates.site.fingerprint(target)
    reason = _CATEGORY_PATH if move.kind == moves.ANY_FOLDER else SECOND_ADDRESS
    return Change(page, reason, target.url, move, review=not is_exact and not have_one_heading(page, target))
