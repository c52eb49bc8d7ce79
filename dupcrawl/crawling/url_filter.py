"""URLs that are not fetched because of an option, a limit, or what fetching them would do."""

import re

from dupcrawl import limits
from dupcrawl.model import DENIED, NOT_ALLOWED, OUTSIDE_LIVE, Kind, QueuedUrl
from dupcrawl.options.table import Options
from dupcrawl.urls.languages import LANGUAGE_FOLDER
from dupcrawl.urls.parameters import ROUTING_PARAMETERS

# Words that name an action.
_CART_COMMAND = (
    r"(?:add|remove|delete)[-_]?(?:to|from)[-_]?(?:cart|basket|bag|wish[-_]?list|compare)|remove_item|userlogout"
)
_LOGOUT = r"(?:log|sign)[-_]?(?:out|off)"
_ACTION = rf"{_CART_COMMAND}|{_LOGOUT}|wish[-_]?list|(?:shopping[-_]?)?cart"
_OPERATION = r"add|remove|delete|update|change|clear|empty|[0-9]+:[0-9]+"

# Where a bare "cart" is the shop's own: first in the path, or below a language or a section like these.
_SECTION = (
    rf"{LANGUAGE_FOLDER}|index\.php|shop|store|checkout|(?:my[-_]?)?account|customers?|users?|members?|auth"
    r"|accounts|my|sessions?|profile|admin|api|ajax"
)
_SECTIONS = rf"(?:/(?>(?:{_SECTION})(?=/)))*"  # atomic, or each "my" would be tried as a language and as a word
_NO_WIKI_TITLE = r"(?!(?-i:(?<=php/)[A-Z]))"  # capitals mark a title, as in /index.php/Cart
_EXTENSION = r"(?:\.\w+)?"
_ROUTING_PARAMETER = "|".join(ROUTING_PARAMETERS)
_ROUTED_ACTION = rf"{_ACTION}|buy[-_]?now|notify(?:_remove)?"

# The shapes of action URLs, each with an example.
_ACTION_URLS = {
    "/en/cart": rf"^{_SECTIONS}/{_NO_WIKI_TITLE}(?:{_ACTION}|basket){_EXTENSION}(?:/index)?/?(?:[?;]|$)",
    "/any/cart/add": rf"^[^?]*/(?:{_ACTION}|basket)/(?:index/)?(?:{_OPERATION})\b(?!-)",
    "/any/add-to-cart/7": rf"^[^?]*[/:](?:{_CART_COMMAND}|(?-i:{_LOGOUT})){_EXTENSION}(?:[/?;]|$)",
    "/any/cart.php": rf"^[^?]*/(?:{_ACTION})\.(?:php|aspx?|jsp|do|cgi|cfm)\b",
    "?add-to-cart=7": rf"[?&](?:{_ACTION})(?:[=&]|$)",
    "?route=account/logout": (
        rf"[?&](?:{_ROUTING_PARAMETER})=(?:[^&]{{0,40}}(?:[/:.]|%2F))?(?:{_ROUTED_ACTION})(?:[/&]|$)"
    ),
    "?title=Special:UserLogout": rf"=[^&=]{{0,40}}(?::|%3A)(?:{_CART_COMMAND})(?:&|$)",
}
_ACTION_URL = re.compile("|".join(_ACTION_URLS.values()), re.IGNORECASE)


def _is_action(url: str) -> bool:
    path_and_query = url[url.index("/", len("https://")) :]
    return bool(_ACTION_URL.search(path_and_query))


def refusal(queued: QueuedUrl, options: Options) -> str | None:
    """Why a URL is left alone, worded to follow "because". Start URLs and their redirects are exempt from options."""
    if len(queued.url) > limits.URL_LENGTH:
        return f"they are over {limits.URL_LENGTH:,} characters long"
    if queued.hops > limits.REDIRECT_HOPS:
        return f"over {limits.REDIRECT_HOPS} redirects lead to them"
    if queued.kind == Kind.SITEMAP and queued.stale > limits.SITEMAP_NESTING:
        return f"they are sitemaps nested over {limits.SITEMAP_NESTING} deep"
    if options.live and not queued.url.startswith(options.live):
        return OUTSIDE_LIVE
    if queued.depth == 0:
        return None
    if options.deny and re.search(options.deny, queued.url):
        return DENIED
    if queued.kind == Kind.PAGE and options.allow and not re.search(options.allow, queued.url):
        return NOT_ALLOWED
    if not options.follow_actions and not queued.listed and _is_action(queued.url):
        return "they are cart, wishlist or logout links (follow_actions=1 follows them)"
    return None
