"""Count the exact copies that extraction invents and misses on Debian's manuals, against a selector for each.

    apt-get download PACKAGE && dpkg-deb -x PACKAGE_*.deb DIR/PACKAGE    # for each package in MANUALS
    python -m benchmarks.manuals DIR [PACKAGE ...]

Every page is read as an audit reads it: alone, and again with what the site's other pages taught.
"""

import argparse
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dupcrawl.content.extraction import ExtractionHints, extract
from dupcrawl.content.learning.sampling import Candidate, learn
from dupcrawl.content.normalization import normalize
from dupcrawl.content.parsing.html import parse

_EXAMPLES = 5


class Manual(NamedTuple):
    content: str
    ignore: str = "nav"


MANUALS = {
    "debian-handbook": Manual("body", "#banner, #title, .docnav"),  # Publican, in 26 languages
    "postgresql-doc-15": Manual("body", ".navheader, .navfooter"),  # DocBook
    "python3.11-doc": Manual("div.body"),  # Sphinx
    "python-requests-doc": Manual("div.body"),  # Sphinx
    "mkdocs-doc": Manual("[role=main]"),  # MkDocs
    "libeigen3-doc": Manual(".headertitle, div.contents"),  # Doxygen
    "git-doc": Manual("#header, #content"),  # AsciiDoc
    "cppreference-doc-en-html": Manual("#firstHeading, #mw-content-text", ".t-navbar, .editsection"),  # MediaWiki
}


def selected_text(html: bytes, manual: Manual) -> str:
    """A page's true text, without spaces, by the parser alone. Empty where the selector does not match."""
    tree = parse(html)
    for node in reversed(tree.css(f"script, style, {manual.ignore}")):
        node.decompose()
    return "".join(normalize(" ".join(node.text() for node in tree.css(manual.content))).split())


def extracted_texts(pages: Mapping[str, bytes]) -> dict[str, str]:
    found = {url: extract(parse(html), url, ExtractionHints()) for url, html in pages.items()}
    candidates = [Candidate(url, page.layout, normalize(page.text) or None) for url, page in found.items()]
    learned = learn(candidates, {}, pages.__getitem__, ExtractionHints())
    for url, page in found.items():
        if learned.affects(page.layout, page.marks):
            found[url] = extract(parse(pages[url]), url, ExtractionHints(learned=learned))
    return {url: normalize(page.text) for url, page in found.items()}


def splits(grouping: Mapping[str, str], other: Mapping[str, str]) -> list[tuple[str, str]]:
    """Pairs of URLs with one text by `grouping` and two by `other`: a pair for each further text in a group."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for url, text in grouping.items():
        if text:
            groups[text].setdefault(other[url], url)
    return [(first, url) for first, *rest in map(dict.values, groups.values()) for url in rest]


def report(folder: Path, manual: Manual) -> None:
    files = sorted(path for path in folder.rglob("*.html") if path.is_file())
    pages = {f"https://manual.test/{path.relative_to(folder)}": path.read_bytes() for path in files}
    true = {url: text for url, html in pages.items() if (text := selected_text(html, manual))}
    found = {url: text for url, text in extracted_texts(pages).items() if url in true}
    copies = len(true) - len(set(true.values()))
    missed, false = splits(true, found), splits(found, true)
    print(f"{folder.name}: {len(true)} pages, {copies} real copies, {len(missed)} missed, {len(false)} false")
    for fault, pairs in (("missed", missed), ("false", false)):
        for first, second in pairs[:_EXAMPLES]:
            print(f"  {fault}: {first} {second}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("packages", nargs="*", default=list(MANUALS))
    arguments = parser.parse_args()
    for package in arguments.packages:
        if package not in MANUALS or not (arguments.folder / package).is_dir():
            parser.error(f"{package} must be unpacked in {arguments.folder}, and be one of {', '.join(MANUALS)}")
        report(arguments.folder / package, MANUALS[package])


if __name__ == "__main__":
    main()
