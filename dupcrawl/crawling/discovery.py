"""Turns an answer into what is stored of it and the URLs it leads to."""

from array import array
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase

from dupcrawl import limits
from dupcrawl.content.parsing.sitemaps import Entry, SitemapOrFeed
from dupcrawl.crawling.frontier import Frontier
from dupcrawl.crawling.nightly.stored_pages import response_to_store
from dupcrawl.crawling.responses import Answer
from dupcrawl.crawling.traps.detector import Traps
from dupcrawl.crawling.traps.freshness import Harvest
from dupcrawl.model import Kind, Note, Outcome, QueuedUrl, Reading, Topic, VisitRecord
from dupcrawl.options.table import Options
from dupcrawl.store.database import batched
from dupcrawl.urls import key_of, parameter_name, site_of, split, without_query
from dupcrawl.urls.parameters import without_tracking

_ENTRIES_PER_NOTE = 1_000
_LINKS_LEFT_OUT = f"Only the first {limits.LINKS_ON_PAGE:,} links of a page were followed"
_SITEMAP_NOT_WHOLE = "A declared sitemap was not read to its end, so pages may be missing; have it mended or split"


class Discovery:
    def __init__(self, frontier: Frontier, traps: Traps, options: Options) -> None:
        self._frontier, self._traps, self._options = frontier, traps, options
        self._follows_links = bool(options.start)
        self._sitemaps_in_pages: set[str] = set()

    def record(self, answer: Answer) -> None:
        """Follow where an answer leads, and put it into the batch for the store."""
        links, batch = self.follow(answer), self._frontier.batch
        if _is_worth_storing(answer):
            answer.visit.is_declared = answer.queued.kind == Kind.SITEMAP and answer.queued.listed
            html, text = (answer.content.html, answer.content.text) if answer.content else (None, None)
            response = response_to_store(answer)
            batch.records.append(VisitRecord(answer.visit, array("q", links).tobytes(), html, text, response))
        else:
            batch.rowless.append(answer.queued.key)

    def follow(self, answer: Answer) -> dict[int, str]:
        """Offer the frontier the URLs that an answer leads to. Returns its links, by key."""
        queued, visit, links = answer.queued, answer.visit, self._links(answer)
        if queued.kind == Kind.PROBE:
            return links
        if visit.location:
            self._follow_redirect(queued, visit.location)
        elif answer.sitemap_or_feed:
            self._follow_sitemap_or_feed(queued, answer.sitemap_or_feed)
            self._note_lastmods(answer.lastmods)
        elif visit.outcome == Outcome.PAGE and self._follows_links:
            self._follow_feeds_and_sitemaps(answer)
            self._follow_links(answer, links)
            self._offer_without_tracking(answer)
        elif visit.outcome == Outcome.PAGE:
            self._follow_canonicals(answer)
            self._offer_without_tracking(answer)
        return links

    def offer_sitemaps(self, start: QueuedUrl, declared: list[str]) -> None:
        """Offer those that robots.txt declares, on whatever host, and try the usual places."""
        for url in declared:
            self._frontier.offer(QueuedUrl(url, Kind.SITEMAP, depth=1, listed=True))
        root = (self._options.live or split(start.url).origin).removesuffix("/")
        for folder in (root, without_query(start.url).rpartition("/")[0]):
            guess = f"{folder}/sitemap.xml"
            if guess.startswith(self._options.live or ""):
                self._offer_sitemap(QueuedUrl(guess, Kind.SITEMAP, depth=1))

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
        is_declared_sitemap = queued.kind == Kind.SITEMAP and queued.listed and not queued.stale
        if is_declared_sitemap:  # it may have moved to any host, as to a CDN
            frontier.offer(onward)
        elif queued.kind != Kind.PAGE:
            self._offer_sitemap(onward, queued)
        elif self._may_be_page(location):
            frontier.offer(onward)

    def _follow_canonicals(self, answer: Answer) -> None:
        """For a URL list, whose pages' canonicals must be checked although their links are not followed."""
        frontier, queued = self._frontier, answer.queued
        for url in _canonicals(answer):
            # A canonical that has a new session at each fetch would lead on and on.
            is_next_session = queued.hops > 0 and url != without_tracking(url) == without_tracking(queued.url)
            if url in frontier.scope and key_of(url) not in frontier.seen and not is_next_session:
                frontier.offer(QueuedUrl(url, depth=queued.depth, hops=queued.hops + 1, listed=True))

    def _offer_without_tracking(self, answer: Answer) -> None:
        """A URL with a campaign or a session is never the one to keep, so the audit must see the one without."""
        queued = answer.queued
        for url in (queued.url, *_canonicals(answer)):
            clean = without_tracking(url)
            if clean != url and self._may_be_page(clean) and key_of(clean) not in self._frontier.seen:
                # It stays in the page's run of stale pages, or it would start a trap afresh.
                onward = queued._replace(url=clean, depth=max(1, queued.depth), hops=queued.hops + 1)
                self._frontier.offer(onward._replace(listed=not self._follows_links))

    def _follow_feeds_and_sitemaps(self, answer: Answer) -> None:
        frontier, depth = self._frontier, answer.queued.depth + 1
        for url in answer.metadata.feeds:
            feed = QueuedUrl(url, Kind.FEED, depth, listed=True)
            if url in frontier.scope and feed.key not in frontier.seen:
                frontier.offer(feed)
        for url in answer.metadata.sitemaps:
            sitemap = QueuedUrl(url, Kind.SITEMAP, depth=1, listed=True)
            if url not in self._sitemaps_in_pages:
                self._sitemaps_in_pages.add(url)
                self._offer_sitemap(sitemap)

    def _follow_links(self, answer: Answer, links: dict[int, str]) -> None:
        frontier, queued, metadata = self._frontier, answer.queued, answer.metadata
        if metadata.links_left_out:
            frontier.warn(_LINKS_LEFT_OUT, queued.url)
        versions = [*_canonicals(answer), *(link.url for link in metadata.hreflangs), *metadata.amp_versions]
        targets = links | {key_of(url): url for url in versions}
        unseen = [targets[key] for key in set(targets).difference(frontier.seen)]
        feeds = set(metadata.feeds)
        found = [url for url in unseen if self._may_be_page(url) and url not in feeds]
        raw_text = answer.content.raw_text if answer.content else ""
        for onward in self._traps.follow(queued, Harvest(raw_text, found, metadata.noindex), frontier.batch):
            frontier.offer(onward)

    def _follow_sitemap_or_feed(self, queued: QueuedUrl, sitemap_or_feed: SitemapOrFeed) -> None:
        frontier = self._frontier
        # A feed that stands where a sitemap should is one.
        kind = Kind.SITEMAP if queued.kind == Kind.SITEMAP else sitemap_or_feed.kind
        name = kind.name.lower()
        topic = Topic.SITEMAP_WARNING if kind == Kind.SITEMAP else Topic.WARNING
        for problem in sitemap_or_feed.problems:
            frontier.warn(f"A {name} {problem}", queued.url, topic)
        if not self._follows_links:
            frontier.warn(f"A {name} in the URL list was not followed", queued.url, topic)
            return
        if kind == Kind.SITEMAP and queued.listed and not sitemap_or_feed.is_whole:
            frontier.warn(_SITEMAP_NOT_WHOLE, queued.url, Topic.GAP)
        depth = max(1, queued.depth)  # only start URLs are at depth 0
        self._follow_index(queued, sitemap_or_feed)
        entries = [entry for entry in sitemap_or_feed.entries if entry.url in frontier.scope]
        if kind == Kind.SITEMAP:
            if len(entries) < len(sitemap_or_feed.entries):
                frontier.warn("A sitemap lists URLs of another site, which were not fetched", queued.url, topic)
                self._note_other_sites(entry.url for entry in sitemap_or_feed.entries)
            self._note_entries(queued.url, entries)
        for url, hreflangs, excerpt in entries:
            for target in filter(self._may_be_page, (url, *(link.url for link in hreflangs))):
                frontier.offer(QueuedUrl(target, depth=depth, listed=True))
            if excerpt:
                frontier.batch.notes.append(Note(Topic.EXCERPT, url, excerpt))

    def _follow_index(self, queued: QueuedUrl, index: SitemapOrFeed) -> None:
        for url in index.sitemaps:
            # For a sitemap, `stale` counts how deeply it is nested.
            nested = QueuedUrl(url, Kind.SITEMAP, max(1, queued.depth), listed=True, stale=queued.stale + 1)
            self._offer_sitemap(nested, queued)

    def _note_entries(self, sitemap: str, entries: list[Entry]) -> None:
        for part in batched(entries, _ENTRIES_PER_NOTE):
            noted = [[entry.url, *map(list, entry.hreflangs)] for entry in part]
            self._frontier.batch.notes.append(Note(Topic.SITEMAP, sitemap, noted))

    def _offer_sitemap(self, queued: QueuedUrl, found_in: QueuedUrl | None = None) -> None:
        """Offer a sitemap or feed if it is in scope, or lies beside the index that names it."""
        is_beside_its_index = found_in is not None and site_of(found_in.url) == site_of(queued.url)
        if queued.url in self._frontier.scope or is_beside_its_index:
            self._frontier.offer(queued)
        elif queued.listed:
            topic = Topic.SITEMAP_WARNING if queued.kind == Kind.SITEMAP else Topic.WARNING
            self._frontier.warn("Sitemaps or feeds on another site were not fetched", queued.url, topic)
            if queued.kind == Kind.SITEMAP:
                self._note_other_sites([queued.url])

    def _note_lastmods(self, lastmods: dict[int, str]) -> None:
        noted = self._frontier.batch.lastmods
        for key, lastmod in lastmods.items():
            noted[key] = max(lastmod, noted.get(key, ""))

    def _note_other_sites(self, urls: Iterable[str]) -> None:
        sites = {site_of(url) for url in urls if url not in self._frontier.scope}
        self._frontier.batch.notes += [Note(Topic.SITE_IN_SITEMAP, site) for site in sites]


def bare_paths_of_copies(readings: Iterable[tuple[str, Reading]]) -> list[str]:
    """Where pages with one text differ only by their query, the URL without any is likely the one to keep."""
    pages = {(without_tracking(url), reading.text_id) for url, reading in readings}
    counts = Counter((without_query(url), text_id) for url, text_id in pages if "?" in url)
    return sorted({bare for (bare, text_id), count in counts.items() if text_id is not None and count > 1})


def _canonicals(answer: Answer) -> list[str]:
    return [declared.url for declared in answer.visit.counting_declarations if declared.url]


def _is_worth_storing(answer: Answer) -> bool:
    """A sitemap or feed is stored only as the reason why it could not be read, and a mere guess not even so."""
    visit = answer.visit
    if visit.kind not in (Kind.SITEMAP, Kind.FEED):
        return True
    if answer.sitemap_or_feed:
        return False
    if visit.location:  # it may turn out to lead in a circle
        return visit.kind == Kind.SITEMAP and answer.queued.listed
    return answer.queued.listed or visit.is_unanswered


def _is_robots_file(url: str) -> bool:
    return url.endswith("/robots.txt") and split(url).path == "/robots.txt"
