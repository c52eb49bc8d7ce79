"""The start URLs, pages, sitemaps and feeds that were asked for and could not be read."""

from collections import defaultdict
from collections.abc import Iterator

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import GONE, Caveat, Kind, Outcome, Topic, Visit
from dupcrawl.report.summary import Coverage
from dupcrawl.store.crawl_data import CrawlData

_UNANSWERED_SHARE = 0.1
_REFUSED_SHARE = 0.25
_BLOCKED_ADVICE = "ask its owner to let dupcrawl through, or set auth, cookies, user_agent or a lower rate"
_CHALLENGED = Caveat.warning(f"The site answered with a bot challenge ({_BLOCKED_ADVICE})")
_REFUSED = Caveat.warning(f"The site refused pages with 403 or 401 ({_BLOCKED_ADVICE})")
_UNANSWERED = Caveat.resumable("Pages failed even when retried, and ", " tries them again")
_TOO_LARGE = Caveat.warning("Pages were over a limit and not read (each row's error names it; deny skips them)")
_FORBIDDEN = Caveat.warning("URLs are forbidden by robots.txt and were not fetched")
_CIRCULAR_SITEMAP = Caveat.gap("A declared sitemap redirects in a circle; if it needs a cookie, set cookies")


def failed_starts(site: Site, store: CrawlData) -> Iterator[str]:
    for url in (note.subject for note in store.notes(Topic.START)):
        landing = site.landing(url)
        if url in site.visits and site.final_url(url) is None:
            yield f"The start URL {url} redirects in a circle; if the site needs a cookie, set cookies."
        elif landing and landing.outcome != Outcome.PAGE:
            detour = "" if landing.url == url else f" leads to {landing.url}, which"
            yield f"The start URL {url}{detour} {fate(landing)}."


def fate(visit: Visit) -> str:
    if visit.is_challenge:
        return f"answered with a bot challenge: {_BLOCKED_ADVICE}"
    if visit.outcome == Outcome.HTTP_ERROR:
        return f"answered {visit.status}" + (f": {_BLOCKED_ADVICE}" if visit.status in (401, 403) else "")
    if visit.outcome == Outcome.BLOCKED:
        return "is forbidden by robots.txt; on your own site, set robots=0"
    if visit.outcome == Outcome.REDIRECT:
        return f"redirects to {visit.location}, which was not fetched"
    return f"could not be read: {visit.error}"


def assess_answers(coverage: Coverage, site: Site) -> None:
    asked = [visit for visit in site.visits.values() if visit.outcome != Outcome.BLOCKED]
    challenged = [visit.url for visit in asked if visit.is_challenge]
    refused = [visit.url for visit in asked if visit.status in (401, 403) and not visit.is_challenge]
    unanswered = [visit.url for visit in asked if visit.is_unanswered and not visit.is_challenge]
    too_large = [visit.url for visit in asked if visit.outcome == Outcome.TOO_LARGE]
    blocked = [visit.url for visit in site.visits.values() if visit.outcome == Outcome.BLOCKED]

    def report(urls: list[str], caveat: Caveat, is_gap: bool) -> None:
        if urls:
            coverage.caveats.append(caveat._replace(is_gap=is_gap).about(urls))

    many_challenged = len(challenged) >= _UNANSWERED_SHARE * len(asked)
    many_refused = len(refused) > 1 and len(refused) >= _REFUSED_SHARE * len(asked)
    many_failed = len(unanswered) + len(too_large) >= _UNANSWERED_SHARE * len(asked)
    report(challenged, _CHALLENGED, many_challenged)
    report(refused, _REFUSED, many_refused)
    report(unanswered, _UNANSWERED, many_failed)
    report(too_large, _TOO_LARGE, many_failed)
    report(blocked, _FORBIDDEN, is_gap=False)
    coverage.left_out["robots"] += len(blocked)


def assess_sitemaps_and_feeds(coverage: Coverage, site: Site, listings: list[Visit]) -> None:
    redirects = {listing.url: listing.location for listing in listings if listing.location}
    urls: dict[Caveat, list[str]] = defaultdict(list)
    for listing in listings:
        if listing.location and not _leads_in_a_circle(listing.url, redirects):
            continue
        urls[_CIRCULAR_SITEMAP if listing.location else _caveat_on_unread(listing, site)].append(listing.url)
        if listing.kind == Kind.SITEMAP:
            coverage.unread_sitemaps.add(listing.url)
    coverage.caveats += [caveat.about(about) for caveat, about in urls.items()]


def _caveat_on_unread(listing: Visit, site: Site) -> Caveat:
    if not listing.is_declared or not _may_hide_pages(listing, site):
        return Caveat.warning(f"A {listing.kind.name.lower()} {fate(listing)}")
    cause = f"since a declared sitemap {fate(listing)}"
    if listing.is_unanswered:
        return Caveat.resumable("Pages may be missing (", f" tries it again), {cause}")
    return Caveat.gap(f"Pages may be missing (audit again once it can be read), {cause}")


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
