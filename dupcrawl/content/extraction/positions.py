"""Names for places in a page that stay the same from page to page, as keys and as CSS."""

import re
from urllib.parse import urlsplit
from zlib import crc32

from selectolax.lexbor import LexborNode

from dupcrawl.content.extraction.names import stable_name
from dupcrawl.content.extraction.outline import WRAPPERS, Box, Outline
from dupcrawl.content.parsing.html import Tree

_LANGUAGE_FOLDER = re.compile(r"/([a-z]{2})(?:[-_][a-zA-Z]{2})?(?:/|$)")
_DEEPEST_FRAME = 12


def step(box: Box) -> str:
    """The box as a simple selector: its tag with one class, or else its id."""
    return "body" if box.parent is None else _step(box.node)


def _step(node: LexborNode) -> str:
    attributes = node.attributes
    tag = (node.tag or "").replace(":", r"\:")
    if name := stable_name((attributes.get("class") or "")[:200]):
        return f"{tag}.{name}"
    if tag != "section" and (name := stable_name((attributes.get("id") or "")[:200])):
        return f"{tag}#{name}"
    return tag


def key_of(text: str, parent: int = 0) -> int:
    return crc32(text.encode(errors="replace"), parent)


def exact_key(page: Outline, box: Box, parent: int) -> int:
    """A key that also counts like siblings, so that a listing's first item is not taken for an article."""
    name = step(box)
    siblings = page.children(box.parent) if box.parent else [box]
    alike = [other for other in siblings if other.tag == box.tag and step(other) == name]
    return key_of(f">{name} {alike.index(box)}/{len(alike)}", parent)


def selector(box: Box, tree: Tree) -> str:
    """A short selector that matches this box alone on its page."""
    node: LexborNode | None = box.node
    steps: list[str] = []
    while node is not None and node.parent is not None and node.tag != "body" and len(steps) < 12:
        name = _step(node)
        if name != node.tag and len(tree.css(css := " > ".join([name, *steps]))) == 1:
            return css
        same_tag = [other for other in node.parent.iter() if other.tag == node.tag]
        if sum(name in (node.tag, _step(other)) for other in same_tag) > 1:
            name += f":nth-of-type({[other.mem_id for other in same_tag].index(node.mem_id) + 1})"
        steps.insert(0, name)
        node = node.parent
    return " > ".join(["body", *steps] if node is not None and node.tag == "body" else steps)


def layout_of(page: Outline, tree: Tree) -> str:
    """`host language frame`, where the frame is a key of the boxes that lead to the main heading."""
    try:
        parts = urlsplit(page.url)
        host, path = parts.netloc, parts.path
    except ValueError:
        host = path = ""
    declared = (tree.root.attrs.get("lang") or "") if tree.root else ""
    folder = _LANGUAGE_FOLDER.match(path)
    language = re.sub("[^a-z].*", "", declared.lower(), flags=re.S)[:8] or (folder[1] if folder else "")
    if page.heading:
        frame = list(page.heading.lineage())[-2 : -2 - _DEEPEST_FRAME : -1]
    else:
        frame = [box for box in page.children(page.boxes[0]) if box.tag in WRAPPERS and page.size(box)][:3]
    # Ids are left out, since many name the one page.
    steps = " ".join(step(box).partition("#")[0] for box in frame)
    return f"{host} {language} {key_of(steps):08x}"


def host_and_language(layout: str) -> tuple[str, str]:
    host, language, _ = layout.rsplit(" ", 2) if layout else ("", "", "")
    return host, language
