"""Which pages are listings."""

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.model import Visit
from dupcrawl.store.crawl_data import CrawlData


def find_listings(site: Site, store: CrawlData, executor: Executor) -> set[Visit]:
    """Not built yet: every page counts as content."""
    return set()
