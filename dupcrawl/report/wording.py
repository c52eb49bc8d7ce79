"""The audit's terms in a client's words."""

from collections.abc import Iterator
from typing import Any

from dupcrawl.analysis.duplicates.clusters import Cluster
from dupcrawl.model import Json
from dupcrawl.report.formats import Summary
from dupcrawl.tasks.grouping import FIRST_TASKS

CLASSES = {
    "unique": ("Unique", "Text of their own"),
    "handled": ("Dealt with", "Duplicates that need no change"),
    "exact": ("Exact duplicates", "The same text at several URLs"),
    "near": ("Near duplicates", "A few words or details apart"),
    "shared": ("Shared text", "Mostly found on other pages"),
    "thin": ("Thin", "Too little text to judge"),
}
GROUP_KINDS = {
    "exact": ("Exact duplicates", "These URLs have the same text."),
    "near": ("Near duplicates", "Each of these pages has most of its phrases in common with another of them."),
    "same_body": ("Same body text", "These pages have the same running text under another name, price or labels."),
    "rewritten": ("Rewritten copies", "These pages have one text, with words swapped or inserted."),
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
    "handled": "The same text, with a canonical or noindex",
    "duplicate": "The same text, as a duplicate",
}
_RESOLUTIONS = {
    "canonical": "Canonical tags lead search engines to one URL.",
    "noindex": "At most one of these pages may be indexed.",
    "robots": "robots.txt lets Googlebot fetch at most one of these pages.",
    "hreflang": "These pages name each other as language or country versions.",
    "none": "These pages do not compete with each other, or have too little text to tell.",
}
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


def forecast_sentence(summary: Summary) -> str | None:
    """What the dry run says will be left, if there are duplicates or the verdict will change."""
    forecast, classes = summary["forecast"], summary["counts"]["classes"]
    now = classes["exact"] + classes["near"]
    if not forecast or not summary["tasks"] or (not now and forecast["all"]["verdict"] == summary["verdict"]):
        return None
    first, last = (after["exact"] + after["near"] for after in (forecast["first_three"], forecast["all"]))
    steps = f"{first:,} after the first three tasks, " if len(summary["tasks"]) > FIRST_TASKS else ""
    rest = " The rest need someone to write or decide." if last else ""
    verdict = forecast["all"]["verdict"].upper()
    return f"Forecast: {counted(now, 'duplicate')} now, {steps}{last:,} after all (verdict {verdict}).{rest}"


def describe_left_out(counts: dict[str, int]) -> str | None:
    """`12 URLs left out: 9 by robots.txt, 3 by deny`."""
    if not counts:
        return None
    parts = ", ".join(f"{count:,} by {_LEFT_OUT_BY.get(reason, reason)}" for reason, count in counts.items())
    return f"{counted(sum(counts.values()), 'URL')} left out: {parts}"


def why_settled(cluster: Cluster) -> str | None:
    """Why a cluster or group needs no change, or None if it needs one."""
    if cluster.is_open:
        return None
    reason = cluster.accepted_because
    return f"Accepted: {reason}" if reason else _RESOLUTIONS[cluster.resolution]


def describe_evidence(evidence: Json) -> Iterator[str]:
    """One `label: value` for each fact."""

    def describe(name: str, value: Any) -> str:
        if name == "declarations":
            ignored = f", ignored: {value['ignored_because']}" if value["ignored_because"] else ""
            return f'"{value["href"]}" ({value["source"]}{ignored})'
        if name == "links":
            return f"{value['code']} {value['url']} ({value['problem']})"
        if name == "sources":
            return f"{value['url']} ({percent(value['share'])})"
        if isinstance(value, list):
            return " = ".join(value)
        if name in _SHARES:
            return percent(value)
        return "yes" if value is True else str(value)

    for name, value in evidence.items():
        if value is not None and value != []:
            values = value if isinstance(value, list) else [value]
            shown = ", ".join(describe(name, one) for one in values[:_VALUES_SHOWN])
            more = " and more" if len(values) > _VALUES_SHOWN else ""
            yield f"{_LABELS.get(name, name.replace('_', ' '))}: {shown}{more}"
