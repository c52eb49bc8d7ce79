"""Content that the HTML holds away from where it is shown."""

import pytest

from dupcrawl.content.extraction import ExtractionHints, extract
from dupcrawl.content.parsing.html import parse
from tests.content.pages import ORIGIN, document, prose, story, story_text, text_of


def shadowed(inner):
    return f"<x-a><template shadowrootmode=open>{inner}</template></x-a>"


def streamed(number, inner):
    return f'<div hidden id="S:{number}">{inner}</div><script></script>'


@pytest.mark.parametrize(
    "body",
    [
        f"<main>{shadowed(story('a'))}</main>",
        f"<main>{shadowed('<style>p{}</style><template><p>no</p></template>' + shadowed(story('a')))}</main>",
        f"<main><h1>About a</h1></main><div>Elsewhere</div>{streamed(0, prose('a'))}",
        f'<main><template id="B:0"></template><p>{prose("a")}</p></main>{streamed(0, "<h1>About a</h1>")}',
        '<main><template id="B:0"></template></main>'
        + streamed(0, '<h1>About a</h1><template id="P:1"></template>')
        + streamed(1, prose("a")),
        streamed(0, story("a")),
        f'<div style="display:none">{story("a")}</div>',
        f"<div id=app></div><noscript><nav>Home</nav>{story('a')}</noscript>",
    ],
    ids=["shadow", "nested shadow", "streamed", "in its place", "in a part", "no main", "hidden", "noscript"],
)
def test_it_is_read(body):
    assert text_of(body) == story_text("a")


def test_noscript_is_not_read_beside_a_text_or_for_a_plea():
    assert text_of(f"{story('a')}<noscript>{story('b')}</noscript>") == story_text("a")
    assert text_of(f"<noscript><h1>Turn on JavaScript</h1><p>{prose('plea')}</p></noscript>") == ""


def test_selectors_reach_it_and_the_callers_tree_stays_as_it_was():
    tree = parse(document(f"<main>{shadowed('<p class=k>one</p>')}</main>{streamed(0, '<p class=k>two</p>')}"))
    before = tree.html
    assert extract(tree, ORIGIN, ExtractionHints(content=".k")).text == "one\ntwo"
    assert tree.html == before
