"""A comparison in Markdown, short enough for a comment on a pull request."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from dupcrawl.options.parsers import NEVER
from dupcrawl.report.audit_diff.findings import Comparison, by_kind
from dupcrawl.report.formats import TaskRow
from dupcrawl.report.gate import diff_exit_status
from dupcrawl.report.markdown import as_code, as_text
from dupcrawl.report.summary import EXIT_FINDINGS
from dupcrawl.report.verdict import sites_of
from dupcrawl.report.wording import counted
from dupcrawl.rules.judging import RULES
from dupcrawl.shortening import clipped, short_url
from dupcrawl.tasks.task import FATES
from dupcrawl.urls import split

# With these, a comment stays under GitHub's limit of 65,536 characters.
_TASKS, _EXAMPLES, _LOST_PAGES = 10, 5, 10
_URL_LENGTH, _SENTENCE_LENGTH = 150, 600
_ON_LOST_PAGES = (
    "**What to change:** Undo what took each page out of search, or redirect it permanently to the one that has its "
    "text. If it is meant to go, accept `lost_page` for it."
)
_ON_NEW_COPIES = (
    "**What to change:** Remove the new page, give it a text of its own, or have it name the older one as canonical. "
    "If it is meant to replace the older page, redirect that to it permanently."
)


class Comment:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._old, self._new = comparison, comparison.old, comparison.new
        starts = self._new.summary["options"]["start"]
        self._origin = split(starts[0]).origin if starts else ""

    def lines(self, fail_on: str, cautions: Sequence[str]) -> list[str]:
        paragraphs = [
            f"## Duplicate content on {_sentence(sites_of(self._new.summary))}",
            self._verdict(fail_on),
            *self._lost_pages(),
            *self._tasks(),
            *self._findings(),
            *(f"**Note:** {_sentence(caution)}" for caution in cautions),
        ]
        return "\n\n".join(paragraphs).split("\n")

    def _verdict(self, fail_on: str) -> str:
        status, reason = diff_exit_status(self._comparison, fail_on)
        new = len(self._comparison.changes.new)
        if reason:
            return f"**{'Failed' if status == EXIT_FINDINGS else 'Incomplete'}.** {_sentence(reason)}"
        if fail_on == NEVER:
            return f"**{counted(new, 'new finding')}.**"
        if new:
            return f"**Passed,** with {counted(new, 'new finding')} that `fail_on` does not cover."
        return "**Passed.** Nothing is new, and no page is known to be lost."

    def _lost_pages(self) -> Iterator[str]:
        kept, lost, unknown, severity = self._comparison.losses
        if lost:
            yield f"### {len(lost):,} of {counted(len(kept), 'page')} can no longer be found in search"
            yield f"**{severity.capitalize()}:** `lost_page`"
            items = [
                f"{self._url(url)} {page.because}"
                + (f"; its text is at {self._url(page.successor)}" if page.successor else "")
                for url, page in [*lost.items()][:_LOST_PAGES]
            ]
            yield _list(items, len(lost))
            yield _ON_LOST_PAGES
        if unknown:
            yield f"### The new audit cannot tell what became of {counted(len(unknown), 'page')}"
            yield _list([self._url(url) for url in unknown[:_EXAMPLES]], len(unknown))

    def _tasks(self) -> Iterator[str]:
        known, added = {task["task_id"] for task in self._old.summary["tasks"]}, self._added_urls()
        older = self._displaced(url for urls in added.values() for url in urls)
        copies = dict(older)
        # The plan does not know which page is older, so its advice for these is the wrong way round.
        for urls in added.values():
            copies |= {url: older[original] for url in urls if (original := self._original(url)) in older}
            urls[:] = [url for url in urls if url not in copies]
        yield from self._new_copies({url: page for url, page in copies.items() if self._is_new(url)})
        tasks = [
            task
            for task in self._new.summary["tasks"]
            if added[task["task_id"]] or not (task["urls"] or task["task_id"] in known)
        ]
        for task in tasks[:_TASKS]:
            yield from self._task(task, added[task["task_id"]], task["task_id"] in known)
        if len(tasks) > _TASKS:
            yield f"`report.html` has {counted(len(tasks) - _TASKS, 'more new or grown task')}."

    def _displaced(self, urls: Iterable[str]) -> dict[str, str]:
        """For each new page that the plan keeps in place of an old one, that old one."""
        kept = sorted(set(self._comparison.losses.kept).intersection(urls))
        return {original: url for url in kept if (original := self._original(url)) and self._is_new(original)}

    def _new_copies(self, older: dict[str, str]) -> Iterator[str]:
        if older:
            yield f"### {counted(len(older), 'new page')} with the text of an older one"
            pairs = [*older.items()][:_EXAMPLES]
            yield _list([f"{self._url(url)} repeats {self._url(page)}" for url, page in pairs], len(older))
            yield _ON_NEW_COPIES

    def _added_urls(self) -> dict[str, list[str]]:
        """By task, without the URLs that only moved from another or that the old audit could not see."""
        changes, losses, old_pages = self._comparison.changes, self._comparison.losses, self._old.pages
        at_fault, unseen = ({change.page_url for change in of} for of in (changes.new, changes.unseen_before))
        added: dict[str, list[str]] = defaultdict(list)
        for url, page in self._new.pages.items():
            before = old_pages[url].task_ids if url in old_pages else ()
            if url in at_fault or not (before or url in unseen):
                for task_id in set(page.task_ids).difference(before):
                    added[task_id].append(url)
        # Taking lost pages out of the sitemap would only hide the loss. A few others in such a task share its cause.
        for task in self._new.summary["tasks"]:
            if task.get("change") not in FATES:
                urls = added[task["task_id"]]
                others = [url for url in urls if url not in losses.lost]
                urls[:] = others if 2 * len(others) >= len(urls) else []
        return added

    def _task(self, task: TaskRow, added: list[str], is_known: bool) -> Iterator[str]:
        extent = counted(len(added), "URL") if added else "the whole site"
        yield f"### {'Grown' if is_known else 'New'}: {_sentence(task['title'])}"
        yield f"**{task['severity'].capitalize()}:** {extent}" + (f" more, {task['urls']:,} in all" if is_known else "")
        if added:
            yield _list([self._example(url) for url in added[:_EXAMPLES]], len(added))
        yield f"**What to change:** {_sentence(task['action'])}"

    def _example(self, url: str) -> str:
        original = self._original(url)
        return self._url(url) + (f" repeats {self._url(original)}" if original else "")

    def _original(self, url: str) -> str | None:
        original = self._new.preferred_url(url) if self._new.pages[url].is_copy else None
        return None if original == url else original

    def _is_new(self, url: str) -> bool:
        return url not in self._old.pages or not self._old.pages[url].is_page

    def _findings(self) -> Iterator[str]:
        changes, lost = self._comparison.changes, self._comparison.losses.lost
        if changes.new:
            yield "### New findings"
            yield "\n".join(
                f"- {severity.capitalize()}: {RULES[code].name if code in RULES else ''} ({as_code(code)}) on "
                + self._url(found[0].page_url)
                + (f" and {len(found) - 1:,} more" if len(found) > 1 else "")
                for (severity, code), found in by_kind(changes.new)
            )
        # Losing a page is no way to fix it.
        yield changes._replace(fixed=[change for change in changes.fixed if change.page_url not in lost]).counted()

    def _url(self, url: str) -> str:
        return as_code(clipped(short_url(url, self._origin), _URL_LENGTH))


def _sentence(text: str) -> str:
    return as_text(clipped(text, _SENTENCE_LENGTH))


def _list(items: list[str], total: int) -> str:
    more = [f"and {total - len(items):,} more"] if total > len(items) else []
    return "\n".join(f"- {item}" for item in (*items, *more))
