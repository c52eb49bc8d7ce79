"""Whether the audit is whole, and everything that was skipped, cut off or bounded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.facts import Facts
from dupcrawl.content.learning.sampling import Learned
from dupcrawl.errors import AuditError
from dupcrawl.model import Outcome, Topic, Visit
from dupcrawl.options.table import Options
from dupcrawl.report.formats import Trap
from dupcrawl.report.shortening import clipped, first_few
from dupcrawl.report.summary import Coverage
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import State, unfetched

_EXAMPLES = 3
_UNANSWERED_SHARE = 0.1
_REFUSED_SHARE = 0.25
_ONE_TEXT_PAGES = 10
_BLOCKED_ADVICE = "ask its owner to let dupcrawl through, or set auth, cookies, user_agent or a lower rate"


def require_pages(site: Site, store: CrawlData) -> None:
    """An audit of nothing must not pass."""
    if site.pages:
        return
    reasons = [*_failed_starts(site, store), *(note.subject for note in store.notes(Topic.STOP))]
    reasons += _noted_warnings(store)
    if not reasons and site.visits:
        first = site.landing(url := next(iter(site.visits))) or site.visits[url]
        reasons = [f"None of the {len(site.visits):,} URLs gave an HTML page; {first.url} {_fate(first)}."]
    raise AuditError(reasons[0] if reasons else "No page was found: check the start URL, allow and deny.")


def assess(facts: Facts, learned: Learned, listings: list[Visit], store: CrawlData, options: Options) -> Coverage:
    site = facts.site
    coverage = Coverage([*_failed_starts(site, store)], [], [], {})
    _assess_frontier(coverage, store, options)
    _assess_answers(coverage, site)
    coverage.warnings.extend(_noted_warnings(store))
    coverage.warnings.extend(_warnings_on_reading(site, listings, options))
    if learned.ran_out_of_budget:
        coverage.warnings.append("The sample for learning templates was full, so some layouts may have kept theirs.")
    if unverified := sorted({canonical.url for canonical in facts.canonicals.values() if canonical.is_unverified}):
        coverage.warnings.append(
            f"Canonical targets that were not fetched are unverified and taken as sound: {_some(unverified)}."
        )
    if unchecked := [page.url for page, text in site.text_numbers.items() if facts.similarity.unchecked[text]]:
        coverage.warnings.append(
            "Too many pairs lie close to the threshold, so the search for near duplicates was bounded and may have "
            f"missed partners of these pages, whose rows have near_search_bounded set: {_some(unchecked)}."
        )
    return coverage


def _noted_warnings(store: CrawlData) -> list[str]:
    return _grouped((sentence, url) for _, sentence, url in store.notes(Topic.WARNING))


def _grouped(remarks: Iterable[tuple[str, str | None]]) -> list[str]:
    """One warning for each sentence, with the URLs that it was said of."""
    urls: dict[str, list[str]] = {}
    for sentence, url in remarks:
        urls.setdefault(sentence, []).extend([url] if url else [])
    return [f"{sentence}: {_some(about)}." if about else sentence for sentence, about in urls.items()]


def _failed_starts(site: Site, store: CrawlData) -> Iterator[str]:
    for url in (note.subject for note in store.notes(Topic.START)):
        landing = site.landing(url)
        if url in site.visits and site.final_url(url) is None:
            yield f"The start URL {url} redirects in a circle; if the site needs a cookie, set cookies."
        elif landing and landing.outcome != Outcome.PAGE:
            detour = "" if landing.url == url else f" leads to {landing.url}, which"
            yield f"The start URL {url}{detour} {_fate(landing)}."


def _fate(visit: Visit) -> str:
    if visit.is_challenge:
        return f"answered with a bot challenge: {_BLOCKED_ADVICE}"
    if visit.outcome == Outcome.HTTP_ERROR:
        return f"answered {visit.status}" + (f": {_BLOCKED_ADVICE}" if visit.status in (401, 403) else "")
    if visit.outcome == Outcome.BLOCKED:
        return "is forbidden by robots.txt; on your own site, set robots=0"
    if visit.outcome == Outcome.REDIRECT:
        return f"redirects to {visit.location}, which was not fetched"
    return f"could not be read: {visit.error}"


def _assess_frontier(coverage: Coverage, store: CrawlData, options: Options) -> None:
    left: dict[tuple[State, str], list[str]] = defaultdict(list)
    for queued, state, reason in unfetched(store):
        if state == State.QUEUED and options.depth is not None and queued.depth > options.depth:
            state, reason = State.SKIPPED, f"they are over {options.depth} clicks from the start"
        is_explained = state in (State.SKIPPED, State.CUT_OFF)
        left[(state, reason or "") if is_explained else (State.QUEUED, "")].append(queued.url)
    coverage.gaps.extend(note.subject for note in store.notes(Topic.STOP))
    for (state, reason), urls in sorted(left.items()):
        if state == State.QUEUED:
            coverage.gaps.append(
                f"URLs that were found are not fetched yet, and resume=1 goes on with them: {_some(urls)}."
            )
        elif state == State.SKIPPED:
            coverage.warnings.append(f"URLs were not fetched because {reason}: {_some(urls)}.")
        else:
            coverage.traps.append(_trap(reason, urls))
    coverage.traps.sort(key=lambda trap: -trap["urls"])
    if traps := coverage.traps:
        cut = sum(trap["urls"] for trap in traps)
        coverage.warnings.append(
            f"Crawler traps were cut off, leaving {cut:,} URLs; the largest is at {traps[0]['pattern']}."
        )


def _trap(reason: str, urls: list[str]) -> Trap:
    kind, _, pattern = reason.partition(" ")
    return {"kind": kind, "pattern": pattern, "urls": len(urls), "examples": sorted(urls)[:_EXAMPLES]}


def _assess_answers(coverage: Coverage, site: Site) -> None:
    asked = [visit for visit in site.visits.values() if visit.outcome != Outcome.BLOCKED]
    challenged = [visit.url for visit in asked if visit.is_challenge]
    refused = [visit.url for visit in asked if visit.status in (401, 403) and not visit.is_challenge]
    unanswered = [visit.url for visit in asked if visit.is_unanswered and not visit.is_challenge]
    for urls, share, sentence in (
        (challenged, _UNANSWERED_SHARE, f"The site answered with a bot challenge ({_BLOCKED_ADVICE})"),
        (refused, _REFUSED_SHARE, f"The site refused pages with 403 or 401 ({_BLOCKED_ADVICE})"),
        (unanswered, _UNANSWERED_SHARE, "Pages failed even when retried, and resume=1 tries them again"),
    ):
        if urls:
            is_gap = len(urls) >= share * len(asked) and (urls is not refused or len(urls) > 1)
            (coverage.gaps if is_gap else coverage.warnings).append(f"{sentence}: {_some(urls)}.")
    for outcome, sentence in (
        (Outcome.TOO_LARGE, "Pages were over a limit and not read"),
        (Outcome.BLOCKED, "URLs are forbidden by robots.txt and were not fetched"),
    ):
        if urls := [url for url, visit in site.visits.items() if visit.outcome == outcome]:
            coverage.warnings.append(f"{sentence}: {_some(urls)}.")


def _warnings_on_reading(site: Site, listings: list[Visit], options: Options) -> Iterator[str]:
    yield from _grouped((f"A {listing.kind.name.lower()} {_fate(listing)}", listing.url) for listing in listings)
    readings = [(page.url, page.reading) for page in site.pages if page.reading]
    for name in ("content", "ignore"):
        if (selector := getattr(options, name)) and not any(name in reading.matched for _, reading in readings):
            yield f"The {name} selector {selector!r} matched no page."
    if shells := [url for url, reading in readings if reading.is_shell]:
        yield f"Pages are empty shells that JavaScript fills in, and dupcrawl runs no scripts: {_some(shells)}."
    commonest = max(site.holders, key=len, default=[])
    if len(commonest) >= _ONE_TEXT_PAGES and 2 * len(commonest) > len(site.pages):
        yield f"Most pages have the text of {commonest[-1].url}; check that it is no login wall or bot challenge."


def _some(urls: Sequence[str]) -> str:
    return first_few([clipped(url, 200) for url in sorted(urls)])
