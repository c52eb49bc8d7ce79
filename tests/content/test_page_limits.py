import pytest
from hypothesis import given
from hypothesis import strategies as st

from dupcrawl import limits
from dupcrawl.content.parsing.cost import excess_of
from dupcrawl.content.parsing.html import parse
from dupcrawl.crawling.responses import read_answer
from dupcrawl.model import Outcome, QueuedUrl


def each(markup, count):
    return "".join(map(markup.format, range(count)))


COSTLY = {
    "tags": ("<br>" * (limits.TAGS + 1), "tags"),
    "depth": ("<div>" * (limits.NESTING + 1), "nested"),
    "end tags that are ignored": ("<span><div></span>" * 20_000, "nested"),
    "end tags in comments": ("<div><!-- </div> -->" * 20_000, "nested"),
    "end tags in attributes": ("<div title='></div>'>" * 20_000, "nested"),
    "nesting in an SVG style": ("<svg><style>" + "<div>" * 20_000, "nested"),
    "rows that nest in SVG": ("<svg>" + "<tr></x>" * 20_000, "nested"),
    "nesting after an empty comment": ("<!-->" + "<div>" * 20_000, "nested"),
    "nesting after a comment's start in plain text": ("<xmp><!--</xmp>" + "<div>" * 20_000, "nested"),
    "attributes that hold a bracket": ("<p " + each('a{}=">" ', 30_000) + ">", "attributes on one tag"),
    "canonicals on a long base": (f"<base href=/{'b' * 100_000}/>" + each("<link rel=canonical href={}>", 300), "base"),
    "items that nest": ("<li><dd>" * 20_000, "nested"),
    "many tags deep down": ("<div>" * 9_000 + "</x>" * 40_000, "nested"),
    "unclosed formatting": ("<p>" + each("<b a={:0500}>", 3_000) + "<p>x" * 4_000, "never closed"),
    "one heavy unclosed link": (f"<p><a href={'x' * 1_000_000}>" + "<p>x" * 3_000, "never closed"),
    "a heavy element around closed blocks": (
        f'<p><b a="{"x" * 500_000}">' + "<p>x</p>" * 3_000 + "</b>",
        "never closed",
    ),
    "end tags that closed elements would complete": ("<li><dd><<b></b>/dd><<b></b>/li>" * 20_000, "nested"),
    "attributes": (f"<p {each('a{} ', 30_000)}>", "attributes on one tag"),
    "names": (each("<br a{}>", limits.NAMES + 1), "names"),
}
SLOPPY = {
    "cells": "<table>" + "<tr><td><font size=2>cell" * 11_000,
    "paragraphs": "<p><font size=2>text" * 11_000,
    "items": "<ul>" + "<li><a href=/a><span>item" * 11_000,
    "options": "<select>" + "<option>x" * 11_000,
    "drawing": "<svg>" + "<path d=1 /><g/>" * 11_000,
    "cells after an unclosed drawing": "<svg><g><table>" + "<tr><td>cell" * 11_000,
    "overlap": "<b><p>x</b></p>" * 11_000,
    "script": f"<script>{'<div>' * 11_000}</script>",
    "inline image": f"<img src='data:{'a b' * 500_000}'>",
    "highlighted code": '<li><a href="/a"><code><span class="n">x</span></code></a></li>' * 11_000,
    "one long name": "<" + "a" * 300_000,
}


@pytest.mark.parametrize("name", COSTLY)
def test_markup_that_would_cost_too_much_is_refused_with_its_cause(name):
    html, cause = COSTLY[name]
    visit = read_answer(QueuedUrl("http://a.test/", depth=1), 200, lambda _: [b"text/html"], html.encode()).visit
    assert visit.outcome == Outcome.TOO_LARGE
    assert cause in visit.error


@pytest.mark.parametrize("name", SLOPPY)
def test_large_sloppy_markup_is_read(name):
    assert excess_of(SLOPPY[name].encode()) is None
    assert parse(SLOPPY[name]).body is not None


@given(
    st.lists(
        st.sampled_from(
            [
                f"<{end}{name}>x"
                for end in ("", "/")
                for name in ["a", "b", "p", "li", "dd", "td", "tr", "table", "svg", "q"]
            ]
        )
    )
)
def test_no_small_tag_soup_is_refused(tags):
    assert excess_of(f"<img src={'x' * 3_000}>{''.join(tags)}".encode()) is None
