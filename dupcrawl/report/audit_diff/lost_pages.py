"""The pages that searchers could find in the old audit, and can find no longer."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.model import GONE, Severity
from dupcrawl.options.input_files import Acceptance
from dupcrawl.report.audit_diff.moved_texts import OldTexts
from dupcrawl.report.audit_diff.snapshot import Snapshot
from dupcrawl.rules.clicks import lost_page
from dupcrawl.rules.rule import Action
from dupcrawl.urls import site_of, split
from dupcrawl.urls.differences import plain_path

GRAVE_SHARE = Fraction(1, 5)
_NOT_FOR_SEARCHERS = frozenset(("soft_404", "utility_page", "indexable_filter"))
_SENDING_AWAY = (Action.REDIRECT, Action.NOINDEX, Action.REMOVE)


class LostPage(NamedTuple):
    because: str
    successor: str | None  # the new page with its text


class Losses(NamedTuple):
    kept: list[str]  # the old audit's pages that were meant to be found
    lost: dict[str, LostPage]  # the most clicked first
    unknown: list[str]  # the new audit cannot tell what became of these
    severity: Severity


class _Fate(NamedTuple):
    because: str | None = None  # why the page is lost
    unless_on: str | None = None  # a page that makes up for that by having its text


def find_losses(old: Snapshot, new: Snapshot) -> Losses:
    kept = list(_kept_pages(old))
    accepted = Accepted([Acceptance(*entry) for entry in new.summary["options"].get("accept", ())])
    fates = {url: _fate(url, new) for url in kept if not accepted.reason(url, lost_page.code)}
    suspects = {url: fate for url, fate in fates.items() if fate and fate.because}
    texts = OldTexts(old, new)
    held = texts.held_by({url: fate.unless_on for url, fate in suspects.items() if fate.unless_on})
    urls = [url for url in suspects if url not in held]
    successors = texts.find_on(urls, {url for url in new.pages if urls and _stands_for_itself(url, new)})

    def clicks(url: str) -> int:
        return old.pages[url].clicks or (new.pages[url].clicks if url in new.pages else 0)

    lost_clicks = sum(map(clicks, urls))
    is_grave = len(urls) >= GRAVE_SHARE * len(kept) or 0 < GRAVE_SHARE * sum(map(clicks, kept)) <= lost_clicks
    return Losses(
        kept=kept,
        lost={
            url: LostPage(str(suspects[url].because), successors.get(url))
            for url in sorted(urls, key=lambda url: (-clicks(url), url))
        },
        unknown=[url for url, fate in fates.items() if fate is None],
        severity=Severity.CRITICAL if urls and is_grave else Severity.WARNING,
    )


def _kept_pages(audit: Snapshot) -> Iterator[str]:
    changes = {task["task_id"]: task.get("change") for task in audit.summary["tasks"]}
    for url, page in audit.pages.items():
        planned = {changes.get(task_id) for task_id in page.task_ids}
        gives_way = audit.preferred_url(url) not in (None, url) and (page.is_copy or Action.CANONICAL in planned)
        if _stands_for_itself(url, audit) and not gives_way and planned.isdisjoint(_SENDING_AWAY):
            yield url


def _stands_for_itself(url: str, audit: Snapshot) -> bool:
    page = audit.pages[url]
    is_open = page.is_indexable and not audit.is_closed_to_googlebot(url)
    return is_open and audit.final_url(page.canonical or url) == url and _NOT_FOR_SEARCHERS.isdisjoint(page.codes)


def _fate(url: str, new: Snapshot) -> _Fate | None:
    """What a search engine makes of a URL now, past redirects and canonicals. None if the audit cannot tell."""
    if new.is_closed_to_googlebot(url):
        return _Fate("is blocked by robots.txt")
    if url not in new.served_as and not new.has_answer(url):
        return None
    landing = end = new.final_url(url)
    passed = {url, end}
    while (page := new.pages.get(end)) and page.is_indexable and page.canonical:
        named = new.final_url(page.canonical)
        if named in passed:
            break
        passed.add(end := named)
    way = "leads to" if end == landing else "names as canonical"
    if fault := _fault(end, new):
        return _Fate(fault if end == url else f"{way} a URL that {fault}")
    if not new.has_answer(end):
        # A redirect off the site is meant. A canonical there may be a staging server's.
        return _Fate() if end == landing and end not in new.pages else None
    if not new.pages[end].is_page or _address(end) == _address(url):
        return _Fate()  # a page may be rewritten where it is
    return _Fate(f"{way} a page without its text", unless_on=end)


def _fault(url: str, audit: Snapshot) -> str | None:
    page = audit.pages.get(url)
    if audit.is_closed_to_googlebot(url):
        return "is blocked by robots.txt"
    if page and page.status in GONE:
        return f"answers {page.status}"
    if page and page.is_page and not page.is_indexable:
        return "is noindex"
    return "is a soft 404" if page and "soft_404" in page.codes else None


def _address(url: str) -> tuple[str, str, str]:
    """The same for all spellings of a URL."""
    return site_of(url), plain_path(url), split(url).query
