"""Findings that the user has accepted."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from dupcrawl.options.input_files import Acceptance
from dupcrawl.urls import path_and_query

# Accepting an exact duplicate accepts what follows from it.
_SAME_MATTER = {"duplicate_not_consolidated": "exact_duplicate"}
_ANY_CODE = "*"


class Accepted:
    def __init__(self, entries: Iterable[Acceptance]) -> None:
        self._patterns = {entry: _compiled(entry.pattern) for entry in entries}
        self.unused = set(self._patterns)

    def reason(self, url: str, code: str) -> str | None:
        """Why the user accepts this finding on this URL, if they do. The entry then counts as used."""
        for entry, pattern in self._patterns.items():
            if entry.code != _ANY_CODE and _matter(entry.code) != _matter(code):
                continue
            subject = path_and_query(url) if entry.pattern.startswith("/") else url
            if pattern.fullmatch(unquote(subject)):
                self.unused.discard(entry)
                return entry.reason
        return None


def _compiled(pattern: str) -> re.Pattern[str]:
    literal_parts = unquote(pattern).split("*")
    return re.compile(".*".join(map(re.escape, literal_parts)), re.DOTALL)


def _matter(code: str) -> str:
    return _SAME_MATTER.get(code, code)
