"""Which pages of one audited site are copied on another."""

from collections.abc import Callable
from functools import cache

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.similarity.corpus import Ints
from dupcrawl.model import Json, Visit
from dupcrawl.urls import site_of

LEAST_SHARE = 0.2


def copy_finder(facts: Facts, links_of: Callable[[int], Ints]) -> Callable[[Visit], list[Json]]:
    """For a page, the pages of other sites that hold a fifth of it or more, and how either credits the other."""
    site = facts.site

    @cache
    def holders_by_site(text: int) -> dict[str, Visit]:
        return {site_of(page.url): page for page in reversed(site.holders[text])}

    def credit(page: Visit, other: Visit) -> str | None:
        named = site.landing(page.canonical) if page.canonical else None
        if named and (site.fingerprint(named), site_of(named.url)) == (site.fingerprint(other), site_of(other.url)):
            return "canonical"
        return "link" if other.key in links_of(page.key) else None

    def copies(page: Visit) -> list[Json]:
        if site.is_thin(page):
            return []
        shares = {site.text_numbers[page]: 1.0} | {source.text: source.share for source in facts.sources(page)}
        return [
            {"url": other.url, "share": share, "credits": credit(page, other), "credited": credit(other, page)}
            for text, share in shares.items()
            for name, other in sorted(holders_by_site(text).items())
            if share >= LEAST_SHARE and name != site_of(page.url)
        ]

    return copies
