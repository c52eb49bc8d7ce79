"""A page's own text: what is left when everything that is not its content has been subtracted."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import SelectolaxError

from dupcrawl.content.extraction.page.outline import Outline
from dupcrawl.content.extraction.page.positions import layout_of
from dupcrawl.content.extraction.page.visible_text import body_of, read
from dupcrawl.content.extraction.rules.heading import heading_key
from dupcrawl.content.extraction.rules.single_page import clean, matching_ids, outline_page
from dupcrawl.content.extraction.rules.telltale_lines import drop_repeated_lines
from dupcrawl.content.extraction.teasers import find_listed
from dupcrawl.content.extraction.template.changing_lines import drop_changing_lines
from dupcrawl.content.extraction.template.labels import Label, find_labels
from dupcrawl.content.extraction.template.panels import find_panel_lines
from dupcrawl.content.extraction.template.regions import Region, enclosing_keys, find_regions, pack
from dupcrawl.content.extraction.template.site_template import (
    Learned,
    drop_labels,
    drop_shared_panels,
    drop_template,
    find_container,
)
from dupcrawl.content.parsing.html import Tree, parse
from dupcrawl.content.parsing.page_scripts import MOUNT_POINTS
from dupcrawl.model import Teaser

_WAITING = re.compile(r"loading|javascript|please wait", re.I)
_SHELL_TEXT = 100
_FORM_PAGE_TEXT = 1_200
_LOGIN_FIELDS = (
    'input[type="password" i],input[type="email" i],input[name*="mail" i],input[name*="user" i],input[name="name"]'
)
_IN_FEED_ELEMENT = "in the element that holds the feed's summaries"


@dataclass(frozen=True)
class ExtractionHints:
    """What is known beyond the page itself: the user's two selectors, and what was learned from other pages."""

    content: str | None = None
    ignore: str | None = None
    learned: Learned | None = None


@dataclass(frozen=True)
class Extraction:
    """A page's own text, one block a line.

    `layout` and `marks` are the arguments of `Learned.affects`. `matched` names the user's selectors that matched.
    """

    text: str
    layout: str = ""
    marks: bytes = b""
    matched: tuple[str, ...] = ()
    is_shell: bool = False
    teasers: tuple[Teaser, ...] = ()
    items: bytes = b""
    heading: int = 0
    login_field: str = ""


class Block(NamedTuple):
    """A line of a page, with why it is kept or dropped."""

    text: str
    kept: bool
    reason: str


class _Verdict(NamedTuple):
    page: Outline
    kept_because: str
    layout: str
    marks: bytes
    matched: tuple[str, ...]


def extract(tree: Tree, url: str, hints: ExtractionHints) -> Extraction:
    """Find a page's own text."""
    verdict = _judge(tree, url, hints)
    text = _text(verdict.page)
    listed = find_listed(verdict.page, tree, url)
    return Extraction(
        text=text,
        layout=verdict.layout,
        marks=verdict.marks,
        matched=verdict.matched,
        is_shell=_is_shell(tree, text),
        teasers=listed.teasers,
        items=listed.items,
        heading=heading_key(verdict.page),
        login_field=_login_field(verdict.page) if len(text) < _FORM_PAGE_TEXT else "",
    )


def extract_text(html: str) -> str:
    """The content of one page, one block a line, judged without the rest of its site."""
    page = outline_page(parse(html.encode(errors="replace")), "")
    drop_repeated_lines(page)
    return _text(page)


def explain_blocks(tree: Tree, url: str, hints: ExtractionHints) -> list[Block]:
    """Every block of the page in source order, with why `extract` keeps or drops it."""
    verdict = _judge(tree, url, hints)
    page = verdict.page
    entries = []
    for at, node, reason in page.skipped:
        text = " ".join(read(node, (), verbatim=True).lines)
        if text:
            entries.append((at, Block(text, kept=False, reason=reason)))
    for at, line in enumerate(page.lines):
        if page.reasons[at]:
            block = Block(line, kept=False, reason=page.reasons[at])
        elif page.heading and page.heading.holds_line(at):
            block = Block(line, kept=True, reason="the main heading")
        else:
            block = Block(line, kept=True, reason=verdict.kept_because)
        entries.append((at, block))
    return [block for _, block in sorted(entries, key=lambda entry: entry[0])]


def check_selector(css: str) -> None:
    """Raise ValueError unless Lexbor can use `css`."""
    try:
        parse("<p>").css(css)
    except (SelectolaxError, UnicodeError):
        raise ValueError(f"{css!r} is not a valid CSS selector") from None


def _judge(tree: Tree, url: str, hints: ExtractionHints) -> _Verdict:
    """Apply the user's selectors, the rules for one page, and what was learned from the site."""
    page = outline_page(tree, url)
    tree = page.tree
    layout = layout_of(page, tree)
    ignored = matching_ids(tree, hints.ignore)
    chosen = matching_ids(tree, hints.content)
    matched = ("ignore",) if ignored else ()
    if chosen:
        page = read(body_of(tree), ignored, verbatim=True, chosen=chosen)
        page.measure()
        page.heading = next((box for box in page.boxes if box.tag == "h1" and page.size(box)), None)
        return _Verdict(page, "matches the content selector", layout, b"", ("content", *matched))
    if ignored:
        page = outline_page(tree, url, hints.ignore)

    changing = hints.learned.changing_for(layout) if hints.learned else frozenset()
    drop_changing_lines(page, layout, changing)
    regions = find_regions(page)
    enclosing = enclosing_keys(page)
    labels = find_labels(page)
    panel_lines = find_panel_lines(page)
    marks = pack([0, *enclosing, *(part.key for parts in (regions, labels, panel_lines) for part in parts)])
    kept_because = "in the main element" if page.main else "nothing marks it as template"
    if hints.learned:
        kept_because = _apply_learned(page, hints.learned, layout, regions, labels, enclosing) or kept_because
        drop_shared_panels(page, panel_lines, hints.learned.templates_for(layout))
    drop_repeated_lines(page)
    return _Verdict(page, kept_because, layout, marks, matched)


def _apply_learned(
    page: Outline, learned: Learned, layout: str, regions: list[Region], labels: list[Label], enclosing: list[int]
) -> str:
    """Narrow the page to the feed's element, or else drop the template. Return a new reason why the rest is kept."""
    templates = learned.templates_for(layout)
    kept_because = _narrow_to_feed_element(page, learned, layout, enclosing)
    if not kept_because:
        drop_template(page, regions, templates)
    drop_labels(page, labels, templates)
    return kept_because


def _narrow_to_feed_element(page: Outline, learned: Learned, layout: str, enclosing: list[int]) -> str:
    """Keep the element with the feed's summaries, and return the reason; "" if the page has no such element."""
    if path := learned.containers.get(layout):
        if path[-1] in enclosing:
            return _IN_FEED_ELEMENT
        container = find_container(page, path)
        if container:
            page.restore()
            page.drop_outside([container, page.heading or container], "outside the element with the feed's summaries")
            clean(page, container)
            drop_changing_lines(page, layout, learned.changing_for(layout))
            return _IN_FEED_ELEMENT
    return ""


def _text(page: Outline) -> str:
    return "\n".join(page.kept(page.body))


def _login_field(page: Outline) -> str:
    """Only in the main element is a password the page's own, and not that of a box that every page has."""
    if page.body.node.css_first('main input[type="password" i],[role=main] input[type="password" i]'):
        return "password"
    return "name" if (page.main or page.body).node.css_first(_LOGIN_FIELDS) else ""


def _is_shell(tree: Tree, text: str) -> bool:
    """Whether the page has no text but a plea to wait, and a place or a script that would bring some."""
    if len(text) >= _SHELL_TEXT:
        return False
    if text and not _WAITING.search(text):
        return False
    if tree.css_first(MOUNT_POINTS) is not None:
        return True
    scripts = "script" if text else "script[src],script[type=module]"
    return tree.css_first(scripts) is not None and tree.css_first("img,video,iframe,nav") is None
