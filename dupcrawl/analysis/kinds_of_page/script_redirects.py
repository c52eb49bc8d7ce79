"""What the closing stage looks up in a few stored pages: scripted redirects, and what made each site."""

from collections import defaultdict

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.parsing.page_scripts import generators, redirects_by_script
from dupcrawl.model import Visit
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.urls import site_of

# A page with more text, or more markup, does more than redirect.
_STUB_LENGTH = 300
_STUB_BYTES = 20_000
_PAGES_ASKED = 3


def find_script_redirects(site: Site, store: CrawlData) -> set[Visit]:
    found = set()
    for page in site.pages:
        if site.length(page) < _STUB_LENGTH:
            html = store.html(page.key)
            if len(html) < _STUB_BYTES and b"location" in html and redirects_by_script(parse(html)):
                found.add(page)
    return found


def find_generators(site: Site, store: CrawlData) -> dict[str, list[str]]:
    """What the first few pages of each site say they were made with. Some themes say it only on the home page."""
    asked: dict[str, list[Visit]] = defaultdict(list)
    for page in (*sorted(site.homes, key=lambda home: home.url), *site.pages):
        pages = asked[site_of(page.url)]
        if len(pages) < _PAGES_ASKED:
            pages.append(page)
    return {
        name: [generator for page in pages for generator in generators(parse(store.html(page.key)))]
        for name, pages in asked.items()
    }
