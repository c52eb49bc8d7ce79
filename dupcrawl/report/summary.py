"""`summary.json`: the verdict, the counts behind it, and the exit status that follows."""

from collections import Counter
from typing import NamedTuple

from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.probes import describe_probes
from dupcrawl.model import Json, Outcome, Severity
from dupcrawl.rules import RULES, judge_sites
from dupcrawl.tasks.causes import rank_causes
from dupcrawl.version import VERSION

SCHEMA_VERSION = 1
PAGE_CLASSES = ("unique", "handled", "exact", "near", "shared", "thin")
_CLASS_BY_CODE = {"exact_duplicate": "exact", "near_duplicate": "near", "shared_content": "shared"}


class Coverage(NamedTuple):
    """What the crawl left out."""

    gaps: list[str]  # the reasons why the audit is partial
    warnings: list[str]
    traps: list[Json]


def page_class(row: Json) -> str:
    """The one of PAGE_CLASSES that a page counts as: its gravest open finding, else whether it has a handled one."""
    actionable = {finding["code"]: finding["actionable"] for finding in row["findings"]}
    if "thin_content" in actionable:
        return "thin"
    still_open = (name for code, name in _CLASS_BY_CODE.items() if actionable.get(code))
    return next(still_open, "handled" if actionable.keys() & _CLASS_BY_CODE.keys() else "unique")


class Tally:
    def __init__(self) -> None:
        self._outcomes: Counter[str] = Counter()
        self._classes: Counter[str] = Counter()
        self._findings: Counter[tuple[str, bool]] = Counter()

    def add(self, row: Json) -> None:
        self._outcomes[row["outcome"]] += 1
        if row["outcome"] == Outcome.PAGE:
            self._classes[page_class(row)] += 1
        self.add_findings(row["findings"])

    def add_findings(self, findings: list[Json]) -> None:
        for finding in findings:
            self._findings[finding["code"], finding["actionable"]] += 1

    def counts(self, clusters: list[Json]) -> Json:
        found = {
            code: {"severity": rule.severity.value, "actionable": open_count, "handled": self._findings[code, False]}
            for code, rule in RULES.items()
            if (open_count := self._findings[code, True]) or self._findings[code, False]
        }
        kinds = Counter((cluster["kind"], cluster["actionable"]) for cluster in clusters)
        return {
            "urls": self._outcomes.total(),
            "pages": self._outcomes[Outcome.PAGE],
            "outcomes": {outcome.value: self._outcomes[outcome] for outcome in Outcome},
            "classes": {name: self._classes[name] for name in PAGE_CLASSES},
            "clusters": {
                kind: {"open": kinds[kind, True], "handled": kinds[kind, False]} for kind in ("exact", "near")
            },
            "findings": found,
            "actionable": {
                severity.value: sum(count["actionable"] for count in found.values() if count["severity"] == severity)
                for severity in Severity
            },
        }


def summarize(facts: Facts, tally: Tally, clusters: list[Json], coverage: Coverage, run: Json) -> Json:
    """`run` holds `audit`, `options`, `selectors` and `seconds`."""
    findings = [finding._asdict() for finding in judge_sites(facts)]
    tally.add_findings(findings)
    counts = tally.counts(clusters)
    causes = rank_causes(facts)
    unused = [f"The accepted finding {e.code} on {e.pattern} matched nothing." for e in sorted(facts.accepted.unused)]
    return failure_summary(None, run) | {
        "status": "partial" if coverage.gaps else "complete",
        "verdict": "fail" if counts["actionable"][Severity.CRITICAL] else "incomplete" if coverage.gaps else "pass",
        "incomplete_because": coverage.gaps,
        "findings": findings,
        "counts": counts,
        "causes": causes,
        "traps": coverage.traps,
        "probes": describe_probes(facts.site),
        "warnings": [*coverage.gaps, *coverage.warnings, *unused],
    }


def failure_summary(error: str | None, run: Json) -> Json:
    """Every field of a summary, as it stands when no audit could be made."""
    return {
        "schema_version": SCHEMA_VERSION,
        "version": VERSION,
        "audit": None,
        "status": "failed",
        "verdict": "incomplete",
        "error": error,
        "incomplete_because": [error],
        "findings": [],
        "counts": Tally().counts([]),
        "causes": [],
        "traps": [],
        "probes": [],
        "selectors": [],
        "options": {},
        "warnings": [error],
        "seconds": {"crawl": 0.0, "analysis": 0.0},
    } | run


def reaches(severity: str, fail_on: str) -> bool:
    order = list(Severity)
    return fail_on != "never" and order.index(Severity(severity)) <= order.index(Severity(fail_on.upper()))


def exit_status(summary: Json, fail_on: str) -> tuple[int, str | None]:
    """The status, and for any but 0 the sentence that explains it."""
    if summary["status"] == "failed":
        return 1, summary["error"]
    if count := sum(n for severity, n in summary["counts"]["actionable"].items() if reaches(severity, fail_on)):
        return 3, f"{count:,} actionable findings reach fail_on={fail_on}."
    if fail_on != "never" and summary["status"] != "complete":
        return 4, f"No finding reaches fail_on={fail_on}, but the audit is partial."
    return 0, None
