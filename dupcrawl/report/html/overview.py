"""The first screen: the verdict in a sentence, and what to fix first."""

from collections.abc import Iterator

from dupcrawl.model import Json, Severity
from dupcrawl.report.formats import Summary
from dupcrawl.report.wording import counted, percent
from dupcrawl.rules.judging import RULES
from dupcrawl.tasks.advice.for_findings import FOR_FINDING


def verdict(summary: Summary) -> Json:
    counts = summary["counts"]
    pages, classes = counts["pages"], counts["classes"]
    repeating = classes["exact"] + classes["near"] + classes["shared"]
    if repeating:
        verb = "shares" if repeating == 1 else "share"
        headline = f"{repeating:,} of {counted(pages, 'page')} ({percent(repeating / pages)}) {verb} text with others"
    elif summary["verdict"] == "fail":
        headline = "The site answers at more than one address"
    else:
        headline = f"No duplicates need fixing in {counted(pages, 'page')}"
    label, meaning = {
        "fail": (
            "Needs fixing",
            "The same text appears at several URLs, and nothing tells search engines which to show.",
        ),
        "incomplete": ("Incomplete", "Nothing critical was found, but only part of the site was checked."),
        "pass": ("Passed", "Nothing critical was found: no exact duplicate is left unhandled."),
    }[summary["verdict"]]
    return {"label": label, "headline": headline, "meaning": meaning}


def findings_by_gravity(summary: Summary) -> list[Json]:
    found: list[Json] = [
        {
            **count,
            "code": code,
            "message": RULES[code].message,
            "advice": FOR_FINDING[code].action if code in FOR_FINDING else "",
        }
        for code, count in summary["counts"]["findings"].items()
    ]
    return sorted(found, key=lambda f: (not f["actionable"], list(Severity).index(f["severity"]), -f["actionable"]))


def fixes(summary: Summary) -> Iterator[Json]:
    for task in summary["tasks"]:
        extent = counted(task["urls"], "URL") if task["urls"] else "whole site"
        yield {"title": task["title"], "extent": extent, "action": task["action"]}
