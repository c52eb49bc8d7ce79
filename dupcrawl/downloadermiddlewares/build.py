"""The downloader middleware that answers for the live site from a folder, or rewrites a staging server's answers."""

from http import HTTPStatus
from typing import Self, cast
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from dupcrawl.driver.requests import QUEUED, Refused
from dupcrawl.model import Kind
from dupcrawl.run.build import Build
from dupcrawl.spiders.site import SiteSpider
from dupcrawl.urls import resolve, site_of, split

_HEADERS_WITH_URLS = ("Link", "Refresh")


class BuildMiddleware:
    """It comes before the rate limit, which a folder does not need, and sees bodies after they are unpacked."""

    def __init__(self, build: Build, live: str) -> None:
        self._staging, self._built_site, self._live = build.staging, build.built_site, live

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        job = cast(SiteSpider, crawler.spider).auditor.job
        if not job.options.live:
            raise NotConfigured
        return cls(job.build, job.options.live)

    def process_request(self, request: Request) -> Response | None:
        url = resolve(request.url)
        if not url or site_of(url) != site_of(self._live):
            return None
        if self._staging and (staging_url := self._staging.staging_url(request.url)):
            # Scrapy would choose by the live URL, and send a request for localhost to a proxy.
            request.meta.setdefault("proxy", _environment_proxy(staging_url))
            return None
        if self._built_site and url.startswith(self._live):
            status, headers, body = self._built_site.serve(url, _is_needed_whole(request))
            response_class = responsetypes.from_args(Headers(headers), url, body=body)
            return response_class(request.url, status=status, headers=headers, body=body)
        if split(url).path == "/robots.txt":
            return Response(request.url, status=HTTPStatus.NOT_FOUND)
        raise Refused("it is on the live host, outside the address that the build stands for")

    def process_response(self, request: Request, response: Response) -> Response:
        if not self._staging:
            return response
        for name in _HEADERS_WITH_URLS:
            if name in response.headers:
                response.headers[name] = [self._staging.as_live(value) for value in response.headers.getlist(name)]
        return response.replace(body=self._staging.as_live(response.body))


def _is_needed_whole(request: Request) -> bool:
    """A start URL may be a sitemap in any form, and the user's own requests may be for anything."""
    queued = request.meta.get(QUEUED)
    return not queued or queued.kind in (Kind.SITEMAP, Kind.FEED) or queued.depth == 0


def _environment_proxy(url: str) -> str | None:
    parts = split(url)
    return None if proxy_bypass(parts.host) else getproxies().get(parts.scheme)
