"""What an audit of a build must allow for: a staging server's own noindex, and a `live` that the pages do not use."""

from collections import Counter
from collections.abc import Iterable, Iterator

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.parsing.metadata import read_metadata
from dupcrawl.model import OUTSIDE_LIVE, Kind, Outcome, Visit
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.frontier import unfetched
from dupcrawl.urls import site_of, split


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


def gaps_in_build(site: Site, store: CrawlData, options: Options) -> Iterator[str]:
    if options.folder and is_noindex_throughout(site.pages):
        yield "Every page in the folder is noindex, which would ship and take the site out of search; build it without."
    if options.live and (origin := _other_origin_in_use(site, store, options.live)):
        yield f"The build's pages name {origin} rather than {split(options.live).origin}; set live to that."


def _other_origin_in_use(site: Site, store: CrawlData, live: str) -> str | None:
    """The live address with another scheme or `www.`, if the build names it for most of its pages."""
    left_out = [queued.url for queued, _, reason in unfetched(store) if reason == OUTSIDE_LIVE]
    origins = Counter(split(url).origin for url in left_out if site_of(url) == site_of(live))
    del origins[split(live).origin]
    return next((origin for origin, count in origins.most_common(1) if 2 * count > len(site.pages)), None)
