"""Gives a verdict before a URL is fetched. Afterwards it counts the page as useful or wasted, and returns its links."""

from collections import Counter
from collections.abc import Iterator

from dupcrawl.crawling.traps.counter_keys import LONG_RUN, CounterKeys, is_suspect, long_run_for
from dupcrawl.crawling.traps.freshness import Harvest, Novelty, record_original, record_page
from dupcrawl.crawling.traps.memory import Memory
from dupcrawl.crawling.traps.sessions import session_candidates
from dupcrawl.crawling.traps.url_pieces import Piece, UrlPieces, parameter_pieces, path_steps
from dupcrawl.crawling.traps.verdicts import endless_address, trap_of
from dupcrawl.crawling.traps.views import View, record_article, view_at
from dupcrawl.model import Batch, Cut, QueuedUrl
from dupcrawl.urls import split


def counters_needed(queued_urls: list[QueuedUrl]) -> Iterator[int]:
    """The keys of the counters that the verdicts on these URLs read."""
    for queued in filter(is_suspect, queued_urls):
        for session in session_candidates(queued.url):
            yield from (session.repeats, session.changes)
        if view := view_at(queued.url):
            yield from view.balance
        if queued.stale:
            yield from CounterKeys(queued, UrlPieces(queued.url))


class Traps:
    def __init__(self) -> None:
        self._memory = Memory()
        self._has_indexable_page = False

    def forget(self) -> None:
        self._memory = Memory()

    def verdict(self, queued: QueuedUrl, counts: Counter[int]) -> Cut | None:
        """The trap that a URL is part of, if any."""
        cut = trap_of(queued, counts, self._memory)
        if not cut and is_suspect(queued) and (view := view_at(queued.url)):
            return view.cut(counts, self._memory)
        return cut

    def follow(self, queued: QueuedUrl, page: Harvest, batch: Batch) -> list[QueuedUrl]:
        """Count a fetched page in `batch`, and return its links, which carry how long it is since anything was new."""
        if not page.noindex:
            self._has_indexable_page = True
            record_article(queued.url, self._memory)
        if not self._has_indexable_page:
            page = page._replace(noindex=False)  # a staging site is noindex throughout, which then says nothing
        if not page.found and not is_suspect(queued):
            record_original(page.text, self._memory)
            return []

        url = UrlPieces(queued.url)
        novelty = record_page(url, page, self._memory)
        if endless_address(queued):  # it was fetched only to see what such pages hold
            novelty = novelty._replace(is_fresh=False)
        if is_suspect(queued):
            _count_page(queued, url, page, novelty, self._memory, batch)
        if novelty.is_fresh:
            stale, root = 0, 0
        else:
            _count_stale_page(queued, url, novelty, batch)
            stale, root = queued.stale + 1, queued.root or queued.key
        return [QueuedUrl(link, depth=queued.depth + 1, stale=stale, root=root) for link in page.found]


def _count_page(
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
    if view := view_at(queued.url):
        counted += _view_counters(view, url, page, memory)
    for key in counted:
        batch.sums[key] = batch.sums.get(key, 0) + 1


def _count_stale_page(queued: QueuedUrl, url: UrlPieces, novelty: Novelty, batch: Batch) -> None:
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


def _view_counters(view: View, url: UrlPieces, page: Harvest, memory: Memory) -> list[int]:
    """Links to further views promise nothing. Others that are only untried may, and so count neither way."""
    promising = _promising_pieces(url, [link for link in page.found if not view_at(link)], memory)
    if not page.noindex or any(map(memory.is_proven, promising)):
        return [view.balance.useful]
    return [] if promising else [view.balance.wasted]


def _parameter_counters(keys: CounterKeys, page: Harvest, novelty: Novelty, is_useful: bool) -> list[int]:
    # Facets link on to more facets, while the pages of a catalogue, however alike, are its ends.
    is_catalogue_page = novelty.is_distinct and (novelty.new_pieces or not page.found)
    if is_useful or (is_catalogue_page and not novelty.names_count_up):
        return list({keys.parameter_set.useful, keys.parameter_kinds.useful})
    counted = list({keys.parameter_set.wasted, keys.parameter_kinds.wasted, keys.wasted_on_path})
    if not novelty.new_pieces:
        counted.append(keys.recombined_on_site)
    return counted
