"""Whether the audit is whole, and everything that was skipped, cut off or bounded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.structure.probes import MISSING
from dupcrawl.closing.coverage.builds import gaps_in_build, warnings_on_build
from dupcrawl.closing.coverage.unread_site import signs_of_an_unread_site, some_urls
from dupcrawl.content.learning.sampling import Learned
from dupcrawl.errors import AuditError
from dupcrawl.model import DENIED, GONE, NOT_ALLOWED, Kind, Outcome, Reuse, Topic, Visit
from dupcrawl.options.table import Options
from dupcrawl.report.formats import Reused, Trap
from dupcrawl.report.summary import Coverage
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import IN_DOUBT, State, unfetched
from dupcrawl.store.responses import StoredResponses
from dupcrawl.urls import site_of

_EXAMPLES = 3
_UNANSWERED_SHARE = 0.1
_REFUSED_SHARE = 0.25
_ONE_TEXT_PAGES = 10
_BLOCKED_ADVICE = "ask its owner to let dupcrawl through, or set auth, cookies, user_agent or a lower rate"


def require_pages(site: Site, store: CrawlData, max_depth: int | None) -> None:
    """An audit of nothing must not pass."""
    if site.pages:
        return
    reasons = [*_failed_starts(site, store), *(note.subject for note in store.notes(Topic.STOP))]
    open_depths = (queued.depth for queued, state, _ in unfetched(store) if state in (State.QUEUED, State.LEASED))
    if any(max_depth is None or depth <= max_depth for depth in open_depths):
        reasons.append("The run was stopped before it had read a page.")
    reasons += _noted(store, Topic.WARNING)
    if not reasons and site.visits:
        first = site.landing(url := next(iter(site.visits))) or site.visits[url]
        reasons = [f"None of the {len(site.visits):,} URLs gave an HTML page; {first.url} {_fate(first)}."]
    reason = reasons[0] if reasons else "No page was found: check the start URL, allow and deny."
    if staging := store.notes(Topic.STAGING):  # or the live site would seem to be down
        base = max(staging, key=lambda note: note.detail).subject
        reason = f"{reason.removesuffix('.')} (all was asked of the staging server {base})."
    raise AuditError(reason)


def assess(facts: Facts, learned: Learned, listings: list[Visit], store: CrawlData, options: Options) -> Coverage:
    site = facts.site
    coverage = Coverage([*_failed_starts(site, store)], [], [], {}, _reused(store))
    _assess_frontier(coverage, store, options)
    _assess_answers(coverage, site)
    coverage.gaps.extend(signs_of_an_unread_site(site, {note.subject for note in store.notes(Topic.SITE_IN_SITEMAP)}))
    coverage.gaps.extend(_noted(store, Topic.GAP))
    coverage.gaps.extend(gaps_in_build(site, store, options))
    coverage.warnings.extend(_noted(store, Topic.WARNING))
    coverage.warnings.extend(_warnings_on_reuse(coverage.reused, store))
    coverage.warnings.extend(warnings_on_build(store, options))
    _assess_sitemaps_and_feeds(coverage, site, listings)
    coverage.warnings.extend(_warnings_on_reading(site, options))
    if not options.folder:  # there a gap says so, and nothing is probed
        coverage.warnings.extend(_warnings_on_indexing(site))
    if learned.ran_out_of_budget:
        coverage.warnings.append("The sample for learning templates was full, so some layouts may have kept theirs.")
    if unverified := sorted({canonical.url for canonical in facts.canonicals.values() if canonical.is_unverified}):
        coverage.warnings.append(
            f"Canonical targets that were not fetched are unverified and taken as sound: {some_urls(unverified)}."
        )
    if unchecked := [page.url for page, text in site.text_numbers.items() if facts.similarity.unchecked[text]]:
        coverage.warnings.append(
            "Too many pairs lie close to the threshold, so the search for near duplicates was bounded and may have "
            f"missed partners of these pages, whose rows have near_search_bounded set: {some_urls(unchecked)}."
        )
    return coverage


def _reused(store: CrawlData) -> Reused | None:
    earlier = store.notes(Topic.SINCE)
    if not earlier:
        return None
    counts = StoredResponses(store).count_by_reuse()
    # Jobs that share a crawl may each have checked the one sample.
    sampled = {note.subject: note.detail["pages"] for note in store.notes(Topic.SAMPLE)}
    return Reused(
        since=earlier[-1].subject,
        not_modified=counts[Reuse.NOT_MODIFIED],
        same_lastmod=counts[Reuse.SAME_LASTMOD],
        sampled=sum(sampled.values()),
    )


def _warnings_on_reuse(reused: Reused | None, store: CrawlData) -> Iterator[str]:
    if reused and not reused["not_modified"] and not reused["same_lastmod"]:
        reasons = dict.fromkeys(note.detail for note in store.notes(Topic.SINCE) if note.detail)
        why = "; and since ".join(reasons) or "it holds none of the pages in a form that can be reused"
        yield f"Nothing was reused from the earlier audit {reused['since']!r}, since {why}."


def _noted(store: CrawlData, topic: Topic) -> list[str]:
    return _grouped((sentence, url) for _, sentence, url in store.notes(topic))


def _grouped(remarks: Iterable[tuple[str, str | None]]) -> list[str]:
    """One warning for each sentence, with the URLs that it was said of."""
    urls: dict[str, list[str]] = {}
    for sentence, url in remarks:
        urls.setdefault(sentence, []).extend([url] if url else [])
    return [f"{sentence}: {some_urls(about)}." if about else sentence for sentence, about in urls.items()]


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
    too_deep = f"they are over {options.depth} clicks from the start"
    option_by_reason: dict[str | None, str] = {NOT_ALLOWED: "allow", DENIED: "deny", too_deep: "depth"}
    cut_in_doubt = []
    for queued, state, reason in unfetched(store):
        if state == State.CUT_OFF and reason and reason.endswith(IN_DOUBT):
            reason = reason.removesuffix(IN_DOUBT)
            cut_in_doubt.append(queued.url)
        if state == State.QUEUED and options.depth is not None and queued.depth > options.depth:
            state, reason = State.SKIPPED, too_deep
        if state == State.SKIPPED and reason in option_by_reason and queued.kind == Kind.PAGE:
            _count_left_out(coverage, option_by_reason[reason], 1)
        is_explained = state in (State.SKIPPED, State.CUT_OFF)
        left[(state, reason or "") if is_explained else (State.QUEUED, "")].append(queued.url)
    coverage.gaps.extend(note.subject for note in store.notes(Topic.STOP))
    for (state, reason), urls in sorted(left.items()):
        if state == State.QUEUED:
            coverage.gaps.append(
                f"URLs that were found are not fetched yet, and resume=1 goes on with them: {some_urls(urls)}."
            )
        elif state == State.SKIPPED:
            coverage.warnings.append(f"URLs were not fetched because {reason}: {some_urls(urls)}.")
        else:
            coverage.traps.append(_trap(reason, urls))
    if cut_in_doubt:
        coverage.gaps.append(
            "URLs were cut off as a trap, but the pages before them differ enough to be content; if they are, list "
            f"them in a sitemap, and if not, leave them out with deny: {some_urls(sorted(cut_in_doubt))}."
        )
    coverage.traps.sort(key=lambda trap: -trap["urls"])
    if traps := coverage.traps:
        cut = sum(trap["urls"] for trap in traps)
        _count_left_out(coverage, "traps", cut)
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
    too_large = [visit.url for visit in asked if visit.outcome == Outcome.TOO_LARGE]
    blocked = [visit.url for visit in site.visits.values() if visit.outcome == Outcome.BLOCKED]

    def report(urls: list[str], sentence: str, is_gap: bool) -> None:
        if urls:
            (coverage.gaps if is_gap else coverage.warnings).append(f"{sentence}: {some_urls(urls)}.")

    many_challenged = len(challenged) >= _UNANSWERED_SHARE * len(asked)
    many_refused = len(refused) > 1 and len(refused) >= _REFUSED_SHARE * len(asked)
    many_failed = len(unanswered) + len(too_large) >= _UNANSWERED_SHARE * len(asked)
    report(challenged, f"The site answered with a bot challenge ({_BLOCKED_ADVICE})", many_challenged)
    report(refused, f"The site refused pages with 403 or 401 ({_BLOCKED_ADVICE})", many_refused)
    report(unanswered, "Pages failed even when retried, and resume=1 tries them again", many_failed)
    report(too_large, "Pages were over a limit and not read (each row's error names it; deny skips them)", many_failed)
    report(blocked, "URLs are forbidden by robots.txt and were not fetched", is_gap=False)
    _count_left_out(coverage, "robots", len(blocked))


def _count_left_out(coverage: Coverage, cause: str, count: int) -> None:
    if count:
        coverage.left_out[cause] = coverage.left_out.get(cause, 0) + count


def _assess_sitemaps_and_feeds(coverage: Coverage, site: Site, listings: list[Visit]) -> None:
    redirects = {listing.url: listing.location for listing in listings if listing.location}
    gaps, warnings = [], []
    for listing in listings:
        if listing.location:
            if _leads_in_a_circle(listing.url, redirects):
                gaps.append(
                    ("A declared sitemap redirects in a circle; if it needs a cookie, set cookies", listing.url)
                )
        elif listing.is_declared and _may_hide_pages(listing, site):
            step = "resume=1 tries it again" if listing.is_unanswered else "audit again once it can be read"
            gaps.append((f"Pages may be missing ({step}), since a declared sitemap {_fate(listing)}", listing.url))
        else:
            warnings.append((f"A {listing.kind.name.lower()} {_fate(listing)}", listing.url))
    coverage.gaps.extend(_grouped(gaps))
    coverage.warnings.extend(_grouped(warnings))


def _leads_in_a_circle(url: str, redirects: dict[str, str]) -> bool:
    passed = set()
    while url in redirects and url not in passed:
        passed.add(url)
        url = redirects[url]
    return url in passed


def _may_hide_pages(sitemap: Visit, site: Site) -> bool:
    """Whether a search engine may get URLs from a sitemap that the crawl could not read."""
    if sitemap.outcome == Outcome.BLOCKED:
        return sitemap.url not in site.closed_to_googlebot
    if sitemap.outcome == Outcome.NOT_HTML:  # it answered, and is no sitemap
        return sitemap.is_challenge
    return sitemap.status not in GONE


def _warnings_on_indexing(site: Site) -> Iterator[str]:
    indexable_sites = {site_of(page.url) for page in site.pages if not page.noindex}
    for name in sorted({site_of(page.url) for page in site.pages} - indexable_sites):
        yield (
            f"Every page of {name} is noindex, so its duplicates count as handled; if this is a staging site, "
            "set live to the address that it stands for."
        )
    missing = [probe for probe in site.probes if probe.probe and probe.probe[0] == MISSING]
    if served := [probe.url for probe in missing if probe.outcome == Outcome.PAGE and not probe.noindex]:
        yield (
            "The site answers URLs that do not exist with an indexable page, so any mistyped link makes a duplicate; "
            f"they should answer 404: {some_urls(served)}."
        )


def _warnings_on_reading(site: Site, options: Options) -> Iterator[str]:
    readings = [(page.url, page.reading) for page in site.pages if page.reading]
    for name in ("content", "ignore"):
        if (selector := getattr(options, name)) and not any(name in reading.matched for _, reading in readings):
            yield f"The {name} selector {selector!r} matched no page."
    if site.shells:  # a gap says so already
        return
    if shells := [url for url, reading in readings if reading.is_shell]:
        yield f"Pages are empty shells that JavaScript fills in, and dupcrawl runs no scripts: {some_urls(shells)}."
    commonest = max(site.holders, key=len, default=[])
    if len(commonest) >= _ONE_TEXT_PAGES and 2 * len(commonest) > len(site.pages):
        yield f"Most pages have the text of {commonest[-1].url}; check that it is no login wall or bot challenge."
