"""Where the pages are asked for, and with which options and logins."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.crawling.access import Logins
from dupcrawl.crawling.builds.staging import folder_of
from dupcrawl.errors import ArgumentError
from dupcrawl.model import Json
from dupcrawl.options.table import Options
from dupcrawl.run.build import Build, read_build, stored_staging
from dupcrawl.run.logins import share_out_logins
from dupcrawl.run.resume import require_secrets
from dupcrawl.run.stored_options import restore_to_run
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.urls import site_of, split


class Source(NamedTuple):
    build: Build
    logins: Logins
    seeds: list[str]


def find_source(stored: Json, given: Mapping[str, Any], site: Site, store: CrawlData) -> Source:
    """The server or folder that was audited, unless `start` or `folder` names another."""
    audited = restore_to_run(stored, given)
    options = replace(audited.updated(given), depth=None, since=None, trust_sitemap=False, probe=False)
    if given.get("start") and given.get("folder"):
        raise ArgumentError("Give either start or folder, not both.")
    if given.get("start"):
        build = _at_start(options, audited, site)
    elif options.folder:
        build = read_build(replace(options, urls=None, live=options.live or _main_address(site)), is_start_typed=False)
    elif audited.live:
        build = Build(replace(options, live=audited.live), [], stored_staging(store, audited.live))
    elif options.live:
        raise ArgumentError("live is the address that a build stands for, so give a staging server's start, or folder.")
    else:
        build = Build(options, [])
    was_staging = stored_staging(store, audited.live).base if audited.live and audited.is_staged else None
    if not build.built_site and (build.staging.base if build.staging else None) == was_staging:
        require_secrets(stored, given, options)
    seeds = list(build.options.start) or [url for url in site.visits if url in site.scope]
    options, logins = share_out_logins(build.options, given, seeds, build.staging, is_on_scrapyd=False)
    return Source(build._replace(options=options), logins, seeds)


def _at_start(options: Options, audited: Options, site: Site) -> Build:
    start = options.start[0]
    is_live = folder_of(start) == folder_of(options.live) if options.live else site_of(start) in site.scope.sites
    if is_live:
        starts = tuple(dict.fromkeys((*options.start, *audited.start)))
        return Build(replace(options, start=starts, urls=None, live=None, folder=None, host=None), [])
    # A staging server whose start has the path of the audit's own has the site's paths throughout.
    parts = split(start)
    if not options.live and parts.path in (split(url).path for url in audited.start):
        start = f"{parts.origin}/"
    live = options.live or _main_address(site)
    return read_build(replace(options, start=(start,), urls=None, folder=None, live=live), is_start_typed=True)


def _main_address(site: Site) -> str:
    [(origin, _)] = Counter(split(page.url).origin for page in site.pages).most_common(1)
    return f"{origin}/"
