"""The one HTML5 parse of a page, and the check that it is affordable.

Tree building is quadratic in depth and in attributes, and copies unclosed formatting elements into each later block,
so a few kilobytes can cost gigabytes. The parser cannot be interrupted, so its stack is estimated beforehand.
"""

import re
from collections import Counter, defaultdict

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from dupcrawl import limits
from dupcrawl.content.parsing.nesting import proper_depth

Tree = LexborHTMLParser


def _names(names: bytes) -> frozenset[bytes]:
    return frozenset(names.split())


_TAG = re.compile(
    rb"<(?:!--.*?(?:-->|\Z)|(script|style|textarea|title|noscript)(?=[\s/>]).*?(?:</\1|\Z)"
    rb"""|(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+)>?)""",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(rb"""([^\s/=]++)(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
_STYLED = re.compile(rb"<(?=[biusetcfnBIUSETCFN])(?i:b|i|u|s|em|tt|big|code|font|nobr|small|strike|strong)[\s/][^>]*+")
_HEAVY_LINK = re.compile(rb"<[aA]\s[^<>]{8000}")
_QUICK_BYTES = 3 * limits.MIB
_USUAL_DEPTH = 64
_QUICK_TAG_BYTES = 20_000
_FORMATTING = _names(b"a b i u s em tt big code font nobr small strike strong")
_VOID = _names(b"area base body br col embed head hr html image img input link meta param source track wbr")
_TABLE_PARTS = _names(b"caption colgroup tbody td tfoot th thead tr")
_SCOPES = _names(b"applet caption marquee object table td template th")
_BLOCKS = _names(
    b"address article aside blockquote center dd details dir div dl dt fieldset figcaption figure footer form "
    b"h1 h2 h3 h4 h5 h6 header hgroup li listing main menu nav ol p pre section summary ul"
)
_SPECIAL = _BLOCKS | _SCOPES | _TABLE_PARTS | {b"button", b"select"}
_ENDED_BY = {
    **{name: (name,) for name in (b"a", b"li", b"option", b"optgroup", b"tr", b"tbody", b"button", b"nobr")},
    **dict.fromkeys((b"td", b"th"), (b"td", b"th")),
    **dict.fromkeys((b"dd", b"dt"), (b"dd", b"dt")),
}
_ITEMS = _names(b"li dd dt")
_IDENTICAL_COPIES = 3  # the parser forgets further formatting elements that are alike
_ELEMENT_BYTES = 200
_MOST_STACK_STEPS = 300_000_000


def parse(html: str | bytes) -> Tree:
    """Build the tree as a browser with scripting on does. Bytes must be UTF-8."""
    # Mutation events take quadratic time over the options of a select.
    return LexborHTMLParser(html, scripting=True, options=LexborDocumentOptions.WO_EVENTS)


def excess_of(html: bytes) -> str | None:
    """The limit that this markup breaks, if any."""
    tags = html.count(b"<")
    if tags > limits.TAGS:
        return f"over {limits.TAGS:,} tags"
    if _is_plainly_affordable(html, tags):
        return None
    stack, names, steps, text_at = _Stack(), set[bytes](), 0, 0
    for tag in _TAG.finditer(html):
        if stack.unclosed and tag.start() > text_at:
            stack.reopen()
        text_at = tag.end()
        if not tag[3]:
            continue
        name, attributes = tag[3].lower(), tag[4]
        if tag[2]:
            stack.close(name)
        else:
            stack.open(name, attributes)
        own = _ATTRIBUTE.findall(attributes) if attributes else []
        names.update(own, (name,))
        steps += len(stack.elements) + len(own) ** 2
        if len(stack.elements) > limits.NESTING:
            return f"elements nested over {limits.NESTING:,} deep"
        if len(names) > limits.NAMES:
            return f"over {limits.NAMES:,} different names of tags and attributes"
        if stack.copied > limits.COPIED_BYTES:
            return "too many formatting elements that are never closed"
        if steps > _MOST_STACK_STEPS:
            return "too many deeply nested elements or attributes on one tag"
    return None


def _is_plainly_affordable(html: bytes, tags: int) -> bool:
    """A quick test that nearly every real page passes."""
    if len(html) > _QUICK_BYTES or _HEAVY_LINK.search(html):
        return False
    for at in range(0, len(html) - _QUICK_TAG_BYTES, _QUICK_TAG_BYTES):
        is_unbroken = html.find(b">", at, at + _QUICK_TAG_BYTES) < 0
        if is_unbroken and html.rfind(b"<", 0, at + 1) > html.rfind(b">", 0, at):
            return False
    if tags <= limits.NESTING:
        styled = sum(len(tag) + _ELEMENT_BYTES for tag in set(_STYLED.findall(html)))
        if _IDENTICAL_COPIES * styled * tags <= limits.COPIED_BYTES:
            return True
    return (proper_depth(html, _VOID) or limits.NESTING) <= _USUAL_DEPTH


class _Stack:
    """The parser's open elements, by the main rules for implied and ignored end tags."""

    def __init__(self) -> None:
        self.elements: list[tuple[bytes, bytes]] = []
        self.unclosed: list[tuple[bytes, bytes]] = []  # formatting elements that the next text is wrapped in again
        self.copied = 0
        self._places: defaultdict[bytes, list[int]] = defaultdict(lambda: [-1])
        self._scopes, self._special, self._lists = [-1], [-1], [-1]

    def open(self, name: bytes, attributes: bytes) -> None:
        for ended in _ENDED_BY.get(name, ()):
            if name not in _ITEMS or self._places[ended][-1] >= self._lists[-1]:
                self.close(ended)
        if name in _BLOCKS:
            self.close(b"p")
        elif self.unclosed and name not in _SPECIAL:
            self.reopen()
        is_foreign = max(self._places[b"svg"][-1], self._places[b"math"][-1]) >= 0 or name in (b"svg", b"math")
        if name not in _VOID and not (is_foreign and attributes.endswith(b"/")):
            self._push(name, attributes)

    def close(self, name: bytes) -> None:
        if name in _FORMATTING and any(name == other for other, _ in self.unclosed):
            del self.unclosed[max(at for at, (other, _) in enumerate(self.unclosed) if other == name)]
            return
        at = self._places[name][-1]
        if name == b"table" or name in _TABLE_PARTS:
            barrier = self._places[b"table"][-1]
        else:
            barrier = (self._scopes if name in _SPECIAL or name in _FORMATTING else self._special)[-1]
        if at < max(0, barrier):
            return
        inner = [self._pop() for _ in range(len(self.elements) - at)][-2::-1]
        if name in _SCOPES or name in _TABLE_PARTS:
            self.unclosed = []
        elif inner:
            self._keep(inner, are_blocks_kept=name in _FORMATTING)

    def reopen(self) -> None:
        for name, attributes in self.unclosed:
            self._push(name, attributes)
        self.unclosed = []

    def _keep(self, inner: list[tuple[bytes, bytes]], are_blocks_kept: bool) -> None:
        alike: Counter[tuple[bytes, bytes]] = Counter()
        for element in inner:
            alike[element] += 1
            if are_blocks_kept and element[0] in _SPECIAL:
                self._push(*element)
            elif element[0] in _FORMATTING and alike[element] <= _IDENTICAL_COPIES:
                self.unclosed.append(element)
            else:
                continue
            self.copied += len(element[1]) + _ELEMENT_BYTES

    def _push(self, name: bytes, attributes: bytes) -> None:
        at = len(self.elements)
        self.elements.append((name, attributes))
        self._places[name].append(at)
        if name in _SPECIAL:
            self._special.append(at)
            if name in _SCOPES:
                self._scopes.append(at)
            if name not in (b"address", b"div", b"p"):
                self._lists.append(at)

    def _pop(self) -> tuple[bytes, bytes]:
        element = self.elements.pop()
        at = self._places[element[0]].pop()
        for places in (self._special, self._scopes, self._lists):
            if places[-1] == at:
                places.pop()
        return element
