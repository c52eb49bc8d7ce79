"""Crawler traps. Their mark is that they bring nothing new; `docs/limits.md` tells how they are told.

A page is fresh if it has new text, and fruitful if it is fresh or links to something promising; else it is barren.
Counters live in the store, so that limits hold across workers and resumes.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from dupcrawl import limits
from dupcrawl.crawling.traps.novelty import Memory, Piece, digest, pairs_of, steps_of
from dupcrawl.model import THIN_LENGTH, Batch, Kind, QueuedUrl
from dupcrawl.urls import key_of, parameter_name, split

_PAIR = re.compile(r"[?&;]([^=&;?/]{1,50})=([^&;?]+)")
_SESSION_NAME = re.compile(r"\w*sess(?:ion)?_?(?:id|key|token)?|o?s?c?sid|zenid|cfid|cftoken", re.IGNORECASE)
_TOKEN = re.compile(r"[\w.-]*?(?:[a-z]{24}|[0-9]{12}|(?=[a-z]{0,7}[0-9])(?=[0-9]{0,7}[a-z])[0-9a-z]{8})", re.I)
_ITEM_PAIR = re.compile(r"\?(?!sid=|\w*sess)\w*(?:id|sku|item|product)=[0-9]{1,9}$", re.IGNORECASE)
_ITEM_PATH = re.compile(r"(?!.*(?:page|day|date|week|month|year))[^0-9]*[0-9]{1,7}[^0-9]*", re.IGNORECASE)
_NUMBERED_SEGMENT = re.compile(r"(?<=/)[^/0-9]*+[0-9][^/]*")
_SUBSTANTIAL_SHARE = 0.25
_TOLERANCE = 5  # how many barren pages each fruitful one excuses
_DEEP = 3  # stale pages in a row, from which on a branch is no longer just a list of variants
_TRIAL = 20  # barren pages that a path or a parameter is granted once the site's budget is spent


class Harvest(NamedTuple):
    text: str
    found: list[str]  # links not seen before
    noindex: bool = False


class _Session(NamedTuple):
    """A parameter that may name a session, and the counters of the URL without it."""

    name: str
    value: str
    repeats: int
    changes: int


class _Traits:
    """A URL's pieces, and the counters that it belongs to."""

    def __init__(self, queued: QueuedUrl) -> None:
        self.parts = parts = split(queued.url)
        self.address = parts.origin + parts.path.partition(";")[0]
        self.names = sorted(set(map(parameter_name, parts.parameters)))
        self.steps, self.pairs = steps_of(parts), pairs_of(parts)
        self.is_wordy = not self.pairs and "0" not in self.steps[-1].series.rpartition("/")[2]
        # Words recombine faster than numbers count, and no list of variants is made of them alone.
        self.deep = 1 if self.is_wordy else _DEEP
        self.progress = queued.root ^ 1
        self.path_barren = key_of(self.address)
        self.site_recombined, self.site_barren = _two_keys(parts.origin)
        self.shape_barren, self.shape_fruitful = _two_keys(f"{self.address} {self.names}")
        self.family_barren, self.family_fruitful = _two_keys(f"{self.steps[-1].series} {self.names}")
        self.site_noindex = key_of(f"noindex {parts.origin}")
        self.by_name = [_two_keys(f"{parts.origin} {name}=") for name in self.names]  # noindex in vain, and of use
        self.by_shape = _two_keys(f"noindex {self.address} {self.names}")
        tokens = [
            (name, value)
            for name, value in _PAIR.findall(queued.url)
            if _SESSION_NAME.fullmatch(name) or _TOKEN.match(value)
        ]
        # A page's own key may look like a token too, so each is tried alone.
        self.sessions = [_Session(name, value, *_two_keys(_without(queued.url, name))) for name, value in tokens]


def _two_keys(text: str) -> tuple[int, int]:
    key = key_of(text)
    return key ^ 1, key ^ 2


def _without(url: str, name: str) -> str:
    return _PAIR.sub(
        lambda pair: f"&{pair[1]}" if pair[1] == name or _SESSION_NAME.fullmatch(pair[1]) else pair[0], url
    )


def _is_suspect(queued: QueuedUrl) -> bool:
    return queued.kind == Kind.PAGE and not queued.listed and (queued.stale > 0 or "=" in queued.url)


def counters_needed(queued_urls: list[QueuedUrl]) -> Iterator[int]:
    for queued in filter(_is_suspect, queued_urls):
        url = _Traits(queued)
        for session in url.sessions:
            yield from (session.repeats, session.changes)
        if queued.stale:
            yield from (url.progress, url.path_barren, url.site_recombined, url.site_barren, url.site_noindex)
            yield from (key for keys in (url.by_shape, *url.by_name) for key in keys)
            yield from (url.shape_barren, url.shape_fruitful, url.family_barren, url.family_fruitful)


class Traps:
    def __init__(self) -> None:
        self._memory = Memory()
        self._has_indexable = False  # a staging site is noindex throughout, which then says nothing

    def verdict(self, queued: QueuedUrl, count: Counter[int]) -> str | None:
        """The trap that a URL is part of, as its kind and a pattern, or None."""
        if queued.kind != Kind.PAGE or queued.listed:
            return None
        if trap := _growing_path(queued):
            return trap
        if not _is_suspect(queued):
            return None
        url = _Traits(queued)
        for session in url.sessions:
            if count[session.repeats] >= limits.SESSION_VARIANTS + _TOLERANCE * max(0, count[session.changes] - 1):
                return f"session_parameter {url.parts.origin}/*{session.name}=*"
        if not queued.stale:
            return None
        in_vain = queued.stale - count[url.progress]
        if in_vain > limits.STALE_CHAIN:
            return _chain(url)
        if count[url.site_noindex] > limits.STALE_VARIANTS and _is_tool(url, count):
            return f"parameter_combinations {url.address}?*"
        on_path = count[url.path_barren]
        is_path_spent = url.names and (
            on_path > limits.STALE_VARIANTS or (on_path > _TRIAL and count[url.site_recombined] > limits.SITE_VARIANTS)
        )
        is_site_spent = in_vain >= url.deep and count[url.site_barren] > limits.STALE_VARIANTS
        if not (is_path_spent or is_site_spent) or any(map(self._memory.is_promising, url.steps + url.pairs)):
            return None
        is_barren = count[url.shape_barren] >= _TOLERANCE * count[url.shape_fruitful]
        if is_path_spent and is_barren and (len(url.pairs) > 1 or count[url.shape_barren] > limits.STALE_VARIANTS):
            return f"parameter_combinations {url.address}?*"
        if is_site_spent and count[url.family_barren] >= _TOLERANCE * count[url.family_fruitful]:
            if len(url.pairs) > 1 and all(self._memory.has(pair.text) for pair in url.pairs):
                return f"parameter_combinations {url.address}?*"
            return f"growing_path {url.parts.origin}/*/*/*" if url.is_wordy else _chain(url)
        return None

    def follow(self, queued: QueuedUrl, page: Harvest, batch: Batch) -> list[QueuedUrl]:
        """The leads for a fetched page's links, which carry how long it is since anything was new."""
        stale, root = (0, 0) if self._observe(queued, page, batch) else (queued.stale + 1, queued.root or queued.key)
        return [QueuedUrl(url, depth=queued.depth + 1, stale=stale, root=root) for url in page.found]

    def _observe(self, queued: QueuedUrl, page: Harvest, batch: Batch) -> bool:
        """Count what a fetched page brought, and tell whether it was fresh."""
        memory, text_key = self._memory, digest(page.text)
        self._has_indexable |= not page.noindex
        is_disowned = page.noindex and self._has_indexable
        is_unseen_text = memory.learn(f"text {text_key}")
        if not page.found and not _is_suspect(queued):
            memory.learn(f"original {text_key}")
            return True
        url = _Traits(queued)
        novel = [piece for piece in url.steps + url.pairs if memory.learn(piece.text)]
        is_distinct = is_unseen_text and not is_disowned
        has_news = self._has_news(url, page, novel) or (is_distinct and _names_item(url, page, novel))
        if has_news:
            memory.learn(f"original {text_key}")
        # Editors, histories and searches have text of their own; among noindex pages only a plain series is fresh.
        is_series = len(url.pairs) < 2 and not url.is_wordy
        is_fresh = has_news and is_series if is_disowned else has_news or self._is_early_copy(text_key)
        memory.score(novel, is_fresh)
        if not _is_suspect(queued):
            return is_fresh
        if queued.stale and is_fresh:
            batch.peaks[url.progress] = max(queued.stale, batch.peaks.get(url.progress, 0))
        counted = [key for session in url.sessions if (key := self._session_counter(session, page, has_news))]
        prospects = [] if is_fresh else self._prospects(url, page.found)
        is_fruitful = is_fresh or bool(prospects) or (has_news and url.is_wordy)
        is_vain = is_disowned and not is_fresh and not any(map(memory.is_proven, prospects))
        counted += [vain if is_vain else useful for vain, useful in (url.by_shape, *url.by_name) if url.names]
        if is_vain and url.names:
            counted.append(url.site_noindex)
        if queued.stale:
            counted.append(url.family_fruitful if is_fruitful else url.family_barren)
        if queued.stale >= max(1, url.deep - 1) and not is_fruitful:
            counted.append(url.site_barren)
        # Facets link on to more facets, while the pages of a catalogue, however alike, are its ends.
        if url.names and (is_fruitful or (is_distinct and (novel or not page.found))):
            counted.append(url.shape_fruitful)
        elif url.names:
            counted += [url.shape_barren, url.path_barren, *([] if novel else [url.site_recombined])]
        for key in counted:
            batch.sums[key] = batch.sums.get(key, 0) + 1
        return is_fresh

    def _has_news(self, url: _Traits, page: Harvest, novel: list[Piece]) -> bool:
        """A URL made of known pieces, or a variant that the site disowns, needs more than a new heading."""
        recombines = not novel and (len(url.pairs) > 1 or url.is_wordy)
        if url.is_wordy and not self._memory.learn(f"word {url.address.rstrip('/').rpartition('/')[2]}"):
            recombines |= any(link.startswith(url.address) for link in page.found)
        text = (
            page.text.replace(unquote(url.parts.path), "").replace(url.parts.path, "") if url.steps[1:] else page.text
        )
        new, whole = self._memory.learn_clauses(text)
        if recombines or (page.noindex and self._has_indexable and url.pairs):
            return new >= max(THIN_LENGTH, _SUBSTANTIAL_SHARE * whole)
        return new > 0

    def _is_early_copy(self, text_key: int) -> bool:
        """A mirror repeats each page a few times, and is what an audit is for; a trap repeats one without end."""
        copies = (f"copy {n} {text_key}" for n in range(limits.FREE_COPIES))
        return self._memory.has(f"original {text_key}") and any(map(self._memory.learn, copies))

    def _prospects(self, url: _Traits, found: list[str]) -> list[Piece]:
        """What is promising in a page's links, other than more of its own kind."""
        own = {piece.series for piece in url.steps + url.pairs}
        pieces = (piece for parts in map(split, found) for piece in steps_of(parts)[-1:] + pairs_of(parts))
        return [piece for piece in pieces if piece.series not in own and self._memory.is_promising(piece)]

    def _session_counter(self, session: _Session, page: Harvest, has_news: bool) -> int | None:
        """A session shows as the same page again, whose only new links are old ones with another token."""
        memory = self._memory
        has_changed = memory.learn(f"{session.repeats} {digest(page.text.replace(session.value, ''))}")
        new_links = sum(memory.learn(f"link {_without(link, session.name)}") for link in page.found)
        is_named = _SESSION_NAME.fullmatch(session.name)
        if has_news if is_named else has_changed:
            return session.changes
        hands_out = any(f"{session.name}=" in link for link in page.found)
        is_plain = is_named and _TOKEN.match(session.value)
        return session.repeats if not new_links and (hands_out or is_plain) else None


def _is_tool(url: _Traits, count: Counter[int]) -> bool:
    """Whether a parameter has given only noindex dead ends. Articles may share it, but not in this combination."""
    vain, useful = url.by_shape
    return count[vain] >= _TOLERANCE * count[useful] and any(
        count[vain] > _TRIAL * (1 + count[useful]) for vain, useful in url.by_name
    )


def _names_item(url: _Traits, page: Harvest, novel: list[Piece]) -> bool:
    """Whether the URL is a catalogue's, whose pages may differ in numbers alone, as those of a calendar do."""
    if url.pairs:
        return any(_ITEM_PAIR.search(piece.text) for piece in novel)
    return not page.found and url.steps[-1] in novel and bool(_ITEM_PATH.fullmatch(url.parts.path))


def _chain(url: _Traits) -> str:
    query = "?" + "&".join(f"{name}=*" for name in url.names) if url.names else ""
    return f"endless_chain {url.parts.origin}{_NUMBERED_SEGMENT.sub('*', url.parts.path)}{query}"


def _growing_path(queued: QueuedUrl) -> str | None:
    if queued.url.count("/") < 2 + limits.STALE_SEGMENT_REPEATS:
        return None
    parts = split(queued.url)
    segment, repeats = Counter(parts.path.split("/")[1:]).most_common(1)[0]
    # Numbers repeat honestly, as in /0/0/0/1.
    is_stale = queued.stale >= _DEEP and not segment.isdigit()
    is_growing = repeats >= (limits.STALE_SEGMENT_REPEATS if is_stale else limits.SEGMENT_REPEATS)
    return f"growing_path {parts.origin}/*{segment}/*{segment}/*" if is_growing else None
