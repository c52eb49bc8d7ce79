"""Sign-in forms and search results, which nobody should find in a search engine."""

import re
from urllib.parse import unquote

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit
from dupcrawl.urls import path_and_query
from dupcrawl.urls.parameters import Role, names_in, role_of

SIGN_IN, SEARCH = "sign-in", "search"
_FORM_LENGTH = 500  # a longer page at /search is about searching
_MOST_WORDS_IN_A_NAME = 3
_SIGN_IN = re.compile(
    r"\b(?:(?:wp.)?log.?[io]n|sign.?(?:in|up)|register|registration|password|passwort|forgotten|remind|reset|recover"
    r"|anmeld\w+|connexion|my.?account|iniciar.sesi\w+)\b"
)
_SEARCH_WORDS = (
    r"(?:catalog|advanced.)?search(?:.?results?)?|suche|suchergebnisse|recherche|buscar|busqueda|ricerca|zoeken"
)
_SEARCH_WORD = re.compile(rf"\b(?:{_SEARCH_WORDS}|searched|results)\b|検索|搜索|поиск")
# Not /tags/search, but /en/search/node.
_SEARCH_PATH = re.compile(rf"(?:/(?:[a-z]{{2}}(?:-[a-z]{{2}})?|index\.php|component))*/(?:{_SEARCH_WORDS})(?:[/.?]|$)")


def find_utility_pages(site: Site) -> dict[Visit, str]:
    """Each with what it is for. A site's home page is none, whatever form it shows."""
    purposes = ((page, _purpose(page, site)) for page in site.pages if page not in site.homes)
    return {page: purpose for page, purpose in purposes if purpose and page not in site.soft_404s}


def _names_a_form(address: str) -> bool:
    """True for /account/reset-password, not for /how-to-reset-your-router."""
    pieces = re.split("[/?&=]", unquote(address))
    return any(_SIGN_IN.search(piece) and piece.count("-") < _MOST_WORDS_IN_A_NAME for piece in pieces)


def _purpose(page: Visit, site: Site) -> str | None:
    field = page.reading.login_field if page.reading else ""
    address = path_and_query(page.url).lower()
    if field == "password" and page not in site.listings and site.length(page) < _FORM_LENGTH:
        return SIGN_IN
    if field and (page not in site.listings or site.is_thin(page)) and _names_a_form(address):
        return SIGN_IN
    if any(role_of(name) == Role.SEARCH for name in names_in(page.url)):
        return SEARCH if _SEARCH_WORD.search(f"{address.partition('?')[0]} {page.title}".lower()) else None
    is_bare = page in site.listings or site.length(page) < _FORM_LENGTH
    return SEARCH if is_bare and _SEARCH_PATH.match(address) else None
