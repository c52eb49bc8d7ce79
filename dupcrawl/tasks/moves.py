"""How a copy's URL leads to that of the page it repeats, and the direction that the whole site takes."""

import re
from collections import Counter, defaultdict
from itertools import takewhile
from typing import NamedTuple

from dupcrawl.analysis.duplicates.clusters import ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Visit
from dupcrawl.urls import differences as ways
from dupcrawl.urls import split, without_query
from dupcrawl.urls.names import segments_of

# The kinds of move, besides the respellings.
QUERY = "query"
VERSION = "version"
LANGUAGE = "language"
FOLDER = "folder"  # /old/* to /new/*, either of which may be no folder
SUFFIX = "suffix"  # */old to */new
ENDING = "ending"  # *-old to *-new, in the last segment
ANY_FOLDER = "any folder"  # /CATEGORY/* to another path with the same end
PATTERN = "pattern"  # from one URL pattern or script, to wherever
# Of several respellings in one URL, the first names its move.
_RESPELLINGS = (ways.SCHEME, ways.HOST, ways.DOUBLE_SLASH, ways.INDEX_FILE, ways.EXTENSION, ways.LETTER_CASE)
# A general move covers whatever a particular one does, so it must cover far more to be the better explanation.
_WEIGHTS = {ANY_FOLDER: 0.4, PATTERN: 0.15}
MOST_PATTERNS = 30
LARGEST_COMPARED = 40  # in a larger group of similar pages, any two differ by some swap of names
_WORD_BREAK = re.compile(r"(?=[-_.~])")
_NUMBER = re.compile("[0-9]+")


class Move(NamedTuple):
    kind: str
    old: str = ""
    new: str = ""

    def reversed(self) -> "Move":
        return Move(self.kind, self.new, self.old)


def moves_between(page: Visit, target: Visit, facts: Facts) -> list[Move]:
    """The moves that would explain a pair, the most particular first. Which does depends on what else follows it."""
    sections, found = facts.sections, facts.parameters.differences(page.url, target.url)
    if ways.DIFFERENT_PATH not in found:
        is_query = not found <= ways.RESPELLINGS
        return [Move(QUERY) if is_query else respelling(page.url, target.url)]
    language, other_language = sections.language_folder(page.url), sections.language_folder(target.url)
    own, other = (segments_of(sections.without_language(visit.url)) for visit in (page, target))
    if language != other_language and own == other:
        return [Move(LANGUAGE, language.name if language else "", other_language.name if other_language else "")]
    version, other_version = sections.version(page.url), sections.version(target.url)
    if version and sections.currency(page.url) < sections.currency(target.url):
        return [Move(VERSION)]
    if other_version and sections.without_version(page.url) == sections.without_version(target.url):
        return [Move(VERSION, "current", "other")]  # the user prefers it
    is_script = "?" in page.url and without_query(page.url) == without_query(target.url)
    moves = [] if is_script else _path_moves(own, other, page, facts)
    return [*moves, Move(PATTERN, facts.patterns.of(page) or "")]


def respelling(url: str, target: str) -> Move:
    found = ways.differences(url, target)
    kind = next((kind for kind in _RESPELLINGS if kind in found), ways.TRAILING_SLASH)
    return Move(kind, ways.spelling(url, kind), ways.spelling(target, kind))


def _path_moves(own: list[str], other: list[str], page: Visit, facts: Facts) -> list[Move]:
    _, old, new, tail = _cut(own, other)
    swap = "/".join(map(_shape, old)), "/".join(map(_shape, new))
    if not tail:
        if len(old) == len(new) == 1:
            start, old_words, new_words, _ = _cut(_WORD_BREAK.split(old[0]), _WORD_BREAK.split(new[0]))
            if start and not (old_words and new_words):
                return [Move(ENDING, *(_NUMBER.sub("*", "".join(words)) for words in (old_words, new_words)))]
        if old and new:  # it may be the top page of a folder that moves
            return [Move(FOLDER, *swap), Move(SUFFIX, *swap)]
        return [Move(SUFFIX, *swap)]
    folder_url = "/".join([split(page.url).origin, *segments_of(page.url)[: -len(tail)]])
    is_category = bool(old) and not new and facts.site.page_at(folder_url) in facts.site.listings
    return [Move(ANY_FOLDER)] if is_category else [Move(FOLDER, *swap), Move(ANY_FOLDER)]


def _shape(segment: str) -> str:
    return "*" if segment.isdigit() else segment


def _cut(own: list[str], other: list[str]) -> tuple[list[str], list[str], list[str], list[str]]:
    """The common start of two sequences, what each has in the middle, and their common end."""
    head = _common_start(own, other)
    own, other = own[len(head) :], other[len(head) :]
    tail = _common_start(own[::-1], other[::-1])[::-1]
    return head, own[: len(own) - len(tail)], other[: len(other) - len(tail)], tail


def _common_start(own: list[str], other: list[str]) -> list[str]:
    return [pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(own, other, strict=False))]


def explain(candidates: dict[Visit, list[Move]], fewest: int) -> dict[Visit, Move]:
    """Give each page the move that explains the most pages. One that few paths follow may be chance."""
    followers = defaultdict(list)
    for page, moves in candidates.items():
        for move in moves:
            followers[move].append(page)
    explained: dict[Visit, Move] = {}
    ranked = sorted(followers, key=lambda move: (-_WEIGHTS.get(move.kind, 1) * len(followers[move]), move))
    taken = 0
    for move in ranked:
        pages = [page for page in followers[move] if page not in explained]
        paths = {page.url if move.kind == PATTERN else ways.plain_path(page.url) for page in pages}
        if len(paths) >= fewest and taken < MOST_PATTERNS:
            explained.update(dict.fromkeys(pages, move))
            taken += 1
    return explained


class Directions:
    """Each open cluster votes for the moves to its preferred URL. Where two moves are opposed, the majority's holds."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._votes: Counter[Move] = Counter()
        for cluster in facts.clusters.all:
            is_small = cluster.kind == ClusterKind.EXACT or len(cluster.members) <= LARGEST_COMPARED
            if cluster.is_open and cluster.preferred_pages and is_small:
                chosen = cluster.preferred_pages[0]
                others = (page for page in cluster.contenders if page is not chosen and facts.rivalry.competes(page))
                self._votes.update({moves_between(page, chosen, facts)[0] for page in others})
        self._has_opposition = any(self._prevails(move) and self._votes[move.reversed()] for move in self._votes)

    def choose(self, pages: list[Visit]) -> tuple[Visit, str]:
        """The page to keep, and why."""
        facts = self._facts
        for cluster in facts.clusters.of(pages[0]):
            if cluster.is_open and cluster.members == pages and cluster.preferred_pages:
                chosen, because = cluster.preferred_pages[0], cluster.preferred_because
                break
        else:
            url, because = facts.chooser.choose(pages, pages)
            chosen = facts.site.visits[url]
        passed = set()
        while self._has_opposition and len(pages) <= LARGEST_COMPARED:
            passed.add(chosen)
            onward = (
                page
                for page in pages
                if page not in passed
                and self._prevails(moves_between(chosen, page, facts)[0])
                and facts.chooser.may_replace(page, chosen)
            )
            if (page := next(onward, None)) is None:
                break
            chosen, because = page, "It has the form that most such pairs on the site keep."
        return chosen, because

    def _prevails(self, move: Move) -> bool:
        """A tie goes to the shorter form."""
        return self._votes[move] > 0 and (self._votes[move], len(move.old), move.old) > (
            self._votes[move.reversed()],
            len(move.new),
            move.new,
        )
