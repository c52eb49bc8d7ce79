"""The audit's terms in a client's words."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from dupcrawl.analysis.duplicates.clusters import Cluster
from dupcrawl.model import Json
from dupcrawl.report.formats import PageRow, Summary, TaskRow
from dupcrawl.tasks.grouping import FIRST_TASKS

CLASSES = {
    "unique": ("Unique", "No exact or near duplicate"),
    "handled": ("Dealt with", "Duplicates that do not compete"),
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
ROLES = {
    "page_size": "Sets a list's length",
    "pager": "Turns pages",
    "tracking": "Tracks visitors",
    "sorting": "Sorts",
    "filter": "Filters",
    "search": "Searches",
    "language": "Sets the language",
    "item": "Names the page",
    "unknown": "",
}
VERDICTS = {"fail": "Needs fixing", "incomplete": "Incomplete", "pass": "Passed"}
NOTATION = "In an address, * stands for any part, and ?name for the parameter of that name."
NOT_FORECAST = "The rest depends on tasks that need someone to write or decide, which cannot be forecast."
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
_DONE = {
    "redirect": "Each URL answers with a permanent redirect, in one step, to its URL to keep.",
    "canonical": "Each URL has one canonical, which names its URL to keep. Where none is given, it names itself.",
    "noindex": "Each URL has noindex, and robots.txt still lets search engines read it.",
    "remove": "Each URL answers 404 or 410.",
    "link": "No page links to these URLs any more.",
    "sitemap": "No sitemap lists these URLs any more.",
    "hreflang": "Each hreflang link on these pages names a whole URL that can be indexed.",
    "references": "No canonical, sitemap entry or hreflang link names the old form of these URLs any more.",
    "advice": "The next audit no longer has this task, or what is left of it was accepted as intended.",
}
# A path, a parameter, a host, or an ending such as -copy, without the punctuation after it.
_ADDRESS = re.compile(r"(?<![^\s(])((?:[/?*]|-(?=\w)|https?://|[\w-]{2,63}\.(?=\w))\S*?)(?=[,.:;)]*(?!\S))")
_JOINT = re.compile(r"(?<=[^/:][/=])(?=.)|(?<=.)(?=&)")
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
    "inlinks": "pages that link to it",
    "because": "the URL",
    "target": "canonical",
    "target_clicks": "clicks of the canonical",
    "path": "leads through",
    "plain_list": "unfiltered list",
}
_STATES_IN_A_SITEMAP = {
    "noindex": "is noindex",
    "canonical": "names another canonical",
    "blocked": "is blocked by robots.txt",
    "error": "answers with an error",
}
_VALUES_SHOWN = 3


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def day_of(time: datetime) -> str:
    return f"{time.day} {time:%B %Y}"


def percent(share: float) -> str:
    """Never 0% for something, nor 100% for less than all."""
    return "<1%" if 0 < share < 0.01 else f"{min(share, 0.99) if share < 1 else 1:.0%}"


def text_label(page_class: str, row: PageRow) -> str:
    """The name of a page's class, unless the page is a copy of a kind that the classes do not count."""
    if page_class in ("unique", "handled"):
        if any(found["code"] == "rewritten_copy" and found["actionable"] for found in row["findings"]):
            return "Also found reworded"
        if page_class == "unique" and (row["copies"] or row.get("rewritten_group_id")):
            return "Text also on another site" if row["copies"] else "Also found reworded"
    return CLASSES[page_class][0]


def split_at_addresses(words: str) -> list[str]:
    """Plain words and addresses in turn, so that a view can set the addresses apart."""
    return _ADDRESS.split(words)


def split_at_joints(address: str) -> list[str]:
    """Its folders, parameters and values, between which a line may break."""
    return _JOINT.split(address)


def has_notation(summary: Summary) -> bool:
    return any(mark in task["title"] for task in summary["tasks"] for mark in "*?")


def done_when(task: TaskRow) -> str:
    """Here and below, a summary of version 1.1 lacks the plan's fields."""
    return _DONE.get(task.get("change", ""), _DONE["advice"])


def kept_label(task: TaskRow) -> str:
    """What a task's URL has to do with the other that the task names."""
    return "Repeats" if task.get("change") in ("advice", "noindex") else "Keep"


def disallow_lines(task: TaskRow) -> list[str]:
    return [f"Disallow: {pattern}" for pattern in task.get("disallow", ())]


class Stage(NamedTuple):
    name: str
    exact: int
    near: int
    verdict: str

    @property
    def duplicates(self) -> int:
        return self.exact + self.near

    @property
    def label(self) -> str:
        """A pass says nothing about near duplicates, so that word must not stand beside hundreds of them."""
        return "Nothing critical" if self.verdict == "pass" else VERDICTS[self.verdict]


def forecast_stages(summary: Summary) -> list[Stage]:
    """Now, and what the dry run says will be left. Empty if there are no duplicates and the verdict will not change."""
    forecast, classes = summary.get("forecast"), summary["counts"]["classes"]
    now = Stage("Now", classes["exact"], classes["near"], summary["verdict"])
    if not forecast or not summary["tasks"] or (not now.duplicates and forecast["all"]["verdict"] == now.verdict):
        return []
    first = [Stage("After three tasks", **forecast["first_three"])] if len(summary["tasks"]) > FIRST_TASKS else []
    return [now, *first, Stage("After all tasks", **forecast["all"])]


def forecast_sentence(summary: Summary) -> str | None:
    stages = forecast_stages(summary)
    if not stages:
        return None
    now, *first, last = stages
    steps = "".join(f"{stage.duplicates:,} after the first three tasks, " for stage in first)
    rest = " The rest need someone to write or decide." if last.duplicates else ""
    end = f"{last.duplicates:,} after all (verdict {last.verdict.upper()})"
    return f"Forecast: {counted(now.duplicates, 'duplicate')} now, {steps}{end}.{rest}"


def describe_left_out(counts: dict[str, int]) -> str | None:
    """`12 URLs left out: 9 by robots.txt, 3 by deny`."""
    if not counts:
        return None
    parts = ", ".join(f"{count:,} by {_LEFT_OUT_BY.get(reason, reason)}" for reason, count in counts.items())
    return f"{counted(sum(counts.values()), 'URL')} left out: {parts}"


def why_settled(cluster: Cluster) -> str | None:
    """Why the members of a cluster or group do not compete, or None if they do."""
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
        if name == "because":
            return str(_STATES_IN_A_SITEMAP.get(value, value))
        if isinstance(value, list):
            return " = ".join(value)
        if name in _SHARES:
            return percent(value)
        return "yes" if value is True else str(value)

    for name, value in evidence.items():
        if value is not None and value is not False and value != []:
            values = value if isinstance(value, list) else [value]
            shown = ", ".join(describe(name, one) for one in values[:_VALUES_SHOWN])
            more = " and more" if len(values) > _VALUES_SHOWN else ""
            yield f"{_LABELS.get(name, name.replace('_', ' '))}: {shown}{more}"
