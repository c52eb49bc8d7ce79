"""Whether the earlier audit could have had a finding. One that it could not have seen is not new."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import assert_never

from dupcrawl.model import Kind, Outcome
from dupcrawl.report.audit_diff.snapshot import Answer, Crawl, Key, Snapshot
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Basis
from dupcrawl.store.frontier import unfetched
from dupcrawl.urls import key_of


class BlindSpots:
    """Those of the old audit: the URLs that failed or that a limit cut off, and all that only these lead to."""

    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self._old, self._new = old, new
        self._missed_sitemaps = set(old.summary["unread_sitemaps"]) - set(new.summary["unread_sitemaps"])
        self._hidden_members: dict[str, tuple[int, int]] = {}

    def hide(self, key: Key) -> bool:
        """Whether the old audit would have missed this finding, had the site been then as it is now."""
        if key.code not in RULES:
            return False
        basis, evidence, hidden = RULES[key.code].rests_on, self._new.evidence[key], self._hidden
        if basis == Basis.MIRRORED_PAIRS:
            return all(any(map(self._is_unprobed, pair)) for pair in evidence["examples"])
        if basis == Basis.EXAMPLE_PAGES:
            return hidden.issuperset(evidence["examples"])
        url = key.page_url
        if url in hidden or url not in self._old.pages:
            return url in hidden
        now = self._new.pages[url]
        match basis:
            case Basis.PAGE_ALONE:
                return now.final_url in hidden
            case Basis.SITEMAP:
                return bool(self._missed_sitemaps) and not self._old.pages[url].in_sitemap
            case Basis.MISSING_PAGE_PROBE:
                return not self._has_changed(url) and not self._old.probed_missing_page(url)
            case Basis.CLUSTER | Basis.CLUSTER_WITHOUT_CANONICAL:
                name = evidence["cluster_id"]
                if name not in self._hidden_members:
                    count, size = self._count_hidden(self._new.members[name])
                    self._hidden_members[name] = count, size - 1
                return self._explains(url, *self._hidden_members[name])
            case Basis.SOURCES:
                others = [source["url"] for source in evidence["sources"]]
            case Basis.SAME_TITLE | Basis.SAME_DESCRIPTION:
                others = evidence["also_on"]
            case Basis.CANONICAL_TARGET | Basis.LINKS_TO_TARGET:
                others = [now.canonical, self._new.final_url(now.canonical or url)]
            case Basis.LINKING_PAGES:
                is_linked_unseen = bool(evidence["linked_from"]) and hidden.issuperset(evidence["linked_from"])
                return is_linked_unseen or now.final_url in hidden or now.canonical in hidden
            case Basis.ALTERNATES:
                others = [link["url"] for link in evidence["links"]]
            case _:
                assert_never(basis)
        return self._explains(url, *self._count_hidden(others))

    def _count_hidden(self, urls: list[str]) -> tuple[int, int]:
        return sum(url in self._hidden for url in urls), len(urls)

    def _explains(self, url: str, hidden: int, others: int) -> bool:
        """A page that has changed, and now clashes with one that was seen, has a new fault whatever else was hidden."""
        return hidden > 0 and (hidden == others or not self._has_changed(url))

    def _has_changed(self, url: str) -> bool:
        def marks(page: Answer) -> tuple[object, ...]:
            return page.is_indexable, page.fingerprint, page.canonical, page.title

        return marks(self._old.pages[url]) != marks(self._new.pages[url])

    def _is_unprobed(self, url: str) -> bool:
        old = self._old
        if url in self._new.pages or url in old.pages:
            return url in self._hidden
        # Each audit may probe other pages of the mirror.
        return not any(probe["url"].split("/")[:3] == url.split("/")[:3] for probe in old.conclusive_probes)

    @cached_property
    def _hidden(self) -> set[str]:
        old, new = self._old, self._new
        # What robots.txt closed did not compete, so a copy that is opened is a new one.
        failed = {url for url, page in old.pages.items() if not page.is_answered and page.outcome != Outcome.BLOCKED}
        unknown = new.pages.keys() - old.pages.keys()
        if old.is_list and not new.is_list:
            return failed | unknown
        if not old.crawl or not new.crawl:
            return failed if old.is_complete else failed | unknown
        gaps = failed | {queued.url for queued, *_ in unfetched(old.crawl.store) if queued.kind == Kind.PAGE}
        listed = {url for url in unknown if new.pages[url].in_sitemap}
        gaps = (gaps | listed if self._missed_sitemaps else gaps) & new.pages.keys()
        if not gaps and old.is_complete:
            return failed
        unknown -= gaps
        links = _links_to(unknown, new.crawl)
        # Had they been there, the old audit would have found these.
        added = _reached([*(old.pages.keys() - gaps), *(listed - gaps)], links)
        if old.is_complete and old.summary["options"].get("folder"):
            added = unknown  # it has all files, linked or not
        behind_gaps = _reached(gaps, links) if old.is_complete else gaps | unknown
        return failed | (behind_gaps - added)


def _links_to(urls: set[str], crawl: Crawl) -> dict[str, list[str]]:
    """For each URL, those of `urls` that a crawl goes on to from there."""
    site, by_key = crawl.site, {key_of(url): url for url in urls}
    links: dict[str, list[str]] = defaultdict(list)
    for source, targets in crawl.store.all_links() if urls else ():
        links[site.by_key[source].url] = [by_key[key] for key in by_key.keys() & targets.tolist()]
    for url in site.visits if urls else ():
        links[url] += (named for named in _named_by(url, crawl) if named in urls)
    return links


def _named_by(url: str, crawl: Crawl) -> Iterator[str]:
    visit = crawl.site.visits[url]
    yield from filter(None, [visit.location, *(declared.url for declared in visit.declarations)])
    yield from (link.url for link in crawl.site.hreflangs(visit))


def _reached(starts: Iterable[str], links: dict[str, list[str]]) -> set[str]:
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        found = set(links.get(waiting.pop(), ())) - reached
        reached |= found
        waiting += found
    return reached
