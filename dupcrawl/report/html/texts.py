"""The texts that the report carries, so that its script can compare any two of them. The most telling come first."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from dupcrawl.analysis.duplicates.clusters import Cluster, ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Json
from dupcrawl.report.aligned_passages import aligned_passages
from dupcrawl.report.html.dataset import SOURCES_SHOWN, Contents
from dupcrawl.report.html.packing import Block, pack
from dupcrawl.store.database import batched

TextReader = Callable[[Iterable[int]], dict[int, str]]  # by the texts' ids in the store

_LONGEST_TEXT = 100_000
_MOST_CHARACTERS = 30_000_000  # bounds the time, as texts that are nearly the same take almost no room
_BLOCK_CHARACTERS = 500_000
_TEXTS_AT_ONCE = 200
_FEW_OF_A_GROUP, _MOST_OF_A_GROUP = 12, 1_000
_MOST_ALIGNED = 100
_LONGEST_ALIGNED = 10_000


class Texts(NamedTuple):
    blocks: list[Block]
    directory: Json  # which block has which text, and the aligned passages


def pack_texts(contents: Contents, read: TextReader, room: int) -> Texts:
    """As many texts as fit into `room` bytes."""
    facts = contents.facts
    rewrites = dict(islice(_aligned_rewrites(facts, read), _MOST_ALIGNED))
    room -= pack(rewrites).size
    blocks, numbers = [], []
    for texts in _in_blocks(_read_in_order(facts, _wanted(contents), read)):
        block = pack(texts)
        room -= block.size + pack(list(texts)).size
        if room < 0:
            break
        blocks.append(block)
        numbers.append(list(texts))
    return Texts(blocks, {"blocks": numbers, "longest": _LONGEST_TEXT, "rewrites": rewrites})


def _wanted(contents: Contents) -> Iterator[int]:
    """The numbers of texts, so ordered that every kind of evidence gets its share, and every group a pair."""
    facts = contents.facts
    site = facts.site
    clusters = sorted(facts.clusters.all, key=lambda cluster: not cluster.is_open)
    similar = [cluster for cluster in clusters if cluster.kind != ClusterKind.EXACT]
    borrowers = sorted(facts.borrowings, key=lambda page: not contents.findings.is_actionable(page, "shared_content"))
    pairs = (_first_pair(cluster, facts) for cluster in similar)
    borrowed = (
        [site.text_numbers[page], *(text for text, _ in facts.borrowings[page].sources[:SOURCES_SHOWN])]
        for page in borrowers
    )
    copied = (
        [site.text_numbers[site.visits[url]] for url in (pair.original, pair.copy)] for pair in contents.copy_pairs
    )
    yield from chain.from_iterable(texts or () for turn in zip_longest(pairs, borrowed, copied) for texts in turn)
    for most in (_FEW_OF_A_GROUP, _MOST_OF_A_GROUP):
        for cluster in similar:
            yield from _spread([site.text_numbers[member] for member in cluster.members], most)
    yield from (site.text_numbers[cluster.members[0]] for cluster in clusters)


def _first_pair(cluster: Cluster, facts: Facts) -> list[int]:
    page = (cluster.preferred_pages or cluster.members)[0]
    partner = facts.partner(page, cluster.kind)
    pages = [page, facts.site.visits[partner.url]] if partner else [page]
    return [facts.site.text_numbers[one] for one in pages]


def _spread(texts: list[int], most: int) -> list[int]:
    distinct = list(dict.fromkeys(texts))
    return distinct[:: max(1, len(distinct) // most)][:most]


def _read_in_order(facts: Facts, wanted: Iterable[int], read: TextReader) -> Iterator[tuple[int, str]]:
    stored = facts.site.distinct_texts()
    seen: set[int] = set()
    characters = 0
    for batch in batched(wanted, _TEXTS_AT_ONCE):
        fresh = [number for number in dict.fromkeys(batch) if number not in seen]
        seen.update(fresh)
        texts = read(stored[number].id for number in fresh)
        for number in fresh:
            text = texts[stored[number].id]
            characters += len(text)
            yield number, text[:_LONGEST_TEXT]
        if characters > _MOST_CHARACTERS:
            return


def _in_blocks(texts: Iterable[tuple[int, str]]) -> Iterator[dict[int, str]]:
    block, characters = {}, 0
    for number, text in texts:
        block[number] = text
        characters += len(text)
        if characters >= _BLOCK_CHARACTERS:
            yield block
            block, characters = {}, 0
    if block:
        yield block


def _aligned_rewrites(facts: Facts, read: TextReader) -> Iterator[tuple[str, object]]:
    """For each group of rewrites, the passages of its first pair, by the numbers of the two texts."""
    groups = facts.clusters.of_kinds((ClusterKind.REWRITTEN,))
    for group in sorted(groups, key=lambda group: not group.is_open):
        texts = dict(_read_pair(facts, _first_pair(group, facts), read))
        left, right = texts
        yield f"{left} {right}", aligned_passages(texts[left][:_LONGEST_ALIGNED], texts[right][:_LONGEST_ALIGNED])


def _read_pair(facts: Facts, numbers: list[int], read: TextReader) -> Iterator[tuple[int, str]]:
    for number in numbers:
        stored = facts.site.text(facts.site.holders[number][0])
        if stored:
            yield number, read([stored.id])[stored.id]
