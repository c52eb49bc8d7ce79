"""Pages that answer 200 with the text that a probe got for a page that cannot exist."""

import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.probes import MISSING
from dupcrawl.analysis.url_differences import plain_path
from dupcrawl.model import Visit
from dupcrawl.store.database import batched
from dupcrawl.urls import site_of

TextsById = Callable[[Iterable[int]], dict[int, str]]

_MOST_ECHOES = 4  # how often a page may repeat its URL
_PAGES_AT_ONCE = 500
_WORD = re.compile(r"[^\W_]+")


def find_soft_404s(site: Site, texts_by_id: TextsById) -> dict[Visit, str]:
    """Each such page with the URL of the probe that shows it."""
    found: dict[Visit, str] = {}
    for probe in site.probes:
        if probe.probe and probe.probe[0] == MISSING and site.fingerprint(probe):
            for page in _pages_like(probe, site, texts_by_id):
                found.setdefault(page, probe.url)
    return {page: url for page, url in found.items() if page not in site.shells}


def _pages_like(probe: Visit, site: Site, texts_by_id: TextsById) -> Iterator[Visit]:
    pages = [page for page in site.pages if site_of(page.url) == site_of(probe.url)]
    same = [page for page in pages if site.fingerprint(page) == site.fingerprint(probe)]
    fallbacks = _fallback_paths(probe, site)
    yield from (page for page in same if plain_path(page.url) not in fallbacks)
    probe_text = _texts([probe], site, texts_by_id)[probe]
    probe_name = _words(probe.url)[-1]
    if probe_name not in probe_text:
        return
    candidates = [page for page in pages if _may_echo(page, probe, site) and plain_path(page.url) not in fallbacks]
    for batch in batched(candidates, _PAGES_AT_ONCE):
        for page, text in _texts(batch, site, texts_by_id).items():
            echoed = {*_words(page.url), *_words(probe.url)}
            if _without(text, echoed) == _without(probe_text, echoed):
                yield page


def _fallback_paths(probe: Visit, site: Site) -> set[str]:
    """The start pages that a site may show for a missing URL: its own, and that of the probed section."""
    starts = [probe.url.rpartition("/")[0] + "/", *site.starts, *(home.url for home in site.homes)]
    landings = [site.final_url(url) or url for url in starts]
    return {"", *map(plain_path, starts), *map(plain_path, landings)}


def _may_echo(page: Visit, probe: Visit, site: Site) -> bool:
    if site.fingerprint(page) in (None, site.fingerprint(probe)):
        return False
    return abs(site.length(page) - site.length(probe)) <= _MOST_ECHOES * max(len(page.url), len(probe.url))


def _texts(visits: list[Visit], site: Site, texts_by_id: TextsById) -> dict[Visit, str]:
    ids = {visit: text.id for visit in visits if (text := site.text(visit))}
    texts = texts_by_id(ids.values())
    return {visit: texts[text_id] for visit, text_id in ids.items()}


def _words(text: str) -> list[str]:
    return _WORD.findall(unquote(text).lower())


def _without(text: str, echoed: set[str]) -> list[str]:
    return [word for word in _words(text) if word not in echoed]
