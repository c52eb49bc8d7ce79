"""Signs that a crawl ran to its end without ever seeing the site. Each gives a sentence with the next step."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.kinds_of_page.shells import are_most_pages
from dupcrawl.model import TEMPORARY_REDIRECTS, Outcome
from dupcrawl.shortening import some_urls
from dupcrawl.urls import site_of, without_query

_FEWEST_BEHIND_A_WALL = 10
_BEHIND_A_WALL_PER_PAGE_READ = 5


def signs_of_an_unread_site(site: Site, sites_in_sitemaps: set[str]) -> Iterator[str]:
    if are_most_pages(site.shells, site):
        yield (
            "Most pages are shells that JavaScript fills in, and dupcrawl runs no scripts; audit a server-rendered or "
            f"prerendered version of the site: {some_urls(page.url for page in site.shells)}."
        )
    if live_site := _site_that_most_links_lead_to(site, sites_in_sitemaps):
        yield (
            f"Most links lead to {live_site}, which the site's own canonicals, base or sitemap name, and were not "
            "followed; start the audit there or, if this is a build of that site, set live to its address."
        )
    indexable_sites = {site_of(page.url) for page in site.pages if not page.noindex}
    for name in sorted({site_of(page.url) for page in site.pages} - indexable_sites):
        yield (
            f"Every page of {name} is noindex, which takes the site out of search, so its duplicates are not judged; "
            "take that off or, if this is a staging server, set live to the address that it stands for."
        )
    closed = [page.url for page in site.pages if page.url in site.closed_to_googlebot]
    if len(closed) == len(site.pages) or not site.closed_to_googlebot.isdisjoint(home.url for home in site.homes):
        yield (
            "robots.txt forbids Googlebot the home page or every page, and such pages are not judged; open it or, if "
            f"this is a staging server, set live to the site's address: {some_urls(closed)}."
        )
    yield from _walls(site)


def _site_that_most_links_lead_to(site: Site, sites_in_sitemaps: set[str]) -> str | None:
    if site.is_list:  # its links are not followed anyway
        return None
    links: Counter[str] = Counter()
    named = set(sites_in_sitemaps)
    for page in site.pages:
        if page.other_site:
            links[page.other_site] += page.links_to_other_site
        if page.base_site:
            named.add(page.base_site)
        named.update(site_of(declared.url) for declared in page.declarations if declared.url)
    all_links = sum(page.link_count for page in site.pages)
    for other in named:
        if 2 * links[other] > all_links and f"https://{other}/" not in site.scope:
            return other
    return None


def _walls(site: Site) -> Iterator[str]:
    """A wall is a cookie check, a sign-in or a robots.txt, with far more URLs behind it than were read."""
    looping = [url for url, visit in site.visits.items() if visit.location and site.final_url(url) is None]
    forbidden = [
        url
        for url, visit in site.visits.items()
        if visit.outcome == Outcome.BLOCKED and url not in site.closed_to_googlebot
    ]
    gate, diverted = _commonest_temporary_target(site)
    # A sign-in form has another query for each page that it stands in for, and is one page all the same.
    landings = [landing for url in diverted if (landing := site.landing(url))]
    texts = set(map(site.fingerprint, landings))
    forms = sum(_path_of(page.url) == gate and site.fingerprint(page) in texts for page in site.pages)
    pages_read = len(site.pages) - forms + min(forms, 1)
    unread = len(looping) + len(forbidden) + len(diverted)
    if unread < max(_FEWEST_BEHIND_A_WALL, _BEHIND_A_WALL_PER_PAGE_READ * pages_read):
        return
    if looping:
        yield f"URLs redirect in a circle; if the site needs a cookie, set cookies: {some_urls(looping)}."
    if diverted:
        yield (
            f"URLs redirect temporarily to {some_urls([gate])}; if that is a sign-in or consent page, "
            f"set cookies or auth: {some_urls(diverted)}."
        )
    if forbidden:
        yield (
            "robots.txt forbids dupcrawl the URLs that it lets Googlebot see; ask the site's owner to allow dupcrawl "
            f"or, on your own site, set robots=0: {some_urls(forbidden)}."
        )


def _commonest_temporary_target(site: Site) -> tuple[str, list[str]]:
    """The path that the most temporary redirects end on, and their URLs."""
    sources: dict[str, list[str]] = defaultdict(list)
    for url, visit in site.visits.items():
        if visit.location and visit.status in TEMPORARY_REDIRECTS and (target := site.final_url(url)):
            sources[_path_of(target)].append(url)
    return max(sources.items(), key=lambda entry: len(entry[1]), default=("", []))


def _path_of(url: str) -> str:
    return without_query(url).partition(";")[0]
