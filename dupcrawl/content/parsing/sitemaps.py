"""Sitemaps and feeds, told by what they hold rather than by their content type."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from w3lib.encoding import html_to_unicode

from dupcrawl import limits
from dupcrawl.content.parsing.cost import TooCostly, excess_of
from dupcrawl.content.parsing.gzip_streams import GZIP_START, gunzip
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.parsing.references import Base
from dupcrawl.model import Hreflang, Kind
from dupcrawl.urls import is_relative, key_of, resolve

_ROOT = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?(urlset|sitemapindex|rss|feed|RDF|html|head|body)[\s>/]", re.I | re.DOTALL
)
_SITEMAP_OR_FEED_START = re.compile(
    rb"(?:\s|\xef\xbb\xbf|<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>]",
    re.DOTALL,
)
_LOOSE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)", re.S
)
_CHARACTER_REFERENCES = re.compile(r"(?:&#(?:[0-9]{1,7}|x[0-9a-fA-F]{1,6});)++")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTITY = re.compile(r"&\w+;")
_DATE = re.compile(r"[0-9]{4}[0-9TZ:.+ -]{0,36}", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"(?=</?(?:p|div|br|li|h[1-6])\b)", re.I)
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
# The parser spells a namespace out in the name of every element. None is looked at here.
_LONG_NAMESPACE = re.compile(r"""(xmlns(?::[\w.-]{1,100}+)?\s*+=\s*+)(?:"[^"<]{500,}+"|'[^'<]{500,}+')""")
_SUMMARY_NAMES = ("description", "summary", "encoded", "content")
# A .gz file is often packed once more on its way.
_MOST_PACKINGS = 2
_EXCERPT_LENGTH = 2_000
_EXCERPT_MARKUP_LENGTH = 20_000
_EPILOG_LENGTH = 5_000
_PROLOG_LENGTH = 100_000
_INVALID_URLS = "has entries without a valid URL"


class Entry(NamedTuple):
    """A listed page, with its translations in a sitemap, or its summary in a feed."""

    url: str
    hreflangs: tuple[Hreflang, ...] = ()
    excerpt: str | None = None


@dataclass
class SitemapOrFeed:
    kind: Kind
    entries: list[Entry] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    lastmods: dict[int, str] = field(default_factory=dict)  # by each page's key
    problems: list[str] = field(default_factory=list)
    is_whole: bool = True


def starts_as_sitemap_or_feed(body: bytes) -> bool:
    """Whether the first element is a sitemap's or a feed's."""
    return _SITEMAP_OR_FEED_START.match(body) is not None


def read_sitemap_or_feed(body: bytes, url: str) -> SitemapOrFeed | None:
    """The sitemap or feed in a body, or None if it is neither."""
    problems: list[str] = []
    for _ in range(_MOST_PACKINGS):
        if not body.startswith(GZIP_START):
            break
        body, problem, _ = gunzip(body, limits.SITEMAP_BYTES)
        if len(body) > limits.SITEMAP_BYTES:
            too_large = f"is over {limits.SITEMAP_BYTES // limits.MIB} MiB unpacked and was not read"
            return SitemapOrFeed(Kind.SITEMAP, problems=[too_large], is_whole=False)
        if problem:
            problems.append(problem)
    _, text = html_to_unicode(None, body, url=url)
    if max(text.count("<"), text.count("\n")) > limits.SITEMAP_TAGS:
        return SitemapOrFeed(
            Kind.SITEMAP, problems=[f"has over {limits.SITEMAP_TAGS:,} tags or lines and was not read"], is_whole=False
        )
    root = next((found for found in _ROOT.finditer(text, 0, _PROLOG_LENGTH) if found[1]), None)
    if root and root[1].lower() not in ("html", "head", "body"):
        try:
            parsed = _read_xml(text, root, url)
        except TooCostly as excess:
            return SitemapOrFeed(_kind_of(root), problems=[f"has {excess} and was not read"], is_whole=False)
    elif text.lstrip()[: len("https://")].lower().startswith(("http://", "https://")):
        parsed = SitemapOrFeed(Kind.SITEMAP)
        targets = [resolve(line) for line in text.splitlines() if line.strip()]
        parsed.entries = [Entry(target) for target in targets if target]
        if None in targets:
            parsed.problems.append(_INVALID_URLS)
    else:
        return None
    if parsed.kind == Kind.SITEMAP and len(parsed.entries) + len(parsed.sitemaps) > limits.SITEMAP_ENTRIES:
        problems.append(f"has over {limits.SITEMAP_ENTRIES:,} entries, which search engines refuse; all were read")
    parsed.problems = list(dict.fromkeys(parsed.problems + problems))
    return parsed


def _kind_of(root: re.Match[str]) -> Kind:
    return Kind.SITEMAP if root[1].lower() in ("urlset", "sitemapindex") else Kind.FEED


def _read_xml(text: str, root: re.Match[str], url: str) -> SitemapOrFeed:
    """Read what can be read of a sitemap or feed in XML, and note its problems."""
    from parsel import Selector  # slow to import, and a process that reads only pages never needs it

    root_name = root[1].lower()
    parsed = SitemapOrFeed(_kind_of(root))
    is_sitemap = parsed.kind == Kind.SITEMAP
    # Starting at the root element leaves every entity undefined, and each "&name;" then becomes plain text.
    markup = _LOOSE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text[root.start() :])
    markup = _CHARACTER_REFERENCES.sub(_as_valid_references, markup)
    markup = _LONG_NAMESPACE.sub(r'\1"long"', markup)
    has_entities = "<!ENTITY" in text[: root.start()]
    if has_entities:
        parsed.problems.append("declares XML entities, which were not expanded")
    if not _is_closed(markup, root_name):
        parsed.problems.append("is cut short")
        parsed.is_whole = False
        # Its last URL may be half a URL.
        markup = markup[: markup.rfind(">") + 1] or markup

    entry_names = ("url", "sitemap") if is_sitemap else ("item", "entry")
    invalid = 0
    for element, base in _elements(Selector(text=markup, type="xml").root, Base(url), parsed.kind):
        if _name(element) not in entry_names:
            continue
        href, holder = _address(element, parsed.kind)
        if holder is not None:
            base = _base_of(holder, base)
        needs_entity = has_entities and _ENTITY.search(href)
        target = base.resolve(href) if href and not needs_entity else None
        if not target:
            invalid += 1
        elif _name(element) == "sitemap":
            parsed.sitemaps.append(target)
        elif is_sitemap:
            parsed.entries.append(Entry(target, _hreflangs(element, base, parsed)))
            _note_lastmod(element, target, parsed.lastmods)
        else:
            # An item that points into a page is a reader's comment, not the page's own text.
            parsed.entries.append(Entry(target, excerpt=None if "#" in href else _excerpt(element)))
    # A feed's item need not have a link.
    if invalid and is_sitemap:
        parsed.problems.append(f"has {invalid} entries without a valid URL")
    return parsed


def _elements(root: Any, own_url: Base, kind: Kind) -> Iterator[tuple[Any, Base]]:
    """Each element in the document's order, with its base. What a feed's summary holds is only text."""
    waiting = [(root, own_url)]
    while waiting:
        element, base = waiting.pop()
        if kind == Kind.FEED:
            if _name(element) in ("", *_SUMMARY_NAMES):
                continue
            base = _base_of(element, base)
        yield element, base
        waiting += [(child, base) for child in reversed(element)]


def _as_valid_references(references: re.Match[str]) -> str:
    """Respell a run of character references, since one that XML forbids, like half an emoji, ends the parse."""
    numbers = references[0].replace("&#", "").split(";")[:-1]
    codes = [int(number[1:], 16) if number.startswith("x") else int(number) for number in numbers]
    halves = "".join(chr(code) for code in codes if code <= sys.maxunicode)
    text = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(char)};" for char in _NOT_IN_XML.sub(" ", text))


def _hreflangs(entry: Any, base: Base, parsed: SitemapOrFeed) -> tuple[Hreflang, ...]:
    found = []
    for link in _children(entry, "link"):
        code, href = link.get("hreflang", "").strip().lower(), link.get("href", "")
        if not code or not href.strip():
            continue
        if url := base.resolve(href):
            found.append(Hreflang(code, url, is_relative(href)))
        else:
            parsed.problems.append(_INVALID_URLS)
    return tuple(found)


def _note_lastmod(entry: Any, url: str, lastmods: dict[int, str]) -> None:
    """Of a page's several dates, the latest counts."""
    for child in _children(entry, "lastmod"):
        if _DATE.fullmatch(lastmod := (child.text or "").strip()):
            lastmods[key_of(url)] = max(lastmod, lastmods.get(key_of(url), ""))


def _is_closed(markup: str, root_name: str) -> bool:
    end_tag = rf"</(?:[\w.-]+:)?{root_name}\s*>|\A<[^<>]*/>"
    return re.search(end_tag, markup[-_EPILOG_LENGTH:], re.IGNORECASE) is not None


def _address(entry: Any, kind: Kind) -> tuple[str, Any]:
    """An entry's link, which is empty if it has none, and the element of a feed that may give it another base."""
    if kind == Kind.SITEMAP:
        return next((loc.text or "" for loc in _children(entry, "loc")), "").strip(), None
    for link in _children(entry, "link"):
        href = (link.get("href") or link.text or "").strip()
        if href and link.get("rel", "alternate") == "alternate":
            return href, link
    for guid in _children(entry, "guid"):
        if guid.get("isPermaLink", "").lower() != "false" and not is_relative(guid.text or ""):
            return guid.text.strip(), None
    return "", None


def _base_of(element: Any, outer: Base) -> Base:
    href = element.get(_XML_BASE)
    url = outer.resolve(href) if href else None
    return Base(url) if url else outer


def _excerpt(element: Any) -> str | None:
    """The opening of a feed item's summary or content, as plain text."""
    for name in _SUMMARY_NAMES:
        for child in _children(element, name):
            text = _plain_text("".join(child.itertext())[:_EXCERPT_MARKUP_LENGTH])
            if text:
                return text[:_EXCERPT_LENGTH]
    return None


def _plain_text(markup: str) -> str:
    html = _BLOCK_TAG.sub(" ", markup).encode(errors="replace")
    if excess_of(html):
        return ""
    body = parse(html).body
    return " ".join(body.text().split()) if body else ""


def _children(element: Any, name: str) -> list[Any]:
    return [child for child in element if _name(child) == name]


def _name(element: Any) -> str:
    """The tag without its namespace or prefix; empty for a comment."""
    return element.tag.rpartition("}")[2].rpartition(":")[2].lower() if isinstance(element.tag, str) else ""
