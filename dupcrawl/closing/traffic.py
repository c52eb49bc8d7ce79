"""Search Console's figures for an audit."""

from dupcrawl.model import Traffic
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData


def load_traffic(store: CrawlData, options: Options) -> dict[str, Traffic] | None:
    """Not built yet: no audit has traffic."""
    return None
