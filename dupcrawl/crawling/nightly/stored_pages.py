"""What is kept of a response for the next audit, and how that audit makes an answer of it again."""

import re
from dataclasses import astuple, replace
from http import HTTPStatus

import orjson
import zstandard

from dupcrawl.content.parsing.http_headers import parse_content_type
from dupcrawl.content.parsing.metadata import Metadata
from dupcrawl.crawling.responses import Answer, Content, read_answer
from dupcrawl.model import KeptHeaders, Kind, Outcome, QueuedUrl, StoredResponse, Text
from dupcrawl.store.crawl_data import compress
from dupcrawl.store.responses import StoredPage
from dupcrawl.urls import key_of

CONDITION_BY_VALIDATOR = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_HEADERS_IN_ROWS = ("X-Robots-Tag", "Link", "Refresh")
_EXPIRY = b"unavailable_after"
_COMPRESSION_SUFFIX = re.compile(rb'-(?:gzip|br)"$')


def conditions(headers: KeptHeaders) -> dict[str, bytes]:
    """The request headers that ask whether a response still holds, with its validators verbatim."""
    asked = {
        condition: headers[validator][0].encode("latin-1")
        for validator, condition in CONDITION_BY_VALIDATOR.items()
        if validator in headers
    }
    # Apache adds a suffix to the tag of what it compresses, and then knows the tag only without it.
    if _COMPRESSION_SUFFIX.search(tag := asked.get("If-None-Match", b"")):
        asked["If-None-Match"] = b", ".join([tag, _COMPRESSION_SUFFIX.sub(b'"', tag)])
    return asked


def varies_freely(headers: KeptHeaders) -> bool:
    return any("*" in value for value in headers.get("Vary", ()))


def content_to_store(answer: Answer, text: Text | None, raw_text: str, is_plain: bool) -> Content:
    """`is_plain` says that no component of the user's has had a hand in the page."""
    reading, parsed = answer.visit.reading, None
    if is_plain and reading and not _may_expire(answer):
        parsed = _packed(answer.metadata, raw_text, reading.recipe)
    return Content(text, raw_text, None if answer.html is None else compress(answer.html), parsed)


def response_to_store(answer: Answer) -> StoredResponse | None:
    """None for what is always asked for again: errors, redirects, sitemaps and feeds."""
    visit = answer.visit
    is_content = visit.kind == Kind.PAGE and visit.outcome in (Outcome.PAGE, Outcome.NOT_HTML)
    if not answer.client or not is_content or varies_freely(answer.headers):
        return None
    parsed = answer.content.parsed if answer.content else None
    return StoredResponse(client=answer.client.key, reuse=answer.reuse, headers=answer.headers, parsed=parsed)


def _may_expire(answer: Answer) -> bool:
    """Whether the same page may be noindex on another day."""
    robots_headers = " ".join(answer.headers.get("X-Robots-Tag", ())).encode()
    return _EXPIRY in robots_headers.lower() or _EXPIRY in (answer.html or b"").lower()


def _packed(metadata: Metadata, raw_text: str, recipe: int) -> bytes:
    """What the crawl needs of a page besides its visit."""
    parsed = {
        "recipe": recipe,
        "links": list(metadata.links.values()),
        "links_left_out": metadata.links_left_out,
        "feeds": metadata.feeds,
        "sitemaps": metadata.sitemaps,
        "amp_versions": metadata.amp_versions,
        "raw_text": raw_text,
    }
    return compress(orjson.dumps(parsed))


def updated(url: str, stored: KeptHeaders, not_modified: KeptHeaders) -> KeptHeaders | None:
    """A 304's headers replace the stored ones of their names. Its content type is not about the stored body.

    None if it lacks one that the row rests on, since a 304 need not repeat a header and cannot say that it is gone.
    """
    if bear_on_row(url, {name: values for name, values in stored.items() if name not in not_modified}):
        return None
    return stored | {name: values for name, values in not_modified.items() if name != "Content-Type"}


def bear_on_row(url: str, headers: KeptHeaders) -> bool:
    """Whether a page would be read differently without these headers. Most `Link` headers only preload files."""
    suspects = {name: headers[name] for name in _HEADERS_IN_ROWS if name in headers}
    if not suspects:
        return False
    queued, blank = QueuedUrl(url, depth=1), {"Content-Type": ["text/html"]}
    with_them, without = (_read(queued, HTTPStatus.OK, sent, b"") for sent in (blank | suspects, blank))
    return not agree_beside_text(with_them, without)


def agree_beside_text(one: Answer, other: Answer) -> bool:
    """Whether two answers have the same outcome, tags and links, be they from the page or from its headers."""
    return one.metadata == other.metadata and astuple(one.visit) == astuple(other.visit)


def body_of(page: StoredPage) -> bytes:
    """In the page's own encoding again, which its links' queries are written in."""
    if not page.html:
        return b""
    html = zstandard.decompress(page.html)
    _, charset = parse_content_type(page.response.headers["Content-Type"])
    if not charset or charset == "utf-8":
        return html
    return html.decode().encode(charset, "xmlcharrefreplace")


def read_again(queued: QueuedUrl, page: StoredPage, headers: KeptHeaders) -> Answer:
    return _read(queued, page.visit.status or HTTPStatus.OK, headers, body_of(page))


def _read(queued: QueuedUrl, status: int, headers: KeptHeaders, body: bytes) -> Answer:
    def values_of(name: str) -> list[bytes]:
        return [value.encode("latin-1") for value in headers.get(name, ())]

    return read_answer(queued, status, values_of, body)


def answer_without_parsing(queued: QueuedUrl, page: StoredPage, headers: KeptHeaders, recipe: int) -> Answer | None:
    """The stored visit and text as they are, if reading the page again could give no others."""
    visit, stored = page.visit, page.response
    if not stored.parsed or any(headers.get(name) != stored.headers.get(name) for name in _HEADERS_IN_ROWS):
        return None
    parsed = orjson.loads(zstandard.decompress(stored.parsed))
    # The two differ once `analyze` has read the page with other options.
    if not visit.reading or {visit.reading.recipe, parsed["recipe"]} != {recipe}:
        return None
    metadata = Metadata(
        noindex=visit.noindex,
        hreflangs=list(visit.hreflangs),
        feeds=parsed["feeds"],
        sitemaps=parsed["sitemaps"],
        amp_versions=parsed["amp_versions"],
        links={key_of(url): url for url in parsed["links"]},
        links_left_out=parsed["links_left_out"],
    )
    content = Content(page.text, parsed["raw_text"], page.html, stored.parsed)
    return Answer(queued, replace(visit), metadata, headers=headers, content=content)
