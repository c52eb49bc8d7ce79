"""What an audit of a build must allow for: a staging server's noindex, an unknown host, and a wrong `live`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.parsing.metadata import read_metadata
from dupcrawl.model import OUTSIDE_LIVE, Kind, Outcome, Visit
from dupcrawl.options.static_hosts import ASSUMED_HOST, HOSTS
from dupcrawl.options.table import Options
from dupcrawl.shortening import some_urls
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import unfetched
from dupcrawl.urls import path_and_query, site_of, split, without_query
from dupcrawl.urls.differences import plain_path


def is_noindex_throughout(visits: Iterable[Visit]) -> bool:
    return all(visit.noindex for visit in visits if visit.kind == Kind.PAGE and visit.outcome == Outcome.PAGE)


def lift_staging_noindex(visits: list[Visit], store: CrawlData) -> None:
    """Forget a noindex that every page has. Where it came as a header, the pages' own tags still count."""
    if not is_noindex_throughout(visits):
        return
    for visit in visits:
        visit.noindex = visit.outcome == Outcome.PAGE and _has_noindex_tag(visit, store)
    if is_noindex_throughout(visits):
        for visit in visits:
            visit.noindex = False


def _has_noindex_tag(page: Visit, store: CrawlData) -> bool:
    return read_metadata(parse(store.html(page.key)), page.url, "utf-8").noindex


def warnings_on_build(store: CrawlData, options: Options) -> Iterator[str]:
    if options.is_staged and is_noindex_throughout(store.visits()):
        yield "Every page is noindex, which was taken as the staging server's own and ignored; it must not ship."
    if options.folder and not options.host and (respelled := _respelled(store)):
        yield (
            f"No file names the folder's host, so it was served as on {HOSTS[ASSUMED_HOST].label}; set host before you "
            f"act on these URLs, which hosts answer differently: {some_urls(respelled)}."
        )


def _respelled(store: CrawlData) -> list[str]:
    """The URLs of pages that are named in several spellings, such as /about and /about.html."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for url, _ in store.outcomes():
        spellings[plain_path(url)].add(without_query(url))
    return [url for urls in spellings.values() if len(urls) > 1 for url in urls]


def gaps_in_build(site: Site, store: CrawlData, options: Options) -> Iterator[str]:
    if not options.live:
        return
    own_origin = split(options.live).origin
    if (origin := _declared_origin(site, options.live)) != own_origin:
        yield f"The build's pages name {origin} rather than {own_origin}; set live to that."
    elif options.is_staged and 2 * len(unseen := _linked_only_elsewhere(site, store, options.live)) > len(site.pages):
        yield (
            f"Pages are linked only under another address than {own_origin}, and were not fetched; mend those links, "
            f"or set live to theirs: {some_urls(unseen)}."
        )


def _declared_origin(site: Site, live: str) -> str:
    """That of `live`, unless most pages have another scheme or `www.` in their canonical or, without any, a sitemap."""
    declared = [page.canonical for page in site.pages if page.canonical] or list(site.sitemaps)
    origins = Counter(split(url).origin for url in declared if site_of(url) == site_of(live))
    return next((origin for origin, count in origins.most_common(1) if 2 * count > len(site.pages)), split(live).origin)


def _linked_only_elsewhere(site: Site, store: CrawlData, live: str) -> list[str]:
    """URLs with another scheme or `www.` than `live`, whose counterparts under it were not reached."""
    left_out = [queued.url for queued, _, reason in unfetched(store) if reason == OUTSIDE_LIVE]
    counterparts = {url: split(live).origin + path_and_query(url) for url in left_out if site_of(url) == site_of(live)}
    return [url for url, own in counterparts.items() if own.startswith(live) and own not in site.visits]
