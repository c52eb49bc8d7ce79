"""Texts with a wide vocabulary, ways to rewrite them, and the search for rewrites without a store."""

import random
from itertools import accumulate, product
from pathlib import Path
from tempfile import gettempdir

import numpy as np

from dupcrawl.analysis.rewrites.search import find_rewrites
from dupcrawl.content.normalization import fingerprint
from dupcrawl.content.shingles import words
from dupcrawl.model import TextFacts

SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgklmnprstv", "aeiou")]
WORDS = ["".join(parts) for parts in random.Random(0).sample(list(product(SYLLABLES, repeat=3)), 20_000)]
CHARACTERS = [chr(code) for code in range(0x4E00, 0x4E00 + 3_000)]
_ZIPF = list(accumulate(1 / rank for rank in range(3, len(WORDS) + 3)))
_LOOKALIKES = str.maketrans("aeiops", "\u0430\u0435\u0456\u043e\u0440\u0455")


def original(seed, length=300, vocabulary=WORDS):
    """A list of words, of which some are common and most are rare."""
    return random.Random(str(seed)).choices(vocabulary, cum_weights=_ZIPF[: len(vocabulary)], k=length)


def swapped(text, share, seed=0, vocabulary=WORDS):
    rng = random.Random(f"swaps {seed}")
    places = set(rng.sample(range(len(text)), round(share * len(text))))
    return [rng.choice(vocabulary) if at in places else word for at, word in enumerate(text)]


def reordered(text, sentence=15):
    sentences = [text[at : at + sentence] for at in range(0, len(text), sentence)]
    return [word for words in random.Random(0).sample(sentences, len(sentences)) for word in words]


def with_junk(text, every, in_a_row=1, junk=WORDS):
    rng = random.Random(0)
    return [word for at in range(0, len(text), every) for word in text[at : at + every] + rng.choices(junk, k=in_a_row)]


def with_lookalikes(text):
    return [word.translate(_LOOKALIKES) if at % 3 == 0 else word for at, word in enumerate(text)]


def spintax(template, seed):
    """One page of a farm: every third word of the template is one of four."""
    rng = random.Random(seed)
    return [word if at % 3 else word + rng.choice(SYLLABLES[:4]) for at, word in enumerate(template)]


class InThisProcess:
    def map(self, function, tasks):
        return (function(*task) for task in tasks)


class TextList:
    def __init__(self, texts):
        self._texts = texts

    def texts(self, ids):
        return {id: self._texts[id] for id in ids}


def facts_of(texts):
    return [TextFacts(id, fingerprint(text), len(text), len(words(text)), 0) for id, text in enumerate(texts)]


def as_text(text):
    return text if isinstance(text, str) else " ".join(text)


def search(texts, near_groups=(), skipped=()):
    """The rewrites among texts that are strings, or lists of words."""
    texts = list(map(as_text, texts))
    is_searched = ~np.isin(np.arange(len(texts)), skipped)
    near_groups = list(map(np.array, near_groups))
    scratch = Path(gettempdir())
    return find_rewrites(facts_of(texts), is_searched, near_groups, TextList(texts), InThisProcess(), scratch)
