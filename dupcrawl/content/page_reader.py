"""Takes a page through all stages at once. A body that comes again, as under a tracking parameter, is read once."""

from collections import OrderedDict
from typing import NamedTuple

from xxhash import xxh3_128_intdigest

from dupcrawl.content.extraction.page.address import Address, address_of
from dupcrawl.content.parsing.html import Tree, parse
from dupcrawl.content.stages import PageItem, Stages
from dupcrawl.model import Reading, Text

_CHARACTERS_REMEMBERED = 2_000_000  # each takes about four bytes
_LEAST_CHARACTERS = 500  # what an entry is counted as, for all that it holds besides its text


class ReadPage(NamedTuple):
    reading: Reading
    text: Text | None
    raw_text: str


class PageReader:
    def __init__(self, stages: Stages) -> None:
        self._stages = stages
        self._remembered: OrderedDict[tuple[int, Address], ReadPage] = OrderedDict()
        self._room = _CHARACTERS_REMEMBERED

    def read(self, html: bytes, url: str, tree: Tree | None = None) -> ReadPage:
        key = (xxh3_128_intdigest(html), address_of(url))
        if key in self._remembered:
            self._remembered.move_to_end(key)
            return self._remembered[key]
        page = self._read_anew(tree or parse(html), url)
        # A user's extractor is told the whole URL, and the links of a list's items are resolved against it.
        if self._stages.has_built_in_extractor and not (page.reading.teasers or page.reading.items):
            self._remember(key, page)
        return page

    def _read_anew(self, tree: Tree, url: str) -> ReadPage:
        stages = self._stages
        page: PageItem = {"page_url": url, "tree": tree}
        for stage in (stages.remove_boilerplate, stages.normalize, stages.fingerprint, stages.sign):
            stage(page)
        return ReadPage(*stages.records(page), raw_text=page["extraction"].text)

    def _remember(self, key: tuple[int, Address], page: ReadPage) -> None:
        self._remembered[key] = page
        self._room -= _size(page)
        while self._room < 0:
            _, oldest = self._remembered.popitem(last=False)
            self._room += _size(oldest)


def _size(page: ReadPage) -> int:
    return max(len(page.raw_text), _LEAST_CHARACTERS)
