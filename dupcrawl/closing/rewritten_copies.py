"""Runs the search for rewritten copies on the texts of a site that can be such."""

from pathlib import Path

import numpy as np

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.rewrites.search import Rewrites, find_rewrites
from dupcrawl.analysis.similarity.compare import Similarity
from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.model import Visit
from dupcrawl.store.crawl_data import CrawlData


def search_site(site: Site, similarity: Similarity, store: CrawlData, executor: Executor, scratch: Path) -> Rewrites:
    is_searched = np.array([all(_has_own_prose(page, site) for page in pages) for pages in site.holders], bool)
    return find_rewrites(site.distinct_texts(), is_searched, similarity.groups, store, executor, scratch)


def _has_own_prose(page: Visit, site: Site) -> bool:
    return not (site.is_thin(page) or page in site.listings or page in site.shells or page in site.soft_404s)
