"""Requests that the user's code makes.

A GET for `parse` is a page request: it joins the frontier, like a link. Any other is a side request, which Scrapy
handles in its ordinary way, and which has no row unless its callback passes the response to `parse`.
"""

from collections.abc import Mapping
from typing import Any

from scrapy import Request, Spider
from scrapy.exceptions import IgnoreRequest

from dupcrawl.crawling.loop import Crawl
from dupcrawl.crawling.url_filter import refusal
from dupcrawl.driver.requests import AUDIT_META, QUEUED
from dupcrawl.model import QueuedUrl
from dupcrawl.options.table import Options
from dupcrawl.urls import resolve

IS_SIDE_REQUEST = "is_side_request"
_YIELDED_AT_DEPTH = "yielded_at_depth"


def depth_of(meta: Mapping[str, Any]) -> int:
    if QUEUED in meta:
        return int(meta[QUEUED].depth)
    return int(meta.get(_YIELDED_AT_DEPTH, 1))


def as_yielded_from(parent: Request | None, output: Any) -> Any:
    """A callback's output. A request is placed one click below its parent, and inherits nothing of the audit's."""
    if not isinstance(output, Request):
        return output
    request = output.copy()
    if QUEUED in request.meta:  # made with `meta=response.meta`, or by `replace`
        for key in AUDIT_META:
            request.meta.pop(key, None)
    if parent and QUEUED in parent.meta and request.errback is parent.errback:
        request.errback = None
    request.meta.pop(IS_SIDE_REQUEST, None)
    request.meta[_YIELDED_AT_DEPTH] = depth_of(parent.meta) + 1 if parent else 1
    return request


class UserRequests:
    def __init__(self, spider: Spider, crawl: Crawl, options: Options) -> None:
        self._spider, self._crawl, self._options = spider, crawl, options
        # The store holds only URLs, so errbacks, headers and the like wait here for their URL's turn.
        self._page_requests: dict[int, Request] = {}
        self._page_keys: set[int] = set()
        self._side_fingerprints: set[bytes] = set()
        self._side_count = 0

    def screen(self, request: Request) -> None:
        """Hears of every request on its way to the scheduler, and keeps back those that must not go now."""
        if QUEUED in request.meta:  # the crawl's own, or its retry
            return
        url = resolve(request.url) or request.url
        is_for_parse = request.callback in (None, self._spider.parse)
        if IS_SIDE_REQUEST in request.meta or request.method != "GET" or not is_for_parse:
            self._admit_side_request(request, url)
            return
        self._offer_page(request, url)
        raise IgnoreRequest

    def pop_page_request(self, queued: QueuedUrl) -> Request | None:
        """The user's request for a URL that is now due."""
        return self._page_requests.pop(queued.key, None)

    def _offer_page(self, request: Request, url: str) -> None:
        frontier = self._crawl.frontier
        if not resolve(url) or url not in frontier.scope:
            frontier.warn("The spider asked for pages of another site, which were not fetched", url)
            return
        queued = QueuedUrl(url, depth=depth_of(request.meta))
        if queued.key in self._page_keys:
            return
        self._page_keys.add(queued.key)
        if _says_more_than_its_url(request):
            self._page_requests[queued.key] = request
        if queued.key not in frontier.seen:
            frontier.offer(queued)

    def _admit_side_request(self, request: Request, url: str) -> None:
        fingerprint = self._spider.crawler.request_fingerprinter.fingerprint(request)
        if fingerprint in self._side_fingerprints and not request.dont_filter:
            raise IgnoreRequest
        self._side_fingerprints.add(fingerprint)
        reason = self._refusal(url)
        if reason:
            self._crawl.frontier.warn(f"Requests of the spider's own were not sent because {reason}", url)
            raise IgnoreRequest
        self._side_count += 1
        request.meta[IS_SIDE_REQUEST] = True
        if self._options.proxy:
            request.meta.setdefault("proxy", self._options.proxy)

    def _refusal(self, url: str) -> str | None:
        if self._side_count >= self._options.max_pages:
            return "there are more than max_pages of them"
        if not resolve(url):
            return "they are not for http or https"
        if url in self._crawl.frontier.scope:
            return refusal(QueuedUrl(url, depth=1, listed=True), self._options)
        return None


def _says_more_than_its_url(request: Request) -> bool:
    own_meta = request.meta.keys() - {_YIELDED_AT_DEPTH}
    is_special = type(request) is not Request
    return bool(request.errback or request.cb_kwargs or request.headers or request.cookies or own_meta or is_special)
