"""The keys of the stored counters that a URL belongs to.

A stored crawl resumes with its counters, so no key may ever be derived in another way.
"""

from collections.abc import Iterator
from typing import NamedTuple

from dupcrawl.crawling.traps.url_pieces import UrlPieces, without_numbers
from dupcrawl.model import Kind, QueuedUrl
from dupcrawl.urls import key_of

USEFUL_PAGE_EXCUSES = 5  # this many wasted ones
LONG_RUN = 3  # stale pages in a row, from which on a branch is no longer just a list of variants


class Balance(NamedTuple):
    """The keys of two counters that are weighed against each other."""

    wasted: int
    useful: int

    @classmethod
    def of(cls, subject: str) -> "Balance":
        return cls(*two_keys(subject))

    def key_for(self, is_useful: bool) -> int:
        return self.useful if is_useful else self.wasted


class Doubt(NamedTuple):
    """The keys of two counters of stale pages: those that may have been content, and those that plainly were not."""

    doubtful: int
    repeats: int


class CounterKeys:
    def __init__(self, queued: QueuedUrl, url: UrlPieces) -> None:
        names = url.parameter_names
        kinds = sorted(set(map(without_numbers, names)))
        # How far into this run of stale pages the furthest fresh one lay. It is raised, not added to.
        self.furthest_fresh = queued.root ^ 1
        # Wasted pages with parameters on this path.
        self.wasted_on_path = key_of(url.address)
        # Wasted pages of the site: those whose URL only recombines known pieces, and those in a long stale run.
        self.recombined_on_site, self.wasted_on_site = two_keys(url.origin)
        # Pages with this path and these parameter names.
        self.parameter_set = Balance.of(f"{url.address} {names}")
        # The same, with p1 and p2 taken for one name.
        self.parameter_kinds = Balance.of(f"kinds {url.address} {kinds}") if kinds != names else self.parameter_set
        # Pages with these parameter names whose path ends in the same series.
        self.url_pattern = Balance.of(f"{url.steps[-1].series} {names}")
        self.doubt_in_run = Doubt(*two_keys(f"doubt {queued.root or queued.key}"))
        self.doubt_in_pattern = Doubt(*two_keys(f"doubt {url.steps[-1].series} {kinds}"))
        # In the rest, only a noindex page that leads nowhere counts as wasted.
        self.noindex_on_site = key_of(f"noindex {url.origin}")
        self.noindex_parameter_set = Balance.of(f"noindex {url.address} {names}")
        self.noindex_by_parameter = [Balance.of(f"{url.origin} {name}=") for name in names]
        # A wiki's views, like do=diff, share their parameter with its articles or with views that are indexed.
        self.noindex_by_value = [Balance.of(f"value {url.origin} {pair}") for pair in url.worded_parameters]
        self.noindex_names_on_site = Balance.of(f"names {url.origin} {names}")

    def __iter__(self) -> Iterator[int]:
        yield from (self.furthest_fresh, self.wasted_on_path, self.recombined_on_site, self.wasted_on_site)
        yield from (self.noindex_on_site, *self.doubt_in_run, *self.doubt_in_pattern)
        for balance in (self.parameter_set, self.url_pattern, self.noindex_parameter_set, *self.noindex_by_parameter):
            yield from balance
        for balance in (self.parameter_kinds, self.noindex_names_on_site, *self.noindex_by_value):
            yield from balance


def two_keys(subject: str) -> tuple[int, int]:
    key = key_of(subject)
    return key ^ 1, key ^ 2


def is_suspect(queued: QueuedUrl) -> bool:
    """Whether a URL has counters: it was found on a stale page, or has a parameter, and nobody listed it."""
    if queued.kind != Kind.PAGE or queued.listed:
        return False
    return queued.stale > 0 or "=" in queued.url


def long_run_for(url: UrlPieces) -> int:
    """How many stale pages in a row hold a URL against the site's budget. No list of variants is just words."""
    return 1 if url.ends_in_words else LONG_RUN
