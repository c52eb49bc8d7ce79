"""Finds the groups of texts whose bodies match."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.same_body.prose import Source, sentences_of
from dupcrawl.analysis.same_body.stock_phrases import SENTENCE, find_stock_phrases, sentence_key
from dupcrawl.analysis.similarity.arrays import is_among
from dupcrawl.analysis.similarity.compare import Similarity, compare_texts
from dupcrawl.analysis.similarity.corpus import Corpus, Ints, slices
from dupcrawl.content.stages import Stages
from dupcrawl.model import THIN_LENGTH, TextFacts
from dupcrawl.store.crawl_data import CrawlData

# Generous, so that no body is taken for longer in shingles than it is.
_CHARACTERS_PER_SHINGLE = 12


@dataclass
class SameBodies:
    """Texts are given by their numbers."""

    groups: list[list[int]]
    partners: dict[int, tuple[int, float]]  # for each grouped text, another with a matching body, and the similarity
    unchecked: list[int]  # the texts whose matches a budget may have hidden


@dataclass
class BodySearch:
    site: Site
    corpus: Corpus
    similarity: Similarity
    store: CrawlData
    stages: Stages
    threshold: float

    def run(self, scratch: Path) -> SameBodies:
        sources = self._sources()
        if not self._suspects(sources, np.full(len(self.corpus), THIN_LENGTH)):
            return SameBodies([], {}, [])
        stock, body_lengths = self._stock_and_body_lengths(sources)
        suspects = {text: sources[text] for text in self._suspects(sources, body_lengths)}

        texts_by_body: dict[TextFacts, list[int]] = defaultdict(list)
        calls = ((*call, self.stages, stock) for call in self._calls(suspects))
        for bodies in self.corpus.executor.map(_store_bodies, calls):
            for text, body in bodies.items():
                texts_by_body[body].append(text)
        bodies_corpus = Corpus.of(list(texts_by_body), self.store, self.corpus.executor)
        matches = compare_texts(bodies_corpus, self.threshold, scratch, sources_for_all=False)
        return self._grouped(list(texts_by_body.values()), matches)

    def _sources(self) -> dict[int, Source]:
        """The texts that can have a body."""
        site, sources = self.site, {}
        for text, pages in enumerate(site.holders):
            page = pages[0]
            if page.reading and site.has_own_prose(page):
                sources[text] = Source(int(self.corpus.ids[text]), page.reading.blocks, page.title or "")
        return sources

    def _stock_and_body_lengths(self, sources: dict[int, Source]) -> tuple[Ints, Ints]:
        """The keys of the site's stock phrases, and how much other prose each text has."""
        # Near copies count once, or the sentences that all versions of a document keep would seem to be stock.
        witnesses = {
            text: sources[text] for text in {self.similarity.group_of[text]: text for text in sources}.values()
        }
        others = {text: source for text, source in sources.items() if text not in witnesses}
        parts = list(self.corpus.executor.map(_list_sentences, self._calls(witnesses)))
        stock = find_stock_phrases(parts, self._layout_sizes(witnesses))
        body_lengths = np.zeros(len(self.corpus), np.int64)
        for sentences in chain(parts, self.corpus.executor.map(_list_sentences, self._calls(others))):
            own = sentences[~is_among(sentences["key"], stock)]
            np.add.at(body_lengths, own["text"], own["length"].astype(np.int64))
        return stock, body_lengths

    def _suspects(self, sources: dict[int, Source], body_lengths: Ints) -> list[int]:
        """The texts that share enough with one outside their near cluster, with the rest of that cluster."""
        needed = self.threshold * body_lengths / _CHARACTERS_PER_SHINGLE - self.stages.shingle_size
        may_match = (body_lengths > 0) & (self.similarity.shared_with_outsiders >= np.maximum(1, needed))
        family_of = self.similarity.group_of
        is_suspect = np.isin(family_of, family_of[may_match]) & (body_lengths > 0)
        return [text for text in sources if is_suspect[text]]

    def _layout_sizes(self, sources: dict[int, Source]) -> Ints:
        layouts = [pages[0].reading.layout if pages[0].reading else "" for pages in self.site.holders]
        sizes = Counter(layouts[text] for text in sources)
        return np.array([sizes[layout] for layout in layouts])

    def _calls(self, sources: dict[int, Source]) -> Iterator[tuple[CrawlData, dict[int, Source]]]:
        texts = list(sources)
        for part in slices(self.corpus.sizes[texts]):
            yield self.store, {text: sources[text] for text in texts[part]}

    def _grouped(self, holders: list[list[int]], matches: Similarity) -> SameBodies:
        """`holders` has the texts of each distinct body. A group that one near cluster covers says nothing new."""
        family_of = self.similarity.group_of
        bodies_by_group = defaultdict(list)
        for body, group in enumerate(matches.group_of.tolist()):
            bodies_by_group[group].append(body)
        found = SameBodies([], {}, [text for body in np.flatnonzero(matches.unchecked) for text in holders[body]])
        for bodies in bodies_by_group.values():
            texts = sorted(text for body in bodies for text in holders[body])
            if len(set(family_of[texts].tolist())) == 1:
                continue
            found.groups.append(texts)
            for body in bodies:
                found.partners.update(self._partners(body, holders, matches))
        return found

    def _partners(self, body: int, holders: list[list[int]], matches: Similarity) -> dict[int, tuple[int, float]]:
        """Each holder of a body with one that is not its near duplicate anyway, if there is such."""
        family_of, texts = self.similarity.group_of, holders[body]
        first = texts[0]
        outsider = next((text for text in texts if family_of[text] != family_of[first]), None)
        if outsider is None:
            closest = holders[matches.partners[body]][0]
            return dict.fromkeys(texts, (closest, float(matches.similarities[body])))
        return {text: (outsider if family_of[text] == family_of[first] else first, 1.0) for text in texts}


def _prose(store: CrawlData, sources: dict[int, Source]) -> Iterator[tuple[int, list[str]]]:
    stored = store.texts(source.text_id for source in sources.values())
    for text, source in sources.items():
        yield text, sentences_of(stored[source.text_id], source)


def _list_sentences(store: CrawlData, sources: dict[int, Source]) -> Ints:
    listed = []
    for text, sentences in _prose(store, sources):
        lengths = {sentence_key(sentence): len(sentence) for sentence in sentences}
        listed += [(key, text, length) for key, length in lengths.items()]
    return np.array(listed, SENTENCE)


def _store_bodies(store: CrawlData, sources: dict[int, Source], stages: Stages, stock: Ints) -> dict[int, TextFacts]:
    """Store each body that is long enough as a text of its own, so that it can be compared like one."""
    stock_keys = set(stock.tolist())
    bodies = {}
    for text, sentences in _prose(store, sources):
        body = ". ".join(sentence for sentence in sentences if sentence_key(sentence) not in stock_keys)
        if len(body) >= THIN_LENGTH:
            bodies[text] = stages.signed(body)
    store.save_readings({}, list(bodies.values()))
    return {text: body.facts for text, body in bodies.items()}
