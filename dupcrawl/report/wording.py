"""The audit's terms in a client's words."""

from collections.abc import Callable, Iterator
from typing import Any

from dupcrawl.analysis.url_differences import PARAMETER
from dupcrawl.model import Json
from dupcrawl.report.formats import ClusterRow

CLASSES = {
    "unique": ("Unique", "Text of their own"),
    "handled": ("Handled", "Duplicates that need no action"),
    "exact": ("Exact duplicates", "The same text at several URLs"),
    "near": ("Near duplicates", "A few words apart"),
    "shared": ("Shared text", "Mostly found on other pages"),
    "thin": ("Thin", "Too little text to judge"),
}
OUTCOMES = {
    "page": "Pages read",
    "redirect": "Redirects",
    "http_error": "Error answers, such as 404",
    "not_html": "Files that are not HTML",
    "blocked": "Blocked by robots.txt",
    "too_large": "Too large to read",
    "failed": "No answer",
}
PROBE_VARIANTS = {
    "missing_page": "A page that cannot exist",
    "scheme": "The other of http and https",
    "www": "With or without www.",
    "index_file": "An index file",
    "parameter": "An unknown parameter",
    "trailing_slash": "With or without a trailing slash",
    "letter_case": "Another letter case",
}
PROBE_RESULTS = {
    "redirect": "Redirects",
    "blocked": "Blocked by robots.txt",
    "no_answer": "No answer",
    "not_served": "Not served",
    "soft_404": "Answers 200 instead of 404",
    "different": "Another text",
    "handled": "The same text, handled",
    "duplicate": "The same text, not handled",
}
_RESOLUTIONS = {
    "canonical": "Canonical tags lead search engines to one URL.",
    "noindex": "At most one of these pages may be indexed.",
    "hreflang": "These pages name each other as language or country versions.",
    "none": "These pages do not compete with each other, or have too little text to tell.",
}
_CAUSES = {"scheme": "http and https", "host": "host name"}
_LEFT_OUT_BY = {"robots": "robots.txt", "traps": "trap detection"}
_SHARES = ("share", "shared_ratio", "similarity")
_LABELS = {
    "url": "closest page",
    "size": "URLs in the group",
    "length": "characters",
    "texts": "different texts",
    "preferred_url": "preferred URL",
    "canonical_url": "canonical",
    "final_url": "leads to",
    "shared_ratio": "found elsewhere",
    "share": "share held",
}
_VALUES_SHOWN = 3


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """Never 0% for something, nor 100% for less than all."""
    return "<1%" if 0 < share < 0.01 else f"{min(share, 0.99) if share < 1 else 1:.0%}"


def describe_left_out(counts: dict[str, int]) -> str | None:
    """`12 URLs left out: 9 by robots.txt, 3 by deny`."""
    if not counts:
        return None
    parts = ", ".join(f"{count:,} by {_LEFT_OUT_BY.get(reason, reason)}" for reason, count in counts.items())
    return f"{counted(sum(counts.values()), 'URL')} left out: {parts}"


def cause_label(cause: str) -> str:
    if cause.startswith(PARAMETER):
        return f"parameter {cause.removeprefix(PARAMETER)}"
    return _CAUSES.get(cause, cause.replace("_", " "))


def why_handled(cluster: ClusterRow) -> str | None:
    if cluster["actionable"]:
        return None
    reason = cluster["accepted_because"]
    return f"Accepted: {reason}" if reason else _RESOLUTIONS[cluster["resolution"]]


def describe_evidence(evidence: Json, shorten: Callable[[str], str] = str) -> Iterator[str]:
    """One `label: value` for each fact. `shorten` gets each string in it."""

    def describe(name: str, value: Any) -> str:
        if name == "declarations":
            ignored = f", ignored: {value['ignored_because']}" if value["ignored_because"] else ""
            return f'"{shorten(value["href"])}" ({value["source"]}{ignored})'
        if name == "links":
            return f"{value['code']} {shorten(value['url'])} ({value['problem']})"
        if name == "sources":
            return f"{shorten(value['url'])} ({percent(value['share'])})"
        if isinstance(value, list):
            return " = ".join(map(shorten, value))
        return percent(value) if name in _SHARES else shorten("yes" if value is True else str(value))

    for name, value in evidence.items():
        if value is not None and value != []:
            values = value if isinstance(value, list) else [value]
            shown = ", ".join(describe(name, one) for one in values[:_VALUES_SHOWN])
            more = " and more" if len(values) > _VALUES_SHOWN else ""
            yield f"{_LABELS.get(name, name.replace('_', ' '))}: {shown}{more}"
