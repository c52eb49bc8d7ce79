"""Seeded prose, page skeletons, and the whole round of extracting, learning and extracting again."""

import random
from collections.abc import Mapping
from typing import NamedTuple

from dupcrawl.content.extraction import ExtractionHints, extract, extract_text
from dupcrawl.content.learning.sampling import Candidate, Learned, learn
from dupcrawl.content.parsing.html import parse

ORIGIN = "https://example.org"
WORDS = """anvil barley cedar dune ember flint gorse heron ivy juniper kiln larch moss nettle oak peat quartz reed slate
thistle upland vetch wren yarrow amber brook clover dale elm fern""".split()  # noqa: SIM905


def prose(seed: object, sentences: int = 12) -> str:
    """About 55 characters a sentence, the same for one seed and unlike that of any other."""
    chance = random.Random(str(seed))
    return " ".join(" ".join(chance.choices(WORDS, k=9)).capitalize() + "." for _ in range(sentences))


def story(seed: object, sentences: int = 12) -> str:
    return f"<h1>About {seed}</h1><p>{prose(seed, sentences)}</p>"


def story_text(seed: object, sentences: int = 12) -> str:
    return f"About {seed}\n{prose(seed, sentences)}"


def link_list(seed: object, count: int = 5) -> str:
    return "<ul>" + "".join(f'<li><a href="/{n}">Entry {seed} number {n}</a></li>' for n in range(count)) + "</ul>"


def document(body: str, title: str = "Page", language: str = "") -> str:
    return f'<!doctype html><html lang="{language}"><head><title>{title}</title></head><body>{body}</body></html>'


def text_of(body: str, title: str = "Page") -> str:
    return extract_text(document(body, title))


def soup(content: str, stamp: object = "", template: str = "en", language: str = "") -> str:
    """No telling tags or names, and far more template than content."""
    return document(
        f"<div class=a1><p>{prose(('top', template), 20)}</p></div>"
        f"<div class=a2><div class=a3>{content}</div><div class=a4><p>{prose(('side', template), 20)}</p></div></div>"
        f"<div class=a5><p>{prose(('end', template), 20)}</p><p>Guest {stamp}</p></div>",
        language=language,
    )


class Audit(NamedTuple):
    texts: dict[str, str]
    learned: Learned
    affected: set[str]


def audit(
    site: Mapping[str, str],
    excerpts: Mapping[str, str] | None = None,
    hints: ExtractionHints | None = None,
    again: Mapping[str, str] | None = None,
) -> Audit:
    """Keys are paths, and `again` has second fetches. Also checks that `affects` misses no page whose text changes."""
    hints = hints or ExtractionHints()
    first = {path: extract(parse(html), ORIGIN + path, hints) for path, html in site.items()}
    learned = learn(
        [Candidate(ORIGIN + path, found.layout, found.text or None) for path, found in first.items()],
        {ORIGIN + path: excerpt for path, excerpt in (excerpts or {}).items()},
        lambda url: site[url.removeprefix(ORIGIN)].encode(),
        hints,
        {ORIGIN + path: html.encode for path, html in (again or {}).items()},
    )
    taught = ExtractionHints(hints.content, hints.ignore, learned)
    texts = {path: extract(parse(html), ORIGIN + path, taught).text for path, html in site.items()}
    affected = {path for path, found in first.items() if learned.affects(found.layout, found.marks)}
    assert {path for path in site if texts[path] != first[path].text} <= affected
    return Audit(texts, learned, affected)
