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
_WILDCARD = "*"
_TASK_ID = re.compile("task-[0-9a-f]+")
_FOR_DIFF = "lost_page"  # such an entry may be about a URL that only the earlier audit has


class Accepted:
    """A baseline has an entry for each of many URLs, so only those with a wildcard are tried one by one."""

    def __init__(self, entries: Sequence[Acceptance]) -> None:
        self.unused = {entry for entry in entries if entry.code != _FOR_DIFF}
        self.of_tasks: list[Acceptance] = []
        self._by_address: dict[str, list[Acceptance]] = defaultdict(list)  # a whole URL, or a path and query
        self._patterns: dict[Acceptance, re.Pattern[str]] = {}
        for entry in entries:
            if _TASK_ID.fullmatch(entry.pattern):
                self.of_tasks.append(entry)
            elif _WILDCARD in entry.pattern:
                self._patterns[entry] = _compiled(entry.pattern)
            else:
                self._by_address[_unescaped(entry.pattern)].append(entry)

    def cover(self, entry: Acceptance, urls: Iterable[str]) -> None:
        """Have an entry that names a task stand for that task's URLs."""
        self.unused.discard(entry)
        for url in urls:
            self._by_address[_unescaped(url)].append(entry)

    def reason(self, url: str, code: str) -> str | None:
        """Why the user accepts this finding on this URL, if they do. Each entry that says so then counts as used."""
        if not self._by_address and not self._patterns:
            return None
        whole, path = _unescaped(url), _unescaped(path_and_query(url))
        named = (*self._by_address.get(whole, ()), *self._by_address.get(path, ()))
        entries = [entry for entry in named if _is_about(entry, code)] + [
            entry
            for entry, pattern in self._patterns.items()
            if _is_about(entry, code) and pattern.fullmatch(path if entry.pattern.startswith("/") else whole)
        ]
        self.unused.difference_update(entries)
        return entries[0].reason if entries else None


def pattern_for(address: str) -> str:
    """The pattern that matches this URL, or this path and query, and no other."""
    return address.replace(_WILDCARD, "%2A")


def matter_of(code: str) -> str:
    """The code under which a finding is accepted."""
    return _SAME_MATTER.get(code, code)


def _unescaped(text: str) -> str:
    return unquote(text, errors="surrogateescape")


def _compiled(pattern: str) -> re.Pattern[str]:
    literal_parts = map(_unescaped, pattern.split(_WILDCARD))
    return re.compile(".*".join(map(re.escape, literal_parts)), re.DOTALL)


def _is_about(entry: Acceptance, code: str) -> bool:
    return entry.code == _ANY_CODE or matter_of(entry.code) == matter_of(code)
