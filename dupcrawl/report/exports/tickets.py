"""The tasks as tickets in Markdown, one under each heading, to be pasted into a tracker."""

from collections.abc import Iterator
from pathlib import Path

from dupcrawl.report.formats import Summary, TaskRow
from dupcrawl.report.markdown import as_code, as_text
from dupcrawl.report.verdict import reasons_for_partial, sites_of, verdict_of
from dupcrawl.report.wording import (
    NOT_FORECAST,
    NOTATION,
    counted,
    describe_left_out,
    disallow_lines,
    done_when,
    forecast_stages,
    has_notation,
    kept_label,
    split_at_addresses,
)


def write_tickets(path: Path, summary: Summary) -> None:
    paragraphs = [*_introduction(summary)]
    for rank, task in enumerate(summary["tasks"], 1):
        paragraphs += _ticket(rank, task)
    path.write_text("\n\n".join(paragraphs) + "\n", "utf-8")


def _introduction(summary: Summary) -> Iterator[str]:
    verdict = verdict_of(summary)
    yield f"# Duplicate content audit of {as_text(sites_of(summary))}"
    yield f"**{verdict.label}.** {as_text(verdict.headline)}. {counted(len(summary['tasks']), 'task')}."
    if stages := forecast_stages(summary):
        figures = ", ".join(f"{stage.duplicates:,} {stage.name.lower()}" for stage in stages)
        yield f"Exact and near duplicates: {figures}." + (f" {NOT_FORECAST}" if stages[-1].duplicates else "")
    left_out = describe_left_out(summary["left_out"])
    if left_out:
        yield f"{left_out}."
    reasons = reasons_for_partial(summary)
    if reasons:
        yield f"**Only part of the site was checked.** {as_text(' '.join(reasons))}"
    if has_notation(summary):
        yield _with_addresses(NOTATION)
    if summary["tasks"]:
        yield f"In the commands, {as_code('DIR')} is the audit's folder."


def _ticket(rank: int, task: TaskRow) -> Iterator[str]:
    extent = [counted(task["urls"], "URL") if task["urls"] else "the whole site"]
    if task["clicks"] is not None:
        extent.append(counted(task["clicks"], "click"))
    yield f"## {rank}. {_with_addresses(task['title'])}"
    yield f"**{task['severity'].capitalize()}:** {', '.join(extent)}"
    yield f"**Why it matters:** {as_text(task['why'])}"
    yield f"**What to change:** {_with_addresses(task['action'])}"
    examples = task["examples"]
    if examples:
        yield "**URLs:**" if len(examples) == task["urls"] else f"**Examples, {len(examples)} of {task['urls']:,}:**"
        yield "\n".join(_example(example["url"], kept_label(task), example["preferred_url"]) for example in examples)
    rule = task["rule"]
    if rule:
        replacement = as_code(rule["replace"]) if rule["replace"] else "nothing"
        caution = " It has exceptions, so change only the task's own URLs." if rule["exceptions"] else ""
        yield f"**Pattern:** in path and query, replace {as_code(rule['match'])} with {replacement}.{caution}"
    yield f"**Done when:** {done_when(task)} To check, run {as_code('dupcrawl verify DIR --task ' + task['task_id'])}."
    if disallow := disallow_lines(task):
        yield "**Later, in robots.txt,** once the URLs have left the index:"
        yield "\n".join(f"- {as_code(line)}" for line in disallow)
    contents = "Every URL, with the links and sitemap entries to change" if task["urls"] else "Details"
    yield f"**{contents}:** {as_code('report.html#task=' + task['task_id'])}"


def _example(url: str, label: str, kept: str | None) -> str:
    return f"- {as_code(url)}\n  - {label.lower()} {as_code(kept)}" if kept else f"- {as_code(url)}"


def _with_addresses(sentence: str) -> str:
    def word(text: str) -> str:
        before, *rest = split_at_addresses(text)
        return before + as_code(rest[0]) + rest[1] if len(rest) == 2 and not before else as_text(text)

    return " ".join(map(word, sentence.split()))
