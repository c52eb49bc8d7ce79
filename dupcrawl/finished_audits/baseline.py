"""The entries for `accept` that leave a site with nothing to do, and still let the next copy show.

Accepting one finding settles others, and some tasks rest on none. So the entries are tried on the stored crawl, and
added until no task is left.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from dupcrawl.analysis.accepted import Accepted, matter_of, pattern_for
from dupcrawl.analysis.duplicates.clusters import FINDING_CODES
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.gather_facts import Announce
from dupcrawl.closing.close_audit import evaluate
from dupcrawl.finished_audits.opening import FinishedAudit
from dupcrawl.options.input_files import Acceptance
from dupcrawl.rules.judging import RULES, judge
from dupcrawl.run.output_folder import SQLITE
from dupcrawl.run.preflight import check_analysis
from dupcrawl.run.stored_options import restore_to_run
from dupcrawl.store.reading import own_copy
from dupcrawl.tasks.dry_run import reassess
from dupcrawl.tasks.plan import judge_and_plan
from dupcrawl.urls import path_and_query, split

_Open = tuple[str, str, str]  # a URL, a finding's code, and what a reviewer is told of it


class _Noting(Accepted):
    """Notes what it was asked in vain, which is how the codes that keep a URL out of a task become known."""

    def __init__(self, entries: Sequence[Acceptance]) -> None:
        super().__init__(entries)
        self.refused: dict[str, set[str]] = defaultdict(set)

    def reason(self, url: str, code: str) -> str | None:
        reason = super().reason(url, code)
        if reason is None:
            self.refused[url].add(code)
        return reason


def baseline_of(audit: FinishedAudit, functions: Mapping[str, str], announce: Announce) -> list[Acceptance]:
    """The audit is analyzed in a temporary copy. `functions` are the stage functions that the user vouches for."""
    options = restore_to_run(audit.summary["options"], functions).updated(functions)
    check_analysis(options)
    with TemporaryDirectory(prefix="dupcrawl-", ignore_cleanup_errors=True) as scratch:
        store = own_copy(audit.store, Path(scratch) / SQLITE)
        with closing(store.database):
            return _baseline(evaluate(store, str(audit.summary["audit"]), options, Path(scratch), announce).facts)


def _baseline(facts: Facts) -> list[Acceptance]:
    """What the audit had accepted is among the entries, with the user's reason."""
    origins = {split(url).origin for url in facts.site.visits}

    def address(url: str) -> str:
        return path_and_query(url) if origins == {split(url).origin} else url

    entries: dict[tuple[str, str], Acceptance] = {}
    while True:
        accepted, count = _Noting([*entries.values()]), len(entries)
        tried = reassess(replace(facts, accepted=accepted), set(facts.site.pages))[0]
        for step in (_of_clusters(tried), _of_findings(tried), _of_tasks(tried, accepted)):
            for url, code, remark in step:
                reason = " ".join((facts.accepted.reason(url, code) or f"baseline: {remark}").split())
                entry = Acceptance(pattern_for(address(url)), matter_of(code), reason)
                entries.setdefault((entry.pattern, entry.code), entry)
            if len(entries) > count:
                break
        else:
            return sorted(set(entries.values()) - accepted.unused)


def _of_clusters(facts: Facts) -> Iterator[_Open]:
    """One member is left out. That is enough for the cluster to be handled, and it opens again with the next copy."""
    for cluster in facts.clusters.all:
        if cluster.is_open:
            indexable = [page for page in cluster.members if not page.noindex]
            kept = max(indexable, key=lambda page: (facts.rivalry.competes(page), page.url == cluster.preferred_url))
            for page in indexable:
                if page is not kept:
                    is_beside = split(page.url).origin == split(kept.url).origin
                    original = path_and_query(kept.url) if is_beside else kept.url
                    yield page.url, FINDING_CODES[cluster.kind], f"repeats {original}"


def _of_findings(facts: Facts) -> Iterator[_Open]:
    findings = judge(facts)
    of_urls = [(visit.url, finding) for visit in findings.of_urls for finding in findings.actionable(visit)]
    of_sites = [(finding.evidence["site"], finding) for finding in findings.of_sites if finding.actionable]
    for url, finding in (*of_urls, *of_sites):
        yield url, finding.code, RULES[finding.code].name


def _of_tasks(facts: Facts, accepted: _Noting) -> Iterator[_Open]:
    for task in judge_and_plan(facts)[2].tasks:
        for visit in task.urls:
            yield from ((visit.url, code, task.advice.title) for code in sorted(accepted.refused[visit.url]))
