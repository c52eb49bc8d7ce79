"""What an element's class, id and role say about it, in words that many sites share."""

import re
from functools import lru_cache

UNSEEN = 1 << 0
CONTROL = 1 << 1
NAVIGATION = 1 << 2
MENU = 1 << 3
FOOTER = 1 << 4
BANNER = 1 << 5
HEADER = 1 << 6
SIDE = 1 << 7
OVERLAY = 1 << 8
PROMOTION = 1 << 9
RELATED = 1 << 10
BYLINE = 1 << 11
META = 1 << 12
TAGS = 1 << 13
COMMENTS = 1 << 14
PAGER = 1 << 15
FORM = 1 << 16
MAIN = 1 << 17
PROFILE = 1 << 18
FACT = 1 << 19
FORUM = 1 << 20
LISTING = 1 << 21
LOGO = 1 << 22
TITLE = 1 << 23
ANSWER = 1 << 24
BUTTON = 1 << 25
EVENT = 1 << 26
CONTENTS = 1 << 27
UNPRINTED = 1 << 28
REVIEWS = 1 << 29
SITE_MENU = 1 << 30  # a MENU that cannot be a search's results, a set of tabs or a restaurant's
PANEL = 1 << 31  # of a tab or an accordion

BY_TAG = {"nav": NAVIGATION, "footer": FOOTER, "header": HEADER, "aside": SIDE, "form": FORM, "main": MAIN}
BY_ROLE = {
    **dict.fromkeys(["navigation", "menu", "menubar", "search"], NAVIGATION),
    **dict.fromkeys(["dialog", "alertdialog", "tooltip"], OVERLAY),
    "toolbar": MENU,
    "contentinfo": FOOTER,
    "banner": BANNER,
    "complementary": SIDE,
    "button": BUTTON,
    "main": MAIN,
    "tabpanel": PANEL,
}
BY_RELATION = {"tag": TAGS, "author": META, "prev": MENU, "next": MENU}
BY_PROPERTY = {
    **dict.fromkeys(["price", "offers", "sku", "mpn", "gtin", "gtin13", "isbn", "startDate", "endDate"], FACT),
    **dict.fromkeys(["datePublished", "dateModified"], BYLINE),
    "author": META,
    "keywords": TAGS,
    "comment": COMMENTS,
    "review": REVIEWS,
}


def _joined(firsts: str, seconds: str) -> str:
    return " ".join(first + second for first in firsts.split() for second in seconds.split())


_POST = "post entry article blog story news page doc"
# A term matches one word of a name or two in a row, so `skiplink` covers skip-link, skip_link and skipLink.
_TERMS = {
    CONTROL: "editsection editlink editbutton skiplink skiplinks skipto skipnav jumplink jumpto copybutton",
    MENU: "nav navigation navbar navbox navheader navpath navlinks menu menubar breadcrumb breadcrumbs crumbs "
    "youarehere toolbar tools pagetools sitetools usertools tabs dropdown actions topbar "
    "switcher filter filters facet facets drawer offcanvas search login subpages "
    + _joined("top main sub side site mega", "nav menu"),
    SITE_MENU: "nav navigation navbar navbox menubar " + _joined("top main sub side site mega", "nav menu"),
    CONTENTS: "toc ofcontents",
    UNPRINTED: "noprint hiddenprint dprintnone screenonly",
    FOOTER: "footer foot colophon copyright siteinfo " + _joined("nav print page site sub pre", "footer"),
    BANNER: "masthead announcementbar " + _joined("site global top", "header"),
    HEADER: "header",
    SIDE: "sidebar aside rail widgetarea " + _joined("side", "col column panel box"),
    OVERLAY: "cookie cookies consent gdpr modal popup popover lightbox minicart cartdrawer",
    PROMOTION: "share sharing sharer social newsletter subscribe signup ad ads advert advertisement advertising "
    "sponsored promo cta feedback aboutauthor disclaimer " + _joined("author", "bio box card description profile"),
    RELATED: "related relatedposts recommended recommendation recommendations upsell upsells crosssell crosssells "
    "similar recentlyviewed alsolike alsobought trending readnext mostread mostpopular prevnext "
    + _joined("recent latest popular more next prev previous other", "post posts article articles stories"),
    BYLINE: "byline dateline postedon postedby publishdate publisheddate pubdate lastmod lastmodified lastupdate "
    "lastupdated readtime readingtime submitted docinfo revision " + _joined(_POST, "date author"),
    META: "meta metadata author authors published updated " + _joined(_POST, "info details meta"),
    TAGS: "tags taglist tagcloud taglinks catlinks categories taxonomy taxonomies keywords",
    COMMENTS: "comment comments commentlist commentform disqus respond kommentar kommentare commentaire commentaires "
    "comentario comentarios commenti reacties",
    REVIEWS: "review reviews customerreviews productreviews",
    PROFILE: "postprofile reactions votecell voting "
    + _joined("user", "info details card extras stats")
    + " "
    + _joined("post message", "user signature attribution buttons controls menu"),
    PAGER: "pagination pager paging pagenumbers",
    FACT: "price prices sku isbn mpn productcode productnumber dtstart startdate "
    + _joined("event", "date time meta details info"),
    FORUM: "forum forums thread viewtopic showthread",
    EVENT: "event events vevent",
    ANSWER: "answer answers",
    LISTING: "products listing listings results catalog catalogue " + _joined("product item post job", "list grid"),
    LOGO: "logo branding sitetitle sitename",
    TITLE: "title headline heading",
    BUTTON: "btn button",
    PANEL: _joined("tab accordion", "pane panel content body collapse"),
}
_KINDS_BY_TERM = {
    term: sum(kind for kind, terms in _TERMS.items() if term in terms.split())
    for term in " ".join(_TERMS.values()).split()
}
# Such names describe a state or a subject, as in has-sidebar and tag-cookies.
_STATES = frozenset(["has", "with", "without", "is", "no", "not", "show", "open", "enabled", "disabled"])
_SUBJECTS = frozenset(["tag", "category"])
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_UNSEEN = re.compile(r"hidden|hide|d-none|is-hidden|sr-only|visually-?hidden|screen-reader-(?:text|only)", re.I)
_SHOWN_WHEN_WIDE = re.compile(r":(?:block|flex|grid|inline|table|contents)|\bd-(?:sm|md|lg|xl)-(?!none)")
_GENERATED = re.compile(r"\d\d|[-_]\d|[^\w-]|^[-\d]", re.ASCII)
_PASSING = re.compile(r"(?:active|current|open|odd|even|first|last|selected|clearfix)$|(?:is|has|js|tag|category)-")
LONGEST_NAMES = 400


@lru_cache(maxsize=1 << 14)
def kinds_of(names: str) -> int:
    """The kinds that a class attribute or an id suggests, as bits."""
    kinds = 0
    for name in names.split():
        kinds |= _kinds_of_name(name)
    return kinds & ~UNSEEN if kinds & UNSEEN and _SHOWN_WHEN_WIDE.search(names) else kinds


@lru_cache(maxsize=1 << 14)
def _kinds_of_name(name: str) -> int:
    if ":" in name or "[" in name:
        return 0
    if _UNSEEN.fullmatch(name):
        return UNSEEN
    words = " ".join(_WORD.findall(name)).lower().split()
    whole = _KINDS_BY_TERM.get("".join(words), 0)
    if not words or words[0] in _SUBJECTS or not _STATES.isdisjoint(words):
        return whole
    kinds, previous = whole, ""
    for word in words:
        kinds |= _KINDS_BY_TERM.get(word, 0) | _KINDS_BY_TERM.get(previous + word, 0)
        previous = word
    return kinds


@lru_cache(maxsize=1 << 12)
def stable_name(names: str) -> str:
    """The first name that is likely to be the same on other pages and needs no escaping in CSS, or ""."""
    return next((name for name in names.split() if not _GENERATED.search(name) and not _PASSING.match(name)), "")
