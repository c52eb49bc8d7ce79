"""Sitemaps and feeds, told by what they hold rather than by their content type."""

import re
import zlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from parsel import Selector
from w3lib.encoding import html_to_unicode

from dupcrawl import limits
from dupcrawl.content.parsing.html import excess_of, parse
from dupcrawl.model import Kind
from dupcrawl.urls import resolve

_ROOT = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?(urlset|sitemapindex|rss|feed|RDF|html|head|body)[\s>/]", re.I | re.DOTALL
)
_LISTING_START = re.compile(
    rb"(?:\s|\xef\xbb\xbf|<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>]",
    re.DOTALL,
)
_LOOSE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)", re.S
)
_EXCERPT_LENGTH = 2_000
_PROLOG_LENGTH = 100_000


class Entry(NamedTuple):
    url: str
    alternates: tuple[str, ...] = ()
    excerpt: str | None = None


@dataclass
class SitemapOrFeed:
    kind: Kind
    entries: list[Entry] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def starts_as_sitemap_or_feed(body: bytes) -> bool:
    """Whether the first element is a sitemap's or a feed's."""
    return _LISTING_START.match(body) is not None


def read_sitemap_or_feed(body: bytes, url: str) -> SitemapOrFeed | None:
    """The sitemap or feed in a body, or None if it is neither."""
    problems = []
    # A .gz file is often packed once more on its way.
    for _ in range(2):
        if not body.startswith(b"\x1f\x8b"):
            break
        try:
            unpacker = zlib.decompressobj(wbits=31)
            body = unpacker.decompress(body, limits.SITEMAP_BYTES + 1)
        except zlib.error:
            return None
        if len(body) > limits.SITEMAP_BYTES:
            too_large = f"is over {limits.SITEMAP_BYTES // limits.MIB} MiB unpacked and was not read"
            return SitemapOrFeed(Kind.SITEMAP, problems=[too_large])
        if not unpacker.eof:
            problems.append("is cut short")
    _, text = html_to_unicode(None, body, url=url)
    if max(text.count("<"), text.count("\n")) > limits.SITEMAP_TAGS:
        return SitemapOrFeed(
            Kind.SITEMAP, problems=[f"has over {limits.SITEMAP_TAGS:,} tags or lines and was not read"]
        )
    root = next((found for found in _ROOT.finditer(text, 0, _PROLOG_LENGTH) if found[1]), None)
    if root and root[1].lower() not in ("html", "head", "body"):
        listing = _read_xml(text, root, url)
    elif text.lstrip()[:8].lower().startswith(("http://", "https://")):
        listing = SitemapOrFeed(Kind.SITEMAP)
        listing.entries = [Entry(target) for target in _resolved(text.splitlines(), None, listing)]
    else:
        return None
    listing.problems = list(dict.fromkeys(listing.problems + problems))
    return listing


def _read_xml(text: str, root: re.Match[str], url: str) -> SitemapOrFeed:
    # Starting at the root element leaves every entity undefined, and each "&name;" then becomes plain text.
    markup = _LOOSE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text[root.start() :])
    name = root[1].lower()
    listing = SitemapOrFeed(Kind.SITEMAP if name in ("urlset", "sitemapindex") else Kind.FEED)
    has_entities = "<!ENTITY" in text[: root.start()]
    if has_entities:
        listing.problems.append("declares XML entities, which were not expanded")
    if not re.search(rf"</(?:[\w.-]+:)?{name}\s*>|\A<[^<>]*/>", markup[-5_000:], re.IGNORECASE):
        listing.problems.append("is cut short")
        # Its last URL may be half a URL.
        markup = markup[: markup.rfind(">") + 1] or markup
    document = Selector(text=markup, type="xml").root
    invalid = 0
    for element in document.iter():
        if _name(element) not in (("url", "sitemap") if listing.kind == Kind.SITEMAP else ("item", "entry")):
            continue
        href = _address(element, listing.kind).strip()
        target = resolve(href, url) if href and not (has_entities and re.search(r"&\w+;", href)) else None
        if not target:
            invalid += listing.kind == Kind.SITEMAP
        elif _name(element) == "sitemap":
            listing.sitemaps.append(target)
        elif listing.kind == Kind.SITEMAP:
            hrefs = [link.get("href", "") for link in _children(element, "link") if link.get("hreflang")]
            listing.entries.append(Entry(target, tuple(_resolved(hrefs, url, listing))))
        else:
            # An item that points into a page is a reader's comment, not the page's own text.
            listing.entries.append(Entry(target, excerpt=None if "#" in href else _excerpt(element)))
    if invalid:
        listing.problems.append(f"has {invalid} entries without a valid URL")
    return listing


def _resolved(hrefs: list[str], base: str | None, listing: SitemapOrFeed) -> list[str]:
    targets = [resolve(href, base) for href in hrefs if href.strip()]
    if None in targets:
        listing.problems.append("has entries without a valid URL")
    return list(filter(None, targets))


def _address(element: Any, kind: Kind) -> str:
    if kind == Kind.SITEMAP:
        return next((loc.text or "" for loc in _children(element, "loc")), "")
    links = [link for link in _children(element, "link") if link.get("rel", "alternate") == "alternate"]
    return next((link.get("href") or link.text or "" for link in links), "")


def _excerpt(element: Any) -> str | None:
    for name in ("description", "summary", "encoded", "content"):
        for child in _children(element, name):
            markup = "".join(child.itertext())[: 10 * _EXCERPT_LENGTH]
            html = re.sub(r"(?i)(?=</?(?:p|div|br|li|h[1-6])\b)", " ", markup).encode(errors="replace")
            body = None if excess_of(html) else parse(html).body
            if body and (text := " ".join(body.text().split())):
                return text[:_EXCERPT_LENGTH]
    return None


def _children(element: Any, name: str) -> list[Any]:
    return [child for child in element if _name(child) == name]


def _name(element: Any) -> str:
    """The tag without its namespace or prefix; empty for a comment."""
    return element.tag.rpartition("}")[2].rpartition(":")[2].lower() if isinstance(element.tag, str) else ""
