"""What a parsed page says beside its text: canonicals, robots orders, alternates, feeds and links."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from dupcrawl import limits
from dupcrawl.content.parsing.html import Tree
from dupcrawl.content.parsing.http_headers import SEARCH_ROBOTS, parse_links, says_noindex
from dupcrawl.model import Declaration, Hreflang
from dupcrawl.urls import is_relative, key_of, resolve, split

_QUALIFIERS = ("hreflang", "lang", "media", "type")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
_INSTANT_REFRESH = re.compile(r"""\s*0+(?:\.[0-9.]*)?\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.+))""", re.I)
_CHALLENGE = re.compile(
    r"^just a moment\b|attention required!|checking (?:your browser|if the site connection)|access denied\b.*reference"
    r"|(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re) (?:a )?(?:human|not a (?:ro)?bot)|are you a robot"
    r"|enable javascript and cookies to continue|complete the (?:security check|captcha)|pardon our interruption"
    r"|making sure you're not a bot|incapsula incident|unusual traffic from your|^ddos-guard$",
    re.IGNORECASE,
)
_CHALLENGE_LINKS = 4
_CHALLENGE_LENGTH = 600


@dataclass
class Metadata:
    title: str | None = None
    description: str | None = None
    language: str | None = None
    noindex: bool = False
    refresh: str | None = None
    declarations: list[Declaration] = field(default_factory=list)
    hreflangs: list[Hreflang] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    links: dict[int, str] = field(default_factory=dict)  # by key
    links_left_out: int = 0


def read_metadata(tree: Tree, url: str, encoding: str, link_headers: list[str], robots_headers: list[str]) -> Metadata:
    metadata = Metadata(noindex=any(map(says_noindex, robots_headers)))
    by_tag: dict[str | None, list[LexborNode]] = {"a": [], "base": [], "link": [], "meta": [], "title": []}
    for node in tree.css("a, area, base, link, meta, title"):
        by_tag.get(node.tag, by_tag["a"]).append(node)
    base_href = next((href for node in by_tag["base"] if (href := node.attrs.get("href")) is not None), None)
    base = (base_href and resolve(base_href, url)) or url
    metadata.title = next((_tidy(node.text()) for node in by_tag["title"] if not _inside(node, "svg")), None)
    metadata.language = _tidy(tree.root.attrs.get("lang") or "") if tree.root else None
    for node in by_tag["meta"]:
        _read_meta(metadata, node.attributes, url, base)
    for node in by_tag["link"]:
        attributes = node.attributes
        if "canonical" in (relation := (attributes.get("rel") or "").lower()) or "alternate" in relation:
            misplaced = None if _inside(node, "head") else "it is outside the head"
            _read_link(metadata, attributes.get("href") or "", attributes, base, encoding, "tag", misplaced)
    for header in link_headers:
        for href, parameters in parse_links(header):
            if "anchor" not in parameters:
                _read_link(metadata, href, parameters, url, "utf-8", "header", None)
    hrefs = list({href.partition("#")[0]: None for node in by_tag["a"] if (href := node.attrs.get("href"))})
    metadata.links_left_out = max(0, len(hrefs) - limits.LINKS_ON_PAGE)
    metadata.links = dict(_targets(hrefs[: limits.LINKS_ON_PAGE], base, encoding))
    return metadata


def is_challenge(tree: Tree, metadata: Metadata) -> bool:
    """Whether this is a bot check standing in for the page: next to no text or links, and the usual words."""
    if len(metadata.links) > _CHALLENGE_LINKS or not tree.body:
        return False
    texts = [metadata.title or ""]
    for node in tree.body.traverse(include_text=True):
        if node.is_text_node and node.parent and node.parent.tag not in ("script", "style"):
            texts.extend((node.text_content or "").split())
            if sum(map(len, texts)) > _CHALLENGE_LENGTH:
                return False
    return any(map(_CHALLENGE.search, (texts[0], " ".join(texts[1:]))))


def _read_meta(metadata: Metadata, attributes: Mapping[str, str | None], url: str, base: str) -> None:
    name, content = (attributes.get("name") or "").strip().lower(), attributes.get("content") or ""
    if name in SEARCH_ROBOTS:
        metadata.noindex |= says_noindex(content)
    elif name == "description":
        metadata.description = metadata.description or _tidy(content)
    elif (attributes.get("http-equiv") or "").lower() == "refresh" and (match := _INSTANT_REFRESH.match(content)):
        target = resolve(match[match.lastindex or 0], base)
        metadata.refresh = metadata.refresh or (target if target != url else None)


def _read_link(
    metadata: Metadata,
    href: str,
    attributes: Mapping[str, str | None],
    base: str,
    encoding: str,
    source: str,
    ignored_because: str | None,
) -> None:
    relations = (attributes.get("rel") or "").lower().split()
    target = resolve(href, base, encoding) if href.strip() else None
    if "canonical" in relations:
        if qualifier := next((name for name in _QUALIFIERS if name in attributes), None):
            ignored_because = ignored_because or f"it carries {qualifier}"
        metadata.declarations.append(Declaration(href.strip(), target, source, ignored_because))
    if "alternate" in relations and target:
        if (attributes.get("type") or "").strip().lower() in _FEED_TYPES:
            metadata.feeds.append(target)
        elif (code := attributes.get("hreflang")) and not ignored_because:
            metadata.hreflangs.append(Hreflang(code.strip().lower(), target, is_relative(href)))


def _targets(hrefs: list[str], base: str, encoding: str) -> Iterator[tuple[int, str]]:
    """Each href is resolved against no more of the base than it needs, so navigation links hit the cache."""
    parts = split(base)
    root, folder = f"{parts.origin}/", parts.origin + parts.path[: parts.path.rfind("/") + 1]
    for href in hrefs:
        if href.startswith(("/", "http://", "https://")):
            against = root
        else:
            against = folder if href[:1] > " " and href[0] != "?" else base
        if target := _keyed_target(href, against, encoding):
            yield target


@lru_cache(maxsize=1 << 15)
def _keyed_target(href: str, base: str, encoding: str) -> tuple[int, str] | None:
    url = resolve(href, base, encoding)
    return (key_of(url), url) if url else None


def _inside(node: LexborNode, tag: str) -> bool:
    return node.parent is not None and node.parent.tag == tag


def _tidy(text: str) -> str | None:
    return " ".join(text.split())[: limits.TITLE_LENGTH] or None
