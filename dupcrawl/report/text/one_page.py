"""What `explain` says of one URL."""

from collections.abc import Iterator
from itertools import groupby

from dupcrawl.content.extraction import Block
from dupcrawl.model import Outcome
from dupcrawl.report.fates import Fate
from dupcrawl.report.formats import PageRow, TaskRow
from dupcrawl.report.summary import class_of_row
from dupcrawl.report.text.terminal import task_headline
from dupcrawl.report.wording import counted, describe_evidence, disallow_lines, percent, text_label
from dupcrawl.shortening import clipped

_COPIES_SHOWN = 10
_DROPPED_LENGTH = 200


def verdict_lines(row: PageRow, fate: Fate | None, tasks: list[TaskRow]) -> Iterator[str]:
    yield row["page_url"]
    if fate:
        yield f"  {fate.sentence}"
    yield from (f"  {label + ':':<14}{value}" for label, value in _facts(row))
    yield from ("", "Findings:" if row["findings"] else "No findings.")
    for finding in row["findings"]:
        state = finding["severity"] if finding["actionable"] else "HANDLED"
        yield f"  {state} {finding['code']}: {finding['message']}"
        yield from (f"    {fact}" for fact in describe_evidence(finding["evidence"]))
    # In an old audit, a user's pipeline may have put anything into this field.
    own_ids = row.get("task_ids") if isinstance(row.get("task_ids"), list) else ()
    own_tasks = [task for task in tasks if task["task_id"] in (own_ids or ())]
    if own_tasks:
        yield from ("", "Tasks:")
    for task in own_tasks:
        yield f"  {task['task_id']} {task_headline(task)}"
        yield f"    {task['action']}"
        yield from (f"      {line}" for line in disallow_lines(task))


def _facts(row: PageRow) -> Iterator[tuple[str, str]]:
    yield "Answer", describe_answer(row)
    if row["outcome"] == Outcome.PAGE:
        yield from _page_facts(row)
        yield from _similar_pages(row)
    in_sitemap = ", and a sitemap" if row["in_sitemap"] else ""
    yield "Linked from", counted(row["inlinks"], "page") + in_sitemap


def _page_facts(row: PageRow) -> Iterator[tuple[str, str]]:
    words = counted(row["word_count"] or 0, "word")
    characters = counted(row["content_text_length"] or 0, "character")
    yield "Verdict", text_label(class_of_row(row), row)
    yield "Title", row["title"] or "none"
    yield "Text", f"{words}, {characters}"
    yield "Canonical", row["canonical_url"] or "none"
    yield "Indexable", "yes" if row["indexable"] else "no"


def _similar_pages(row: PageRow) -> Iterator[tuple[str, str]]:
    copies = [url for url in row["duplicate_urls"] or () if url != row["page_url"]][:_COPIES_SHOWN]
    for url in copies:
        yield "Same text", url
    not_shown = (row["duplicate_cluster_size"] or 1) - 1 - len(copies)
    if not_shown:
        yield "Same text", f"{not_shown:,} more, in clusters.jsonl"
    if row["similar_url_similarity"] is not None:
        yield "Closest", f"{row['similar_url']} ({percent(row['similar_url_similarity'])} similar)"
    if row["shared_ratio"]:
        yield "Shared", f"{percent(row['shared_ratio'])} of the text also occurs in other texts"
    for copy in row["copies"]:
        yield "Other site", f"{copy['url']} holds {percent(copy['share'])}"


def describe_answer(row: PageRow) -> str:
    if row["outcome"] == Outcome.REDIRECT and row["final_url"]:
        return f"redirect ({row['status']}) to {row['final_url']}"
    detail = row["error"] or row["status"]
    return f"{row['outcome']} ({detail})" if detail else str(row["outcome"])


def block_lines(blocks: list[Block], full: bool) -> Iterator[str]:
    """Each block of a page as kept or dropped, under the reason. Dropped ones are abridged unless wanted in `full`."""
    yield "Text, kept (+) and dropped (-):" if blocks else "The page has no text."
    for (kept, reason), alike in groupby(blocks, lambda block: (block.kept, block.reason)):
        texts = [block.text for block in alike]
        if not kept and not full:
            texts = [clipped(" | ".join(texts), _DROPPED_LENGTH)]
        label, sign = ("Kept", "+") if kept else ("Dropped", "-")
        yield f"  {label}: {reason}"
        for text in texts:
            yield f"    {sign} {text}"
