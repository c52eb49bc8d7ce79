"""`summary.json`: the verdict, and the counts behind it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from dupcrawl.analysis.duplicates.clusters import CLUSTER_KINDS
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.structure.probes import describe_probes
from dupcrawl.content.learning.sampling import LearnedSelector
from dupcrawl.model import Caveat, Json, Outcome, Severity
from dupcrawl.options.static_hosts import ASSUMED_HOST
from dupcrawl.report.formats import (
    SCHEMA_VERSION,
    CaveatRow,
    ClusterCount,
    ClusterRow,
    Counts,
    FindingCount,
    FindingRow,
    ForecastRow,
    Forecasts,
    PageRow,
    Reused,
    Seconds,
    Summary,
    Trap,
)
from dupcrawl.report.history import Tonight, add_history
from dupcrawl.report.inventory import inventory
from dupcrawl.report.rows import finding_row, task_row
from dupcrawl.rules.judging import PAGE_CLASSES, RULES, Findings, page_class
from dupcrawl.tasks.dry_run import Forecast
from dupcrawl.tasks.plan import Plan
from dupcrawl.version import VERSION

EXIT_FAILED, EXIT_FINDINGS, EXIT_PARTIAL = 1, 3, 4


@dataclass
class Coverage:
    """What the crawl left out."""

    caveats: list[Caveat] = field(default_factory=list)
    traps: list[Trap] = field(default_factory=list)
    # How many URLs each of allow, deny, depth, robots and traps kept from being fetched.
    left_out: Counter[str] = field(default_factory=Counter)
    unread_sitemaps: set[str] = field(default_factory=set)
    reused: Reused | None = None

    @property
    def gaps(self) -> list[Caveat]:
        return [caveat for caveat in self.caveats if caveat.is_gap]

    def add_gaps(self, sentences: Iterable[str]) -> None:
        self.caveats += map(Caveat.gap, sentences)

    def add_warnings(self, sentences: Iterable[str]) -> None:
        self.caveats += map(Caveat.warning, sentences)


class Run(NamedTuple):
    """What the summary says of the run rather than of the site."""

    audit: str
    options: Json
    selectors: list[LearnedSelector]
    crawl_seconds: float
    tonight: Tonight | None


def class_of_row(row: PageRow) -> str:
    return page_class({finding["code"]: finding["actionable"] for finding in row["findings"]})


class Tally:
    """Counts the rows as they pass."""

    def __init__(self) -> None:
        self._outcomes: Counter[str] = Counter()
        self._classes: Counter[str] = Counter()
        self._actionable: Counter[str] = Counter()
        self._handled: Counter[str] = Counter()

    def add(self, row: PageRow) -> None:
        self._outcomes[row["outcome"]] += 1
        if row["outcome"] == Outcome.PAGE:
            self._classes[class_of_row(row)] += 1
        self.add_findings(row["findings"])

    def add_findings(self, findings: list[FindingRow]) -> None:
        for finding in findings:
            by_code = self._actionable if finding["actionable"] else self._handled
            by_code[finding["code"]] += 1

    def counts(self, clusters: list[ClusterRow]) -> Counts:
        by_code = {}
        by_severity = {severity.value: 0 for severity in Severity}
        for code, rule in RULES.items():
            actionable, handled = self._actionable[code], self._handled[code]
            if actionable or handled:
                by_code[code] = FindingCount(severity=rule.severity.value, actionable=actionable, handled=handled)
                by_severity[rule.severity] += actionable
        kinds = Counter((cluster["kind"], cluster["actionable"]) for cluster in clusters)
        return Counts(
            urls=self._outcomes.total(),
            pages=self._outcomes[Outcome.PAGE],
            outcomes={outcome.value: self._outcomes[outcome] for outcome in Outcome},
            classes={name: self._classes[name] for name in PAGE_CLASSES},
            clusters={
                kind.value: ClusterCount(open=kinds[kind, True], handled=kinds[kind, False]) for kind in CLUSTER_KINDS
            },
            findings=by_code,
            actionable=by_severity,
        )


def summarize(facts: Facts, findings: Findings, plan: Plan, counts: Counts, coverage: Coverage, run: Run) -> Summary:
    caveats = sorted(coverage.caveats, key=lambda caveat: not caveat.is_gap) + [
        Caveat.warning(f"The accepted finding {entry.code} on {entry.pattern} matched nothing.")
        for entry in sorted(facts.accepted.unused)
    ]
    url_patterns, parameters = inventory(facts, findings, plan)
    summary = Summary(
        schema_version=SCHEMA_VERSION,
        version=VERSION,
        audit=run.audit,
        status="partial" if coverage.gaps else "complete",
        verdict=_verdict(bool(counts["actionable"][Severity.CRITICAL]), coverage),
        error=None,
        incomplete_because=[gap.sentence for gap in coverage.gaps],
        left_out=dict(+coverage.left_out),
        findings=[finding_row(finding) for finding in findings.of_sites],
        counts=counts,
        tasks=[task_row(task) for task in plan.tasks],
        forecast=Forecasts(
            first_three=_forecast(plan.after_first_tasks, coverage), all=_forecast(plan.after_all, coverage)
        ),
        url_patterns=url_patterns,
        parameters=parameters,
        traps=coverage.traps,
        probes=describe_probes(facts.site),
        platforms=facts.site.platforms.names_by_site(),
        reused=coverage.reused,
        history=[],
        changes=None,
        selectors=run.selectors,
        options=_as_applied(run.options),
        warnings=[caveat.sentence for caveat in caveats],
        caveats=list(map(caveat_row, caveats)),
        unread_sitemaps=sorted(coverage.unread_sitemaps),
        seconds=Seconds(crawl=run.crawl_seconds, analysis=0.0),
    )
    if run.tonight:
        urls = ((task.id, visit.url, kept) for task in plan.tasks for visit, kept in task.urls.items())
        add_history(summary, run.tonight, urls)
    return summary


def caveat_row(caveat: Caveat) -> CaveatRow:
    return CaveatRow(text=caveat.for_clients, is_gap=caveat.is_gap, can_resume=caveat.can_resume)


def add_warnings(summary: Summary, sentences: list[str]) -> None:
    """Those that only writing the files can give."""
    summary["warnings"] += sentences
    summary["caveats"] += [caveat_row(Caveat.warning(sentence)) for sentence in sentences]


def _as_applied(options: Json) -> Json:
    """The store keeps no host where it was only assumed, so that a later run still knows that."""
    return options | {"host": options["host"] or ASSUMED_HOST} if options["folder"] else options


def _forecast(forecast: Forecast, coverage: Coverage) -> ForecastRow:
    return ForecastRow(exact=forecast.exact, near=forecast.near, verdict=_verdict(forecast.has_critical, coverage))


def _verdict(has_critical: bool, coverage: Coverage) -> str:
    if has_critical:
        return "fail"
    return "incomplete" if coverage.gaps else "pass"


def failure_summary(error: str, audit: str | None, options: Json) -> Summary:
    """Every field of a summary, as it stands when no audit could be made."""
    return Summary(
        schema_version=SCHEMA_VERSION,
        version=VERSION,
        audit=audit,
        status="failed",
        verdict="incomplete",
        error=error,
        incomplete_because=[error],
        left_out={},
        findings=[],
        counts=Tally().counts([]),
        tasks=[],
        forecast=None,
        url_patterns=[],
        parameters=[],
        traps=[],
        probes=[],
        platforms={},
        reused=None,
        history=[],
        changes=None,
        selectors=[],
        options=options,
        warnings=[error],
        caveats=[caveat_row(Caveat.gap(error))],
        unread_sitemaps=[],
        seconds=Seconds(crawl=0.0, analysis=0.0),
    )
