"""A model of the HTML5 parser's stack of open elements, which builds no tree."""

from collections import Counter, defaultdict

# A tag's name and its attributes, as they are written.
Element = tuple[bytes, bytes]


def _names(names: bytes) -> frozenset[bytes]:
    return frozenset(names.split())


_FORMATTING = _names(b"a b i u s em tt big code font nobr small strike strong")
_VOID = _names(b"area base body br col embed head hr html image img input link meta param source track wbr")
_TABLE_PARTS = _names(b"caption colgroup tbody td tfoot th thead tr")
_SCOPES = _names(b"applet caption marquee object table td template th")
_BLOCKS = _names(
    b"address article aside blockquote center dd details dir div dl dt fieldset figcaption figure footer form "
    b"h1 h2 h3 h4 h5 h6 header hgroup li listing main menu nav ol p pre section summary ul"
)
_SPECIAL = _BLOCKS | _SCOPES | _TABLE_PARTS | {b"button", b"select"}
# The open elements that a start tag ends.
_ENDED_BY = {
    **{name: (name,) for name in (b"a", b"li", b"option", b"optgroup", b"tr", b"tbody", b"button", b"nobr")},
    **dict.fromkeys((b"td", b"th"), (b"td", b"th")),
    **dict.fromkeys((b"dd", b"dt"), (b"dd", b"dt")),
}
_HTML_INSIDE_FOREIGN = _names(b"foreignobject desc title mi mo mn ms mtext")
_ENDS_FOREIGN = _names(
    b"b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing menu meta "
    b"nobr ol p pre ruby s small span strong strike sub sup table tt u ul var"
)
_ITEMS = _names(b"li dd dt")
IDENTICAL_COPIES = 3  # the parser forgets further formatting elements that are alike
ELEMENT_BYTES = 200
_NOWHERE = -1


class OpenElements:
    """The parser's open elements, by the main rules for implied and ignored end tags."""

    def __init__(self) -> None:
        self.elements: list[Element] = []
        self.unclosed: list[Element | None] = []  # formatting elements that the next text is wrapped in again
        self._unclosed_places: defaultdict[bytes, list[int]] = defaultdict(list)
        self.copied = 0  # bytes
        # Positions in `elements`: by name, and of the elements that stop an end tag or a new list item.
        self._places: defaultdict[bytes, list[int]] = defaultdict(lambda: [_NOWHERE])
        self._scopes = [_NOWHERE]
        self._special = [_NOWHERE]
        self._lists = [_NOWHERE]

    @property
    def is_in_foreign(self) -> bool:
        """Whether tags are now read as SVG or MathML, where none is void or ends another."""
        root = max(self._places[b"svg"][-1], self._places[b"math"][-1])
        return root != _NOWHERE and all(self._places[name][-1] < root for name in _HTML_INSIDE_FOREIGN)

    def open(self, name: bytes, attributes: bytes) -> None:
        while name in _ENDS_FOREIGN and self.is_in_foreign:
            self._pop()
        if not self.is_in_foreign:
            self._open_in_html(name, attributes)
        elif not attributes.endswith(b"/"):
            self._push(name, attributes)

    def _open_in_html(self, name: bytes, attributes: bytes) -> None:
        for ended in _ENDED_BY.get(name, ()):
            if name not in _ITEMS or self._places[ended][-1] >= self._lists[-1]:
                self.close(ended)
        if name in _BLOCKS:
            self.close(b"p")
        elif self.unclosed and name not in _SPECIAL:
            self.reopen()
        is_foreign = name in (b"svg", b"math")
        if name not in _VOID and not (is_foreign and attributes.endswith(b"/")):
            self._push(name, attributes)

    def close(self, name: bytes) -> None:
        if self._unclosed_places.get(name):
            self.unclosed[self._unclosed_places[name].pop()] = None
            return
        at = self._places[name][-1]
        if name == b"table" or name in _TABLE_PARTS:
            barrier = self._places[b"table"][-1]
        elif name in _SPECIAL or name in _FORMATTING:
            barrier = self._scopes[-1]
        else:
            barrier = self._special[-1]
        if at == _NOWHERE or at < barrier:
            return
        inner = self.elements[at + 1 :]
        while len(self.elements) > at:
            self._pop()
        if name in _SCOPES or name in _TABLE_PARTS:
            self._forget_unclosed()
        elif inner:
            self._keep(inner, are_blocks_kept=name in _FORMATTING)

    def reopen(self) -> None:
        """Open the unclosed formatting elements again, as the parser does before text."""
        for name, attributes in filter(None, self.unclosed):
            self._push(name, attributes)
        self._forget_unclosed()

    def _forget_unclosed(self) -> None:
        self.unclosed.clear()
        self._unclosed_places.clear()

    def _keep(self, inner: list[Element], are_blocks_kept: bool) -> None:
        """Carry on the elements that an end tag cut off, and count the bytes of their copies."""
        alike: Counter[Element] = Counter()
        for element in inner:
            alike[element] += 1
            if are_blocks_kept and element[0] in _SPECIAL:
                self._push(*element)
            elif element[0] in _FORMATTING and alike[element] <= IDENTICAL_COPIES:
                self._unclosed_places[element[0]].append(len(self.unclosed))
                self.unclosed.append(element)
            else:
                continue
            self.copied += len(element[1]) + ELEMENT_BYTES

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

    def _pop(self) -> None:
        name, _ = self.elements.pop()
        at = self._places[name].pop()
        for places in (self._special, self._scopes, self._lists):
            if places[-1] == at:
                places.pop()
