"""What a response is: a page, a redirect, a sitemap or feed, or something else."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from w3lib.encoding import html_to_unicode

from dupcrawl import limits
from dupcrawl.content.parsing.cost import TooCostly, excess_of
from dupcrawl.content.parsing.html import Tree, parse
from dupcrawl.content.parsing.http_headers import parse_content_type
from dupcrawl.content.parsing.metadata import Metadata, ignore_late_canonicals, is_challenge, read_metadata
from dupcrawl.content.parsing.robots_tags import says_noindex
from dupcrawl.content.parsing.sitemaps import SitemapOrFeed, read_sitemap_or_feed, starts_as_sitemap_or_feed
from dupcrawl.model import Client, KeptHeaders, Kind, Outcome, QueuedUrl, Reuse, Text, Visit
from dupcrawl.urls import resolve, site_of, split

Headers = Callable[[str], list[bytes]]

REDIRECT_STATUSES = range(300, 400)
# Not those that say that the content is yet to come, absent or only a part.
_CONTENT_STATUSES = set(range(200, 300)) - {202, 204, 205, 206}
_CHALLENGE_STATUSES = (202, 401, 403, 405, 429, 503)  # what bot challenges are served with, besides 200
_PLATFORM_HEADERS = ("Server", "X-Powered-By")
_KEPT_HEADERS = ("ETag", "Last-Modified", "Vary", "Content-Type", "X-Robots-Tag", "Link", "Refresh", *_PLATFORM_HEADERS)
_PRINTABLE_ASCII = bytes(range(32, 127))
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_UNKNOWN_TYPES = ("", "unknown/unknown", "application/unknown")
_MEDIA_TYPE = re.compile(rb"\s*(?:image|video|audio|font)/|\s*application/(?:pdf|zip|vnd\.|msword|x-tar|x-iso)", re.I)
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|!--|html|head|body|title|h1|div|p|table|script"
    rb"|style|iframe|font|(?:a|b|br)[ >])",
    re.I,
)


class Content(NamedTuple):
    """What the store keeps of a page that has been through the stages, besides its visit."""

    text: Text | None
    raw_text: str
    html: bytes | None  # compressed
    parsed: bytes | None  # spares a later audit reading it again


@dataclass
class Answer:
    """What came of one URL, on its way from the fetcher to the store."""

    queued: QueuedUrl
    visit: Visit
    metadata: Metadata = field(default_factory=Metadata)
    sitemap_or_feed: SitemapOrFeed | None = None
    html: bytes | None = None
    tree: Tree | None = None
    lastmods: dict[int, str] = field(default_factory=dict)  # of a sitemap
    headers: KeptHeaders = field(default_factory=dict)
    client: Client | None = None  # if it was downloaded
    reuse: Reuse = Reuse.NONE
    # Set already on a page from an earlier audit or another process, which has no `html` and no `tree`.
    content: Content | None = None
    is_settled: bool = False  # stored, or left without a row


def is_media(content_type: bytes) -> bool:
    """Whether a body is of no use whatever it holds."""
    return bool(_MEDIA_TYPE.match(content_type)) and b"xml" not in content_type


def may_be_html(content_type: bytes) -> bool:
    return parse_content_type([content_type.decode("latin-1")]).media_type in (*_HTML_TYPES, *_UNKNOWN_TYPES)


def unread(queued: QueuedUrl, outcome: Outcome, error: str | None, status: int | None = None) -> Answer:
    return Answer(queued, Visit(queued.url, queued.kind, outcome, status, error))


def redirect_target(url: str, headers: Headers) -> str | None:
    location = _location(headers)
    return resolve(location, url) if location else None


def respelling(url: str, headers: Headers) -> str | None:
    """A redirect's target as the server spells it, if that is `url` again but for its escapes."""
    if redirect_target(url, headers) != url:
        return None
    target = urlsplit(urljoin(url, _location(headers).replace(" ", "%20")))
    return split(url)._replace(path=target.path or "/", query=target.query).url


def _location(headers: Headers) -> str:
    """Bytes outside ASCII are escaped as they came, since their encoding is the server's secret."""
    return quote(next(filter(None, headers("Location")), b"").strip(), safe=_PRINTABLE_ASCII)


def read_answer(queued: QueuedUrl, status: int, headers: Headers, body: bytes) -> Answer:
    """Tell what a response is, and read it."""
    answer = _read_response(queued, status, headers, body)
    answer.headers = kept_headers(headers) | answer.headers
    if answer.sitemap_or_feed:
        answer.lastmods = answer.sitemap_or_feed.lastmods
    return answer


def kept_headers(headers: Headers) -> KeptHeaders:
    """Those that a later audit needs to ask whether a response still holds, and to read it again."""
    return {name: [value.decode("latin-1") for value in headers(name)] for name in _KEPT_HEADERS if headers(name)}


def _read_response(queued: QueuedUrl, status: int, headers: Headers, body: bytes) -> Answer:
    if status in REDIRECT_STATUSES:
        return _read_redirect(queued, status, headers)
    media_type, charset = parse_content_type(_header_texts(headers, "Content-Type"))
    is_html = media_type in _HTML_TYPES or (media_type in _UNKNOWN_TYPES and bool(_HTML_START.match(body)))
    if status not in _CONTENT_STATUSES:
        answer = unread(queued, Outcome.HTTP_ERROR, f"HTTP {status}", status)
        if is_html and status in _CHALLENGE_STATUSES:
            answer.visit.is_challenge = _read_html(queued, status, headers, body, charset).visit.is_challenge
        return answer
    if _may_be_sitemap_or_feed(queued, body, is_html) and (sitemap_or_feed := read_sitemap_or_feed(body, queued.url)):
        return Answer(
            queued, Visit(queued.url, sitemap_or_feed.kind, Outcome.NOT_HTML, status), sitemap_or_feed=sitemap_or_feed
        )
    if queued.kind in (Kind.SITEMAP, Kind.FEED):
        answer = unread(queued, Outcome.NOT_HTML, "it holds something else" if body.strip() else "it is empty", status)
        if is_html and queued.listed:
            answer.visit.is_challenge = _read_html(queued, status, headers, body, charset).visit.is_challenge
        return answer
    if not is_html:
        answer = unread(queued, Outcome.NOT_HTML, f"its type is {media_type[:100] or 'not stated'}, not HTML", status)
        answer.visit.noindex = any(map(says_noindex, _header_texts(headers, "X-Robots-Tag")))
        return answer
    return _read_html(queued, status, headers, body, charset)


def _read_redirect(queued: QueuedUrl, status: int, headers: Headers) -> Answer:
    location = redirect_target(queued.url, headers)
    if not location:
        return unread(queued, Outcome.HTTP_ERROR, "a redirect without a usable Location", status)
    return Answer(queued, Visit(queued.url, queued.kind, Outcome.REDIRECT, status, location=location))


def _may_be_sitemap_or_feed(queued: QueuedUrl, body: bytes, is_html: bool) -> bool:
    if queued.kind == Kind.PROBE:
        return False
    if queued.kind in (Kind.SITEMAP, Kind.FEED) or starts_as_sitemap_or_feed(body):
        return True
    if is_html:
        return False
    file_name = queued.url.rpartition("/")[2]
    return queued.depth == 0 or "sitemap" in file_name


def _header_texts(headers: Headers, name: str) -> list[str]:
    return [value.decode(errors="replace") for value in headers(name)]


def _read_html(queued: QueuedUrl, status: int, headers: Headers, body: bytes, charset: str | None) -> Answer:
    if len(body) > limits.BODY_BYTES:
        return unread(queued, Outcome.TOO_LARGE, "the body is over the size limit", status)
    encoding, text = html_to_unicode(charset and f"text/html; charset={charset}", body, url=queued.url)
    html = text.encode(errors="replace")
    if excess := excess_of(html):
        return unread(queued, Outcome.TOO_LARGE, f"it has {excess}", status)
    tree = parse(html)
    try:
        metadata = read_metadata(
            tree,
            queued.url,
            encoding,
            link_headers=_header_texts(headers, "Link"),
            robots_headers=_header_texts(headers, "X-Robots-Tag"),
            refresh_headers=_header_texts(headers, "Refresh"),
        )
        if len(body) > limits.GOOGLEBOT_BYTES and metadata.declarations:
            ignore_late_canonicals(metadata, body[: limits.GOOGLEBOT_BYTES].decode(encoding, "replace"))
    except TooCostly as hidden_excess:
        return unread(queued, Outcome.TOO_LARGE, f"it has {hidden_excess}", status)
    if metadata.refresh:
        return Answer(queued, Visit(queued.url, queued.kind, Outcome.REDIRECT, status, location=metadata.refresh))
    if headers("cf-mitigated") == [b"challenge"] or is_challenge(tree, metadata):
        challenge = Visit(queued.url, queued.kind, Outcome.FAILED, status, "a bot challenge", is_challenge=True)
        return Answer(queued, challenge)
    # The encoding as it was worked out. Links on a page in any form of Unicode are written in UTF-8.
    kept = {"Content-Type": [f"text/html; charset={'utf-8' if encoding.startswith('utf') else encoding}"]}
    return Answer(queued, _page_visit(queued, status, metadata), metadata, html=html, tree=tree, headers=kept)


def _page_visit(queued: QueuedUrl, status: int, metadata: Metadata) -> Visit:
    visit = Visit(
        queued.url,
        queued.kind,
        Outcome.PAGE,
        status,
        title=metadata.title,
        description=metadata.description,
        language=metadata.language,
        noindex=metadata.noindex,
        declarations=tuple(metadata.declarations),
        hreflangs=tuple(metadata.hreflangs),
        loads_script=metadata.loads_script,
        link_count=len(metadata.links),
    )
    own_site, root = site_of(queued.url), f"{split(queued.url).origin}/"
    if metadata.base and site_of(metadata.base) != own_site:
        visit.base_site = site_of(metadata.base)
    links_by_site = Counter(site_of(url) for url in metadata.links.values() if not url.startswith(root))
    del links_by_site[own_site]
    if links_by_site:
        [(visit.other_site, visit.links_to_other_site)] = links_by_site.most_common(1)
    return visit
