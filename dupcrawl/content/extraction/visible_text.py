"""The one walk over a page's tree, which turns what is visible into lines and boxes."""

import re
from collections.abc import Container

from selectolax.lexbor import LexborNode

from dupcrawl.content.extraction import names
from dupcrawl.content.extraction.names import LONGEST_NAMES, kinds_of
from dupcrawl.content.extraction.outline import HEADINGS, Box, Outline
from dupcrawl.content.parsing.html import Tree

HIDDEN = "hidden"

_INLINE, _LINK, _BLOCK, _BREAK, _NO_TEXT, _CODE, _BUTTON = range(7)
_BLOCK_TAGS = """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li listing main menu nav ol p plaintext search
section summary table tbody td tfoot th thead tr ul xmp"""
_NO_TEXT_TAGS = """annotation annotation-xml audio canvas datalist head iframe img input link meta noembed noframes
noscript object rp script select style svg template textarea title video -comment"""
_TREATMENT: dict[str | None, int] = {
    **dict.fromkeys(_BLOCK_TAGS.split(), _BLOCK),
    **dict.fromkeys(_NO_TEXT_TAGS.split(), _NO_TEXT),
    "a": _LINK,
    "label": _LINK,
    "br": _BREAK,
    "hr": _BREAK,
    "pre": _CODE,
    "button": _BUTTON,
}
_TELLING_TAGS = frozenset([*names.BY_TAG, "dialog"])
_TITLED = HEADINGS | {"dt", "a", "span"}
_TEXT_NODE = 2
_HIDING_STYLE = re.compile(r"(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.I)
_PLAIN_ATTRIBUTES = frozenset(["class", "href", "title"])
_NOTED_INLINE = names.BYLINE | names.META | names.TAGS | names.FACT | names.MENU | names.PROMOTION
_NOT_READ = names.UNSEEN | names.CONTROL | names.NAVIGATION
_IS_HIDDEN = 1 << 29
_CHOSEN = 1 << 30
_PERMALINK_SIGNS = frozenset(["¶", "#", "§", "🔗", "↩", "◆"])
_HAS_STRUCTURE = "br,div,p,li,tr,button,script,style,[hidden],[style*=none]"


def body_of(tree: Tree) -> LexborNode:
    """A frameset has no body, and gets an empty one."""
    return tree.body or tree.create_node("body")


def read(
    root: LexborNode,
    ignored: Container[int],
    *,
    verbatim: bool = False,
    chosen: Container[int] = (),
    unhidden: Container[int] = (),
) -> Outline:
    """Outline `root` without the elements whose `mem_id` is `ignored`. `verbatim` leaves out only what is hidden.

    If any elements are `chosen`, the lines outside them are dropped. The `unhidden` are read though hidden.

    One loop with local names and no recursion: this is where extraction spends its time.
    """
    page = Outline()
    lines, linked, owners, boxes = page.lines, page.linked, page.owners, page.boxes
    box = Box(root, "body", 0, None, 0, 0)
    boxes.append(box)
    pieces: list[str] = []
    add = pieces.append
    link_depth = link_chars = noted_depth = noted_chars = noted_kinds = 0
    unwanted = _IS_HIDDEN | (names.UNSEEN if verbatim else _NOT_READ)
    stack: list[tuple[LexborNode, int, int]] = []
    inside = any(outer.mem_id in chosen for outer in (root, root.parent) if outer)
    treatment_of = _TREATMENT.get

    def end_line() -> None:
        nonlocal link_chars, noted_chars, noted_kinds
        line = "".join(pieces).strip()
        pieces.clear()
        if line:
            if "  " in line or "\t" in line:
                line = " ".join(line.split())
            if noted_chars:
                page.inline[len(lines)] = (noted_kinds, noted_chars)
            lines.append(line.replace("\n", " "))
            linked.append(link_chars if link_chars < len(line) else len(line))
            owners.append(box)
        link_chars = noted_chars = noted_kinds = 0

    node = None if root.mem_id in ignored else root.first_child
    while True:
        if node is None:
            if not stack:
                break
            node, treatment, noted = stack.pop()
            if treatment == _BLOCK:
                if pieces:
                    end_line()
                if len(lines) == box.start:
                    boxes.pop()
                box.end, box.after = len(lines), len(boxes)
                if inside and box.kinds & _CHOSEN:
                    inside = False
                box = box.parent or box
            elif treatment == _LINK:
                link_depth -= 1
            if noted:
                noted_depth -= 1
        elif node.tag_id == _TEXT_NODE:
            text = node.text_content or ""
            if pieces or not text.isspace():
                add(text)
                if link_depth:
                    link_chars += len(text.strip())
                if noted_depth:
                    noted_chars += len(text.strip())
        elif (treatment := treatment_of(tag := node.tag or "", _INLINE)) != _NO_TEXT:
            attributes = node.attributes
            kinds = 0
            if attributes:
                if classes := attributes.get("class"):
                    kinds = kinds_of(classes[:LONGEST_NAMES])
                if not _PLAIN_ATTRIBUTES.issuperset(attributes):
                    kinds |= _kinds_by_attribute(tag, attributes)
            if treatment == _BLOCK and tag in _TELLING_TAGS:
                kinds |= _kinds_by_tag(tag, attributes)
            if kinds & names.PAGER:
                page.is_paginated = True
            reason = ""
            if ignored and node.mem_id in ignored:
                reason = "matches the ignore selector"
            elif kinds & unwanted and node.mem_id not in unhidden:
                reason = _reason_to_skip(node, kinds & unwanted)
                if not reason:
                    # Looking into each of a nest of such wrappers would take quadratic time.
                    unwanted &= ~(kinds & _NOT_READ)
            elif treatment == _LINK:
                href = attributes.get("href") if tag == "a" else ""
                if href is None:
                    treatment = _INLINE
                elif href[:1] == "#" and not link_depth and node.text(deep=False).strip() in _PERMALINK_SIGNS:
                    reason = "a permalink sign"
                elif kinds & names.BUTTON and not verbatim and not pieces and _is_command(node):
                    reason = "a button"
            elif treatment == _BUTTON and not verbatim and box.tag not in HEADINGS and _is_command(node):
                reason = "a button"
            if reason:
                if treatment == _BLOCK and pieces and not kinds & (_IS_HIDDEN | names.UNSEEN):
                    end_line()
                page.skipped.append((len(lines), node, reason))
            elif treatment == _BREAK:
                end_line()
            else:
                child = node.first_child
                is_plain = not (treatment or kinds or chosen or link_depth or noted_depth)
                # Most inline elements hold one piece of text, and need no place on the stack.
                if is_plain and child is not None and child.next is None and (only := child.text_content):
                    add(only)
                    node = node.next
                    continue
                noted = 0
                if chosen and not inside and node.mem_id in chosen:
                    inside = True
                    kinds |= _CHOSEN
                if treatment == _CODE or kinds & _CHOSEN or (kinds and "-" in tag):
                    treatment = _BLOCK
                if treatment == _BLOCK:
                    if pieces:
                        end_line()
                    box = Box(node, tag, kinds, box, len(boxes), len(lines))
                    boxes.append(box)
                    if tag == "pre" and not (ignored or chosen or link_depth) and _is_plain_code(node, box):
                        add(node.text())
                        child = None
                else:
                    if treatment == _LINK:
                        link_depth += 1
                    if noted := kinds & _NOTED_INLINE:
                        noted_depth += 1
                        noted_kinds |= noted
                stack.append((node, treatment, noted))
                node = child
                continue
        node = node.next
    end_line()
    box.end, box.after = len(lines), len(boxes)
    page.named = [box for box in boxes if box.kinds]
    page.restore()
    if chosen and not inside:
        page.drop_outside([box for box in boxes if box.kinds & _CHOSEN], "outside the content selector")
    return page


def _kinds_by_tag(tag: str, attributes: dict[str, str | None]) -> int:
    if tag == "dialog":
        return names.OVERLAY if "open" in attributes else _IS_HIDDEN
    return names.BY_TAG[tag]


def _kinds_by_attribute(tag: str, attributes: dict[str, str | None]) -> int:
    kinds = 0
    # The id of a heading or an anchor is usually made from its title, and says nothing of its purpose.
    if (name := attributes.get("id")) and tag not in _TITLED and len(name) < 32 and "." not in name:
        kinds |= kinds_of(name) & ~names.UNSEEN
    if role := attributes.get("role"):
        kinds |= names.BY_ROLE.get(role, 0)
    if prop := attributes.get("itemprop"):
        kinds |= names.BY_PROPERTY.get(prop, 0)
    if rel := attributes.get("rel"):
        for word in rel.split():
            kinds |= names.BY_RELATION.get(word, 0)
    if "hidden" in attributes and attributes["hidden"] != "until-found":
        kinds |= _IS_HIDDEN
    if (style := attributes.get("style")) and _HIDING_STYLE.search(style):
        kinds |= _IS_HIDDEN
    return kinds


def _reason_to_skip(node: LexborNode, kinds: int) -> str:
    """Why not to read an element; "" for one that wraps the content, as an unclosed <nav> does."""
    if kinds & _IS_HIDDEN:
        return HIDDEN
    if kinds & names.UNSEEN:
        return "" if node.css_first("main") else "hidden by its class"
    if node.css_first("main,h1"):
        return ""
    return "navigation" if kinds & names.NAVIGATION else "a control"


def _is_command(button: LexborNode) -> bool:
    """Long labels and figures are content: a question that unfolds, a size, a price."""
    label = button.text().strip()
    return len(label) < 25 and not label.endswith("?") and not any(map(str.isdigit, label))


def _is_plain_code(node: LexborNode, box: Box) -> bool:
    """Highlighted code is mostly spans, which Lexbor joins far faster than the loop would."""
    is_split = node.first_child is not None and node.first_child.next is not None
    return is_split and box.parent is not None and box.parent.tag != "pre" and node.css_first(_HAS_STRUCTURE) is None
