"""Session IDs in URLs. They show as the same page again, whose only new links are old ones with another token."""

import re
from collections import Counter
from typing import NamedTuple

from dupcrawl import limits
from dupcrawl.crawling.traps.counter_keys import USEFUL_PAGE_EXCUSES, two_keys
from dupcrawl.crawling.traps.memory import Memory, digest
from dupcrawl.urls.parameters import SESSION_NAME, TOKEN

_PARAMETER = re.compile(r"[?&;]([^=&;?/]{1,50})=([^&;?]+)")


class SessionCandidate(NamedTuple):
    """A parameter that may name a session, with the keys of two counters for the URL without its value."""

    name: str
    value: str
    repeats: int  # another value gave the same page
    changes: int  # another value gave another page

    def is_confirmed(self, counts: Counter[int]) -> bool:
        later_changes = max(0, counts[self.changes] - 1)  # the first page is always a change
        return counts[self.repeats] >= limits.SESSION_VARIANTS + USEFUL_PAGE_EXCUSES * later_changes

    def record(self, text: str, links: list[str], has_new_text: bool, memory: Memory) -> list[int]:
        """Remember a fetched page and its new links, and return the keys of the counters to add one to."""
        new_versions = memory.add(f"{self.repeats} {digest(text.replace(self.value, ''))}")
        new_links = memory.add(*(f"link {_without_value(link, self.name)}" for link in links))
        has_session_name = bool(SESSION_NAME.fullmatch(self.name))
        # Under any other name the value may be the page's own key, so the least difference counts.
        has_changed = has_new_text if has_session_name else bool(new_versions)
        if has_changed:
            return [self.changes]
        if new_links:
            return []
        hands_out_tokens = any(f"{self.name}=" in link for link in links)
        is_obvious = has_session_name and TOKEN.match(self.value)
        if hands_out_tokens or is_obvious:
            return [self.repeats]
        return []


def session_candidates(url: str) -> list[SessionCandidate]:
    """The parameters whose name or value suggests a session. A page's own key may too, so each is tried alone."""
    suspects = [(name, value) for name, value in _PARAMETER.findall(url) if _suggests_session(name, value)]
    # Trying one costs a pass over the URL, the page's text and its links.
    if len(suspects) > limits.SESSION_CANDIDATES:
        suspects.sort(key=lambda suspect: not SESSION_NAME.fullmatch(suspect[0]))
    candidates = []
    for name, value in suspects[: limits.SESSION_CANDIDATES]:
        repeats, changes = two_keys(_without_value(url, name))
        candidates.append(SessionCandidate(name, value, repeats, changes))
    return candidates


def _suggests_session(name: str, value: str) -> bool:
    return bool(SESSION_NAME.fullmatch(name) or TOKEN.match(value))


def _without_value(url: str, name: str) -> str:
    """The URL without the values of this parameter and of those that are named like a session."""

    def blanked(parameter: re.Match[str]) -> str:
        if parameter[1] == name or SESSION_NAME.fullmatch(parameter[1]):
            return f"&{parameter[1]}"
        return parameter[0]

    return _PARAMETER.sub(blanked, url)
