"""The closing stage: from the stored crawl to the finished audit."""

import time
from collections.abc import Callable
from pathlib import Path

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.canonicals import check_canonicals
from dupcrawl.analysis.clusters import ClusterBuilder
from dupcrawl.analysis.crawled_site import Links
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.similarity.compare import compare_texts
from dupcrawl.analysis.similarity.corpus import Corpus
from dupcrawl.analysis.similarity.executor import open_executor
from dupcrawl.closing.coverage import assess, require_pages
from dupcrawl.closing.load import load_site
from dupcrawl.closing.outputs import write_outputs
from dupcrawl.closing.reextract import settle_texts
from dupcrawl.content.stages import Stages
from dupcrawl.model import Json, Topic
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData


def close_audit(store: CrawlData, name: str, options: Options, out: Path, announce: Callable[[str], object]) -> Json:
    """Write every output file and the store's results, and return the summary."""
    started = time.monotonic()
    site, unread_listings = load_site(store, options)
    require_pages(site, store)

    with open_executor(options.dask) as executor:
        announce("Learning the site's template")
        learned = settle_texts(site, store, Stages.of(options), executor)
        announce("Comparing texts")
        corpus = Corpus.of([text for pages in site.holders if (text := site.text(pages[0]))], store, executor)
        similarity = compare_texts(corpus, options.threshold, out, sources_for_all=site.is_several)
        announce("Checking canonicals and links")
        canonicals = check_canonicals(site, corpus)

    links, accepted = Links(site, store.all_links()), Accepted(options.accept)
    clusters = ClusterBuilder(site, links, canonicals, accepted).build(similarity.groups)
    facts = Facts(site, links, canonicals, similarity, clusters, accepted)

    announce("Writing the report")
    crawl_seconds = round(sum(note.detail for note in store.notes(Topic.SECONDS)), 2)
    run = {
        "audit": name,
        "options": options.shown(),
        "selectors": learned.describe(),
        "seconds": {"crawl": crawl_seconds},
    }
    return write_outputs(out, facts, store, assess(facts, learned, unread_listings, store, options), run, started)
