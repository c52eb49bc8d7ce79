"""Tells the sentences that a site puts beside every description, such as a delivery note, from a shared description.

Both stand on several pages. But pages with a stock phrase have rarer prose too, which is what they are about.
"""

import re

import numpy as np
from xxhash import xxh3_64_intdigest

from dupcrawl.analysis.similarity.arrays import pack, run_lengths, run_starts
from dupcrawl.analysis.similarity.corpus import Ints

SENTENCE = np.dtype([("key", "u8"), ("text", "u4"), ("length", "u4")])

_FEWEST_HOLDERS = 3
_SUBSTANTIAL_SHARE = 0.25  # of a page's prose
# A sentence on this many of the pages with a layout is a stock phrase however little else they say.
_COMMON_SHARE = 0.3
_FEWEST_COMMON = 6
_FIGURE = re.compile(r"[0-9][0-9.,]*")


def sentence_key(sentence: str) -> int:
    """The same for sentences that differ only in a price or a count."""
    return xxh3_64_intdigest(_FIGURE.sub("0", sentence).encode())


def find_stock_phrases(parts: list[Ints], layout_sizes: Ints) -> Ints:
    """Their keys. `parts` have each text's distinct sentences, and `layout_sizes` how many texts are built like each.

    A text lies in one part. Only the keys are ever joined, since a large site has tens of millions of sentences.
    """
    keys, holders = _repeated_keys(parts)
    if not len(keys):
        return keys
    votes = np.zeros(len(keys), np.int64)
    for sentences in parts:
        numbers = np.searchsorted(keys, sentences["key"]) % len(keys)
        is_repeated = keys[numbers] == sentences["key"]
        holder_counts = np.where(is_repeated, holders[numbers], 1)
        rarer_share = _share_of_rarer_prose(sentences, holder_counts)
        is_common = holder_counts >= np.maximum(_FEWEST_COMMON, _COMMON_SHARE * layout_sizes[sentences["text"]])
        is_beside_own_prose = (rarer_share >= _SUBSTANTIAL_SHARE) | (is_common & (rarer_share > 0))
        np.add.at(votes, numbers[is_repeated & is_beside_own_prose], 1)
    return np.asarray(keys[(holders >= _FEWEST_HOLDERS) & (2 * votes > holders)])


def _repeated_keys(parts: list[Ints]) -> tuple[Ints, Ints]:
    """The keys that several texts have, sorted, and how many have each."""
    keys = np.concatenate([sentences["key"] for sentences in parts])
    keys.sort()
    repeats = keys[1:][keys[1:] == keys[:-1]]
    starts = run_starts(repeats)
    return repeats[starts], 1 + run_lengths(starts, len(repeats))


def _share_of_rarer_prose(sentences: Ints, holder_counts: Ints) -> Ints:
    """For each sentence, how much of its text is in sentences that at most half as many texts have."""
    texts = sentences["text"].astype(np.int64)
    by_rarity = pack(texts, holder_counts)
    order = np.argsort(by_rarity)
    by_rarity = by_rarity[order]
    length_before = np.concatenate(([0], np.cumsum(sentences["length"][order], dtype=np.int64)))

    def length_up_to(bounds: Ints) -> Ints:
        return np.asarray(length_before[np.searchsorted(by_rarity, bounds, "right")])

    start = length_up_to(pack(texts, 0))
    rarer = length_up_to(pack(texts, holder_counts // 2)) - start
    whole = length_up_to(pack(texts + 1, 0)) - start
    return np.asarray(rarer / whole)
