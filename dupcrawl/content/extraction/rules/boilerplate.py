"""Drop what its markup declares to be no content: menus, footers, bylines, tag lists, related items.

Sizes are in characters. `rest` is the prose of the scope outside the box being judged and the main heading.
"""

import re
from collections import defaultdict
from itertools import islice

from dupcrawl.content.extraction.page import names
from dupcrawl.content.extraction.page.outline import HEADINGS, Box, Outline
from dupcrawl.content.extraction.page.positions import step
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.key_details import LONGEST_FACT, SMALL_BOX, is_offer, states_fact

SIDE_COLUMN = "a side column"

_MENUS = names.MENU | names.UNPRINTED | names.PAGER | names.CONTROL
_HEADERS = names.BANNER | names.LOGO | names.HEADER
_DETAILS = names.TAGS | names.BYLINE | names.META | names.FORM
_EXTRAS = names.OVERLAY | names.RELATED | names.PROMOTION
_SUSPECT = names.NAVIGATION | names.FOOTER | names.SIDE | names.CONTENTS | _MENUS | _HEADERS | _DETAILS | _EXTRAS

# Amounts of text.
_FEW_WORDS = 20
_PHRASE = 40
_SENTENCE = 100
_SHORT_TAG_LIST = 120
_CAPTION = 150
_SHORT_PARAGRAPH = 200
_PARAGRAPH = 300
_LONG_PROMOTION = 800
_LARGEST_FOOTER = 4000

# Shares of a box's text that are in links.
_MENU_LINK_SHARE = 0.4
_SIDE_LINK_SHARE = 0.3
_HALF = 0.5

_PRICED_SHARE = 0.25
_RELATED_TO_REST = 4
_TAGS_TO_REST = 2
_FEWEST_CARDS = 3
_TOP_LINES = 3
_LAST_LINES = 5
_LONG_BYLINE_LINES = 20
_MOST_HEADER_LINES = 400
_LARGE_FORM_BOXES = 200

# How far to look, so that no rule takes quadratic time.
_ANCESTORS_SEARCHED = 6
_BOXES_SEARCHED = 300
_LINES_SEARCHED = 30
_TITLE_SEARCHED = 200

_LISTED_LINK = "li a[href], td a[href]"
_LABELLED_VALUE = re.compile(r"[\w ]{2,20}: ?\w")


def drop_boilerplate(page: Outline, scope: Box) -> None:
    """Judge each named box in `scope`. A name is only a hint: a box that holds the content stays, whatever its name."""
    page.measure()
    items = _items_named_as_promotion(page, scope)
    next_index = scope.index + 1
    for box in page.named:
        if not box.kinds & _SUSPECT or box.kinds & names.MAIN or box in items:
            continue
        if not next_index <= box.index < scope.after:
            continue
        if not page.size(box) or box.holds(page.heading):
            continue
        reason = _reason_to_drop(page, box, scope)
        if reason:
            page.drop(box.start, box.end, reason)
            next_index = box.after


def _items_named_as_promotion(page: Outline, scope: Box) -> set[Box]:
    """The like boxes named as a promotion that together are most of the text, as the cards of a list may be."""
    by_class: dict[str, list[Box]] = defaultdict(list)
    for box in page.named:
        if box.kinds & _SUSPECT == names.PROMOTION and scope.holds(box):
            by_class[step(box)].append(box)
    for boxes in by_class.values():
        if len(boxes) >= _FEWEST_CARDS and sum(map(page.size, boxes)) > page.size(scope) / 2:
            return {
                inner for box in boxes for inner in page.boxes[box.index : min(box.after, box.index + _BOXES_SEARCHED)]
            }
    return set()


def _reason_to_drop(page: Outline, box: Box, scope: Box) -> str:
    """Why the box is no content, or "" if it stays."""
    if box.kinds & names.NAVIGATION:
        has_most_prose = page.prose(box) > page.prose(scope) / 2
        if has_most_prose and page.link_share(box) <= _HALF:
            return ""
        return "navigation"

    rest = page.prose(scope) - page.prose(box)
    if page.heading and scope.holds(page.heading):
        rest -= page.prose(page.heading)
    if box.kinds & names.FOOTER:
        return "" if _footer_is_content(page, box, scope, rest) else "a footer"
    if box.kinds & names.SIDE and box.tag == "aside" and _is_beside_article(page, box):
        return "an aside beside the article"
    if box.tag == "form" and rest >= _FEW_WORDS and _asks_for_a_text(page, box):
        return "a form"
    if _outweighs_rest(page, box, rest) and not _is_appended_dialog(page, box, scope, rest):
        return ""
    if _is_only_text(page, box, scope, rest) or _is_titled_by_its_id(page, box):
        return ""
    return _as_navigation(page, box, scope) or _as_extra(page, box, rest) or _as_detail(page, box, rest)


def _outweighs_rest(page: Outline, box: Box, rest: int) -> bool:
    prose = page.prose(box)
    if prose <= rest:
        return False
    return prose > _SHORT_PARAGRAPH or rest < _FEW_WORDS


def _is_appended_dialog(page: Outline, box: Box, scope: Box, rest: int) -> bool:
    """Whether the box is a dialog at the end of a real page, which a consent notice can outweigh."""
    if not box.kinds & names.OVERLAY or page.heading is None:
        return False
    return rest >= _SHORT_PARAGRAPH and box.end >= scope.end - _LAST_LINES


def _is_only_text(page: Outline, box: Box, scope: Box, rest: int) -> bool:
    """Whether the box follows the main heading, and next to nothing would be left without it."""
    if page.heading and box.start < page.heading.end:
        return False
    return rest < _PHRASE and page.size(box) > page.size(scope) / 2


def _is_titled_by_its_id(page: Outline, box: Box) -> bool:
    """Whether the box's id is made from its title, as in documentation, where `id="cookies"` is about cookies."""
    name = box.node.id
    if not name or page.owners[box.start].tag not in HEADINGS or page.link_share(box) > _HALF:
        return False
    return _letters(name) in _letters(page.lines[box.start][:_TITLE_SEARCHED])


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _footer_is_content(page: Outline, footer: Box, scope: Box, rest: int) -> bool:
    """Whether a footer wraps the page's text, names the source of a quotation, or has the price of a product."""
    may_be_wrapper = footer.tag != "footer" and _outweighs_rest(page, footer, rest)
    if may_be_wrapper and (rest < _SHORT_PARAGRAPH or page.size(footer) > _LARGEST_FOOTER):
        return True
    parent_tag = footer.parent.tag if footer.parent else ""
    if parent_tag in ("blockquote", "figure"):
        return True
    is_within_content = scope is not page.body or parent_tag in ("article", "li", "section")
    return is_within_content and states_fact(page, footer)


def _is_beside_article(page: Outline, aside: Box) -> bool:
    """Whether an <aside> stands outside the <article> with the main heading, and is no detail of it."""
    if page.heading is None:
        return False
    ancestors = islice(page.heading.lineage(), _ANCESTORS_SEARCHED)
    article = next((box for box in ancestors if box.tag == "article"), None)
    if article is None or article.holds(aside) or page.prose(article) < _PARAGRAPH:
        return False
    is_caption = page.size(aside) < _CAPTION and not page.links(aside)
    return not is_caption and not states_fact(page, aside)


def _as_navigation(page: Outline, box: Box, scope: Box) -> str:
    """The reason to drop a menu, a table of contents, a side column or a header."""
    if box.kinds & _MENUS and _is_menu(page, box):
        return "navigation"
    if box.kinds & names.UNPRINTED and page.size(box) < _PARAGRAPH and not states_fact(page, box):
        return "left out of the printed page"
    if box.kinds & names.CONTENTS and _is_table_of_contents(page, box, scope):
        return "a table of contents"
    if box.kinds & names.SIDE and page.link_share(box) >= _SIDE_LINK_SHARE and not is_offer(page, box):
        may_be_wrapper = box.tag != "aside" and page.size(box) > page.size(scope) / 2
        return "" if may_be_wrapper and _holds_items(page, box) else SIDE_COLUMN
    if box.kinds & _HEADERS and _is_site_header(page, box, scope):
        return "the site's header"
    return ""


def _is_menu(page: Outline, box: Box) -> bool:
    """Whether a box has links and little else."""
    if not page.links(box) or _holds_items(page, box):
        return False
    if page.link_share(box) >= _MENU_LINK_SHARE:
        return True
    is_before_heading = page.heading is not None and box.end <= page.heading.start
    is_slight = page.size(box) < _PHRASE or (is_before_heading and page.prose(box) < _SENTENCE)
    return is_slight and not states_fact(page, box)


def _holds_items(page: Outline, box: Box) -> bool:
    """Whether a box holds search results, a grid of products or a restaurant's menu, whatever it is named."""
    if page.heading and box.start < page.heading.end:
        return False
    inner = page.boxes[box.index : min(box.after, box.index + _BOXES_SEARCHED)]
    if any(part.kinds & names.LISTING and page.size(part) > page.size(box) / 2 for part in inner):
        return True
    if page.heading is None:
        return False
    lines = page.lines[box.start : min(box.end, box.start + _LINES_SEARCHED)]
    priced = sum(1 for line in lines if phrases.PRICE.search(line[:LONGEST_FACT]))
    return priced > _PRICED_SHARE * len(lines)


def _is_table_of_contents(page: Outline, box: Box, scope: Box) -> bool:
    """Whether a list of links is a small part of the page or points into it. Otherwise it is the page."""
    if page.link_share(box) < _MENU_LINK_SHARE:
        return False
    if page.size(box) < page.size(scope) / 3:
        return True
    link = box.node.css_first("a[href]")
    return link is not None and (link.attrs.get("href") or "").startswith("#")


def _is_site_header(page: Outline, box: Box, scope: Box) -> bool:
    """Whether a header is the site's, as opposed to an article's."""
    if page.prose(box) >= _PARAGRAPH:
        return False
    if page.heading is None:
        if box.start >= _TOP_LINES or scope is not page.body:
            return False
        is_declared = box.kinds & (names.BANNER | names.LOGO) or (box.tag == "header" and box.parent is scope)
        return bool(is_declared) or page.link_share(box) > _HALF
    if box.end > page.heading.start or box.line_count > _MOST_HEADER_LINES or states_fact(page, box):
        return False
    if page.links(box):
        return True
    return not any(phrases.DATE.search(line[:LONGEST_FACT]) for line in page.kept(box))


def _as_extra(page: Outline, box: Box, rest: int) -> str:
    """The reason to drop related items, a dialog or a promotion."""
    if box.kinds & names.RELATED:
        has_text_beside = rest >= _PARAGRAPH or page.size(box) < _RELATED_TO_REST * rest
        return "related items" if has_text_beside else ""
    if not box.kinds & _EXTRAS or states_fact(page, box):
        return ""
    if box.kinds & names.OVERLAY:
        return "a dialog or consent notice"
    if page.prose(box) < _LONG_PROMOTION:
        return "sharing, advertising or a call to subscribe"
    return ""


def _as_detail(page: Outline, box: Box, rest: int) -> str:
    """The reason to drop a small list of tags, a byline or a form."""
    if not box.kinds & _DETAILS or page.size(box) >= SMALL_BOX or states_fact(page, box):
        return ""
    if box.kinds & names.TAGS and _is_tag_list(page, box, rest):
        return "a list of tags"
    if _is_byline(page, box):
        return "a byline"
    if box.kinds & names.FORM and _is_short_form(page, box, rest):
        return "a form"
    return ""


def _is_tag_list(page: Outline, box: Box, rest: int) -> bool:
    if page.size(box) >= _TAGS_TO_REST * rest:
        return False
    if page.link_share(box) >= _MENU_LINK_SHARE:
        return True
    return page.size(box) < _SHORT_TAG_LIST and page.prose(box) < _PHRASE


def _is_byline(page: Outline, box: Box) -> bool:
    """Whether a short box is named as a byline, or is named as metadata and has a date and an author."""
    if page.size(box) >= _PARAGRAPH:
        return False
    if box.kinds & names.BYLINE:
        return True
    if not box.kinds & names.META or box.line_count >= _LONG_BYLINE_LINES:
        return False
    text = " ".join(page.kept(box))
    if not phrases.DATE.search(text):
        return False
    if phrases.BYLINE.search(text):
        return True
    names_author = page.links(box) > 0 or any(page.inline_kinds(at) & names.META for at in range(box.start, box.end))
    return names_author and not phrases.CLOCK.search(text)


def _asks_for_a_text(page: Outline, form: Box) -> bool:
    """Whether a form asks for a review or a message, and has little besides."""
    if page.size(form) > SMALL_BOX or form.node.css_first("textarea") is None:
        return False
    return not states_fact(page, form)


def _is_short_form(page: Outline, form: Box, rest: int) -> bool:
    """Whether a form is a small part of the page, with neither values ("Colour: red") nor a list of links."""
    if page.prose(form) >= _PARAGRAPH or page.size(form) >= rest or form.box_count >= _LARGE_FORM_BOXES:
        return False
    if any(map(_LABELLED_VALUE.match, page.kept(form))):
        return False
    return form.node.css_first(_LISTED_LINK) is None
