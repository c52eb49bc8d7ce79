"""Works out the facts of an audit from its settled texts, one step after another."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.duplicates.borrowed_text import find_borrowings
from dupcrawl.analysis.duplicates.clusters import ClusterBuilder, ClusterKind
from dupcrawl.analysis.duplicates.preferred_url import UrlChooser
from dupcrawl.analysis.duplicates.rivalry import Rivalry
from dupcrawl.analysis.duplicates.text_overlap import TextOverlap
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.kinds_of_page.listings import find_listings
from dupcrawl.analysis.kinds_of_page.script_redirects import find_generators, find_script_redirects
from dupcrawl.analysis.kinds_of_page.shells import find_shells
from dupcrawl.analysis.kinds_of_page.soft_404 import find_soft_404s
from dupcrawl.analysis.references.canonicals import check_canonicals
from dupcrawl.analysis.references.hreflang import Hreflangs
from dupcrawl.analysis.references.links import Links
from dupcrawl.analysis.rewrites.search import find_rewrites
from dupcrawl.analysis.same_body.search import BodySearch
from dupcrawl.analysis.similarity.compare import compare_texts
from dupcrawl.analysis.similarity.corpus import Corpus, Ints
from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.content.stages import Stages
from dupcrawl.model import Visit
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData

Announce = Callable[[str], object]


def gather_facts(
    site: Site, store: CrawlData, options: Options, executor: Executor, scratch: Path, announce: Announce
) -> Facts:
    _classify_pages(site, store, executor)

    announce("Comparing texts")
    corpus = Corpus.of(site.distinct_texts(), store, executor)
    similarity = compare_texts(corpus, options.threshold, scratch, sources_for_all=site.is_several)
    similar_texts = {ClusterKind.NEAR: [group.tolist() for group in similarity.groups]}
    partners: dict[ClusterKind, dict[int, tuple[int, float]]] = {}

    bodies = BodySearch(site, corpus, similarity, store, Stages.of(options), options.threshold).run(scratch)
    similar_texts[ClusterKind.SAME_BODY] = bodies.groups
    partners[ClusterKind.SAME_BODY] = bodies.partners
    unchecked = {ClusterKind.SAME_BODY: bodies.unchecked}
    if options.rewrites:
        announce("Looking for rewritten copies")
        is_searched = np.array([all(map(site.has_own_prose, pages)) for pages in site.holders], bool)
        rewrites = find_rewrites(site.distinct_texts(), is_searched, similarity.groups, store, executor, scratch)
        similar_texts[ClusterKind.REWRITTEN] = rewrites.groups
        partners[ClusterKind.REWRITTEN] = rewrites.partners
        unchecked[ClusterKind.REWRITTEN] = rewrites.unchecked

    announce("Checking canonicals and links")
    are_alike = partial(_are_alike, site, similarity.group_of)
    canonicals = check_canonicals(site, corpus)
    links = Links(site, store)
    hreflangs = Hreflangs(site)
    sections = Sections(site, are_alike)
    rivalry = Rivalry(site, links, canonicals, hreflangs, are_alike)
    chooser = UrlChooser(site, links, sections, options.prefer)
    accepted = Accepted(options.accept)
    clusters = ClusterBuilder(site, canonicals, hreflangs, chooser, rivalry, accepted).build(similar_texts)
    return Facts(
        site=site,
        links=links,
        canonicals=canonicals,
        hreflangs=hreflangs,
        sections=sections,
        rivalry=rivalry,
        chooser=chooser,
        similarity=similarity,
        overlap=TextOverlap(site, store),
        clusters=clusters,
        partners=partners,
        unchecked=unchecked,
        borrowings=find_borrowings(site, corpus, similarity.shared_ratios, clusters, rivalry, scratch),
        accepted=accepted,
    )


def _classify_pages(site: Site, store: CrawlData, executor: Executor) -> None:
    site.shells = find_shells(site)
    site.listings = find_listings(site, store, executor)
    site.script_redirects = find_script_redirects(site, store)
    site.soft_404s = find_soft_404s(site, store.texts)
    site.generators = find_generators(site, store)


def _are_alike(site: Site, near_group_of: Ints, page: Visit, other: Visit) -> bool:
    """Whether two pages are in one exact or near cluster."""
    text, other_text = site.text_numbers.get(page), site.text_numbers.get(other)
    if text is None or other_text is None:
        return False
    return bool(near_group_of[text] == near_group_of[other_text])
