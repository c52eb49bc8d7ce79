import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dupcrawl.content.extraction import ExtractionHints, check_selector, explain_blocks, extract, extract_text
from dupcrawl.content.parsing.html import parse
from tests.content.pages import ORIGIN, document, link_list, prose, story, story_text, text_of


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>un<b>break</b><a href=/>able</a></p>", "unbreakable"),
        ("<p><b>two</b> <i>words</i></p>", "two words"),
        ("<div>a<p>b</p>c</div>", "a\nb\nc"),
        ("a<br>b<hr>c", "a\nb\nc"),
        ("<table><tr><td>1<td>5</table>", "1\n5"),
        ("<p>one\n   line</p>", "one line"),
        ("<pre><b>x</b> = <i>1</i>\ny</pre>", "x = 1 y"),
        ("<pre><div>x</div><div>y</div></pre>", "x\ny"),
        ("<p>a<span hidden>b</span>c<!-- d --></p>", "ac"),
        ("<details><summary>Why?</summary>Because</details>", "Why?\nBecause"),
        ("<p hidden=until-found>folded</p>", "folded"),
        ('<p class="hidden md:block">wide screens</p>', "wide screens"),
        ("<p aria-hidden=true>£5</p>", "£5"),
        ("<button>Do you deliver?</button>", "Do you deliver?"),
        ("<frameset><frame></frameset>", ""),
    ],
)
def test_blocks_are_separated_and_inline_elements_are_not(body: str, text: str) -> None:
    assert text_of(body) == text


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>x</script>",
        "<style>x</style>",
        "<noscript><p>x</p></noscript>",
        "<template><p>x</p></template>",
        "<svg><text>x</text></svg>",
        "<select><option>x</select>",
        "<textarea>x</textarea>",
        "<iframe>x</iframe>",
        "<dialog>x</dialog>",
        "<div hidden><h1>x</h1></div>",
        '<p style="color:red; DISPLAY : none">x</p>',
        '<p style="visibility:hidden">x</p>',
        "<span class=sr-only>x</span>",
        '<a href="#top">¶</a>',
        "<button>Add to cart</button>",
    ],
)
def test_what_is_not_read_as_text(unseen: str) -> None:
    assert text_of(f"<main>{story('a')}{unseen}</main>") == story_text("a")


@pytest.mark.parametrize("tag", ["div", "span", "nav", "aside", "pre", "form", "div class=comments", "div class=menu"])
def test_deep_nesting(tag: str) -> None:
    assert text_of(f"<{tag}>" * 3000 + story("a")) == story_text("a")


def test_lone_surrogates_do_not_raise() -> None:
    assert extract_text("<p>a\ud800b</p>") == "a?b"


@pytest.mark.parametrize(
    ("body", "is_shell"),
    [
        ("<div id=app></div>", True),
        ("<noscript>Turn on JavaScript</noscript><div></div><script src=a.js></script>", True),
        ("<div id=root>Loading…</div>", True),
        ("<img src=a.png><script src=a.js></script>", False),
        ("<div id=app><p>Closed today</p></div>", False),
        ("", False),
    ],
)
def test_empty_javascript_shells(body: str, is_shell: bool) -> None:
    assert extract(parse(document(body)), ORIGIN, ExtractionHints()).is_shell is is_shell


@pytest.mark.parametrize(
    ("hints", "text", "matched"),
    [
        (ExtractionHints(content="#k"), "one\nmenu\ntwo three", ("content",)),
        (ExtractionHints(content="#k, #k p", ignore="nav, b"), "one\ntwo", ("content", "ignore")),
        (ExtractionHints(content="b"), "three", ("content",)),
        (ExtractionHints(content="body"), "Title\none\nmenu\ntwo three", ("content",)),
        (ExtractionHints(content="#absent", ignore="h1"), "one\ntwo three", ("ignore",)),
        (ExtractionHints(ignore="body"), "", ("ignore",)),
        (ExtractionHints(ignore=".absent"), "Title\none\ntwo three", ()),
    ],
)
def test_the_users_selectors(hints: ExtractionHints, text: str, matched: tuple[str, ...]) -> None:
    html = document("<h1>Title</h1><div id=k>one<nav>menu</nav><p>two <b>three</b></p><i hidden>no</i></div>")
    found = extract(parse(html), ORIGIN, hints)
    assert (found.text, found.matched) == (text, matched)
    assert found.layout == extract(parse(html), ORIGIN, ExtractionHints()).layout


def test_the_content_selector_reaches_into_navigation_and_hidden_wrappers() -> None:
    html = document("<nav><p class=k>one</p></nav><div hidden><p class=k>two</p></div><p>three</p>")
    assert extract(parse(html), ORIGIN, ExtractionHints(content=".k")).text == "one"


@pytest.mark.parametrize("css", ["", "div >", "a[=b]", "p:nonsense(", "\ud800"])
def test_a_bad_selector_is_refused(css: str) -> None:
    check_selector("main > p.a:not(.b), #c")
    with pytest.raises(ValueError, match="not a valid CSS selector"):
        check_selector(css)


def test_every_block_is_explained() -> None:
    html = document(f"<nav>Home</nav><main>{story('a')}<p hidden>no</p><aside>{link_list(1, 1)}</aside></main>end")
    assert explain_blocks(parse(html), ORIGIN, ExtractionHints()) == [
        ("Home", False, "navigation"),
        ("About a", True, "the main heading"),
        (prose("a"), True, "in the main element"),
        ("no", False, "hidden"),
        ("Entry 1 number 0", False, "a side column"),
        ("end", False, "outside the main element"),
    ]


TAGS = "div p main nav footer aside h1 h2 table td li pre a button article header form span x-y svg dialog label"
ATTRIBUTES = [
    "",
    " hidden",
    " href=#",
    " href",
    " class",
    " class=comments",
    " class=sidebar",
    " id=meta",
    " role=main",
]
TEXTS = ["3 comments", "Tags:", "Related posts", "By Ann, 3 May 2024", "£5", " ", prose(1), prose(2, 1), "\x00"]
FRAGMENTS = st.one_of(
    st.builds("<{}{}>".format, st.sampled_from(TAGS.split()), st.sampled_from(ATTRIBUTES)),
    st.builds("</{}>".format, st.sampled_from(TAGS.split())),
    st.sampled_from(TEXTS),
    st.text(max_size=5),
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(FRAGMENTS, min_size=5, max_size=50).map("".join))
def test_any_markup_is_extracted_and_explained_alike(html: str) -> None:
    text = extract(parse(html), "", ExtractionHints()).text
    assert text == extract_text(html)
    assert text == "\n".join(block.text for block in explain_blocks(parse(html), "", ExtractionHints()) if block.kept)


@pytest.mark.parametrize(
    "wrapper", ['<div style="visibility:hidden">{}</div>', "<p>Loading</p><div hidden>{}</div><script></script>"]
)
def test_a_whole_page_that_waits_for_a_script_is_read(wrapper: str) -> None:
    assert text_of(wrapper.format(f"<main>{story('a', 30)}<p hidden>no</p></main>")) == story_text("a", 30)
    assert prose("b", 1) not in text_of(wrapper.format(story("b", 3)))
    assert prose("b", 1) not in text_of(story("a", 1) + wrapper.format(story("b", 30)))
