"""The first screen: the verdict in a sentence, and what to fix first."""

from collections.abc import Callable, Iterator

from dupcrawl.model import Json, Severity
from dupcrawl.report.formats import Summary
from dupcrawl.report.wording import counted, percent
from dupcrawl.rules.judging import RULES
from dupcrawl.tasks.advice import FINDING_TITLES, FOR_FINDING

# The summary's causes speak for these.
_CLUSTER_CODES = ("exact_duplicate", "duplicate_not_consolidated", "near_duplicate", "canonical_missing")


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
        {**count, "code": code, "message": RULES[code].message, "advice": FOR_FINDING[code]}
        for code, count in summary["counts"]["findings"].items()
    ]
    return sorted(found, key=lambda f: (not f["actionable"], list(Severity).index(f["severity"]), -f["actionable"]))


def fixes(summary: Summary, facts: Callable[[Json], list[str]]) -> Iterator[Json]:
    """Faults of a whole site, then the causes of duplicates, then the other findings."""
    of_sites = [finding for finding in summary["findings"] if finding["actionable"]]
    for finding in of_sites:
        named = {name: value for name, value in finding["evidence"].items() if name in ("origins", "host")}
        action = " ".join([FOR_FINDING[finding["code"]], *(f"({fact})" for fact in facts(named))])
        yield {"title": finding["message"].rstrip("."), "extent": "whole site", "action": action}
    for cause in summary["causes"]:
        extent = counted(cause["urls"], "URL")
        yield {"title": cause["title"], "extent": extent, "action": cause["action"], "example": cause["examples"][0]}
    spoken_for = {*_CLUSTER_CODES, *(finding["code"] for finding in of_sites)} if summary["causes"] or of_sites else ()
    for count in findings_by_gravity(summary):
        if count["actionable"] and count["code"] not in spoken_for:
            title = FINDING_TITLES.get(count["code"], count["message"].rstrip("."))
            yield {"title": title, "extent": counted(count["actionable"], "URL"), "action": count["advice"]}
