"""Loads what the crawl found, without bodies or texts."""

from collections import defaultdict

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Kind, Topic, Visit
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData


def load_site(store: CrawlData, options: Options) -> tuple[Site, list[Visit]]:
    """The site, and the sitemaps and feeds that could not be read."""
    visits = sorted(store.visits(), key=lambda visit: (visit.url, visit.kind))
    sitemaps: dict[str, str] = {}
    alternates: dict[str, set[str]] = defaultdict(set)
    for _, sitemap, entries in store.notes(Topic.SITEMAP):
        for url, *named in entries:
            sitemaps.setdefault(url, sitemap)
            if named:
                alternates[url].update(named)
    site = Site(
        visits={visit.url: visit for visit in visits if visit.kind == Kind.PAGE},
        probes=[visit for visit in visits if visit.kind == Kind.PROBE],
        scope=store.scope(options.subdomains),
        sitemaps=sitemaps,
        sitemap_alternates=dict(alternates),
        is_list=not options.start,
    )
    return site, [visit for visit in visits if visit.kind in (Kind.SITEMAP, Kind.FEED)]


def load_texts(site: Site, store: CrawlData) -> None:
    readings = [visit.reading for visit in (*site.pages, *site.probes) if visit.reading]
    site.texts = store.text_facts(reading.text_id for reading in readings if reading.text_id is not None)
