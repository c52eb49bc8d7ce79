"""Findings that the user has accepted."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from dupcrawl.options.input_files import Acceptance

# Accepting an exact duplicate accepts what follows from it.
_SAME_MATTER = {"duplicate_not_consolidated": "exact_duplicate"}


class Accepted:
    def __init__(self, entries: Iterable[Acceptance]) -> None:
        self._patterns = {
            entry: re.compile(".*".join(map(re.escape, unquote(entry.pattern).split("*"))), re.DOTALL)
            for entry in entries
        }
        self.unused = set(self._patterns)

    def reason(self, url: str, code: str) -> str | None:
        """A pattern that starts with `/` is held against the path and query, any other against the whole URL."""
        for entry, pattern in self._patterns.items():
            if entry.code == "*" or _SAME_MATTER.get(entry.code, entry.code) == _SAME_MATTER.get(code, code):
                subject = "/" + url.split("/", 3)[3] if entry.pattern.startswith("/") else url
                if pattern.fullmatch(unquote(subject)):
                    self.unused.discard(entry)
                    return entry.reason
        return None
