"""The Align step: word pairs that two texts have in common, chained into passages."""

from typing import NamedTuple

import numpy as np

from dupcrawl.analysis.rewrites.compared_text import LINK_SPAN, ComparedText
from dupcrawl.analysis.similarity.arrays import ranges
from dupcrawl.analysis.similarity.components import components
from dupcrawl.analysis.similarity.corpus import Ints

_LEAST_PASSAGE_WORDS = 5
_LONGEST_JUNK_RUN = 12
_LEAST_BRIDGED_SHARE = 0.08  # of the words of the text without junk; chance gives fewer


class Links(NamedTuple):
    """Link n says that the words `a_firsts[n]` and `a_seconds[n]` of one text are these two of the other."""

    a_firsts: Ints
    a_seconds: Ints
    b_firsts: Ints
    b_seconds: Ints

    def swapped(self) -> "Links":
        return Links(self.b_firsts, self.b_seconds, self.a_firsts, self.a_seconds)

    def only(self, chosen: Ints) -> "Links":
        return Links(*(places[chosen] for places in self))


class Alignment(NamedTuple):
    links: Links
    passages: Ints  # for each link, a number that it shares with the others of its passage


def align(a: ComparedText, b: ComparedText) -> Alignment:
    """The passages of two texts. A link is two words that are close together, and in the same order, in both."""
    close = _look_up(a.pairs.hashes, a.pairs.firsts, a.pairs.seconds, b)
    links = Links(*map(np.concatenate, zip(close, _bridges(a, b), _bridges(b, a).swapped(), strict=True)))
    return _chain(links, a, b)


def _chain(links: Links, a: ComparedText, b: ComparedText) -> Alignment:
    """Join links that share an end into passages, and drop the passages that chance could explain."""
    count = len(links.a_firsts)
    ends = np.concatenate((links.a_firsts * len(b) + links.b_firsts, links.a_seconds * len(b) + links.b_seconds))
    matches, numbers = np.unique(ends, return_inverse=True)
    passage_of = components(len(matches), numbers[:count], numbers[count:])

    # Most passages are a single link, and need no count of their distinct words.
    in_longer = np.flatnonzero(np.bincount(passage_of)[passage_of] >= _LEAST_PASSAGE_WORDS)
    places, passages = matches[in_longer] // len(b), passage_of[in_longer]
    _, distinct = np.unique(passages * len(a) + a.look_numbers[places], return_index=True)
    sizes = np.bincount(passages[distinct], a.weights[places[distinct]], len(matches))

    passage_of_link = passage_of[numbers[:count]]
    kept = np.flatnonzero(sizes[passage_of_link] >= _LEAST_PASSAGE_WORDS)
    return Alignment(links.only(kept), passage_of_link[kept])


def _look_up(hashes: Ints, firsts: Ints, seconds: Ints, other: ComparedText) -> Links:
    """Link each of these word pairs with every place where the other text has it."""
    pairs = other.pairs
    if not len(pairs.hashes):
        return _NO_LINKS
    starts = np.minimum(pairs.hashes.searchsorted(hashes), len(pairs.hashes) - 1)
    found = np.flatnonzero(pairs.hashes[starts] == hashes)
    repeats = pairs.repeats[starts[found]]
    here, there = np.repeat(found, repeats), ranges(starts[found], repeats)
    return Links(firsts[here], seconds[here], pairs.firsts[there], pairs.seconds[there])


def _bridges(text: ComparedText, other: ComparedText) -> Links:
    """Links over runs of junk: neighbours in the other text, with only words that it lacks between them in this one."""
    needed = _LEAST_BRIDGED_SHARE * len(other)
    if len(text) < len(other) + needed * LINK_SPAN:
        return _NO_LINKS
    shared = np.flatnonzero(~text.lacking_in(other))
    distances = np.diff(shared)
    gaps = np.flatnonzero((distances > LINK_SPAN) & (distances <= _LONGEST_JUNK_RUN + 1))
    firsts, seconds = shared[gaps], shared[gaps + 1]
    links = _look_up(text.pair_hashes(firsts, seconds), firsts, seconds, other)
    bridges = links.only(np.flatnonzero(links.b_seconds - links.b_firsts == 1))
    if len(np.unique(bridges.b_firsts)) < needed:
        return _NO_LINKS
    return bridges


_NO_LINKS = Links(*np.zeros((4, 0), np.int64))
