"""Requests for queued URLs, and what their responses and failures come to."""

from typing import Any

from scrapy import Request
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)
from scrapy.http import Response

from dupcrawl import limits
from dupcrawl.crawling.responses import Answer, read_answer, unread
from dupcrawl.errors import describe
from dupcrawl.model import Kind, Outcome, QueuedUrl

QUEUED = "queued"  # the meta key that marks a request as the crawl's
RESPELLINGS = "respellings"
READY_ANSWER = "ready_answer"  # from an earlier audit or another process, so that the response need not be read
STORED_PAGE, REUSE = "stored_page", "reuse"  # with `since`: the earlier audit's page, and on whose word it is reused
IN_FULL = "in_full"  # a 304 was not believed
AUDIT_META = (
    *(QUEUED, "verbatim_url", "handle_httpstatus_all", "handle_httpstatus_list"),
    *("download_maxsize", "status", "retry_times", RESPELLINGS, REUSE, IN_FULL),
)

_REASON_LENGTH = 300
_SITEMAP_SECONDS = 180
_PROBE_SECONDS = 10
_REASONS = {
    CannotResolveHostError: "the host name does not resolve",
    DownloadConnectionRefusedError: "the connection was refused",
    DownloadTimeoutError: "the answer took too long",
    ResponseDataLossError: "the body was cut short or damaged",
}


class Stopping(IgnoreRequest):
    """The crawl is ending, so the request was not sent and its URL stays in the frontier."""


class Refused(IgnoreRequest):
    """The request must not be sent, for the reason given."""


class TooLarge(IgnoreRequest):
    """The body unpacks to more than `DOWNLOAD_MAXSIZE`."""


def request_for(queued: QueuedUrl, proxy: str | None) -> Request:
    # Redirects and errors are rows too, so Scrapy must neither follow nor filter them.
    meta: dict[str, Any] = {QUEUED: queued, "verbatim_url": True, "handle_httpstatus_all": True}
    if proxy:
        meta["proxy"] = proxy
    if queued.kind == Kind.SITEMAP or queued.depth == 0:
        meta["download_maxsize"] = limits.SITEMAP_BYTES
    if queued.kind == Kind.SITEMAP and queued.listed:
        meta["download_timeout"] = _SITEMAP_SECONDS
    if queued.kind == Kind.PROBE:
        meta |= {"dont_retry": True, "download_timeout": _PROBE_SECONDS}
    return Request(queued.url, meta=meta, dont_filter=True)


def answer_to(queued: QueuedUrl, response: Response) -> Answer:
    try:
        return read_answer(queued, response.status, response.headers.getlist, response.body)
    except Exception as error:
        # One page that cannot be read must not cost the others.
        return unread(queued, Outcome.FAILED, f"reading it raised {describe(error)}", response.status)


def is_ignored(error: BaseException) -> bool:
    """Whether a user's middleware has turned the request or its response away."""
    return isinstance(error, IgnoreRequest) and not isinstance(error, Refused | TooLarge)


def failure_of(queued: QueuedUrl, request: Request, error: BaseException) -> Answer:
    if isinstance(error, DownloadCancelledError | TooLarge):
        return unread(queued, Outcome.TOO_LARGE, "the body is over the size limit", request.meta.get("status"))
    return unread(queued, Outcome.FAILED, reason_for(error))


def reason_for(error: BaseException) -> str:
    text = str(error).lower()
    if isinstance(error, Refused):
        return str(error)
    if "parseerror" in text:
        return f"the answer is not HTTP, or its headers are over {limits.HEADER_BYTES // 1024} KiB"
    if "certificate" in text or "verificationerror" in text:
        return "its TLS certificate is not trusted (SSL_CERT_FILE names a private authority; insecure=1 accepts any)"
    if "ssl" in text:
        return "the TLS handshake failed (does the site speak only http://?)"
    if "connectionlost" in text or "connectiondone" in text:
        return "the connection was dropped"
    for kind, reason in _REASONS.items():
        if isinstance(error, kind):
            return reason
    return describe(error)[:_REASON_LENGTH]
