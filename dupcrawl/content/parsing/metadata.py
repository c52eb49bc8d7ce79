"""What a parsed page says beside its text: canonicals, robots orders, alternates, feeds and links."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from selectolax.lexbor import LexborNode

from dupcrawl import limits
from dupcrawl.content.parsing.hidden_markup import parse_hidden
from dupcrawl.content.parsing.html import Tree, parse
from dupcrawl.content.parsing.http_headers import parse_links, parse_refresh
from dupcrawl.content.parsing.references import SPACES, Base
from dupcrawl.content.parsing.robots_tags import SEARCH_ROBOTS, says_noindex
from dupcrawl.model import Declaration, Hreflang
from dupcrawl.urls import is_relative, key_of, resolve

_QUALIFIERS = ("hreflang", "lang", "media", "type")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
_NEIGHBOURS = {"next", "prev", "previous"}
_RELATION_OF_INTEREST = re.compile(r"canonical|alternate|next|prev|amphtml|sitemap")
_TAGS = ("a", "area", "base", "frame", "iframe", "link", "meta", "noscript", "script", "template", "title")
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
    refresh: str | None = None  # where a refresh leads at once
    base: str | None = None
    loads_script: bool = False
    declarations: list[Declaration] = field(default_factory=list)
    hreflangs: list[Hreflang] = field(default_factory=list)
    feeds: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    # Apart from the links, since these rightly lead to pages that name another canonical.
    amp_versions: list[str] = field(default_factory=list)
    links: dict[int, str] = field(default_factory=dict)  # by key
    links_left_out: int = 0

    def add_link(self, url: str) -> None:
        self.links[key_of(url)] = url


def read_metadata(
    tree: Tree,
    url: str,
    encoding: str,
    link_headers: Sequence[str] = (),
    robots_headers: Sequence[str] = (),
    refresh_headers: Sequence[str] = (),
) -> Metadata:
    """Read a page and its headers. Raises `TooCostly` for markup that the page's own check could not see."""
    by_tag = _elements(tree)
    metadata = Metadata(noindex=any(map(says_noindex, robots_headers)))
    base_href = next((href for node in by_tag["base"] if (href := node.attrs.get("href")) is not None), None)
    metadata.base = resolve(base_href, url) if base_href else None
    own_url, base = Base(url), Base(metadata.base or url)
    metadata.title = next((_tidy(node.text()) for node in by_tag["title"] if not _inside(node, "svg")), None)
    metadata.language = _tidy(tree.root.attrs.get("lang") or "") if tree.root else None
    metadata.loads_script = any("src" in node.attrs or node.attrs.get("type") == "module" for node in by_tag["script"])

    hrefs = _hrefs(by_tag)
    if hidden := parse_hidden(by_tag["noscript"] + by_tag["template"]):
        hidden_by_tag = _elements(hidden)
        hrefs |= _hrefs(hidden_by_tag)
        metadata.noindex |= any(_is_noindex(node.attributes) for node in hidden_by_tag["meta"])
    metadata.links = dict(filter(None, (base.link(href, encoding) for href in islice(hrefs, limits.LINKS_ON_PAGE))))
    metadata.links_left_out = max(0, len(hrefs) - limits.LINKS_ON_PAGE)

    refreshes = [(header, own_url) for header in refresh_headers]
    for node in by_tag["meta"]:
        attributes = node.attributes
        _read_meta(metadata, attributes)
        if (attributes.get("http-equiv") or "").lower() == "refresh":
            refreshes.append((attributes.get("content") or "", base))
    _read_refreshes(metadata, refreshes, url, encoding)

    for node in by_tag["link"]:
        attributes = node.attributes
        if _RELATION_OF_INTEREST.search((attributes.get("rel") or "").lower()):
            misplaced = None if _inside(node, "head") else "it is outside the head"
            href = attributes.get("href") or ""
            target = base.resolve(href, encoding) if href.strip() else None
            _read_link(metadata, href, target, attributes, "tag", misplaced)
    for header in link_headers:
        for href, parameters in parse_links(header):
            if "anchor" not in parameters:
                target = own_url.resolve(href) if href.strip() else None
                _read_link(metadata, href, target, parameters, "header", None)
    return metadata


def ignore_late_canonicals(metadata: Metadata, start: str) -> None:
    """Only the canonical tags in `start`, the part of the page that Googlebot reads, count."""
    links = parse(start.encode(errors="replace")).tags("link")
    seen = sum("canonical" in (node.attrs.get("rel") or "").lower().split() for node in links)
    for at, declared in enumerate(metadata.declarations[seen:], seen):  # the tags come first, in order
        if declared.source == "tag" and not declared.ignored_because:
            metadata.declarations[at] = declared._replace(ignored_because="it is past the 2 MB that Googlebot reads")


def _elements(tree: Tree) -> dict[str, list[LexborNode]]:
    by_tag: dict[str, list[LexborNode]] = {tag: [] for tag in _TAGS}
    for node in tree.css(",".join(_TAGS)):  # one walk over the tree for all
        by_tag[node.tag or ""].append(node)
    return by_tag


def _hrefs(by_tag: dict[str, list[LexborNode]]) -> dict[str, None]:
    """The distinct targets of links and frames, without fragments, as an ordered set."""
    hrefs = [node.attrs.get("href") for node in by_tag["a"] + by_tag["area"]]
    hrefs += [node.attrs.get("src") for node in by_tag["frame"] + by_tag["iframe"]]
    return {href.lstrip(SPACES).partition("#")[0]: None for href in hrefs if href}


def is_challenge(tree: Tree, metadata: Metadata) -> bool:
    """Whether this is a bot check standing in for the page: next to no text or links, and the usual words."""
    if len(metadata.links) > _CHALLENGE_LINKS or not tree.body:
        return False
    texts = [metadata.title or ""]
    length = len(texts[0])
    for node in tree.body.traverse(include_text=True):
        if node.is_text_node and node.parent and node.parent.tag not in ("script", "style"):
            words = (node.text_content or "").split(maxsplit=_CHALLENGE_LENGTH)
            texts += words
            length += sum(map(len, words))
            if length > _CHALLENGE_LENGTH:
                return False
    return any(map(_CHALLENGE.search, (texts[0], " ".join(texts[1:]))))


def _is_noindex(meta: Mapping[str, str | None]) -> bool:
    return (meta.get("name") or "").strip().lower() in SEARCH_ROBOTS and says_noindex(meta.get("content") or "")


def _read_meta(metadata: Metadata, attributes: Mapping[str, str | None]) -> None:
    name, content = (attributes.get("name") or "").strip().lower(), attributes.get("content") or ""
    if name in SEARCH_ROBOTS:
        metadata.noindex |= says_noindex(content)
    elif name == "description":
        metadata.description = metadata.description or _tidy(content)


def _read_refreshes(metadata: Metadata, refreshes: list[tuple[str, Base]], url: str, encoding: str) -> None:
    """Each is a content and its base. The first that leaves at once is a redirect, and one that waits is a link."""
    for content, base in refreshes:
        refresh = parse_refresh(content)
        if not refresh or not refresh.href:
            continue
        target = base.resolve(refresh.href, encoding)
        if not target or target == url:
            continue
        if refresh.is_instant:
            metadata.refresh = metadata.refresh or target
        else:
            metadata.add_link(target)


def _read_link(
    metadata: Metadata,
    href: str,
    target: str | None,
    attributes: Mapping[str, str | None],
    source: str,
    ignored_because: str | None,
) -> None:
    relations = (attributes.get("rel") or "").lower().split()
    if "canonical" in relations:
        if qualifier := next((name for name in _QUALIFIERS if name in attributes), None):
            ignored_because = ignored_because or f"it carries {qualifier}"
        metadata.declarations.append(Declaration(href.strip(), target, source, ignored_because))
    if not target:
        return
    if _NEIGHBOURS.intersection(relations):
        metadata.add_link(target)
    if "amphtml" in relations:
        metadata.amp_versions.append(target)
    if "sitemap" in relations:
        metadata.sitemaps.append(target)
    if "alternate" in relations:
        if (attributes.get("type") or "").strip().lower() in _FEED_TYPES:
            metadata.feeds.append(target)
        elif (code := attributes.get("hreflang")) and not ignored_because:
            metadata.hreflangs.append(Hreflang(code.strip().lower(), target, is_relative(href)))


def _inside(node: LexborNode, tag: str) -> bool:
    return node.parent is not None and node.parent.tag == tag


def _tidy(text: str) -> str | None:
    return " ".join(text.split())[: limits.TITLE_LENGTH] or None
