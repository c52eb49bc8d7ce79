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

    def record(self, answer: Answer, text: Text | None = None, raw_text: str = "", keep: bool = True) -> None:
        """Without `keep` the page's links are followed, but it leaves no row."""
        frontier, queued, visit = self._frontier, answer.queued, answer.visit
        links = self._links(answer)
        if queued.kind != Kind.PROBE:
            if visit.location:
                self._follow_redirect(queued, visit.location)
            elif answer.listing:
                self._follow_listing(queued, answer.listing)
            elif visit.outcome == Outcome.PAGE:
                self._follow_page(answer, links, raw_text)
        is_listing = visit.kind in (Kind.SITEMAP, Kind.FEED)
        # A sitemap or feed is stored only as the reason why it could not be read, and a mere guess not even so.
        is_missed = not answer.listing and not visit.location and (queued.listed or visit.is_unanswered)
        if keep and (is_missed or not is_listing):
            html = compress(answer.html) if answer.html is not None else None
            frontier.batch.records.append(VisitRecord(visit, array("q", links).tobytes(), html, text))
        else:
            frontier.batch.rowless.append(queued.key)
        if queued.kind != Kind.PROBE:
            frontier.release()

    def offer_sitemaps(self, queued: QueuedUrl, declared: list[str]) -> None:
        for url in declared:
            self._offer_listing(QueuedUrl(url, Kind.SITEMAP, depth=1, listed=True))
        self._offer_listing(QueuedUrl(f"{split(queued.url).origin}/sitemap.xml", Kind.SITEMAP, depth=1))

    def _links(self, answer: Answer) -> dict[int, str]:
        if not self._options.ignore_params:
            return answer.metadata.links
        return {key_of(url): url for url in map(self._without_ignored, answer.metadata.links.values())}

    def _without_ignored(self, url: str) -> str:
        parts = split(url)
        ignored = self._options.ignore_params
        kept = [
            pair for pair in parts.parameters if not any(fnmatchcase(parameter_name(pair), name) for name in ignored)
        ]
        return parts._replace(query="&".join(kept)).url

    def _follow_redirect(self, queued: QueuedUrl, location: str) -> None:
        frontier = self._frontier
        if queued.depth == 0 and location not in frontier.scope:
            frontier.scope.sites.add(site_of(location))
            frontier.batch.notes.append(Note(Topic.SITE, site_of(location)))
        onward = queued._replace(url=location, hops=queued.hops + 1)
        if queued.kind != Kind.PAGE:
            self._offer_listing(onward)
        elif location in frontier.scope and not _is_robots_file(location):
            frontier.offer(onward)

    def _follow_page(self, answer: Answer, links: dict[int, str], raw_text: str) -> None:
        frontier, queued, metadata = self._frontier, answer.queued, answer.metadata
        named = [declared.url for declared in answer.visit.counting_declarations if declared.url]
        if not self._follows_links:
            for url in (url for url in named if url in frontier.scope and key_of(url) not in frontier.seen):
                frontier.offer(QueuedUrl(url, depth=queued.depth, hops=queued.hops + 1, listed=True))
            return
        for url in metadata.feeds:
            feed = QueuedUrl(url, Kind.FEED, queued.depth + 1, listed=True)
            if url in frontier.scope and feed.key not in frontier.seen:
                frontier.offer(feed)
        if metadata.links_left_out:
            frontier.warn(f"Only the first {limits.LINKS_ON_PAGE:,} links of a page were followed", queued.url)
        targets = links | {key_of(url): url for url in (*named, *metadata.alternates)}
        unseen = set(targets).difference(frontier.seen)
        found = [
            url
            for url in map(targets.__getitem__, unseen)
            if url in frontier.scope and url not in metadata.feeds and not _is_robots_file(url)
        ]
        for onward in self._traps.follow(queued, Harvest(raw_text, found, metadata.noindex), frontier.batch):
            frontier.offer(onward)

    def _follow_listing(self, queued: QueuedUrl, listing: SitemapOrFeed) -> None:
        frontier = self._frontier
        name = "sitemap" if listing.kind == Kind.SITEMAP else "feed"
        for problem in listing.problems:
            frontier.warn(f"A {name} {problem}", queued.url)
        if not self._follows_links:
            frontier.warn(f"A {name} in the URL list was not followed", queued.url)
            return
        for url in listing.sitemaps:
            self._offer_listing(QueuedUrl(url, Kind.SITEMAP, max(1, queued.depth), listed=True, stale=queued.stale + 1))
        entries = [entry for entry in listing.entries if entry.url in frontier.scope]
        if listing.kind == Kind.SITEMAP:
            if len(entries) < len(listing.entries):
                frontier.warn("A sitemap lists URLs of another site, which were not fetched", queued.url)
            for part in batched(entries, _ENTRIES_PER_NOTE):
                frontier.batch.notes.append(Note(Topic.SITEMAP, queued.url, [[e.url, *e.alternates] for e in part]))
        for url, alternates, excerpt in entries:
            for target in (url, *alternates):
                if target in frontier.scope and not _is_robots_file(target):
                    frontier.offer(QueuedUrl(target, depth=max(1, queued.depth), listed=True))
            if excerpt:
                frontier.batch.notes.append(Note(Topic.EXCERPT, url, excerpt))

    def _offer_listing(self, queued: QueuedUrl) -> None:
        if queued.url in self._frontier.scope:
            self._frontier.offer(queued)
        elif queued.listed:
            self._frontier.warn("Sitemaps or feeds on another site were not fetched", queued.url)


def _is_robots_file(url: str) -> bool:
    return url.endswith("/robots.txt") and split(url).path == "/robots.txt"
