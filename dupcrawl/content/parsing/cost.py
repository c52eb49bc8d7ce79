"""Estimate what parsing a page would cost, and name the limit that it breaks.

Tree building is quadratic in depth and in attributes, and copies unclosed formatting elements into each later block,
so a few kilobytes can cost gigabytes. The parser cannot be interrupted, so its stack is estimated beforehand.
"""

import re

from dupcrawl import limits
from dupcrawl.content.parsing.open_elements import ELEMENT_BYTES, IDENTICAL_COPIES, OpenElements

_COMMENT = rb"!--(?:-?>|.*?(?:--!?>|\Z))|(?:[!?]|/(?![a-z]))[^>]*+"  # or what else the parser takes for one
_VALUE = rb"""=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+)"""
_TAG = re.compile(
    rb"<(?:%b|(?P<slash>/?)(?P<name>[a-z][^\s/>]*+)(?P<attributes>(?:[^>=]++|%b)*+)>?)" % (_COMMENT, _VALUE),
    re.IGNORECASE | re.DOTALL,
)
_TIDY_TAG = rb"""/[a-z0-9]++>|(?!script)[a-z][a-z0-9]*+(?: [a-z-]++="[^"]*+"){0,200}+>"""
_ANY_USUAL_TAG = (
    rb"script[\s>].*?(?:</script>|\Z)|/?[a-z][^\s/>]*+(?:[\s/]*+[^\s/>=]++\s*+(?>%b|)){0,200}+[\s/]*+>"
    rb"|%b|(?![a-z/])" % (_VALUE, _COMMENT)
)
# Markup in which no tag has over 200 attributes. Trying the tidy form first halves the time.
_USUAL_TAGS = re.compile(rb"(?:[^<]*+<(?:%b|(?i:%b)))*+[^<]*+" % (_TIDY_TAG, _ANY_USUAL_TAG), re.DOTALL)
# The elements whose content is not markup, outside SVG and MathML.
_TEXT_ENDS = {
    name: re.compile(rb"</%b[\s/>]" % name, re.IGNORECASE)
    for name in b"script style textarea title noscript xmp iframe noembed noframes".split()
}
_ATTRIBUTE = re.compile(rb"""([^\s/=]++)(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
_FORMATTING_TAG = re.compile(
    rb"<(?=[biusetcfnBIUSETCFN])(?i:b|i|u|s|em|tt|big|code|font|nobr|small|strike|strong)[\s/][^>]*+"
)
_HEAVY_LINK = re.compile(rb"<[aA]\s[^<>]{8000}")
_CLOSED = rb"""<(%b)(?: [a-z-]++="[^"<]*+")*+>[^<]*+</\1>"""
_CLOSED_INLINE = re.compile(_CLOSED % b"span|a|code|em|strong|b|i")
_CLOSED_BLOCK = re.compile(_CLOSED % b"li|ul|p|div|dd|dt|dl")
_LEVELS_TAKEN_OUT = 3
_QUICK_BYTES = 3 * limits.MIB
_LEAST_BYTES_FOR_TOO_MANY_NAMES = 4 * limits.NAMES
_NAME_ENDS_AS_SPACES = bytes.maketrans(b"<>/=", b"    ")
_HARMLESS_TAG_BYTES = 40_000
_MOST_STACK_STEPS = 300_000_000


class TooCostly(Exception):
    """The markup breaks the limit that the message names."""


def excess_of(html: bytes) -> str | None:
    """The limit that this markup breaks, if any."""
    tags = html.count(b"<")
    if tags > limits.TAGS:
        return f"over {limits.TAGS:,} tags"
    if _is_plainly_affordable(html, tags):
        return None
    return _excess_tag_by_tag(html)


def _excess_tag_by_tag(html: bytes) -> str | None:
    """Follow the parser's stack through the markup, and stop at the first limit that it breaks."""
    stack = OpenElements()
    names: set[bytes] = set()
    steps = 0
    last_tag_end = 0
    while tag := _TAG.search(html, last_tag_end):
        follows_text = tag.start() > last_tag_end
        if stack.unclosed and follows_text:
            stack.reopen()
        last_tag_end = tag.end()
        if not tag["name"]:
            continue
        name, attributes = tag["name"].lower(), tag["attributes"]
        if tag["slash"]:
            stack.close(name)
        elif name in _TEXT_ENDS and not stack.is_in_foreign:
            text_end = _TEXT_ENDS[name].search(html, last_tag_end)
            last_tag_end = text_end.start() if text_end else len(html)
        else:
            stack.open(name, attributes)
        attribute_names = _ATTRIBUTE.findall(attributes) if attributes else []
        names.update(attribute_names, (name,))
        steps += len(stack.elements) + len(stack.unclosed) + len(attribute_names) ** 2
        if len(stack.elements) > limits.NESTING:
            return f"elements nested over {limits.NESTING:,} deep"
        if len(names) > limits.NAMES:
            return f"over {limits.NAMES:,} different names of tags and attributes"
        if stack.copied > limits.COPIED_BYTES:
            return "too many formatting elements that are never closed"
        if steps > _MOST_STACK_STEPS:
            return "too many deeply nested elements or attributes on one tag"
    return None


def _is_plainly_affordable(html: bytes, tags: int) -> bool:
    """Whether the markup passes a quick test, as nearly every real page does."""
    if len(html) > _QUICK_BYTES or _HEAVY_LINK.search(html) or _may_have_crowded_tag(html):
        return False
    if _may_have_too_many_names(html):
        return False
    if _most_bytes_copied(html, tags) <= limits.COPIED_BYTES and _is_shallow(html, tags):
        return True
    # A long page is mostly small elements that are closed at once, and these leave the stack as they found it.
    html = _without_innermost(_CLOSED_INLINE, html)
    if _most_bytes_copied(html, tags) > limits.COPIED_BYTES:
        return False
    return _is_shallow(_without_innermost(_CLOSED_BLOCK, html), tags)


def _is_shallow(html: bytes, tags: int) -> bool:
    """Whether it would be affordable if none of its elements were closed."""
    depth = html.count(b"<") - html.count(b"</") + 2 * _LEVELS_TAKEN_OUT
    return depth <= limits.NESTING and depth * tags <= _MOST_STACK_STEPS


def _without_innermost(element: re.Pattern[bytes], html: bytes) -> bytes:
    for _ in range(_LEVELS_TAKEN_OUT):
        html = element.sub(b" ", html)
    return html


def _may_have_crowded_tag(html: bytes) -> bool:
    return len(html) > _HARMLESS_TAG_BYTES and not _USUAL_TAGS.fullmatch(html)


def _may_have_too_many_names(html: bytes) -> bool:
    """Each name of a tag or an attribute is a word of the markup, so few distinct words mean few names."""
    if len(html) < _LEAST_BYTES_FOR_TOO_MANY_NAMES:
        return False
    distinct = b" ".join(set(html.split(b"<")))  # most of a long page repeats
    if len(distinct) < _LEAST_BYTES_FOR_TOO_MANY_NAMES:
        return False
    return len(set(distinct.translate(_NAME_ENDS_AS_SPACES).split())) > limits.NAMES


def _most_bytes_copied(html: bytes, tags: int) -> int:
    """What the parser would copy if no formatting element were closed, and each were reopened at every tag."""
    formatting = sum(len(tag) + ELEMENT_BYTES for tag in set(_FORMATTING_TAG.findall(html)))
    return IDENTICAL_COPIES * formatting * tags
