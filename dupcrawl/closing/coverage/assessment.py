"""Gathers every gap and warning of an audit, and refuses one that has no page."""

from collections import Counter
from collections.abc import Iterator

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.facts import Facts
from dupcrawl.closing.coverage.answers import assess_answers, assess_sitemaps_and_feeds, failed_starts, fate
from dupcrawl.closing.coverage.bounded_searches import warnings_on_searches
from dupcrawl.closing.coverage.builds import gaps_in_build, warnings_on_build
from dupcrawl.closing.coverage.pages import warnings_on_indexing, warnings_on_reading, warnings_on_traffic
from dupcrawl.closing.coverage.unfetched_urls import assess_frontier
from dupcrawl.closing.coverage.unread_site import signs_of_an_unread_site
from dupcrawl.content.learning.sampling import Learned
from dupcrawl.errors import AuditError
from dupcrawl.model import Reuse, Topic, Visit
from dupcrawl.options.table import Options
from dupcrawl.report.formats import Reused
from dupcrawl.report.summary import Coverage
from dupcrawl.store.caveats import noted_gaps, noted_sitemaps, noted_warnings, stops, traffic_warnings
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import State, unfetched
from dupcrawl.store.responses import StoredResponses
from dupcrawl.urls import site_of


def require_pages(site: Site, store: CrawlData, max_depth: int | None) -> None:
    """An audit of nothing must not pass."""
    if site.pages:
        return
    reasons = [*failed_starts(site, store), *(stop.sentence for stop in stops(store))]
    open_depths = (queued.depth for queued, state, _ in unfetched(store) if state in (State.QUEUED, State.LEASED))
    if any(max_depth is None or depth <= max_depth for depth in open_depths):
        reasons.append("The run was stopped before it had read a page.")
    reasons += [_fate_of_most(site)] if site.visits else []
    if site.is_list and (skipped := next((reason for _, _, reason in unfetched(store) if reason), None)):
        reasons.append(f"No URL of the list was fetched, because {skipped}.")
    reasons += [warning.sentence for warning in noted_warnings(store)]
    reason = reasons[0] if reasons else "No page was found: check the start URL, allow and deny."
    if staging := store.notes(Topic.STAGING):  # or the live site would seem to be down
        base = max(staging, key=lambda note: note.detail).subject
        reason = f"{reason.removesuffix('.')} (all was asked of the staging server {base})."
    raise AuditError(reason)


def _fate_of_most(site: Site) -> str:
    """Why no URL gave a page. Those that a redirect only leads through are not counted."""
    passed = {visit.location for visit in site.visits.values()}
    urls = [url for url in site.visits if url not in passed] or list(site.visits)
    elsewhere = Counter(site_of(end) for end in map(site.final_url, urls) if end and end not in site.scope)
    for other, count in elsewhere.most_common(1):
        if 2 * count > len(urls):
            return (
                f"{count:,} of the {len(urls):,} URLs redirect to {other}, which is not audited, and none gave a page; "
                "give one of that site's URLs too, to audit the pages that they land on."
            )
    first = site.landing(urls[0]) or site.visits[urls[0]]
    said = fate(first) if site.final_url(urls[0]) else "redirects in a circle"
    return f"None of the {len(urls):,} URLs gave an HTML page; {first.url} {said}."


def assess(facts: Facts, learned: Learned, listings: list[Visit], store: CrawlData, options: Options) -> Coverage:
    site = facts.site
    coverage = Coverage(unread_sitemaps=noted_sitemaps(store), reused=_reused(store))
    coverage.add_gaps(failed_starts(site, store))
    coverage.caveats += stops(store)
    assess_frontier(coverage, store, options)
    assess_answers(coverage, site)
    coverage.add_gaps(signs_of_an_unread_site(site, {note.subject for note in store.notes(Topic.SITE_IN_SITEMAP)}))
    coverage.caveats += noted_gaps(store)
    coverage.add_gaps(gaps_in_build(site, store, options))
    coverage.caveats += [*noted_warnings(store), *traffic_warnings(store)]
    coverage.add_warnings(warnings_on_traffic(site))
    coverage.add_warnings(_warnings_on_reuse(coverage.reused, store))
    coverage.add_warnings(warnings_on_build(store, options))
    assess_sitemaps_and_feeds(coverage, site, listings)
    coverage.add_warnings(warnings_on_reading(site, options))
    coverage.add_warnings(warnings_on_indexing(site))
    coverage.add_warnings(warnings_on_searches(facts, learned))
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
