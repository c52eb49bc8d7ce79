"""Turns an answer into what is stored of it and the URLs it leads to."""

from array import array
from fnmatch import fnmatchcase

from dupcrawl import limits
from dupcrawl.content.parsing.sitemaps import SitemapOrFeed
from dupcrawl.crawling.frontier import Frontier
from dupcrawl.crawling.responses import Answer
from dupcrawl.crawling.traps.detector import Harvest, Traps
from dupcrawl.model import Kind, Note, Outcome, QueuedUrl, Text, Topic, VisitRecord
from dupcrawl.options.table import Options
from dupcrawl.store.crawl_data import compress
from dupcrawl.store.database import batched
from dupcrawl.urls import key_of, parameter_name, site_of, split

_ENTRIES_PER_NOTE = 1_000


class Discovery:
    def __init__(self, frontier: Frontier, traps: Traps, options: Options) -> None:
        self._frontier, self._traps, self._options = frontier, traps, options
        self._follows_links = bool(options.start)

    def record(self, answer: Answer, text: Text | None, raw_text: str) -> None:
        """Follow where an answer leads, and put it into the batch for the store."""
        links, batch = self.follow(answer, raw_text), self._frontier.batch
        if _is_worth_storing(answer):
            html = compress(answer.html) if answer.html is not None else None
            batch.records.append(VisitRecord(answer.visit, array("q", links).tobytes(), html, text))
        else:
            batch.rowless.append(answer.queued.key)

    def follow(self, answer: Answer, raw_text: str = "") -> dict[int, str]:
        """Offer the frontier the URLs that an answer leads to. Returns its links, by key."""
        queued, visit, links = answer.queued, answer.visit, self._links(answer)
        if queued.kind == Kind.PROBE:
            return links
        if visit.location:
            self._follow_redirect(queued, visit.location)
        elif answer.sitemap_or_feed:
            self._follow_sitemap_or_feed(queued, answer.sitemap_or_feed)
        elif visit.outcome == Outcome.PAGE and self._follows_links:
            self._follow_feeds(answer)
            self._follow_links(answer, links, raw_text)
        elif visit.outcome == Outcome.PAGE:
            self._follow_canonicals(answer)
        return links

    def offer_sitemaps(self, queued: QueuedUrl, declared: list[str]) -> None:
        for url in declared:
            self._offer_sitemap(QueuedUrl(url, Kind.SITEMAP, depth=1, listed=True))
        self._offer_sitemap(QueuedUrl(f"{split(queued.url).origin}/sitemap.xml", Kind.SITEMAP, depth=1))

    def _links(self, answer: Answer) -> dict[int, str]:
        if not self._options.ignore_params:
            return answer.metadata.links
        return {key_of(url): url for url in map(self._without_ignored, answer.metadata.links.values())}

    def _without_ignored(self, url: str) -> str:
        parts = split(url)
        kept = [pair for pair in parts.parameters if not self._is_ignored(parameter_name(pair))]
        return parts._replace(query="&".join(kept)).url

    def _is_ignored(self, parameter: str) -> bool:
        return any(fnmatchcase(parameter, pattern) for pattern in self._options.ignore_params)

    def _may_be_page(self, url: str) -> bool:
        return url in self._frontier.scope and not _is_robots_file(url)

    def _follow_redirect(self, queued: QueuedUrl, location: str) -> None:
        frontier = self._frontier
        if queued.depth == 0 and location not in frontier.scope:
            frontier.scope.sites.add(site_of(location))
            frontier.batch.notes.append(Note(Topic.SITE, site_of(location)))
        onward = queued._replace(url=location, hops=queued.hops + 1)
        if queued.kind != Kind.PAGE:
            self._offer_sitemap(onward)
        elif self._may_be_page(location):
            frontier.offer(onward)

    def _follow_canonicals(self, answer: Answer) -> None:
        """For a URL list, whose pages' canonicals must be checked although their links are not followed."""
        frontier, queued = self._frontier, answer.queued
        for url in _canonicals(answer):
            if url in frontier.scope and key_of(url) not in frontier.seen:
                frontier.offer(QueuedUrl(url, depth=queued.depth, hops=queued.hops + 1, listed=True))

    def _follow_feeds(self, answer: Answer) -> None:
        frontier = self._frontier
        for url in answer.metadata.feeds:
            feed = QueuedUrl(url, Kind.FEED, answer.queued.depth + 1, listed=True)
            if url in frontier.scope and feed.key not in frontier.seen:
                frontier.offer(feed)

    def _follow_links(self, answer: Answer, links: dict[int, str], raw_text: str) -> None:
        frontier, queued, metadata = self._frontier, answer.queued, answer.metadata
        if metadata.links_left_out:
            frontier.warn(f"Only the first {limits.LINKS_ON_PAGE:,} links of a page were followed", queued.url)
        targets = links | {
            key_of(url): url for url in (*_canonicals(answer), *(link.url for link in metadata.hreflangs))
        }
        unseen = [targets[key] for key in set(targets).difference(frontier.seen)]
        found = [url for url in unseen if self._may_be_page(url) and url not in metadata.feeds]
        for onward in self._traps.follow(queued, Harvest(raw_text, found, metadata.noindex), frontier.batch):
            frontier.offer(onward)

    def _follow_sitemap_or_feed(self, queued: QueuedUrl, sitemap_or_feed: SitemapOrFeed) -> None:
        frontier, name = self._frontier, sitemap_or_feed.kind.name.lower()
        for problem in sitemap_or_feed.problems:
            frontier.warn(f"A {name} {problem}", queued.url)
        if not self._follows_links:
            frontier.warn(f"A {name} in the URL list was not followed", queued.url)
            return
        depth = max(1, queued.depth)  # only start URLs are at depth 0
        for url in sitemap_or_feed.sitemaps:
            # For a sitemap, `stale` counts how deeply it is nested.
            self._offer_sitemap(QueuedUrl(url, Kind.SITEMAP, depth, listed=True, stale=queued.stale + 1))
        entries = [entry for entry in sitemap_or_feed.entries if entry.url in frontier.scope]
        if sitemap_or_feed.kind == Kind.SITEMAP:
            if len(entries) < len(sitemap_or_feed.entries):
                frontier.warn("A sitemap lists URLs of another site, which were not fetched", queued.url)
            for part in batched(entries, _ENTRIES_PER_NOTE):
                noted = [[entry.url, *map(list, entry.hreflangs)] for entry in part]
                frontier.batch.notes.append(Note(Topic.SITEMAP, queued.url, noted))
        for url, hreflangs, excerpt in entries:
            for target in filter(self._may_be_page, (url, *(link.url for link in hreflangs))):
                frontier.offer(QueuedUrl(target, depth=depth, listed=True))
            if excerpt:
                frontier.batch.notes.append(Note(Topic.EXCERPT, url, excerpt))

    def _offer_sitemap(self, queued: QueuedUrl) -> None:
        if queued.url in self._frontier.scope:
            self._frontier.offer(queued)
        elif queued.listed:
            self._frontier.warn("Sitemaps or feeds on another site were not fetched", queued.url)


def _canonicals(answer: Answer) -> list[str]:
    return [declared.url for declared in answer.visit.counting_declarations if declared.url]


def _is_worth_storing(answer: Answer) -> bool:
    """A sitemap or feed is stored only as the reason why it could not be read, and a mere guess not even so."""
    visit = answer.visit
    if visit.kind not in (Kind.SITEMAP, Kind.FEED):
        return True
    if answer.sitemap_or_feed or visit.location:
        return False
    return answer.queued.listed or visit.is_unanswered


def _is_robots_file(url: str) -> bool:
    return url.endswith("/robots.txt") and split(url).path == "/robots.txt"
