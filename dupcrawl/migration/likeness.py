"""Guesses the new page for an old one whose text does not tell: by the items it lists, its title and its URL."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from heapq import nlargest
from typing import NamedTuple
from urllib.parse import unquote

from dupcrawl.content.shingles import words
from dupcrawl.migration.pages import Page
from dupcrawl.urls import path_and_query, split

_ITEMS, _TITLE, _URL = "items", "title", "URL"
_IMPORTANCE = {_ITEMS: 3, _TITLE: 2, _URL: 2}
_MOST_HOLDERS = 50  # a commoner word or item names no candidates
_CANDIDATES = 10
_ALIKE = 0.5
_EXTENSION = re.compile(r"(?:/index)?\.(?:[sx]?html?|php|aspx?|jsp|cfm)\b")

Marks = Collection[Hashable]


class Guess(NamedTuple):
    page: Page
    score: float
    alike: list[str]  # which of items, title and URL


def url_words(url: str) -> set[bytes]:
    return set(words(_EXTENSION.sub("", unquote(path_and_query(url)).lower()).replace("_", " ")))


def _title_words(page: Page) -> set[bytes]:
    return set(words(page.title.lower()))


class _Trait:
    """One way to compare pages. A mark that is common on either site, such as the site's name, weighs little."""

    def __init__(self, old: Iterable[Marks], new: Iterable[Marks]) -> None:
        self._weights: dict[Hashable, float] = {}
        for side in (old, new):
            counts: Counter[Hashable] = Counter()
            pages = 0
            for marks in side:
                counts.update(marks)
                pages += 1
            for mark, count in counts.items():
                weight = math.log((pages + 1) / count)
                self._weights[mark] = min(weight, self._weights.get(mark, weight))

    def weigh(self, marks: Iterable[Hashable]) -> float:
        return math.fsum(map(self._weights.__getitem__, marks))

    def likeness(self, a: set[Hashable], b: set[Hashable]) -> float:
        """Dice's coefficient."""
        return 2 * self.weigh(a & b) / (self.weigh(a) + self.weigh(b)) if a and b else 0.0


class Likeness:
    """`items` has the lists of both sites, each with the new pages that it presents. Guesses are among `targets`."""

    def __init__(
        self, old: Collection[Page], new: Collection[Page], targets: Iterable[Page], items: Mapping[Page, set[Page]]
    ) -> None:
        self._items = items
        self._traits = {
            _ITEMS: _Trait(*((items[page] for page in side if page in items) for side in (old, new))),
            _TITLE: _Trait(map(_title_words, old), map(_title_words, new)),
            _URL: _Trait(*((url_words(page.url) for page in side) for side in (old, new))),
        }
        self._targets = {page: self._marks(page) for page in targets}
        self._by_path = {path_and_query(page.url): page for page in reversed(self._targets)}
        self._holders: dict[tuple[str, Hashable], list[Page]] = defaultdict(list)
        for page, marks in self._targets.items():
            for name in self._traits:
                for mark in marks[name]:
                    self._holders[name, mark].append(page)

    def _marks(self, page: Page) -> dict[str, set[Hashable]]:
        return {_ITEMS: {*self._items.get(page, ())}, _TITLE: {*_title_words(page)}, _URL: {*url_words(page.url)}}

    def guess(self, page: Page) -> Guess | None:
        marks = self._marks(page)
        votes: dict[Page, list[float]] = defaultdict(list)
        for name, trait in self._traits.items():
            whole = trait.weigh(marks[name])
            for mark in marks[name]:
                if len(holders := self._holders.get((name, mark), ())) <= _MOST_HOLDERS:
                    vote = _IMPORTANCE[name] * trait.weigh([mark]) / whole
                    for holder in holders:
                        votes[holder].append(vote)
        # Sets have no fixed order, so sums are exact and ties go by the URL.
        likely = nlargest(_CANDIDATES, votes, lambda other: (math.fsum(votes[other]), -len(other.url), other.url))
        # A filtered list is nearer to its plain list than its URL's words say.
        in_place = self._by_path.get(path_and_query(page.url)) or self._by_path.get(split(page.url).path)
        guesses = (self._compare(marks, other, other is in_place) for other in filter(None, [in_place, *likely]))
        return max((guess for guess in guesses if guess.alike), key=lambda guess: guess.score, default=None)

    def _compare(self, marks: dict[str, set[Hashable]], other: Page, is_in_place: bool) -> Guess:
        theirs = self._targets[other]
        likeness = {name: self._traits[name].likeness(marks[name], theirs[name]) for name in marks if marks[name]}
        if is_in_place:
            likeness[_URL] = 1.0
        score = sum(_IMPORTANCE[name] * likeness[name] for name in likeness) / sum(
            map(_IMPORTANCE.__getitem__, likeness)
        )
        return Guess(other, score, [name for name in likeness if likeness[name] >= _ALIKE])
