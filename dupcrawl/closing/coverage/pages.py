"""Warnings that the pages which were read may not be the ones that the user meant to audit."""

from collections.abc import Iterator

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.kinds_of_page.shells import are_most_pages
from dupcrawl.analysis.structure.probes import MISSING
from dupcrawl.model import Outcome
from dupcrawl.options.table import Options
from dupcrawl.shortening import some_urls
from dupcrawl.store.caveats import FOREIGN_TRAFFIC

_ONE_TEXT_PAGES = 10


def warnings_on_indexing(site: Site) -> Iterator[str]:
    missing = [probe for probe in site.probes if probe.probe and probe.probe[0] == MISSING]
    if served := [probe.url for probe in missing if probe.outcome == Outcome.PAGE and not probe.noindex]:
        yield (
            "The site answers URLs that do not exist with an indexable page, so any mistyped link makes a duplicate; "
            f"they should answer 404: {some_urls(served)}."
        )


def warnings_on_reading(site: Site, options: Options) -> Iterator[str]:
    readings = [(page.url, page.reading) for page in site.pages if page.reading]
    for name in ("content", "ignore"):
        if (selector := getattr(options, name)) and not any(name in reading.matched for _, reading in readings):
            yield f"The {name} selector {selector!r} matched no page."
    if are_most_pages(site.shells, site):  # a gap says so already
        return
    if shells := [page.url for page in site.pages if page in site.shells or (page.reading and page.reading.is_shell)]:
        yield f"Pages are empty shells that JavaScript fills in, and dupcrawl runs no scripts: {some_urls(shells)}."
    commonest = max(site.holders, key=len, default=[])
    if len(commonest) >= _ONE_TEXT_PAGES and 2 * len(commonest) > len(site.pages):
        yield f"Most pages have the text of {commonest[-1].url}; check that it is no login wall or bot challenge."


def warnings_on_traffic(site: Site) -> Iterator[str]:
    if site.traffic and not any(url in site.scope for url in site.traffic):
        yield f"{FOREIGN_TRAFFIC} pages like {min(site.traffic)}."
