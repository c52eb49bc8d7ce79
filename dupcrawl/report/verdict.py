"""What a client reads first, in the report and in the workbook: the verdict, and how far it reaches."""

import shlex
from pathlib import Path
from typing import NamedTuple

from dupcrawl.options.table import HIDDEN, Options
from dupcrawl.report.formats import Summary
from dupcrawl.report.wording import VERDICTS, counted, percent
from dupcrawl.rules.judging import DUPLICATED_CLASSES
from dupcrawl.shortening import first_few
from dupcrawl.urls import site_of

_LOGIN_OPTIONS = ("auth", "headers", "cookies", "proxy")
_MEANINGS = {
    "fail": "The same text appears at several URLs, and nothing tells search engines which to show.",
    "incomplete": "Nothing critical was found, but only part of the site was checked.",
    "pass": "Nothing critical was found: no exact duplicates compete with each other.",
}
_COLLAPSED = "Their canonicals all name that page, so the site can drop out of search."


class Verdict(NamedTuple):
    label: str
    meaning: str
    headline: str
    duplicated: int  # the pages that the headline counts


class Resumption(NamedTuple):
    command: str
    secret_flags: list[str]  # what the crawl was given and the audit does not store


def sites_of(summary: Summary) -> str:
    """The sites that the audit started from. One of a list of URLs has no start."""
    return first_few(list(dict.fromkeys(map(site_of, summary["options"]["start"])))) or "a list of URLs"


def verdict_of(summary: Summary) -> Verdict:
    pages = summary["counts"]["pages"]
    duplicated = sum(summary["counts"]["classes"][name] for name in DUPLICATED_CLASSES)
    is_collapsed = any(found["code"] == "canonical_collapse" and found["actionable"] for found in summary["findings"])
    if duplicated and not is_collapsed:
        verb = "shares" if duplicated == 1 else "share"
        headline = f"{duplicated:,} of {counted(pages, 'page')} ({percent(duplicated / pages)}) {verb} text with others"
    elif is_collapsed:
        headline = "Most pages ask search engines to show one other page"
    elif summary["verdict"] == "fail":
        headline = "The site answers at more than one address"
    else:
        headline = f"No duplicates need fixing in {counted(pages, 'page')}"
    meaning = _COLLAPSED if is_collapsed else _MEANINGS[summary["verdict"]]
    return Verdict(VERDICTS[summary["verdict"]], meaning, headline, duplicated)


def reasons_for_partial(summary: Summary) -> list[str]:
    """What stopped the crawl or kept it from pages. The summary has no sentence for the limit on pages."""
    reasons = [caveat["text"] for caveat in summary["caveats"] if caveat["is_gap"]]
    counts, limit = summary["counts"], summary["options"]["max_pages"]
    has_reached_limit = counts["urls"] - counts["outcomes"]["blocked"] >= limit
    if has_reached_limit and _can_resume(summary):
        reasons.insert(0, f"The crawl stopped at its limit of {counted(limit, 'URL')}.")
    return reasons


def resumption(summary: Summary, out: Path) -> Resumption | None:
    """The command that goes on with a partial audit, if going on can close one of its gaps."""
    if not _can_resume(summary):
        return None
    options = summary["options"]
    words = ["dupcrawl", "crawl", "--resume", "--out", str(out.resolve())]
    # A resumed crawl has the default limit, which this one may have reached.
    if summary["counts"]["urls"] >= Options.max_pages:
        words += ["--max-pages", str(2 * summary["counts"]["urls"])]
    return Resumption(shlex.join(words), [f"--{name}" for name in _LOGIN_OPTIONS if options.get(name) == HIDDEN])


def _can_resume(summary: Summary) -> bool:
    return any(caveat["is_gap"] and caveat["can_resume"] for caveat in summary["caveats"])
