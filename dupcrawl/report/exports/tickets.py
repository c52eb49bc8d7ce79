"""The tasks as tickets in Markdown, one under each heading, to be pasted into a tracker."""

import re
from collections.abc import Iterator
from pathlib import Path

from dupcrawl.report.formats import Summary, TaskRow
from dupcrawl.report.text.terminal import printable
from dupcrawl.report.verdict import reasons_for_partial, sites_of, verdict_of
from dupcrawl.report.wording import counted, describe_left_out

# What Markdown or a tracker would act on: emphasis, links, HTML, entities, maths, mentions, references and emoji.
_MARKUP = re.compile(r"[\\`*\[\]<>~#$@{}]|&#?\w+;|(?<![^\W_])_|_(?![^\W_])|://|www\.|:\w+:")
_LAST_PUNCTUATION = ".,;:"


def write_tickets(path: Path, summary: Summary) -> None:
    paragraphs = [*_introduction(summary)]
    for rank, task in enumerate(summary["tasks"], 1):
        paragraphs += _ticket(rank, task)
    path.write_text("\n\n".join(paragraphs) + "\n", "utf-8")


def _introduction(summary: Summary) -> Iterator[str]:
    verdict = verdict_of(summary)
    yield f"# Duplicate content audit of {_text(sites_of(summary))}"
    yield f"**{verdict.label}.** {_text(verdict.headline)}. {counted(len(summary['tasks']), 'task')}."
    left_out = describe_left_out(summary["left_out"])
    if left_out:
        yield f"{left_out}."
    reasons = reasons_for_partial(summary)
    if reasons:
        yield f"**Only part of the site was checked.** {_text(' '.join(reasons))}"


def _ticket(rank: int, task: TaskRow) -> Iterator[str]:
    extent = [counted(task["urls"], "URL") if task["urls"] else "the whole site"]
    if task["clicks"] is not None:
        extent.append(counted(task["clicks"], "click"))
    yield f"## {rank}. {_text(task['title'])}"
    yield f"**{task['severity'].capitalize()}:** {', '.join(extent)}"
    yield f"**Why it matters:** {_text(task['why'])}"
    yield f"**What to change:** {_text(task['action'])}"
    examples = task["examples"]
    if examples:
        yield "**URLs:**" if len(examples) == task["urls"] else f"**Examples, {len(examples)} of {task['urls']:,}:**"
        yield "\n".join(_example(example["url"], example["preferred_url"]) for example in examples)
    rule = task["rule"]
    if rule:
        replacement = _code(rule["replace"]) if rule["replace"] else "nothing"
        caution = " It has exceptions, so change only the task's own URLs." if rule["exceptions"] else ""
        yield f"**Pattern:** in path and query, replace {_code(rule['match'])} with {replacement}.{caution}"
    yield f"Details: {_code('report.html#task=' + task['task_id'])}"


def _example(url: str, kept: str | None) -> str:
    return f"- {_code(url)}\n  - keep {_code(kept)}" if kept else f"- {_code(url)}"


def _text(sentence: str) -> str:
    """One line, with each word that holds markup as code, which reads well both as source and rendered."""
    return " ".join(map(_word, sentence.split()))


def _word(word: str) -> str:
    if not _MARKUP.search(word) and word.isprintable():
        return word
    bare = word.rstrip(_LAST_PUNCTUATION)
    return _code(bare) + word[len(bare) :]


def _code(text: str) -> str:
    """A code span is fenced by more backticks than stand in a row inside it."""
    text = printable(text)
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    return f"{fence} {text} {fence}" if longest_run else f"`{text}`"
