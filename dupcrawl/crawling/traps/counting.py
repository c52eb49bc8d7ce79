"""Adds a fetched page to the counters of its URL, as useful or wasted."""

from dupcrawl.crawling.traps.counter_keys import LONG_RUN, CounterKeys, long_run_for
from dupcrawl.crawling.traps.freshness import Harvest, Novelty
from dupcrawl.crawling.traps.novelty import Memory
from dupcrawl.crawling.traps.sessions import session_candidates
from dupcrawl.crawling.traps.url_pieces import Piece, UrlPieces, parameter_pieces, path_steps
from dupcrawl.model import Batch, QueuedUrl
from dupcrawl.urls import split


def count_page(
    queued: QueuedUrl, url: UrlPieces, page: Harvest, novelty: Novelty, memory: Memory, batch: Batch
) -> None:
    keys = CounterKeys(queued, url)
    if queued.stale and novelty.is_fresh:
        batch.peaks[keys.furthest_fresh] = max(queued.stale, batch.peaks.get(keys.furthest_fresh, 0))

    counted = []
    for session in session_candidates(queued.url):
        counted += session.record(page.text, page.found, novelty.has_new_text, memory)

    if novelty.is_fresh:
        is_useful, is_noindex_dead_end, promising = True, False, []
    else:
        promising = _promising_pieces(url, page.found, memory)
        if queued.stale >= LONG_RUN:
            promising = [piece for piece in promising if not _is_mere_new_parameter(piece, url, memory)]
        is_useful = bool(promising) or (novelty.has_new_text and url.ends_in_words)
        is_noindex_dead_end = page.noindex and not any(map(memory.is_proven, promising))

    if queued.stale:
        counted.append(keys.url_pattern.key_for(is_useful))
        # One early, so that the page which makes the run long is counted too.
        if not is_useful and queued.stale + 1 >= long_run_for(url):
            counted.append(keys.wasted_on_site)
    if url.parameter_names:
        counted += _noindex_counters(keys, is_noindex_dead_end)
        # Links that are only untried may yet lead to articles, so such a page counts neither way.
        if not (is_noindex_dead_end and promising):
            views = [keys.noindex_names_on_site, *keys.noindex_by_value]
            counted += [balance.key_for(not is_noindex_dead_end) for balance in views]
        counted += _parameter_counters(keys, page, novelty, is_useful)
    for key in counted:
        batch.sums[key] = batch.sums.get(key, 0) + 1


def count_stale_page(queued: QueuedUrl, url: UrlPieces, novelty: Novelty, batch: Batch) -> None:
    """Keep the evidence on which the URLs behind a page may be cut."""
    keys = CounterKeys(queued, url)
    for doubt in (keys.doubt_in_run, keys.doubt_in_pattern):
        key = doubt.repeats if novelty.is_repeat else doubt.doubtful
        batch.sums[key] = batch.sums.get(key, 0) + 1


def _promising_pieces(url: UrlPieces, links: list[str], memory: Memory) -> list[Piece]:
    """What is promising in a page's links, other than more of its own kind."""
    own_series = {piece.series for piece in url.pieces}
    linked: list[Piece] = []
    for parts in map(split, links):
        linked += [path_steps(parts)[-1], *parameter_pieces(parts)]
    return [piece for piece in linked if piece.series not in own_series and memory.is_promising(piece)]


def _is_mere_new_parameter(piece: Piece, url: UrlPieces, memory: Memory) -> bool:
    """Whether a link only gives the page's own script a kind of parameter that has never brought anything."""
    return piece.series.startswith(f"{url.script}?") and not memory.is_proven(piece)


def _noindex_counters(keys: CounterKeys, is_dead_end: bool) -> list[int]:
    balances = [keys.noindex_parameter_set, *keys.noindex_by_parameter]
    if is_dead_end:
        return [keys.noindex_on_site, *(balance.wasted for balance in balances)]
    return [balance.useful for balance in balances]


def _parameter_counters(keys: CounterKeys, page: Harvest, novelty: Novelty, is_useful: bool) -> list[int]:
    # Facets link on to more facets, while the pages of a catalogue, however alike, are its ends.
    is_catalogue_page = novelty.is_distinct and (novelty.new_pieces or not page.found)
    if is_useful or (is_catalogue_page and not novelty.names_count_up):
        return list({keys.parameter_set.useful, keys.parameter_kinds.useful})
    counted = list({keys.parameter_set.wasted, keys.parameter_kinds.wasted, keys.wasted_on_path})
    if not novelty.new_pieces:
        counted.append(keys.recombined_on_site)
    return counted
