"""Pages that answer 200 although they are missing: they say so, or have the text of a URL that cannot exist."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from urllib.parse import unquote

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.similarity.corpus import Ints
from dupcrawl.analysis.structure.list_items import have_one_heading
from dupcrawl.analysis.structure.lists import Lists
from dupcrawl.analysis.structure.probes import MISSING
from dupcrawl.content.blocks import split_blocks
from dupcrawl.model import Json, Visit
from dupcrawl.store.database import batched
from dupcrawl.urls import site_of
from dupcrawl.urls.differences import plain_path

TextsById = Callable[[Iterable[int]], dict[int, str]]

_MOST_ECHOES = 4  # how often a page may repeat its URL
_PAGES_AT_ONCE = 500
_WORD = re.compile(r"[^\W_]+")
_NOTICE_LENGTH = 500
_LINES_BEFORE_HEADING = 1  # as a large "404" above it
_MISSING_THING = (
    r"(?:(?:th(?:e|is|at)|die|das|der|diese[rs]?|la|le|el|il|de|o|a) )?(?:requested )?"
    r"(?:page|product|item|article|post|category|content|listing|job|event|topic|thread|profile|user|seite|produkt"
    r"|artikel|kategorie|produit|catégorie|página|pagina|producto|produto|prodotto|strona|страница|товар)"
)
_IS_MISSING = (
    r"(?:(?:was|is|could|can|has) )?(?:not|couldn t|can t|cannot|wasn t)(?: be(?:en)?)? found"
    r"|(?:does not|doesn t) exist|no longer exists"
    r"|(?:wurde )?nicht gefunden|existiert nicht|introuvable|non trouvée?|n[oã]o? encontrad[oa]"
    r"|non trovat[oa]|niet gevonden|nie (?:została )?znalezion[ay]|не найден[ао]?"
)
# Held against a line's words alone, without its punctuation.
_NOT_FOUND = re.compile(
    rf"(?:(?:oops|whoops|sorry|error|404) )*(?:(?:{_MISSING_THING} )?(?:{_IS_MISSING})|nothing found"
    r"|(?:お探しの)?(?:ページ|商品)[がは]見つかりません(?:でした)?|(?:页面|商品)(?:未找到|不存在))(?: error| 404)*"
)


def find_soft_404s(site: Site, texts_by_id: TextsById) -> dict[Visit, Json]:
    """Each such page with what shows it."""
    found: dict[Visit, Json] = {}
    for probe in site.probes:
        if probe.probe and probe.probe[0] == MISSING and site.fingerprint(probe):
            for page in _pages_like(probe, site, texts_by_id):
                found.setdefault(page, {"same_text_as": probe.url})
    for page, heading in _headed_not_found(site, texts_by_id):
        found.setdefault(page, {"heading": heading})
    return {page: proof for page, proof in found.items() if page not in site.shells}


def find_pages_past_the_end(site: Site, lists: Lists, links_of: Callable[[int], Ints]) -> dict[Visit, Json]:
    """The empty later pages of lists. Their links must show it too, lest a lone item be overlooked."""

    def contents_linked_from(page: Visit) -> set[Visit]:
        linked = (site.by_key[key] for key in links_of(page.key).tolist() if key in site.by_key)
        return {visit for visit in linked if visit not in lists.pagers.positions and visit not in site.listings}

    found: dict[Visit, Json] = {}
    for page, (_, first, is_later) in lists.pagers.positions.items():
        if not is_later or first not in site.listings or page in site.listings or lists.items.of(page):
            continue
        is_emptier = site.length(page) < site.length(first) and have_one_heading(page, first)
        if is_emptier and contents_linked_from(page) < contents_linked_from(first):
            found[page] = {"past_the_end_of": first.url}
    return found


def _headed_not_found(site: Site, texts_by_id: TextsById) -> Iterator[tuple[Visit, str]]:
    # A static site's 404.html is what its host shows for missing pages, and has to stay.
    short = (
        page for page in site.pages if site.length(page) < _NOTICE_LENGTH and not plain_path(page.url).endswith("/404")
    )
    for batch in batched(short, _PAGES_AT_ONCE):
        for page, text in _texts(batch, site, texts_by_id).items():
            blocks = split_blocks(text, page.reading.blocks if page.reading else b"")
            for line in map(" ".join, islice(blocks, _LINES_BEFORE_HEADING + 1)):
                if _NOT_FOUND.fullmatch(" ".join(_WORD.findall(line))):
                    yield page, line
                elif not line.isdigit():
                    break


def _pages_like(probe: Visit, site: Site, texts_by_id: TextsById) -> Iterator[Visit]:
    pages = [page for page in site.pages if site_of(page.url) == site_of(probe.url)]
    same = [page for page in pages if site.fingerprint(page) == site.fingerprint(probe)]
    fallbacks = _fallback_paths(probe, same, site)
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


def _fallback_paths(probe: Visit, same: list[Visit], site: Site) -> set[str]:
    """The real pages that a site may show for a missing URL. `same` have the probe's text.

    They are its start page and the probed section's, the one that the probe names, and a list at one path alone.
    """
    starts = [probe.url.rpartition("/")[0] + "/", *site.starts, *(home.url for home in site.homes)]
    if probe.names_other_canonical and probe.canonical:
        starts.append(probe.canonical)
    if len({plain_path(page.url) for page in same}) == 1 and same[0] in site.listings:
        starts.append(same[0].url)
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
