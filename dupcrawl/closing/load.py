"""Loads what the crawl found, without bodies or texts."""

from collections import defaultdict
from typing import Any

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.structure.probes import is_second_fetch
from dupcrawl.closing.coverage.builds import lift_staging_noindex
from dupcrawl.content.parsing.cost import TooCostly
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.parsing.metadata import read_metadata
from dupcrawl.content.parsing.robots_txt import GOOGLEBOT, RobotsTxt
from dupcrawl.model import Hreflang, Kind, Outcome, Topic, Visit
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.urls import split


def load_site(store: CrawlData, options: Options) -> tuple[Site, list[Visit]]:
    """The site, and the sitemaps and feeds that redirected or could not be read."""
    visits = sorted(store.visits(), key=lambda visit: (visit.url, visit.kind))
    for visit in visits:
        if visit.alternates:
            _recover_hreflangs(visit, store)
    if options.is_staged:
        lift_staging_noindex(visits, store)
    sitemaps: dict[str, list[str]] = defaultdict(list)
    sitemap_hreflangs: dict[str, list[Hreflang]] = defaultdict(list)
    for _, sitemap, entries in store.notes(Topic.SITEMAP):
        for url, *links in entries:
            if sitemap not in sitemaps[url][-1:]:
                sitemaps[url].append(sitemap)
            for link in links:
                sitemap_hreflangs[url].append(_stored_hreflang(link)._replace(sitemap=sitemap))
    rows = {visit.url: visit for visit in visits if visit.kind == Kind.PAGE}
    site = Site(
        visits=rows,
        probes=[visit for visit in visits if visit.kind == Kind.PROBE and not is_second_fetch(visit)],
        scope=store.scope(options.subdomains),
        starts=options.start,
        sitemaps=dict(sitemaps),
        sitemap_hreflangs=dict(sitemap_hreflangs),
        closed_to_googlebot=set(),
    )
    sitemaps_and_feeds = [visit for visit in visits if visit.kind in (Kind.SITEMAP, Kind.FEED)]
    site.closed_to_googlebot = _closed_to_googlebot(site, sitemaps_and_feeds, store)
    return site, sitemaps_and_feeds


def _closed_to_googlebot(site: Site, sitemaps_and_feeds: list[Visit], store: CrawlData) -> set[str]:
    """The URLs that robots.txt forbids to Googlebot, among those that were found or that a page or sitemap names."""
    # A resumed crawl fetched the file again, and the newest counts.
    texts = {origin: text for _, origin, (_, text) in sorted(store.notes(Topic.ROBOTS), key=lambda note: note.detail)}
    rules = {origin: RobotsTxt(text).rules_for(GOOGLEBOT) for origin, text in texts.items()}
    visits = [*site.visits.values(), *site.probes, *sitemaps_and_feeds]
    # Format 1 kept no robots.txt, so there only what was forbidden to dupcrawl is known.
    blocked = {visit.url for visit in visits if visit.outcome == Outcome.BLOCKED}
    named = {declared.url for page in site.pages for declared in page.declarations if declared.url}
    named.update(link.url for page in site.pages for link in page.hreflangs)
    named.update(link.url for links in site.sitemap_hreflangs.values() for link in links)

    def is_closed(url: str) -> bool:
        origin = split(url).origin
        return not rules[origin].allows(url) if origin in rules else url in blocked

    return set(filter(is_closed, named.union(site.sitemaps, (visit.url for visit in visits))))


def load_texts(site: Site, store: CrawlData) -> None:
    readings = [visit.reading for visit in (*site.pages, *site.probes) if visit.reading]
    site.texts = store.text_facts(reading.text_id for reading in readings if reading.text_id is not None)


def _recover_hreflangs(visit: Visit, store: CrawlData) -> None:
    """Format 1 kept only the links' URLs. The stored page has their codes, unless they came in a header."""
    try:
        in_page = read_metadata(parse(store.html(visit.key)), visit.url, "utf-8").hreflangs
    except TooCostly:  # by a limit that came later
        in_page = []
    in_headers = set(visit.alternates).difference(link.url for link in in_page)
    visit.hreflangs = (*in_page, *(Hreflang(None, url) for url in sorted(in_headers)))


def _stored_hreflang(link: str | list[Any]) -> Hreflang:
    """Format 1 kept only the link's URL."""
    return Hreflang(None, link) if isinstance(link, str) else Hreflang(*link)
