"""Chooses the pages that are fetched in full before any is reused."""

import math
from collections import defaultdict
from typing import NamedTuple

from dupcrawl.urls import key_of, split

_SHARE, _SMALLEST = 0.01, 10
_MOST_SECTIONS_PER_SAMPLED_PAGE = 5
_TRIES_PER_SAMPLED_PAGE = 5  # a page that has changed, and says so, shows nothing


class Sample(NamedTuple):
    urls: list[str]  # in the order to try them
    size: int  # how many must show something


def draw_sample(layout_by_url: dict[str, str], max_pages: int, seed: int) -> Sample:
    """Pages at random, after one of each section: a template or a server's rule often holds for one section alone."""
    size = max(_SMALLEST, math.ceil(_SHARE * min(len(layout_by_url), max_pages)))
    shuffled = sorted(layout_by_url, key=lambda url: key_of(f"{seed} {url}"))
    sections: dict[tuple[str, str], list[str]] = defaultdict(list)
    for url in shuffled:
        sections[layout_by_url[url], _top_folder(url)].append(url)
    # The random pages stand for the largest.
    smaller = sorted(sections.values(), key=len, reverse=True)[1 : 1 + _MOST_SECTIONS_PER_SAMPLED_PAGE * size]
    firsts = [urls[0] for urls in smaller]
    urls = list(dict.fromkeys([*firsts, *shuffled[: _TRIES_PER_SAMPLED_PAGE * size]]))
    return Sample(urls, size + len(firsts))


def _top_folder(url: str) -> str:
    """Empty for `/about/`, which is a page rather than a folder."""
    first, _, rest = split(url).path[1:].partition("/")
    return first if rest else ""
