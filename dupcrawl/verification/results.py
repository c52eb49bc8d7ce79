"""What `verify` says of each task: counts, examples with their reasons, and an exit status."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypedDict

from dupcrawl.report.summary import EXIT_FINDINGS, EXIT_PARTIAL
from dupcrawl.report.wording import counted
from dupcrawl.shortening import clipped
from dupcrawl.verification.verdicts import State, Verdict

_EXAMPLES_KEPT = 100  # of each state
_EXAMPLES_SHOWN = 3
_LINE_LENGTH = 600
_GRAVEST_FIRST = (State.BROKEN, State.OPEN, State.UNCHECKED, State.DONE)


class Example(TypedDict):
    url: str
    state: str
    reason: str


class Mention(TypedDict):
    """A page or sitemap that still names URLs which are done."""

    on_page: str
    urls: int
    example: str


class TaskResult(TypedDict):
    task_id: str
    title: str
    done: int
    open: int
    broken: int
    unchecked: int
    examples: list[Example]
    still_named: list[Mention]


def task_result(task_id: str, title: str, verdicts: dict[str, Verdict], mentions: list[Mention]) -> TaskResult:
    counts: Counter[State] = Counter()
    examples: dict[State, list[Example]] = {state: [] for state in _GRAVEST_FIRST}
    for url, (state, reason) in verdicts.items():
        counts[state] += 1
        if counts[state] <= _EXAMPLES_KEPT:
            examples[state].append(Example(url=url, state=state, reason=reason))
    return TaskResult(
        task_id=task_id,
        title=title,
        done=counts[State.DONE],
        open=counts[State.OPEN],
        broken=counts[State.BROKEN],
        unchecked=counts[State.UNCHECKED],
        examples=[example for of_state in examples.values() for example in of_state],
        still_named=mentions,
    )


def exit_status(results: list[TaskResult]) -> int:
    if any(result["open"] or result["broken"] for result in results):
        return EXIT_FINDINGS
    return EXIT_PARTIAL if any(result["unchecked"] for result in results) else 0


def result_lines(results: list[TaskResult]) -> Iterator[str]:
    for result in results:
        yield f"{result['task_id']}  {result['title']}"
        yield from (clipped(line, _LINE_LENGTH) for line in _details(result))
        yield ""
    finished = sum(not exit_status([result]) for result in results)
    yield f"Done: {finished:,} of {counted(len(results), 'task')}." if results else "The audit has no task."


def _details(result: TaskResult) -> Iterable[str]:
    yield "  {done:,} done, {open:,} open, {broken:,} broken, {unchecked:,} unchecked".format_map(result)
    for state in _GRAVEST_FIRST:
        examples = [example for example in result["examples"] if example["state"] == state]
        for example in examples[: 1 if state == State.DONE else _EXAMPLES_SHOWN]:
            yield f"  {state}: {example['url']} {example['reason']}."
    for mention in result["still_named"][:_EXAMPLES_SHOWN]:
        yield "  note: {on_page} still names {urls:,} of those done, such as {example}.".format_map(mention)
