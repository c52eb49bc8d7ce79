"""Which pages are listings: mostly the teasers or whole texts of pages that they link to."""

from collections import Counter

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.similarity.executor import Executor
from dupcrawl.analysis.structure.list_items import have_one_heading
from dupcrawl.analysis.structure.url_patterns import UrlPatterns
from dupcrawl.analysis.text_overlap import TextOverlap
from dupcrawl.content.normalization import normalize
from dupcrawl.model import LISTING_SHARE, Outcome, Teaser, Visit
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.database import batched
from dupcrawl.urls.names import names_a_list

_QUOTES_PER_CALL = 200
_MOST_COMPARED = 20
_HELD_BY_THE_ITEM = 0.7  # of the text of a list that shows nothing else

# The id of a text, and some words that it may hold.
Quote = tuple[int, str]


def find_listings(site: Site, store: CrawlData, executor: Executor) -> set[Visit]:
    """Check the teasers that extraction noted against the pages that they link to."""
    teasers = {
        page: _teasers_of_other_pages(site, page) for page in site.pages if page.reading and page.reading.teasers
    }
    doubtful = (teaser for found in teasers.values() for teaser in found if teaser.quote)
    quotes = sorted({quote for teaser in doubtful if (quote := _quote(site, teaser))})
    calls = ((store, batch) for batch in batched(quotes, _QUOTES_PER_CALL))
    proven = {quote for found in executor.map(_find_quotes, calls) for quote in found}

    def is_borne_out(teaser: Teaser) -> bool:
        return not teaser.quote or _quote(site, teaser) in proven or _quotes_description(site, teaser)

    return {
        page
        for page, found in teasers.items()
        if sum(teaser.share for teaser in found if is_borne_out(teaser)) > LISTING_SHARE
    }


def find_sole_items(site: Site, patterns: UrlPatterns, overlap: TextOverlap, store: CrawlData) -> dict[Visit, Visit]:
    """The lists of one item, each with that item. They look like articles, so their place on the site must tell."""
    balance: Counter[str | None] = Counter()
    for page in site.pages:
        balance[patterns.of(page)] += 1 if page in site.listings else -1

    def stands_among_lists(page: Visit) -> bool:
        return page not in site.homes and (balance[patterns.of(page)] > 0 or names_a_list(page.url))

    def may_be_item(other: Visit, page: Visit) -> bool:
        is_article = other in site.text_numbers and other not in site.listings and not stands_among_lists(other)
        return (
            is_article and other.title != page.title and (site.are_alike(page, other) or have_one_heading(page, other))
        )

    items = {}
    for page in site.pages:
        if page in site.listings or not site.length(page) or not stands_among_lists(page):
            continue
        linked = (site.landing(site.by_key[key].url) for key in store.links(page.key).tolist() if key in site.by_key)
        candidates = sorted({other.url for other in linked if other and may_be_item(other, page)})[:_MOST_COMPARED]
        for url in candidates:
            is_bare_title = site.is_thin(page) and len(candidates) == 1
            if is_bare_title or overlap.share_held(page, site.visits[url]) >= _HELD_BY_THE_ITEM:
                items[page] = site.visits[url]
                break
    return items


def _teasers_of_other_pages(site: Site, page: Visit) -> list[Teaser]:
    """Leave out links to other sites, to files, and to the page itself under any of its addresses."""
    found = []
    for teaser in page.reading.teasers if page.reading else ():
        target = site.landing(teaser.url)
        if teaser.url not in site.scope or target is page:
            continue
        if target and target.outcome == Outcome.NOT_HTML:
            continue
        if target and target.url == site.named_url(page):
            continue
        if target and target.url.startswith(page.url) and site.fingerprint(target) == site.fingerprint(page):
            continue  # as a thread links to each of its posts
        found.append(teaser)
    return found


def _quote(site: Site, teaser: Teaser) -> Quote | None:
    """What to look for, and in which text. None if the linked page was not read."""
    target = site.landing(teaser.url)
    text = site.text(target) if target and target.outcome == Outcome.PAGE else None
    return (text.id, teaser.quote) if text else None


def _find_quotes(store: CrawlData, quotes: list[Quote]) -> list[Quote]:
    texts = store.texts(text_id for text_id, _ in quotes)
    return [(text_id, words) for text_id, words in quotes if normalize(words) in texts[text_id]]


def _quotes_description(site: Site, teaser: Teaser) -> bool:
    target = site.landing(teaser.url)
    return target is not None and teaser.quote in (target.description or "")
