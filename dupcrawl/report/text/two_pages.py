"""What `explain` says of two pages: how similar they are, and where they differ."""

from collections.abc import Iterator

from dupcrawl.content.shingles import jaccard, overlap, shingle
from dupcrawl.errors import ArgumentError
from dupcrawl.model import THIN_LENGTH, Outcome
from dupcrawl.options.table import Options
from dupcrawl.report.aligned_passages import AlignedPassages, Side, aligned_passages
from dupcrawl.report.formats import PageRow
from dupcrawl.report.text.one_page import describe_answer
from dupcrawl.report.word_diff import diff_pieces
from dupcrawl.report.wording import counted, percent


def comparison_lines(a: PageRow, b: PageRow, options: Options, full: bool) -> Iterator[str]:
    text_a, text_b = _text_of(a), _text_of(b)
    yield f"A: {_introduce(a)}"
    yield f"B: {_introduce(b)}"
    if a["final_url"] == b["final_url"]:
        yield "Similarity 1.0000: they are one page."
        return
    if a["exact_content_fingerprint"] == b["exact_content_fingerprint"]:
        yield "Similarity 1.0000: exact duplicates."
        return
    of_a, _ = shingle(text_a, options.shingle_size)
    of_b, _ = shingle(text_b, options.shingle_size)
    common, similarity = overlap(of_a, of_b), jaccard(of_a, of_b)
    yield f"Similarity {similarity:.4f}: {_relation(a, b, similarity, options.threshold)}."
    yield (
        f"They share {counted(common, 'shingle')} of {counted(options.shingle_size, 'word')}: "
        f"{percent(common / len(of_a))} of A's and {percent(common / len(of_b))} of B's."
    )
    if _are_rewrites(a, b):
        evidence = aligned_passages(text_a, text_b, None) if full else aligned_passages(text_a, text_b)
        if evidence:
            yield from _rewrite_lines(evidence)
            return
        yield "These two do not align, but other pages join them in one group of rewritten copies."
    yield from ("", "[-only in A-] {+only in B+}; a passage that only moved stands where A has it", "")
    yield from _marked(text_a, text_b, full).split("\n")


def _text_of(row: PageRow) -> str:
    text = row["extracted_content_text"]
    if text:
        return text
    why = "it is empty" if text == "" else f"its answer was: {describe_answer(row)}"
    raise ArgumentError(f"{row['page_url']} has no text to compare; {why}.")


def _introduce(row: PageRow) -> str:
    detour = f", which redirects to {row['final_url']}" if row["outcome"] == Outcome.REDIRECT else ""
    return f"{row['page_url']}{detour} ({counted(row['word_count'] or 0, 'word')})"


def _relation(a: PageRow, b: PageRow, similarity: float, threshold: float) -> str:
    if min(len(_text_of(a)), len(_text_of(b))) < THIN_LENGTH:
        return f"a text under {THIN_LENGTH} characters is never a near duplicate"
    if similarity >= threshold:
        return f"near duplicates, at the threshold of {threshold:g}"
    if _share_a_cluster(a, b):
        return f"under the threshold of {threshold:g}, but other pages join them in one cluster"
    return f"under the threshold of {threshold:g}"


def _share_a_cluster(a: PageRow, b: PageRow) -> bool:
    return bool(a["near_duplicate_cluster_id"]) and a["near_duplicate_cluster_id"] == b["near_duplicate_cluster_id"]


def _are_rewrites(a: PageRow, b: PageRow) -> bool:
    group = a["rewritten_group_id"]
    return bool(group) and group == b["rewritten_group_id"] and not _share_a_cluster(a, b)


def _rewrite_lines(evidence: AlignedPassages) -> Iterator[str]:
    changes = counted(evidence["new_words"], "new word")
    if evidence["insertions"] > evidence["new_words"]:
        changes += f" and {counted(evidence['insertions'], 'insertion')}"
    yield f"Rewritten copies: score {evidence['score']:.2f}, with {changes}."
    yield f"Not counting verbatim runs, {percent(evidence['coverage'])} of the shorter text lines up with the other."
    yield from ("", "Aligned passages: [-only in A-] {+only in B+}")
    for passage in evidence["passages"]:
        yield from ("", "A: " + _side(passage["left"], "[-", "-]"), "B: " + _side(passage["right"], "{+", "+}"))
    if evidence["is_cut"]:
        yield from ("", "There are more passages; --full shows them all.")


def _side(pieces: Side, opening: str, closing: str) -> str:
    return "".join(piece if isinstance(piece, str) else f"{opening}{piece[0]}{closing}" for piece in pieces)


def _marked(a: str, b: str, full: bool) -> str:
    parts = []
    for piece in diff_pieces(a, b, full):
        if isinstance(piece, list):
            left, right = (side.strip() for side in piece)
            parts.append(f"[-{left}-] " * bool(left) + f"{{+{right}+}} " * bool(right))
        else:
            parts.append(piece if isinstance(piece, str) else f"\n  ({counted(piece, 'word')} the same)\n")
    return "".join(parts)
