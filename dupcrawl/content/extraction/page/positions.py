"""Names for places in a page that stay the same from page to page, as keys and as CSS."""

import re
from zlib import crc32

from selectolax.lexbor import LexborNode

from dupcrawl.content.extraction.page.names import stable_name
from dupcrawl.content.extraction.page.outline import WRAPPERS, Box, Outline
from dupcrawl.content.parsing.html import Tree

_NEEDS_ESCAPE = re.compile(r"[^\w-]")
_DEEPEST_FRAME = 12
_FRAME_WITHOUT_HEADING = 3
_MOST_SELECTOR_STEPS = 12
_LONGEST_NAMES = 200
_LONGEST_LANGUAGE = 8


def step(box: Box) -> str:
    """The box as a simple selector: its tag with one class, or else its id."""
    if not box.step:
        box.step = "body" if box.parent is None else _step(box.node)
    return box.step


def _step(node: LexborNode) -> str:
    attributes = node.attributes
    tag = _NEEDS_ESCAPE.sub(r"\\\g<0>", node.tag or "")
    if name := stable_name((attributes.get("class") or "")[:_LONGEST_NAMES]):
        return f"{tag}.{name}"
    if tag != "section" and (name := stable_name((attributes.get("id") or "")[:_LONGEST_NAMES])):
        return f"{tag}#{name}"
    return tag


def checksum(text: str, parent: int = 0) -> int:
    """A 32-bit key for a sentence, or for a position when chained to the key of its parent."""
    return crc32(text.encode(errors="replace"), parent)


def position_key(box: Box) -> int:
    key = 0
    for outer in box.path_from_body():
        key = checksum(f">{step(outer)}", key)
    return key


def exact_key(page: Outline, box: Box, parent: int) -> int:
    """The key of a box with its place among like siblings, so that a listing's first item is not an article."""
    name = step(box)
    siblings = page.children(box.parent) if box.parent else [box]
    alike = [other for other in siblings if other.tag == box.tag and step(other) == name]
    return checksum(f">{name} {alike.index(box)}/{len(alike)}", parent)


def selector(box: Box, tree: Tree) -> str:
    """A short selector that matches this box alone on its page."""
    return element_selector(box.node, tree)


def element_selector(element: LexborNode, tree: Tree) -> str:
    node: LexborNode | None = element
    steps: list[str] = []
    while node is not None and node.parent is not None and node.tag != "body" and len(steps) < _MOST_SELECTOR_STEPS:
        name = _step(node)
        css = " > ".join([name, *steps])
        if name != node.tag and len(tree.css(css)) == 1:
            return css
        same_tag = [other for other in node.parent.iter() if other.tag == node.tag]
        if sum(name in (node.tag, _step(other)) for other in same_tag) > 1:
            place = [other.mem_id for other in same_tag].index(node.mem_id) + 1
            name += f":nth-of-type({place})"
        steps.insert(0, name)
        node = node.parent
    if node is not None and node.tag == "body":
        steps.insert(0, "body")
    return " > ".join(steps)


def layout_of(page: Outline, tree: Tree) -> str:
    """Name a page's layout as `host language frame`, where the frame is a key of the boxes around its heading."""
    # Ids are left out, since many name the one page.
    steps = " ".join(step(box).partition("#")[0] for box in _frame(page))
    return f"{page.address.host} {_declared_language(tree) or page.address.language} {checksum(steps):08x}"


def _declared_language(tree: Tree) -> str:
    """Without a region."""
    declared = tree.root.attrs.get("lang") if tree.root else None
    language = re.sub("[^a-z].*", "", (declared or "").lower(), flags=re.S)
    return language[:_LONGEST_LANGUAGE]


def _frame(page: Outline) -> list[Box]:
    """The boxes from below the body down to the main heading; without a heading, the body's first wrappers."""
    if page.heading:
        return page.heading.path_from_body()[:_DEEPEST_FRAME]
    wrappers = [box for box in page.children(page.body) if box.tag in WRAPPERS and page.size(box)]
    return wrappers[:_FRAME_WITHOUT_HEADING]


def host_and_language(layout: str) -> tuple[str, str]:
    if not layout:
        return "", ""
    host, language, _ = layout.rsplit(" ", 2)
    return host, language
