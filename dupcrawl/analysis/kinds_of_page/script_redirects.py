"""The pages that do nothing but redirect by a script."""

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.parsing.page_scripts import redirects_by_script
from dupcrawl.model import Visit
from dupcrawl.store.crawl_data import CrawlData

# A page with more text, or more markup, does more than redirect.
_STUB_LENGTH = 300
_STUB_BYTES = 20_000


def find_script_redirects(site: Site, store: CrawlData) -> set[Visit]:
    found = set()
    for page in site.pages:
        if site.length(page) < _STUB_LENGTH:
            html = store.html(page.key)
            if len(html) < _STUB_BYTES and b"location" in html and redirects_by_script(parse(html)):
                found.add(page)
    return found
