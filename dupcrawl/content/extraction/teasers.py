"""Find the parts of a page's text that look like teasers: a link to a page, with that page's title or opening.

Whether they are is settled after the crawl, when the linked pages are known.
"""

from array import array
from itertools import islice
from typing import NamedTuple

from dupcrawl.content.extraction.list_items import (
    LONG_EXCERPT,
    PICTURED_OFFER,
    SUMMARY,
    Item,
    ItemSearch,
    textless_links,
)
from dupcrawl.content.extraction.page.outline import HEADINGS, Box, Outline
from dupcrawl.content.extraction.rules.genre import is_paginated
from dupcrawl.content.extraction.rules.key_details import count_prices
from dupcrawl.content.parsing.html import Tree
from dupcrawl.model import LISTING_SHARE, Teaser
from dupcrawl.urls import key_of, resolve

_QUOTE = 40  # characters
_SAMPLED_TEASERS = 5
_MOST_ITEMS = 200
_MOST_RELATED_ITEMS = 12
_LINES_BEFORE_PRICE = 20
_MOST_OWN_PRICES = 3


class Listed(NamedTuple):
    teasers: tuple[Teaser, ...] = ()  # a sample, or none if they are too little of the text to make a listing
    items: bytes = b""  # the keys of the URLs that all of them lead to


def find_listed(page: Outline, tree: Tree, page_url: str) -> Listed:
    if not page.lines:
        return Listed()
    page.measure()
    textless = textless_links(page)
    if _is_plainly_an_article(page, textless):
        return Listed()
    heading = _own_heading(page, tree)
    items = [item for item in ItemSearch(page, heading, textless).items() if not item.href.startswith("#")]
    if not items:
        return Listed()
    is_product = _has_own_price(page, items)
    if is_product and len(items) <= _MOST_RELATED_ITEMS:
        return Listed()
    base = _base_url(tree, page_url)
    urls = filter(None, (resolve(item.href, base) for item in items[:_MOST_ITEMS]))
    keys = array("q", dict.fromkeys(map(key_of, urls))).tobytes()
    sizes = {item: page.size_between(item.start, item.end) for item in items}
    own_size = page.size(page.body) - sum(sizes.values()) - (page.size(heading) if heading else 0)
    if not is_product:
        sizes.update({item: PICTURED_OFFER for item in items if _is_small_offer(page, item)})
    total = own_size + sum(sizes.values())
    if own_size >= (1 - LISTING_SHARE) * total:
        return Listed(items=keys)

    teasers = []
    for run in _split(items, _SAMPLED_TEASERS):
        item = max(run, key=sizes.__getitem__)
        url = resolve(item.href, base)
        if url:
            share = sum(sizes[other] for other in run) / total
            teasers.append(Teaser(url, round(share, 3), _quote(page, item) if item.needs_proof else ""))
    return Listed(tuple(teasers), keys)


def _is_plainly_an_article(page: Outline, textless: list[int]) -> bool:
    """Whether the text has too few links for its length, and no linked title that could lead a whole post."""
    linked = [at for at in page.hrefs if not page.reasons[at] and page.hrefs[at][0] != "#"]
    titles = [at for at in linked if page.linked[at] > len(page.lines[at]) / 2 or page.owners[at].tag == "li"]
    if any(page.owners[at].tag in HEADINGS for at in titles):
        return False
    most_teased = SUMMARY * len(titles) + LONG_EXCERPT * len(textless) + 2 * page.links(page.body)
    return most_teased < LISTING_SHARE * page.size(page.body)


def _split(items: list[Item], most_runs: int) -> list[list[Item]]:
    count = min(len(items), most_runs)
    return [items[run * len(items) // count : (run + 1) * len(items) // count] for run in range(count)]


def _is_small_offer(page: Outline, item: Item) -> bool:
    return page.size_between(item.start, item.end) < PICTURED_OFFER and count_prices(page, item.start, item.end) > 0


def _own_heading(page: Outline, tree: Tree) -> Box | None:
    """The main heading, unless it only titles the first item of a list that has no heading."""
    heading = page.heading
    if heading is None or not page.links(heading):
        return heading
    title = tree.css_first("title")
    if title and page.lines[heading.start] in title.text():
        return heading
    is_only_h1 = heading.tag == "h1" and sum(box.tag == "h1" and page.size(box) > 0 for box in page.boxes) == 1
    return heading if is_only_h1 else None


def _has_own_price(page: Outline, items: list[Item]) -> bool:
    """Whether a price of no item follows the heading: then this is a product. A filter has a run of prices."""
    if page.heading is None:
        return False
    in_items = {at for item in items for at in range(item.start, item.end)}
    after_heading = (at for at in range(page.heading.end, items[-1].start) if not page.reasons[at])
    own = [at for at in islice(after_heading, _LINES_BEFORE_PRICE) if at not in in_items]
    prices = sum(count_prices(page, at, at + 1) for at in own)
    return 0 < prices <= _MOST_OWN_PRICES and not is_paginated(page)


def _quote(page: Outline, item: Item) -> str:
    """A few words from the middle of the item's longest line, since an excerpt's ends are often cut or marked."""
    kept = (page.lines[at] for at in range(item.start, item.end) if not page.reasons[at])
    line = max(kept, key=len)
    start = max(0, (len(line) - _QUOTE) // 2)
    return line[start : start + _QUOTE]


def _base_url(tree: Tree, url: str) -> str | None:
    own = resolve(url)
    base = tree.css_first("base[href]")
    if base is None:
        return own
    return resolve(base.attrs.get("href") or "", own) or own
