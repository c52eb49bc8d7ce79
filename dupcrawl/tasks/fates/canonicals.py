"""The fates of pages whose canonical is wrong, or names a page that goes."""

from dupcrawl.model import Visit
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.moves import Move, respelling
from dupcrawl.tasks.task import Change, Reason, fate_fix
from dupcrawl.urls.differences import RESPELLINGS, differences

_DROPS_OUT = "Search engines either ignore such a canonical, or drop the page's own content from their index."
# One wrong canonical raises several findings. The one that comes first here explains the others.
_DEEPEST_FIRST = (
    "canonical_tracking",
    "canonical_loop",
    "canonical_to_error",
    "canonical_to_noindex",
    "canonical_to_blocked",
    "canonical_mismatch",
    "canonical_chain",
    "canonical_to_redirect",
)


def _mismatch(name: str, title: str, how: str, why: str = _DROPS_OUT) -> Reason:
    return Reason(name, Action.CANONICAL, title, why, how, cause="canonical_mismatch")


_NAMES_FIRST_PAGE = _mismatch(
    "names_first_page",
    "Later pages name the first page as canonical{at}",
    "In the template, have each page name its own URL as canonical, page number included.",
    "Search engines may then skip those pages, and with them the links to older items.",
)
_NAMES_HOME_PAGE = _mismatch(
    "names_home_page",
    "Pages name the home page as canonical{at}",
    "Have each page name its own URL. A canonical that is set once in the site's layout is inherited by every page.",
)
_NAMES_OTHER_LANGUAGE = _mismatch(
    "names_other_language",
    "Translations name the page in another language as canonical{at}",
    "Have each translation name its own URL. It is hreflang that ties the languages together.",
)
_NAMES_OTHER_TEXT = _mismatch(
    "canonical_mismatch",
    "Pages at {urls} name a canonical with other content, at {details}",
    "Have each of these pages name its own URL, with the parameters that choose its content.",
)
_VIEW_OF_NOINDEX_PAGE = Reason(
    "view_of_noindex_page",
    Action.NOINDEX,
    "Noindex pages can be indexed once their URL has a parameter{at}",
    "A canonical to a noindex page may be ignored, so these copies can be found in its place.",
    "Give these pages their noindex whatever the query.",
    cause="canonical_to_noindex",
)
REDIRECTED_REFERENCES = Reason(
    "redirected_references",
    Action.CANONICAL,
    "The site's {details} redirect to {form}",
    "The pages ask for one address and the server for another, so search engines have to choose.",
    "Have the site write its {details} as the server ends up with them: as {form}.",
)


def mend_canonicals(fates: Fates) -> None:
    followers = []
    for page in fates.site.pages:
        if page in fates.changes or not fates.site.may_be_indexed(page):
            continue
        meant = fates.meant_canonical(page)
        named = fates.site.visits.get(meant or "")
        leader = fates.changes[named] if named and fates.goes(named) else None
        faults = {finding.code for finding in fates.canonical_faults(page)}
        if leader and (not faults or leader.reason.action == Action.NOINDEX):
            followers.append((page, leader))
        elif faults and not _is_outgrown(page, faults, fates):
            fates.decide(_mended(page, _target(page, meant, fates), faults, fates))
    for page, leader in followers:
        _follow(page, leader, fates)
    # A task must be safe to carry out alone, so it also mends the canonical of each page that it keeps.
    for change in fates.changes.values():
        target = fates.site.visits.get(change.target or "")
        is_named = change.goes and change.reason.action in (Action.CANONICAL, Action.REDIRECT)
        if target and is_named and target.names_other_canonical and fates.end_of(target.url) == target.url:
            change.references.append(fate_fix(Action.CANONICAL, target.url, target.url))


def redirecting_respelling(url: str, fates: Fates) -> Move | None:
    """The respelling by which a URL redirects, if that is all there is to its redirect."""
    final_url = fates.site.final_url(url)
    if final_url and final_url != url and differences(url, final_url) <= RESPELLINGS:
        return respelling(url, final_url)
    return None


def _target(page: Visit, meant: str | None, fates: Fates) -> str:
    end = fates.end_of(meant) if meant else None
    return end if end and fates.can_replace(end, page) else page.url


def _is_outgrown(page: Visit, faults: set[str], fates: Fates) -> bool:
    return faults == {"canonical_mismatch"} and fates.names_current_version(page)


def _mended(page: Visit, target: str, faults: set[str], fates: Fates) -> Change:
    gravest = min(sorted(faults), key=lambda code: RULES[code].severity != "WARNING")
    code = next((code for code in _DEEPEST_FIRST if code in faults), gravest)
    if code == "canonical_to_redirect" and (move := redirecting_respelling(page.canonical or page.url, fates)):
        return Change(page, REDIRECTED_REFERENCES, target, move, ("canonicals",))
    named = fates.site.landing(page.canonical or page.url)
    bare = fates.site.visits.get(page.url.partition("?")[0])
    if bare and bare.noindex and fates.site.are_alike(page, bare) and (named is bare or code == "canonical_tracking"):
        return Change(page, _VIEW_OF_NOINDEX_PAGE)
    if code != "canonical_mismatch" or named is None:
        return Change(page, Reason.of(RULES[code]), target)
    pagers = fates.facts.lists.pagers
    if pagers.is_later(page) and fates.facts.lists.list_of(page) is fates.facts.lists.list_of(named):
        return Change(page, _NAMES_FIRST_PAGE, target)
    if named in fates.site.homes:
        return Change(page, _NAMES_HOME_PAGE, target)
    if fates.facts.sections.language(page) != fates.facts.sections.language(named):
        return Change(page, _NAMES_OTHER_LANGUAGE, target)
    return Change(page, _NAMES_OTHER_TEXT, target, details=(fates.facts.patterns.of(named) or named.url,))


def _follow(page: Visit, leader: Change, fates: Fates) -> None:
    """A page that names one that goes changes in that one's task, and is among its URLs if the action is the same."""
    if leader.reason.action == Action.NOINDEX:
        action, target = Action.NOINDEX, leader.target
    else:
        action, target = Action.CANONICAL, _target(page, leader.visit.url, fates)
    reason = leader.reason._replace(action=action)
    fates.decide(Change(page, reason, target, leader.where, review=leader.review, is_follower=True))
