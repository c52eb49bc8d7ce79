"""Show why a page got its verdict, or how two pages differ.

With one URL: its findings and their evidence, then each block of its text, kept (+) or dropped (-), with the reason.
With two: their similarity and a word diff. A path will do for a URL, and redirects are followed. No network is used.

  dupcrawl explain audit /tea/assam/
  dupcrawl explain audit /delivery/bath/ /delivery/york/
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

from dupcrawl.closing.load import load_site
from dupcrawl.closing.lookup import blocks_of, find_url, read_row, read_summary
from dupcrawl.content.extraction import Block
from dupcrawl.content.shingles import jaccard, overlap, shingle
from dupcrawl.errors import ArgumentError
from dupcrawl.model import THIN_LENGTH, Json, Outcome
from dupcrawl.options.table import Options, given_options
from dupcrawl.report.excerpts import diff_pieces
from dupcrawl.report.shortening import clipped
from dupcrawl.report.summary import page_class
from dupcrawl.report.text.terminal import say
from dupcrawl.report.wording import CLASSES, counted, describe_evidence, percent
from dupcrawl.rules import RULES
from dupcrawl.run.output_folder import OutputFolder

_TEXT = "extracted_content_text"
_COPIES_SHOWN = 10
_DROPPED_LENGTH = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="an audit's output folder")
    parser.add_argument("url", metavar="URL", help="the page to explain")
    parser.add_argument("other", metavar="URL", nargs="?", help="a page to compare it with")
    parser.add_argument("--full", action="store_true", help="do not abridge dropped text or long stretches of a diff")
    parser.add_argument("--db", metavar="URL", help="the PostgreSQL URL with its password (or set DUPCRAWL_DB)")


def run(parsed: argparse.Namespace) -> int:
    folder = OutputFolder(parsed.folder)
    options = Options.restored(read_summary(folder.path)["options"])
    store, _ = folder.open_audit(Options().updated({"db": parsed.db or given_options({}, {}).get("db")}).db)
    with closing(store.database):
        site, _ = load_site(store, options)
        asked = [
            find_url(typed, site.visits, options.start) for typed in (parsed.url, parsed.other) if typed is not None
        ]
        rows = [read_row(folder.path, url) for url in asked]
        if len(rows) == 2:
            say(_comparison(rows[0], rows[1], options, parsed.full), sys.stdout)
            return 0
        row = rows[0]
        if row["outcome"] == Outcome.REDIRECT and row["final_url"] in site.visits:
            say([*_verdict(row), ""], sys.stdout)
            row = read_row(folder.path, row["final_url"])
        say(_verdict(row), sys.stdout)
        if row["outcome"] == Outcome.PAGE and options.extractor != Options.extractor:
            say(["", f"Text, as {options.extractor} extracted it:", row[_TEXT]], sys.stdout)
        elif row["outcome"] == Outcome.PAGE:
            say(_text(blocks_of(row["page_url"], site, store, options), parsed.full), sys.stdout)
    return 0


def _verdict(row: Json) -> Iterator[str]:
    yield row["page_url"]
    yield from (f"  {label + ':':<14}{value}" for label, value in _facts(row))
    yield from ("", "Findings:" if row["findings"] else "No findings.")
    for finding in row["findings"]:
        state = finding["severity"] if finding["actionable"] else "HANDLED"
        yield f"  {state} {finding['code']}: {finding['message']}"
        yield from (f"    {fact}" for fact in describe_evidence(finding["evidence"]))
        if finding["actionable"]:
            yield f"    To fix: {RULES[finding['code']].advice}"


def _facts(row: Json) -> Iterator[tuple[str, str]]:
    yield "Answer", _answer(row)
    if row["outcome"] == Outcome.PAGE:
        yield "Verdict", CLASSES[page_class(row)][0]
        yield "Title", row["title"] or "none"
        yield "Text", f"{counted(row['word_count'], 'word')}, {counted(row['content_text_length'], 'character')}"
        yield "Canonical", row["canonical_url"] or "none"
        yield "Indexable", "yes" if row["indexable"] else "no"
        copies = [url for url in row["duplicate_urls"] if url != row["page_url"]][:_COPIES_SHOWN]
        yield from (("Same text", url) for url in copies)
        if more := row["duplicate_cluster_size"] - 1 - len(copies):
            yield "Same text", f"{more:,} more, in clusters.jsonl"
        if row["similar_url"]:
            yield "Closest", f"{row['similar_url']} ({percent(row['similar_url_similarity'])} similar)"
        if row["shared_ratio"]:
            yield "Shared", f"{percent(row['shared_ratio'])} of the text also occurs in other texts"
        for copy in row["copies"]:
            yield "Other site", f"{copy['url']} holds {percent(copy['share'])}"
    yield "Linked from", counted(row["inlinks"], "page") + (", and a sitemap" if row["in_sitemap"] else "")


def _answer(row: Json) -> str:
    if row["outcome"] == Outcome.REDIRECT and row["final_url"]:
        return f"redirect ({row['status']}) to {row['final_url']}"
    detail = row["error"] or row["status"]
    return f"{row['outcome']} ({detail})" if detail else str(row["outcome"])


def _text(blocks: list[Block], full: bool) -> Iterator[str]:
    yield from ("", "Text, kept (+) and dropped (-):" if blocks else "The page has no text.")
    for (kept, reason), alike in groupby(blocks, lambda block: (block.kept, block.reason)):
        texts = [block.text for block in alike]
        yield f"  {'Kept' if kept else 'Dropped'}: {reason}"
        for text in texts if kept or full else [clipped(" | ".join(texts), _DROPPED_LENGTH)]:
            yield f"    {'+' if kept else '-'} {text}"


def _comparison(a: Json, b: Json, options: Options, full: bool) -> Iterator[str]:
    for row in (a, b):
        if not row[_TEXT]:
            why = "it is empty" if row[_TEXT] == "" else f"its answer was: {_answer(row)}"
            raise ArgumentError(f"{row['page_url']} has no text to compare; {why}.")
    for name, row in (("A", a), ("B", b)):
        detour = f", which redirects to {row['final_url']}" if row["outcome"] == Outcome.REDIRECT else ""
        yield f"{name}: {row['page_url']}{detour} ({counted(row['word_count'], 'word')})"
    if a["exact_content_fingerprint"] == b["exact_content_fingerprint"]:
        yield "Similarity 1.0000: " + (
            "they are one page." if a["final_url"] == b["final_url"] else "exact duplicates."
        )
        return
    of_a, of_b = (shingle(row[_TEXT], options.shingle_size)[0] for row in (a, b))
    common, similarity = overlap(of_a, of_b), jaccard(of_a, of_b)
    yield f"Similarity {similarity:.4f}: {_relation(a, b, similarity, options.threshold)}."
    yield (
        f"They share {counted(common, 'shingle')} of {counted(options.shingle_size, 'word')}: "
        f"{percent(common / len(of_a))} of A's and {percent(common / len(of_b))} of B's."
    )
    yield from ("", "[-only in A-] {+only in B+}", "")
    yield from _marked(a[_TEXT], b[_TEXT], full).split("\n")


def _relation(a: Json, b: Json, similarity: float, threshold: float) -> str:
    if min(a["content_text_length"], b["content_text_length"]) < THIN_LENGTH:
        return f"a text under {THIN_LENGTH} characters is never a near duplicate"
    if similarity >= threshold:
        return f"near duplicates, at the threshold of {threshold:g}"
    if a["near_duplicate_cluster_id"] and a["near_duplicate_cluster_id"] == b["near_duplicate_cluster_id"]:
        return f"under the threshold of {threshold:g}, but other pages join them in one cluster"
    return f"under the threshold of {threshold:g}"


def _marked(a: str, b: str, full: bool) -> str:
    parts = []
    for piece in diff_pieces(a, b, full):
        if isinstance(piece, list):
            left, right = (side.strip() for side in piece)
            parts.append(f"[-{left}-] " * bool(left) + f"{{+{right}+}} " * bool(right))
        else:
            parts.append(piece if isinstance(piece, str) else f"\n  ({counted(piece, 'word')} the same)\n")
    return "".join(parts)
