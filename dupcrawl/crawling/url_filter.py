"""URLs that are not fetched because of an option, a limit, or what fetching them would do."""

import re

from dupcrawl import limits
from dupcrawl.model import Kind, QueuedUrl
from dupcrawl.options.table import Options

_VERB = r"(?:add|remove|delete)[-_]?(?:to|from)[-_]?(?:cart|basket|bag|wish[-_]?list|compare)|remove_item|userlogout"
_LEAVING = r"(?:log|sign)[-_]?(?:out|off)"
_ACTION_NAME = rf"{_VERB}|{_LEAVING}|wish[-_]?list|(?:shopping[-_]?)?cart"
# Where a bare "cart" is the shop's own: first in the path, or below a language or a section like these.
_SECTION = (
    r"[a-z]{2}(?:[-_][a-z]{2})?|index\.php|shop|store|checkout|(?:my[-_]?)?account|customers?|users?|members?|auth"
    r"|accounts|my|sessions?|profile|admin|api|ajax"
)
_ACTION = re.compile(
    # Capitals mark a title, as in /index.php/Cart.
    rf"^(?:/(?:{_SECTION}))*/(?!(?-i:(?<=php/)[A-Z]))(?:{_ACTION_NAME}|basket)(?:\.\w+)?(?:/index)?/?(?:[?;]|$)"
    rf"|^[^?]*/(?:{_ACTION_NAME}|basket)/(?:index/)?(?:add|remove|delete|update|change|clear|empty|[0-9]+:[0-9]+)\b(?!-)"
    rf"|^[^?]*[/:](?:{_VERB}|(?-i:{_LEAVING}))(?:\.\w+)?(?:[/?;]|$)"
    rf"|^[^?]*/(?:{_ACTION_NAME})\.(?:php|aspx?|jsp|do|cgi|cfm)\b"
    rf"|[?&](?:{_ACTION_NAME})(?:[=&]|$)"
    rf"|[?&](?:action|do|task|route|controller|op|cmd)=(?:[^&]{{0,40}}(?:[/:.]|%2F))?(?:{_ACTION_NAME})(?:[/&]|$)"
    rf"|=[^&=]{{0,40}}(?::|%3A)(?:{_VERB})(?:&|$)",
    re.IGNORECASE,
)


def refusal(queued: QueuedUrl, options: Options) -> str | None:
    """Why a URL is left alone, worded to follow "because". Start URLs and their redirects are exempt from options."""
    if len(queued.url) > limits.URL_LENGTH:
        return f"they are over {limits.URL_LENGTH:,} characters long"
    if queued.hops > limits.REDIRECT_HOPS:
        return f"over {limits.REDIRECT_HOPS} redirects lead to them"
    if queued.kind == Kind.SITEMAP and queued.stale > limits.SITEMAP_NESTING:
        return f"they are sitemaps nested over {limits.SITEMAP_NESTING} deep"
    if queued.depth == 0:
        return None
    if options.deny and re.search(options.deny, queued.url):
        return "they match deny"
    if queued.kind == Kind.PAGE and options.allow and not re.search(options.allow, queued.url):
        return "they do not match allow"
    if not (options.follow_actions or queued.listed) and _ACTION.search(queued.url[queued.url.index("/", 8) :]):
        return "they are cart, wishlist or logout links (follow_actions=1 follows them)"
    return None
