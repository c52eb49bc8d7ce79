"""Findings that the user has accepted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from dupcrawl.options.input_files import Acceptance
from dupcrawl.urls import path_and_query

# Accepting an exact duplicate accepts what follows from it.
_SAME_MATTER = {"duplicate_not_consolidated": "exact_duplicate"}
_ANY_CODE = "*"
_TASK_ID = re.compile("task-[0-9a-f]+")


class Accepted:
    def __init__(self, entries: Sequence[Acceptance]) -> None:
        self.unused = set(entries)
        self.of_tasks = [entry for entry in entries if _TASK_ID.fullmatch(entry.pattern)]
        self._patterns = {entry: _compiled(entry.pattern) for entry in entries if entry not in self.of_tasks}
        self._by_url: dict[str, list[Acceptance]] = defaultdict(list)

    def cover(self, entry: Acceptance, urls: Iterable[str]) -> None:
        """Have an entry that names a task stand for that task's URLs."""
        self.unused.discard(entry)
        for url in urls:
            self._by_url[url].append(entry)

    def reason(self, url: str, code: str) -> str | None:
        """Why the user accepts this finding on this URL, if they do. The entry then counts as used."""
        for entry in self._by_url.get(url, ()):
            if _is_about(entry, code):
                return entry.reason
        for entry, pattern in self._patterns.items():
            if not _is_about(entry, code):
                continue
            subject = path_and_query(url) if entry.pattern.startswith("/") else url
            if pattern.fullmatch(unquote(subject)):
                self.unused.discard(entry)
                return entry.reason
        return None


def _compiled(pattern: str) -> re.Pattern[str]:
    literal_parts = unquote(pattern).split("*")
    return re.compile(".*".join(map(re.escape, literal_parts)), re.DOTALL)


def _is_about(entry: Acceptance, code: str) -> bool:
    return entry.code == _ANY_CODE or _SAME_MATTER.get(entry.code, entry.code) == _SAME_MATTER.get(code, code)
