"""Works out the facts of an audit from its settled texts, one step after another."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from dupcrawl.analysis.accepted import Accepted
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.duplicates.borrowed_text import find_borrowings
from dupcrawl.analysis.duplicates.clusters import ClusterBuilder, ClusterKind
from dupcrawl.analysis.duplicates.preferred_url import UrlChooser
from dupcrawl.analysis.duplicates.rivalry import Rivalry
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.kinds_of_page.listings import find_listings, find_sole_items
from dupcrawl.analysis.kinds_of_page.script_redirects import find_script_redirects
from dupcrawl.analysis.kinds_of_page.shells import find_scattered_shells, find_shells
from dupcrawl.analysis.kinds_of_page.soft_404 import find_pages_past_the_end, find_soft_404s
from dupcrawl.analysis.kinds_of_page.utility_pages import find_utility_pages
from dupcrawl.analysis.platforms import find_platforms
from dupcrawl.analysis.references.canonicals import check_canonicals
from dupcrawl.analysis.references.hreflang import Hreflangs
from dupcrawl.analysis.references.links import Links
from dupcrawl.analysis.rewrites.search import Rewrites, find_rewrites
from dupcrawl.analysis.same_body.search import BodySearch
from dupcrawl.analysis.similarity.compare import compare_texts
from dupcrawl.analysis.similarity.corpus import Corpus
from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.analysis.structure.lists import Lists
from dupcrawl.analysis.structure.sections import Sections
from dupcrawl.analysis.structure.url_patterns import UrlPatterns
from dupcrawl.analysis.text_overlap import TextOverlap
from dupcrawl.content.stages import Stages
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import CrawlData

Announce = Callable[[str], object]


def gather_facts(
    site: Site, store: CrawlData, options: Options, executor: Executor, scratch: Path, announce: Announce
) -> Facts:
    _classify_pages(site, store, executor)
    site.platforms = find_platforms(site.pages, store, options.host)

    announce("Comparing texts")
    corpus = Corpus.of(site.distinct_texts(), store, executor)
    similarity = compare_texts(corpus, options.threshold, scratch, sources_for_all=site.is_several)
    site.near_groups = similarity.group_of.tolist()
    sections = Sections(site)
    patterns = UrlPatterns(site, sections)
    overlap = TextOverlap(site, corpus)
    site.sole_items = find_sole_items(site, patterns, overlap, store)
    site.listings.update(site.sole_items)
    lists = Lists(site, sections, patterns)
    site.soft_404s = find_pages_past_the_end(site, lists, store.links) | site.soft_404s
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
        similar_texts[ClusterKind.REWRITTEN] = list(_in_one_language(rewrites, site, sections))
        partners[ClusterKind.REWRITTEN] = rewrites.partners
        unchecked[ClusterKind.REWRITTEN] = rewrites.unchecked

    announce("Checking canonicals and links")
    canonicals = check_canonicals(site, overlap)
    links = Links(site, store)
    hreflangs = Hreflangs(site)
    rivalry = Rivalry(site, links, canonicals, hreflangs, lists)
    chooser = UrlChooser(site, links, sections, lists, options.prefer)
    accepted = Accepted(options.accept)
    clusters = ClusterBuilder(site, canonicals, hreflangs, chooser, rivalry, accepted).build(similar_texts)
    return Facts(
        site=site,
        links=links,
        canonicals=canonicals,
        hreflangs=hreflangs,
        sections=sections,
        patterns=patterns,
        lists=lists,
        rivalry=rivalry,
        chooser=chooser,
        similarity=similarity,
        overlap=overlap,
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
    site.utility_pages = find_utility_pages(site)
    site.shells |= find_scattered_shells(site, store)


def _in_one_language(rewrites: Rewrites, site: Site, sections: Sections) -> Iterator[list[int]]:
    """Serbian beside Croatian looks like a text with words swapped, and is none."""
    for group in rewrites.groups:
        languages = {text: sections.language(site.holders[text][0]) for text in group}
        by_language = defaultdict(list)
        for text, language in languages.items():
            if languages[rewrites.partners[text][0]] == language:
                by_language[language].append(text)
        yield from (texts for texts in by_language.values() if len(texts) > 1)
