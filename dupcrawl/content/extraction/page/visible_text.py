"""The one walk over a page's tree, which turns what is visible into lines and boxes.

Extraction spends most of its time here. So the walk has no recursion, and the common cases (text, and an element
without attributes) are settled with as few calls as possible.
"""

from collections.abc import Container

from selectolax.lexbor import LexborNode

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.element_kinds import (
    IS_HIDDEN,
    LARGE_MENU,
    TELLING_ATTRIBUTES,
    TELLING_TAGS,
    Attributes,
    is_large_menu,
    kinds_by_attribute,
    kinds_by_tag,
    name_of_blank_field,
    reason_to_skip,
)
from dupcrawl.content.extraction.page.names import LONGEST_NAMES, kinds_of
from dupcrawl.content.extraction.page.outline import HEADINGS, Box, Outline
from dupcrawl.content.parsing.html import Tree

# How an element takes part in the text.
_INLINE, _LINK, _BLOCK, _BREAK, _NO_TEXT, _CODE, _BUTTON = range(7)
_BLOCK_TAGS = """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li listing main menu nav ol p plaintext search
section summary table tbody td tfoot th thead tr ul xmp"""
_NO_TEXT_TAGS = """annotation annotation-xml audio canvas datalist head iframe img input link meta noembed noframes
noscript object rp script select style svg template textarea title video -comment"""
_DISPLAY: dict[str, int] = {
    **dict.fromkeys(_BLOCK_TAGS.split(), _BLOCK),
    **dict.fromkeys(_NO_TEXT_TAGS.split(), _NO_TEXT),
    "a": _LINK,
    "label": _LINK,
    "br": _BREAK,
    "hr": _BREAK,
    "pre": _CODE,
    "button": _BUTTON,
}
_TEXT_NODE = 2

_CHOSEN = IS_HIDDEN << 1  # one more kind
_INVISIBLE = IS_HIDDEN | names.UNSEEN
_NOT_READ = names.UNSEEN | names.CONTROL | names.NAVIGATION
_RECORDED_INLINE = names.BYLINE | names.META | names.TAGS | names.FACT | names.MENU | names.PROMOTION

_LONG_LABEL = 25
_DEEPEST_BUTTON = 200  # each of a nest of buttons has the text of all that it holds
_PERMALINK_SIGNS = frozenset(["¶", "#", "§", "🔗", "↩", "◆"])
_HAS_STRUCTURE = "br,div,p,li,tr,button,script,style,[hidden],[style*=none]"


def body_of(tree: Tree) -> LexborNode:
    """The page's <body>. A frameset has none, and gets an empty one."""
    return tree.body or tree.create_node("body")


def read(
    root: LexborNode,
    ignored: Container[int],
    *,
    verbatim: bool = False,
    chosen: Container[int] = (),
    unhidden: Container[int] = (),
    skips_menus: bool = False,
) -> Outline:
    """Turn the visible text under `root` into an outline. Elements are given by their `mem_id`.

    The `ignored` are not read, and the `unhidden` are read though hidden. If any are `chosen`, the lines outside them
    are dropped. With `verbatim`, navigation and controls are read too. With `skips_menus`, large menus are not.
    """
    walk = _Walk(root, ignored, verbatim, chosen, unhidden, skips_menus)
    if root.mem_id not in ignored:
        walk.read_children(root)
    return walk.finish()


class _Walk:
    """The state of one walk: the outline so far, the line being put together, and the elements that are open."""

    def __init__(
        self,
        root: LexborNode,
        ignored: Container[int],
        verbatim: bool,
        chosen: Container[int],
        unhidden: Container[int],
        skips_menus: bool,
    ) -> None:
        self.ignored = ignored
        self.verbatim = verbatim
        self.chosen = chosen
        self.has_selectors = bool(ignored or chosen)
        self.unhidden = unhidden
        self.kinds_to_skip = _INVISIBLE if verbatim else _INVISIBLE | _NOT_READ
        self.skips_menus = skips_menus
        self.box = Box(root, "body", 0, None, 0, 0)
        self.page = Outline(boxes=[self.box])
        # The line so far, and how many of its characters are in links and in named inline elements.
        self.pieces: list[str] = []
        self.href = ""
        self.link_chars = 0
        self.named_chars = 0
        self.named_kinds = 0
        # Each open element, with its display and its recorded inline kinds.
        self.stack: list[tuple[LexborNode, int, int]] = []
        self.open_links = 0
        self.open_named = 0
        self.open_menus = 0
        self.is_in_chosen = any(outer.mem_id in chosen for outer in (root, root.parent) if outer)

    def read_children(self, root: LexborNode) -> None:
        """Visit every node under `root`, in source order."""
        pieces, stack = self.pieces, self.stack
        node = root.first_child
        while True:
            if node is None:
                if not stack:
                    return
                node = self._close_element()
            elif node.tag_id == _TEXT_NODE:
                text = node.text_content or ""
                if pieces or not text.isspace():
                    pieces.append(text)
                    if self.open_links:
                        self.link_chars += len(text.strip())
                    if self.open_named:
                        self.named_chars += len(text.strip())
                node = node.next
            else:
                node = self._visit_element(node)

    def finish(self) -> Outline:
        """Close the body, and return the outline."""
        self._end_line()
        page = self.page
        self.box.end = len(page.lines)
        self.box.after = len(page.boxes)
        page.named = [box for box in page.boxes if box.kinds]
        page.restore()
        if self.chosen and not self.is_in_chosen:
            page.drop_outside([box for box in page.boxes if box.kinds & _CHOSEN], "outside the content selector")
        return page

    def _visit_element(self, node: LexborNode) -> LexborNode | None:
        """Skip an element or open it, and return the node to visit next."""
        tag = node.tag or ""
        display = _DISPLAY.get(tag, _INLINE)
        if display == _NO_TEXT:
            if tag == "textarea":
                self.page.textareas.append(self.box)
            elif tag == "input" and (name := name_of_blank_field(node.attributes)):
                self.page.inputs.append((len(self.page.lines), self.box, name))
            elif tag == "template":
                self.page.templates.append(node)
            return node.next

        attributes = node.attributes
        kinds = 0
        if attributes:
            classes = attributes.get("class")
            if classes:
                kinds = kinds_of(classes[:LONGEST_NAMES])
            if not TELLING_ATTRIBUTES.isdisjoint(attributes):
                kinds |= kinds_by_attribute(tag, attributes)
        if tag in TELLING_TAGS:
            kinds |= kinds_by_tag(tag, attributes)
        if not kinds and not self.has_selectors:
            if display == _BLOCK:
                child = node.first_child
                return self._open_block(node, tag, 0, child) if child is not None or self.pieces else node.next
            if display == _INLINE:
                return self._open_plain_inline(node)
        return self._visit_marked_element(node, tag, display, kinds, attributes)

    def _open_plain_inline(self, node: LexborNode) -> LexborNode | None:
        """Most inline elements hold one piece of text at most, and need no place on the stack."""
        child = node.first_child
        if child is None:
            return node.next
        only_text = not (self.open_links or self.open_named) and child.next is None and child.text_content
        if only_text:
            self.pieces.append(only_text)
            return node.next
        self.stack.append((node, _INLINE, 0))
        return child

    def _visit_marked_element(
        self, node: LexborNode, tag: str, display: int, kinds: int, attributes: Attributes
    ) -> LexborNode | None:
        """Skip or open an element that its tag, its names or a selector may single out."""
        if kinds & names.PAGER:
            self.page.is_paginated = True

        reason = ""
        if self.ignored and node.mem_id in self.ignored:
            reason = "matches the ignore selector"
        elif (against := self._kinds_against_reading(kinds)) and node.mem_id not in self.unhidden:
            reason = reason_to_skip(node, against)
            if not reason:
                # It wraps the content. Looking into each of a nest of such wrappers would take quadratic time.
                self.kinds_to_skip &= ~(kinds & _NOT_READ)
        elif display == _LINK:
            href = attributes.get("href") if tag == "a" else ""
            if href is None:
                display = _INLINE
            elif kinds or href[:1] == "#":
                reason = self._reason_to_skip_link(node, href, kinds)
        elif display == _BUTTON:
            reason = self._reason_to_skip_button(node)
        elif kinds & names.SITE_MENU and display == _BLOCK:
            reason = self._reason_to_skip_menu(node)
        if reason:
            self._skip(node, display, kinds, reason)
            return node.next

        child = node.first_child
        if display == _INLINE and not (kinds or self.chosen):
            return self._open_plain_inline(node)
        if display == _BREAK:
            self._end_line()
            return node.next

        if self.chosen and not self.is_in_chosen and node.mem_id in self.chosen:
            self.is_in_chosen = True
            return self._open_block(node, tag, kinds | _CHOSEN, child)
        is_named_custom_element = kinds and "-" in tag
        if display in (_BLOCK, _CODE) or is_named_custom_element:
            return self._open_block(node, tag, kinds, child)

        if display == _LINK:
            self.open_links += 1
            if not self.link_chars:
                self.href = attributes.get("href") or ""
        recorded = kinds & _RECORDED_INLINE
        if recorded:
            self.open_named += 1
            self.named_kinds |= recorded
        self.stack.append((node, display, recorded))
        return child

    def _kinds_against_reading(self, kinds: int) -> int:
        """A closed tab is read, as closed <details> are: one click shows it."""
        return kinds & self.kinds_to_skip & (~_INVISIBLE if kinds & names.PANEL else kinds)

    def _reason_to_skip_link(self, link: LexborNode, href: str, kinds: int) -> str:
        if href.startswith("#") and not self.open_links and link.text(deep=False).strip() in _PERMALINK_SIGNS:
            return "a permalink sign"
        if kinds & names.BUTTON and not self.verbatim and not self.pieces and self._is_command(link):
            return "a button"
        return ""

    def _reason_to_skip_button(self, button: LexborNode) -> str:
        if self.verbatim or self.box.tag in HEADINGS:
            return ""
        return "a button" if self._is_command(button) else ""

    def _reason_to_skip_menu(self, menu: LexborNode) -> str:
        """A menu that is read is read whole, so that the rules can judge it as one."""
        return LARGE_MENU if self.skips_menus and not self.open_menus and is_large_menu(menu) else ""

    def _is_command(self, button: LexborNode) -> bool:
        """Whether a button only gives an order. Long labels, questions and figures (a size, a price) are content."""
        if len(self.stack) > _DEEPEST_BUTTON:
            return False
        label = button.text().strip()
        return len(label) < _LONG_LABEL and not label.endswith("?") and not any(map(str.isdigit, label))

    def _skip(self, node: LexborNode, display: int, kinds: int, reason: str) -> None:
        """Record an element that is not read. A visible block still ends the line before it."""
        if display == _BLOCK and self.pieces and not kinds & _INVISIBLE:
            self._end_line()
        self.page.skipped.append((len(self.page.lines), node, reason))

    def _open_block(self, node: LexborNode, tag: str, kinds: int, child: LexborNode | None) -> LexborNode | None:
        """Start a box, and return the first node in it that is still to be read."""
        if self.pieces:
            self._end_line()
        boxes = self.page.boxes
        self.box = Box(node, tag, kinds, self.box, len(boxes), len(self.page.lines))
        boxes.append(self.box)
        if kinds & names.SITE_MENU:
            self.open_menus += 1
        self.stack.append((node, _BLOCK, 0))
        if tag == "pre" and not (self.ignored or self.chosen or self.open_links) and _is_highlighted_code(self.box):
            # Lexbor joins its many spans far faster than the walk would.
            self.pieces.append(node.text())
            return None
        return child

    def _close_element(self) -> LexborNode | None:
        """Close the innermost open element, and return the node after it. A box without text is forgotten."""
        node, display, recorded = self.stack.pop()
        if display == _BLOCK:
            if self.pieces:
                self._end_line()
            box, boxes = self.box, self.page.boxes
            box.end = len(self.page.lines)
            if box.end == box.start:
                boxes.pop()
            box.after = len(boxes)
            if box.kinds & names.SITE_MENU:
                self.open_menus -= 1
            if self.is_in_chosen and box.kinds & _CHOSEN:
                self.is_in_chosen = False
            self.box = box.parent or box
        elif display == _LINK:
            self.open_links -= 1
            if not self.link_chars:
                self.page.empty_links.append(len(self.page.lines))
        if recorded:
            self.open_named -= 1
        return node.next

    def _end_line(self) -> None:
        """Add the pieces to the outline as one line, unless they are blank."""
        line = "".join(self.pieces).strip()
        self.pieces.clear()
        if line:
            page = self.page
            if "  " in line or "\t" in line:
                line = " ".join(line.split())
            if self.link_chars and self.href:
                page.hrefs[len(page.lines)] = self.href
            if self.named_chars:
                page.inline[len(page.lines)] = (self.named_kinds, self.named_chars)
            page.lines.append(line.replace("\n", " "))
            page.linked.append(self.link_chars if self.link_chars < len(line) else len(line))
            page.owners.append(self.box)
        self.link_chars = self.named_chars = self.named_kinds = 0


def _is_highlighted_code(pre: Box) -> bool:
    """Whether a <pre> holds several nodes, none of which breaks a line or is left out."""
    first = pre.node.first_child
    if first is None or first.next is None:
        return False
    if pre.parent is None or pre.parent.tag == "pre":
        return False
    return pre.node.css_first(_HAS_STRUCTURE) is None
