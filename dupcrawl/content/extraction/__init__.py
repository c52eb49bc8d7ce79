"""A page's own text: what is left when everything that is not its content has been subtracted."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import SelectolaxError

from dupcrawl.content.extraction.outline import Outline
from dupcrawl.content.extraction.positions import host_and_language, layout_of
from dupcrawl.content.extraction.regions import enclosing_keys, find_regions, pack
from dupcrawl.content.extraction.single_page import clean, survey
from dupcrawl.content.extraction.site_template import Learned, drop_template, find_container
from dupcrawl.content.extraction.visible_text import body_of, read
from dupcrawl.content.parsing.html import Tree, parse

_MOUNT_POINTS = "#root,#app,#__next,#__nuxt,#___gatsby,#svelte,app-root,[ng-app],[data-reactroot]"
_WAITING = re.compile(r"loading|javascript|please wait", re.I)
_SHELL_TEXT = 100


@dataclass(frozen=True)
class ExtractionHints:
    """What is known beyond the page itself: the user's two selectors, and what the site's other pages taught."""

    content: str | None = None
    ignore: str | None = None
    learned: Learned | None = None


@dataclass(frozen=True)
class Extraction:
    """`text` has one block a line. `layout` and `marks` are the arguments of `Learned.affects`."""

    text: str
    layout: str = ""
    marks: bytes = b""
    matched: tuple[str, ...] = ()
    is_shell: bool = False


class Block(NamedTuple):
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
    page, _, layout, marks, matched = _judge(tree, url, hints)
    text = _text(page)
    return Extraction(text, layout, marks, matched, len(text) < _SHELL_TEXT and _is_shell(tree, text))


def extract_text(html: str) -> str:
    """The content of one page, one block a line, judged without the rest of its site."""
    return _text(survey(parse(html.encode(errors="replace")), ""))


def explain_blocks(tree: Tree, url: str, hints: ExtractionHints) -> list[Block]:
    """Every block of the page in source order, with why `extract` keeps or drops it."""
    page, kept_because, *_ = _judge(tree, url, hints)
    entries = []
    for at, node, reason in page.skipped:
        if text := " ".join(read(node, (), verbatim=True).lines):
            entries.append((at, Block(text, False, reason)))
    for at, (line, reason) in enumerate(zip(page.lines, page.reasons, strict=True)):
        why = "the main heading" if page.heading and page.heading.start <= at < page.heading.end else kept_because
        entries.append((at, Block(line, not reason, reason or why)))
    return [block for _, block in sorted(entries, key=lambda entry: entry[0])]


def check_selector(css: str) -> None:
    """Raise ValueError unless Lexbor can use `css`."""
    try:
        parse("<p>").css(css)
    except (SelectolaxError, UnicodeError):
        raise ValueError(f"{css!r} is not a valid CSS selector") from None


def _judge(tree: Tree, url: str, hints: ExtractionHints) -> _Verdict:
    page = survey(tree, url)
    layout = layout_of(page, tree)
    ignored = {node.mem_id for node in tree.css(hints.ignore)} if hints.ignore else set()
    matched = ("ignore",) if ignored else ()
    if hints.content and (chosen := {node.mem_id for node in tree.css(hints.content)}):
        page = read(body_of(tree), ignored, verbatim=True, chosen=chosen)
        return _Verdict(page, "matches the content selector", layout, b"", ("content", *matched))
    if ignored:
        page = survey(tree, url, ignored)

    regions, enclosing = find_regions(page), enclosing_keys(page)
    marks = pack([0, *enclosing, *(region.key for region in regions)])
    kept_because = "in the main element" if page.main else "nothing marks it as template"
    if learned := hints.learned:
        path = learned.containers.get(layout)
        if path and path[-1] in enclosing:
            kept_because = "in the element that holds the feed's summaries"
        elif path and (container := find_container(page, path)):
            kept_because = "in the element that holds the feed's summaries"
            page.restore()
            page.drop_outside([container, page.heading or container], "outside the element with the feed's summaries")
            clean(page, container)
        elif templates := learned.templates.get(host_and_language(layout)[0]):
            drop_template(page, regions, templates)
    return _Verdict(page, kept_because, layout, marks, matched)


def _text(page: Outline) -> str:
    return "\n".join(page.kept(page.boxes[0]))


def _is_shell(tree: Tree, text: str) -> bool:
    """No text but a plea to wait, and a place or a script that would bring some."""
    if text and not _WAITING.search(text):
        return False
    has_script = tree.css_first("script" if text else "script[src],script[type=module]") is not None
    return tree.css_first(_MOUNT_POINTS) is not None or (has_script and tree.css_first("img,video,iframe,nav") is None)
