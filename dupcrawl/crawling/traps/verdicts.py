"""Decides whether a queued URL is part of a trap. Nothing here changes the counts or the memory."""

import re
from collections import Counter
from urllib.parse import unquote

from dupcrawl import limits
from dupcrawl.crawling.traps.counter_keys import USEFUL_PAGE_EXCUSES, Balance, CounterKeys, is_suspect, long_run_for
from dupcrawl.crawling.traps.memory import Memory
from dupcrawl.crawling.traps.sessions import session_candidates
from dupcrawl.crawling.traps.url_pieces import UrlPieces, without_numbers
from dupcrawl.model import Cut, Kind, QueuedUrl
from dupcrawl.urls import split, without_query

_NUMBERED_SEGMENT = re.compile(r"(?<=/)[^/0-9]*+[0-9][^/]*")
_SLASHES_IN_ORIGIN = 2
_STALE_PAGES_FOR_FEWER_REPEATS = 3
_TRIAL_PAGES = 20  # wasted pages that a path or a parameter is granted once the site's budget is spent
_DOUBTFUL_PAGES = 10  # fewer turn up by chance in any large trap
# A character that was escaped three times over, for a URL or for HTML.
_ESCAPED_AGAIN = re.compile(r"%2525[0-9A-Fa-f]{2}|(?:amp(?:;|%(?:25)?3B)){3}")
_ESCAPINGS_UNDONE = 2


def trap_of(queued: QueuedUrl, counts: Counter[int], memory: Memory) -> Cut | None:
    if not is_suspect(queued):
        return None
    for session in session_candidates(queued.url):
        if session.is_confirmed(counts):
            return Cut("session_parameter", f"{split(queued.url).origin}/*{session.name}=*")
    if not queued.stale:
        return None
    stale_url = _StaleUrl(queued, counts, memory)
    if trap := endless_address(queued):
        return trap._replace(is_in_doubt=stale_url.is_in_doubt(least_pages=1))
    if trap := stale_url.trap():
        return trap._replace(is_in_doubt=stale_url.is_in_doubt(_DOUBTFUL_PAGES))
    return None


def endless_address(queued: QueuedUrl) -> Cut | None:
    """The trap that the URL shows by itself. Found on a fresh page, it is fetched, since it may be content."""
    if queued.kind != Kind.PAGE or queued.listed:
        return None
    segment = _repeated_segment(queued)
    if segment is not None:
        return Cut("growing_path", f"{split(queued.url).origin}/*{segment}/*{segment}/*")
    if _feeds_on_itself(queued.url):
        return Cut("endless_chain", f"{without_query(queued.url)}?*")
    return None


def _repeated_segment(queued: QueuedUrl) -> str | None:
    """The segment that the path holds too often, if there is one."""
    if queued.url.count("/") < _SLASHES_IN_ORIGIN + limits.STALE_SEGMENT_REPEATS:
        return None
    segments = split(queued.url).path.split("/")[1:]
    segment, repeats = Counter(segments).most_common(1)[0]
    limit = limits.SEGMENT_REPEATS
    # Numbers repeat honestly, as in /0/0/0/1.
    if queued.stale >= _STALE_PAGES_FOR_FEWER_REPEATS and not segment.isdigit():
        limit = limits.STALE_SEGMENT_REPEATS
    return segment if repeats >= limit else None


class _StaleUrl:
    """A URL that was found on a page with nothing new, held against the budgets of its run, its path and its site."""

    def __init__(self, queued: QueuedUrl, counts: Counter[int], memory: Memory) -> None:
        self._url = UrlPieces(queued.url)
        self._keys = CounterKeys(queued, self._url)
        self._counts = counts
        self._memory = memory
        self._run_length = queued.stale - counts[self._keys.furthest_fresh]

    def trap(self) -> Cut | None:
        if self._run_length > limits.STALE_CHAIN:
            return self._endless_chain()
        if self._is_noindex_tool():
            return self._parameter_combinations()
        if view := self._noindex_view():
            return Cut("parameter_combinations", f"{self._url.origin}/*{view}*")
        if self._is_path_budget_spent() and self._is_wasteful_variant() and not self._is_promising():
            return self._parameter_combinations()
        if self._is_site_budget_spent() and self._is_mostly_wasted(self._keys.url_pattern) and not self._is_promising():
            return self._trap_that_the_url_suggests()
        return None

    def is_in_doubt(self, least_pages: int) -> bool:
        """Whether a good part of the pages that led here, or of those at such URLs, may have been content."""
        counts, keys = self._counts, self._keys
        return any(
            counts[doubtful] >= least_pages and USEFUL_PAGE_EXCUSES * counts[doubtful] > counts[repeats]
            for doubtful, repeats in (keys.doubt_in_run, keys.doubt_in_pattern)
        )

    def _is_noindex_tool(self) -> bool:
        """Whether a parameter has given only noindex dead ends. Articles may share it, but not in this combination."""
        counts, keys = self._counts, self._keys
        if counts[keys.noindex_on_site] <= limits.STALE_VARIANTS:
            return False
        if not self._is_mostly_wasted(keys.noindex_parameter_set):
            return False
        return any(counts[wasted] > _TRIAL_PAGES * (1 + counts[useful]) for wasted, useful in keys.noindex_by_parameter)

    def _noindex_view(self) -> str | None:
        """The `name=value` that has given only noindex dead ends, if the URL has one in a combination that did too."""
        counts, keys = self._counts, self._keys
        if counts[keys.noindex_on_site] <= limits.NOINDEX_VIEWS:
            return None
        if not counts[keys.noindex_names_on_site.wasted] or not self._is_mostly_wasted(keys.noindex_names_on_site):
            return None
        for pair, (wasted, useful) in zip(self._url.worded_parameters, keys.noindex_by_value, strict=True):
            if counts[wasted] > _TRIAL_PAGES * (1 + counts[useful]):
                return pair
        return None

    def _is_path_budget_spent(self) -> bool:
        if not self._url.parameter_names:
            return False
        wasted = self._counts[self._keys.wasted_on_path]
        if wasted > limits.STALE_VARIANTS:
            return True
        return wasted > _TRIAL_PAGES and self._counts[self._keys.recombined_on_site] > limits.SITE_VARIANTS

    def _is_wasteful_variant(self) -> bool:
        """Whether these parameters have mostly been wasted. A single one has a whole budget to itself."""
        balance = self._keys.parameter_set
        if not any(self._counts[key] for key in balance):
            balance = self._keys.parameter_kinds
        if not self._is_mostly_wasted(balance):
            return False
        return self._url.combines_parameters or self._counts[balance.wasted] > limits.STALE_VARIANTS

    def _is_site_budget_spent(self) -> bool:
        if self._run_length < long_run_for(self._url):
            return False
        return self._counts[self._keys.wasted_on_site] > limits.STALE_VARIANTS

    def _is_mostly_wasted(self, balance: Balance) -> bool:
        return self._counts[balance.wasted] >= USEFUL_PAGE_EXCUSES * self._counts[balance.useful]

    def _is_promising(self) -> bool:
        return any(map(self._memory.is_promising, self._url.pieces))

    def _trap_that_the_url_suggests(self) -> Cut:
        url = self._url
        if url.combines_parameters and all(self._memory.has(piece.text) for piece in url.parameters):
            return self._parameter_combinations()
        if url.ends_in_words:
            return Cut("growing_path", f"{url.origin}/*/*/*")
        return self._endless_chain()

    def _parameter_combinations(self) -> Cut:
        return Cut("parameter_combinations", f"{self._url.address}?*")

    def _endless_chain(self) -> Cut:
        url = self._url
        pattern = url.origin + _NUMBERED_SEGMENT.sub("*", url.path)
        if url.parameter_names:
            pattern += "?" + "&".join(dict.fromkeys(f"{without_numbers(name)}=*" for name in url.parameter_names))
        return Cut("endless_chain", pattern)


def _feeds_on_itself(url: str) -> bool:
    """Whether the site built the query from the address before, so that it grows without end."""
    query = url.partition("?")[2]
    if not query:
        return False
    return bool(_ESCAPED_AGAIN.search(query)) or any(map(_nests_itself, split(url).parameters))


def _nests_itself(parameter: str) -> bool:
    """Whether the value is an address with this very parameter, as in `next=/signin?next=/a`."""
    name, _, value = parameter.partition("=")
    for _ in range(_ESCAPINGS_UNDONE):
        name, value = unquote(name), unquote(value)
    inner_query = value.partition("?")[2]
    return f"&{name}=" in "&" + inner_query.replace("?", "&")
