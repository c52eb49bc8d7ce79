"""The downloader middleware that asks only for what changed, and answers for the rest from the earlier audit."""

import asyncio
import logging
from http import HTTPStatus
from typing import Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from dupcrawl.crawling.nightly.earlier_audit import UNREADABLE
from dupcrawl.crawling.nightly.stored_pages import (
    CONDITION_BY_VALIDATOR,
    answer_without_parsing,
    body_of,
    conditions,
    updated,
    varies_freely,
)
from dupcrawl.crawling.nightly.trust import InFull, Trust
from dupcrawl.crawling.responses import kept_headers
from dupcrawl.driver.auditor import Auditor
from dupcrawl.driver.requests import IN_FULL, QUEUED, READY_ANSWER, REUSE, STORED_PAGE, Stopping
from dupcrawl.model import KeptHeaders, Kind, QueuedUrl, Reuse
from dupcrawl.spiders.site import SiteSpider
from dupcrawl.store.responses import StoredPage

logger = logging.getLogger(__name__)


class NightlyMiddleware:
    """It is outside the user's middlewares, since a stored page has been through them already."""

    def __init__(self, auditor: Auditor, trust: Trust) -> None:
        self._auditor, self._trust = auditor, trust

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        auditor = cast(SiteSpider, crawler.spider).auditor
        job = auditor.job
        if not job.earlier:
            raise NotConfigured
        return cls(auditor, Trust(job.earlier, job.frontier.pages, auditor.crawl, auditor.downloads, job.options))

    async def process_request(self, request: Request) -> Response | None:
        queued = request.meta.get(QUEUED)
        if not queued or not self._may_reuse(request, queued):
            return None
        try:
            return await self._ask(request, queued)
        except (Exception, asyncio.CancelledError) as error:
            raise self._stopping(error) from None

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        page = request.meta.pop(STORED_PAGE, None)
        if not page:
            return response
        for condition in CONDITION_BY_VALIDATOR.values():
            request.headers.pop(condition, None)
        if response.status != HTTPStatus.NOT_MODIFIED:
            request.meta.pop(REUSE, None)
            self._trust.explain(InFull.MODIFIED)
            return response
        try:
            stored = await self._stored_response(request, page, kept_headers(response.headers.getlist))
        except (Exception, asyncio.CancelledError) as error:
            raise self._stopping(error) from None
        return stored or request.replace(meta=request.meta | {IN_FULL: True, REUSE: Reuse.NONE})

    def _stopping(self, error: BaseException) -> Stopping:
        """A fault here is the audit's and not the page's. A robots.txt is cancelled when the crawl is ending."""
        if not isinstance(error, Stopping | asyncio.CancelledError):
            self._auditor.abort(error)
        return Stopping()

    def _may_reuse(self, request: Request, queued: QueuedUrl) -> bool:
        # The sitemaps are found through the start page, so nothing is known yet of what they cover.
        precedes_sitemaps = queued.depth == 0 and self._auditor.job.options.trust_sitemap
        return queued.kind == Kind.PAGE and IN_FULL not in request.meta and not precedes_sitemaps

    async def _ask(self, request: Request, queued: QueuedUrl) -> Response | None:
        """Make the request conditional, or answer it as the server would."""
        candidate = await self._trust.candidate(queued.url)
        if not candidate:
            return None
        if candidate.has_same_lastmod and await self._trust.holds(Reuse.SAME_LASTMOD):
            request.meta.update({STORED_PAGE: candidate.page, REUSE: Reuse.SAME_LASTMOD})
            return Response(request.url, status=HTTPStatus.NOT_MODIFIED)
        asked = conditions(candidate.page.response.headers)
        if not asked:
            self._trust.explain(InFull.NO_VALIDATORS)
        elif not self._trust.has_failed(Reuse.NOT_MODIFIED):
            request.meta.update({STORED_PAGE: candidate.page, REUSE: Reuse.NOT_MODIFIED})
            request.headers.update(asked)
        return None

    async def _stored_response(self, request: Request, page: StoredPage, sent: KeptHeaders) -> Response | None:
        """The response that a 304 stands for, or None if the page must be fetched after all."""
        headers = updated(page.visit.url, page.response.headers, sent)
        if headers is None or varies_freely(headers):
            self._trust.explain(InFull.HEADER_MISSING if headers is None else InFull.VARIES)
            return None
        if not await self._trust.holds(request.meta[REUSE]):
            return None
        queued, recipe = request.meta[QUEUED], self._auditor.stages.recipe
        try:
            body = body_of(page)
            if self._auditor.downloads.client.is_plain:
                request.meta[READY_ANSWER] = answer_without_parsing(queued, page, headers, recipe)
        except UNREADABLE as error:
            logger.debug("A stored page is damaged", exc_info=error)
            self._trust.note_damage(queued.url)
            return None
        encoded = Headers(headers, encoding="latin-1")
        response_class = responsetypes.from_args(encoded, request.url, body=body)
        status = page.visit.status or HTTPStatus.OK
        return response_class(request.url, status=status, headers=encoded, body=body, flags=["cached"])
