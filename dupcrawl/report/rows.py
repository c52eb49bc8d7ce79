"""The rows of `pages.jsonl`."""

from collections.abc import Callable, Iterator
from functools import cache

from dupcrawl.analysis.clusters import Cluster
from dupcrawl.analysis.cross_site_copies import copy_finder
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Json, Outcome, Visit
from dupcrawl.rules import judge_url
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import batched

URLS_IN_A_ROW = 100
_ROWS_AT_ONCE = 200
_CONTENT_FIELDS = (
    *("extracted_content_text", "content_text_length", "exact_content_fingerprint", "duplicate_cluster_id"),
    *("duplicate_cluster_size", "duplicate_urls", "canonical_url", "duplicate_content_is_consolidated"),
    *("near_duplicate_cluster_id", "near_duplicate_cluster_size", "near_duplicate_url", "near_duplicate_similarity"),
    *("shared_ratio", "title", "word_count", "similar_url", "similar_url_similarity", "near_search_bounded"),
)


def text_id_of_row(facts: Facts, url: str) -> int | None:
    """A redirect's row carries the text of the page it ends on."""
    landing = facts.site.landing(url)
    return landing.reading.text_id if landing and landing.reading else None


def make_rows(facts: Facts, store: CrawlData) -> Iterator[Json]:
    site = facts.site
    copies = copy_finder(facts, store.links) if site.is_several else None
    extra_fields = dict.fromkeys(sorted({name for visit in site.visits.values() for name in visit.extra or ()}))
    first_urls = cache(lambda cluster: [member.url for member in cluster.members[:URLS_IN_A_ROW]])
    for visits in batched(site.visits.values(), _ROWS_AT_ONCE):
        ids = [text_id_of_row(facts, visit.url) for visit in visits]
        texts = store.texts(id for id in ids if id is not None)
        for visit, text_id in zip(visits, ids, strict=True):
            final_url = site.final_url(visit.url)
            row: Json = {"page_url": visit.url, "final_url": final_url}
            landing = site.visits.get(final_url or "")
            if landing and landing.outcome == Outcome.PAGE:
                row |= _content(facts, landing, "" if text_id is None else texts[text_id], first_urls)
            else:
                row |= dict.fromkeys(_CONTENT_FIELDS)
            is_page = visit.outcome == Outcome.PAGE
            row |= {
                "outcome": visit.outcome.value,
                "status": visit.status,
                "error": visit.error or (None if final_url else "the redirects never end"),
                "in_sitemap": visit.url in site.sitemaps,
                "indexable": is_page and not visit.noindex,
                "inlinks": facts.links.count(visit.url),
                "copies": copies(visit) if copies and is_page else [],
                "findings": [finding._asdict() for finding in judge_url(visit, facts)],
            }
            added = extra_fields | (visit.extra or {})
            yield row | {name: value for name, value in added.items() if name not in row} if added else row


def _content(facts: Facts, page: Visit, text: str, first_urls: Callable[[Cluster], list[str]]) -> Json:
    measures, exact, near = facts.site.text(page), facts.exact.get(page), facts.near.get(page)
    partner = similar = facts.partner(page)
    if not partner and (sources := facts.sources(page)):
        closest = max(sources, key=lambda source: source.similarity)
        similar = facts.url_of_text(closest.text), closest.similarity
    values = (
        *(text, len(text), measures and measures.fingerprint, exact and exact.id),
        *(len(exact.members) if exact else 1, first_urls(exact) if exact else [page.url]),
        *(page.canonical, exact and exact.is_consolidated),
        *(near and near.id, len(near.members) if near else 1, *(partner or (None, None))),
        *(facts.shared_ratio(page), page.title, measures.word_count if measures else 0, *(similar or (None, None))),
        measures is not None and bool(facts.similarity.unchecked[facts.site.text_numbers[page]]),
    )
    return dict(zip(_CONTENT_FIELDS, values, strict=True))
